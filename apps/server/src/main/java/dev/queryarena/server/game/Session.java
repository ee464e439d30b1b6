package dev.queryarena.server.game;

import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.InputException;
import dev.queryarena.env.EpisodeState;
import dev.queryarena.env.Step;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.server.api.ApiError;
import dev.queryarena.server.api.ApiError.Reason;
import dev.queryarena.server.api.Request;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One client's episodes, one after another. Play only inside {@link #inOrder}. */
public final class Session {
  static final EpisodeState NO_EPISODE = new EpisodeState(null, 0, true);

  private static final int MOST_WAITING = 128;

  /** OpenEnv's envelope, with Gymnasium's {@code truncated} and the episode's name besides. */
  public record Envelope(
      Object observation,
      @Nullable Object reward,
      boolean done,
      boolean truncated,
      @Nullable String episodeId) {}

  /**
   * What a step led to.
   *
   * @param grade the parts of the reward, in the rewrite game
   */
  public record Played(Envelope envelope, @Nullable Grade grade) {}

  /** The fields of both dialects. */
  public record State(
      @Nullable String episodeId,
      int stepCount,
      @Nullable String taskId,
      @Nullable Object lastAction,
      @Nullable Double lastReward,
      boolean episodeDone) {}

  public final String id;
  public final Game game;

  private final Seat player;
  private final AtomicReference<CompletableFuture<?>> latestRequest =
      new AtomicReference<>(CompletableFuture.completedFuture(null));
  private final AtomicInteger waiting = new AtomicInteger();
  private volatile long lastUsedNanos = System.nanoTime();
  private volatile boolean finished;
  private @Nullable String episodeId;

  public Session(String id, Game game) {
    this.id = id;
    this.game = game;
    this.player = game.newPlayer();
  }

  static void requireUnderWay(EpisodeState state) {
    if (state.done()) {
      throw new InputException(
          (state.taskId() == null ? "no episode is under way" : "the episode is over")
              + "; call reset to start one");
    }
  }

  /**
   * Starts the request once all earlier ones are answered, and holds no thread meanwhile.
   *
   * @throws ApiError if too many are waiting already
   */
  public <T> CompletableFuture<T> inOrder(Supplier<CompletableFuture<T>> request) {
    if (waiting.incrementAndGet() > MOST_WAITING) {
      waiting.decrementAndGet();
      throw ApiError.busy("over " + MOST_WAITING + " requests are waiting in this session");
    }
    CompletableFuture<Boolean> answered = new CompletableFuture<>();
    return latestRequest
        .getAndSet(answered)
        .thenCompose(earlier -> request.get())
        .whenComplete(
            (result, failure) -> {
              finished = player.state().done();
              lastUsedNanos = System.nanoTime();
              waiting.decrementAndGet();
              answered.complete(true);
            });
  }

  public CompletableFuture<Envelope> reset(Request unchecked, Supplier<String> newEpisodeId) {
    Request options = unchecked.as(game.api.schema("ResetOptions"));
    String name = options.optionalText("episode_id").orElseGet(newEpisodeId);
    if (!options.has("injected_state")) {
      return start(options, name);
    }
    // The state is reached by playing its action, so that its reward is earned like any other.
    Request state = options.part("injected_state");
    return start(state.as(game.api.schema("ResetOptions")), name)
        .thenCompose(first -> step(state.part("last_action")))
        .thenApply(Played::envelope);
  }

  private CompletableFuture<Envelope> start(Request options, String name) {
    return player
        .reset(options)
        .thenApply(
            observation -> {
              episodeId = name;
              return envelope(observation, null);
            });
  }

  public CompletableFuture<Played> step(Request checkedAction) {
    return player
        .step(checkedAction)
        .thenApply(turn -> new Played(envelope(turn.step()), turn.grade()));
  }

  /** Fails only if the server does. */
  public CompletableFuture<ToolCall> call(String tool, Request arguments) {
    return ApiError.caught(() -> player.call(tool, arguments.as(argumentsOf(tool))))
        .exceptionally(ToolCall::failed);
  }

  private JsonNode argumentsOf(String tool) {
    List<String> names =
        game.api.tools().valueStream().map(one -> one.get("name").asText()).toList();
    if (!names.contains(tool)) {
      throw new ApiError(
          Reason.NOT_FOUND, "there is no tool '" + tool + "'; the tools are " + names);
    }
    return game.api.tools().get(names.indexOf(tool)).get("inputSchema");
  }

  private Envelope envelope(Step<?, Double> step) {
    return new Envelope(
        step.observation(), step.reward(), step.done(), step.truncated(), episodeId);
  }

  public Envelope envelope(Object observation, @Nullable Double reward) {
    EpisodeState state = player.state();
    return new Envelope(
        observation, reward, state.done() && state.taskId() != null, false, episodeId);
  }

  public State state() {
    EpisodeState state = player.state();
    Seat.LastStep last = player.lastStep();
    return new State(
        episodeId,
        state.stepCount(),
        state.taskId(),
        last == null ? null : last.action(),
        last == null ? null : last.reward(),
        state.done() && state.taskId() != null);
  }

  /** Keeps the session from being dropped before the request that is about to come. */
  void claim() {
    finished = false;
    lastUsedNanos = System.nanoTime();
  }

  /** Whether no episode is under way and no request is waiting. */
  boolean finished() {
    return finished && waiting.get() == 0;
  }

  long idleNanos() {
    return waiting.get() > 0 ? 0 : System.nanoTime() - lastUsedNanos;
  }
}
