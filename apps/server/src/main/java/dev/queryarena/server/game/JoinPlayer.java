package dev.queryarena.server.game;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.queryarena.env.EpisodeState;
import dev.queryarena.env.Reset;
import dev.queryarena.env.Step;
import dev.queryarena.env.join.JoinEnvironment;
import dev.queryarena.env.join.JoinGame;
import dev.queryarena.env.join.JoinGraph;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.env.join.JoinObservation;
import dev.queryarena.env.join.JoinOptions;
import dev.queryarena.env.join.JoinPlan;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.graders.join.JoinGrader;
import dev.queryarena.graders.join.JoinScore;
import dev.queryarena.server.api.Request;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Plays the join-order game. Each episode gets a game of its one query, since a game over a whole
 * dataset is too large to hold thousands of.
 */
final class JoinPlayer implements Seat {
  /** The last observation of an episode also scores its plan. */
  private record Observation(@JsonUnwrapped JoinObservation seen, @Nullable JoinScore score) {}

  private record Relation(
      String alias, double rows, double unfilteredRows, List<String> joinsWith) {}

  private record Described(String queryId, String sql, List<Relation> relations) {}

  private record Episode(JoinGame game, JoinEnvironment environment, JoinGrader grader) {}

  private final JoinOrderGame joins;
  private SplittableRandom random = new SplittableRandom();
  private @Nullable Episode episode;
  private @Nullable LastStep lastStep;

  JoinPlayer(JoinOrderGame joins) {
    this.joins = joins;
  }

  @Override
  public CompletableFuture<?> reset(Request options) {
    JoinMode mode = mode(options);
    boolean logInputs = options.flag("log_inputs");
    boolean logCosts = options.flag("log_costs");
    boolean trueOptimum = options.flag("true_optimum");
    int maxSteps = options.has("max_steps") ? options.integer("max_steps") : Integer.MAX_VALUE;
    options.optionalInteger("seed").ifPresent(seed -> random = new SplittableRandom(seed));
    List<String> ids = joins.catalog(options).drawnIds(options).get();
    JoinQuery query =
        joins
            .dataset(options)
            .query(named(options).orElseGet(() -> ids.get(random.nextInt(ids.size()))));
    return joins
        .grader(query, mode, options)
        .thenApply(
            grader -> {
              JoinOptions rules = new JoinOptions(logInputs, logCosts, Optional.empty());
              JoinGame game =
                  JoinGame.create(
                      List.of(query),
                      mode,
                      trueOptimum ? rules.withOptimum(grader::optimalCost) : rules);
              JoinEnvironment environment = new JoinEnvironment(game, maxSteps);
              episode = new Episode(game, environment, grader);
              lastStep = null;
              return new Observation(environment.reset(Reset.any()), null);
            });
  }

  private static JoinMode mode(Request request) {
    return new JoinMode(request.flag("bushy"), request.flag("cartesian"));
  }

  private Optional<String> named(Request request) {
    return request.optionalText("query_id").or(() -> joins.catalog(request).chosen(request));
  }

  @Override
  public CompletableFuture<Turn> step(Request action) {
    Session.requireUnderWay(state());
    Episode current = Objects.requireNonNull(episode);
    int number = action.integer("action");
    Step<JoinObservation, Double> step = current.environment().step(number);
    JoinScore score =
        step.terminated()
            ? current.grader().grade(current.game().query(), current.game().plan())
            : null;
    lastStep = new LastStep(Map.of("action", number), step.reward());
    Observation observation = new Observation(step.observation(), score);
    return completedFuture(
        new Turn(
            new Step<>(observation, step.reward(), step.terminated(), step.truncated()), null));
  }

  @Override
  public CompletableFuture<ToolCall> call(String tool, Request arguments) {
    return switch (tool) {
      case "list_queries" ->
          completedFuture(ToolCall.of(joins.catalog(arguments).listing(arguments)));
      case "get_query" -> completedFuture(ToolCall.of(describe(query(arguments))));
      case "score_plan" -> score(query(arguments), arguments);
      default -> throw new IllegalArgumentException(tool);
    };
  }

  /** The query that a tool's arguments name, or else the episode's. */
  private JoinQuery query(Request arguments) {
    return named(arguments)
        .map(joins.dataset(arguments)::query)
        .or(() -> Optional.ofNullable(episode).map(current -> current.game().query()))
        .orElseThrow(() -> arguments.missing("query_id"));
  }

  private static Described describe(JoinQuery query) {
    JoinGraph graph = query.graph();
    List<Relation> relations =
        IntStream.range(0, graph.size())
            .mapToObj(
                i ->
                    new Relation(
                        graph.alias(i),
                        query.statistics().rows(i),
                        query.statistics().unfilteredRows(i),
                        graph.aliases(graph.adjacent(i))))
            .toList();
    return new Described(query.id(), query.sql(), relations);
  }

  private CompletableFuture<ToolCall> score(JoinQuery query, Request arguments) {
    JoinPlan plan = JoinPlan.parse(arguments.text("plan"), query.graph());
    return joins
        .grader(query, mode(arguments), arguments)
        .thenApply(grader -> ToolCall.of(grader.grade(query, plan)));
  }

  @Override
  public EpisodeState state() {
    return episode == null ? Session.NO_EPISODE : episode.environment().state();
  }

  @Override
  public @Nullable LastStep lastStep() {
    return lastStep;
  }
}
