package dev.queryarena.server;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.queryarena.InputException;
import dev.queryarena.datasets.tasks.Split;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.env.rewrite.Difficulty;
import dev.queryarena.env.rewrite.RewriteTask;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The rewrite game, at the server's root. */
final class RewriteGame implements Game {
  static final String ACTION = "rewritten_query";

  /** The flat dialect lists a task by {@code id}; reset takes it as {@code task_id}. */
  private record Listed(
      String id, String taskId, String name, Difficulty difficulty, Split split, long variants) {}

  private final TaskLibrary library;
  private final Sandbox sandbox;
  private final Catalog catalog;

  RewriteGame(TaskLibrary library, Sandbox sandbox) {
    this.library = library;
    this.sandbox = sandbox;
    Map<String, List<String>> idsBySplit = new LinkedHashMap<>();
    library.everything().taskIds().stream()
        .collect(groupingBy(library::splitOf, TreeMap::new, toList()))
        .forEach((split, ids) -> idsBySplit.put(split.toString(), ids));
    catalog = new Catalog(library.taskIds(), library::drawnIds, idsBySplit, this::listed);
  }

  private Listed listed(String id) {
    RewriteTask task = task(id, 0);
    return new Listed(
        id, id, task.name(), task.difficulty(), library.splitOf(id), library.variantCount(id));
  }

  RewriteTask task(String id, long seed) {
    if (!library.contains(id)) {
      throw new InputException("there is no task '" + id + "'; GET /tasks lists the tasks");
    }
    return library.task(id, seed);
  }

  /** The instance that a request's {@code task_id} and {@code seed} name. */
  RewriteTask task(Fields request) {
    return task(
        request.optionalName("task_id").orElseThrow(() -> request.missing("task_id")),
        request.seed().orElse(0L));
  }

  @Override
  public String name() {
    return "queryarena";
  }

  @Override
  public String path() {
    return "";
  }

  @Override
  public String actionField() {
    return ACTION;
  }

  @Override
  public void checkAction(Fields action) {
    action.text(ACTION);
  }

  @Override
  public Catalog catalog(Fields request) {
    return catalog;
  }

  /** A task's first reset generates its rows. */
  @Override
  public boolean neverBlocks() {
    return false;
  }

  @Override
  public Player newPlayer() {
    return new RewritePlayer(this, sandbox);
  }
}
