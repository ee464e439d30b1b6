package dev.queryarena.server.game;

import com.google.common.base.Suppliers;
import dev.queryarena.InputException;
import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.datasets.join.JoinSplit;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.graders.join.JoinGrader;
import dev.queryarena.server.api.Api;
import dev.queryarena.server.api.Request;
import dev.queryarena.server.grading.Sandbox;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** The join-order game, under {@code /joins}. */
final class JoinOrderGame extends Game {
  private record Listed(
      String id, String taskId, String dataset, String template, String split, int relations) {}

  private record Served(JoinDataset dataset, TaskList catalog) {}

  private record Problem(JoinQuery query, JoinMode mode) {}

  private final Map<String, Served> datasets = new LinkedHashMap<>();
  private final Map<JoinMode, JoinGrader> graders = new ConcurrentHashMap<>();
  private final Set<Problem> solved = ConcurrentHashMap.newKeySet();
  private final Sandbox workers;

  JoinOrderGame(Map<String, JoinDataset> byName, Sandbox workers) {
    super(new Api("joins"));
    byName.forEach(
        (name, dataset) -> datasets.put(name, new Served(dataset, catalog(name, dataset))));
    this.workers = workers;
  }

  private static TaskList catalog(String name, JoinDataset dataset) {
    Map<String, List<String>> idsBySplit = new LinkedHashMap<>();
    for (JoinSplit split : JoinSplit.values()) {
      if (!dataset.queries(split).isEmpty()) {
        idsBySplit.put(label(split), ids(dataset.queries(split)));
      }
    }
    return new TaskList(
        ids(dataset.queries()),
        Suppliers.ofInstance(ids(dataset.drawnQueries())),
        idsBySplit,
        id -> {
          JoinQuery query = dataset.query(id);
          return new Listed(
              id,
              id,
              name,
              dataset.template(query),
              label(dataset.split(query)),
              query.graph().size());
        });
  }

  private static List<String> ids(List<JoinQuery> queries) {
    return queries.stream().map(JoinQuery::id).toList();
  }

  private static String label(JoinSplit split) {
    return split == JoinSplit.VAL ? "validation" : split.label();
  }

  JoinDataset dataset(Request request) {
    return served(request).dataset();
  }

  private Served served(Request request) {
    String name = request.optionalText("dataset").orElse(datasets.keySet().iterator().next());
    Served served = datasets.get(name);
    if (served == null) {
      throw new InputException(
          "this server has no dataset '" + name + "'; it has " + datasets.keySet());
    }
    return served;
  }

  /** A grader that already knows the query's optimum, which can take seconds to find. */
  CompletableFuture<JoinGrader> grader(JoinQuery query, JoinMode mode, Request request) {
    JoinGrader grader = graders.computeIfAbsent(mode, JoinGrader::new);
    Problem problem = new Problem(query, mode);
    if (solved.contains(problem)) {
      return CompletableFuture.completedFuture(grader);
    }
    return workers.submit(
        request,
        () -> {
          grader.optimalPlan(query);
          solved.add(problem);
          return grader;
        });
  }

  @Override
  public TaskList catalog(Request request) {
    return served(request).catalog();
  }

  @Override
  Seat newPlayer() {
    return new JoinPlayer(this);
  }
}
