package dev.queryarena.server.openenv;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.io.Json;
import dev.queryarena.server.api.Request;
import dev.queryarena.server.api.Routes;
import dev.queryarena.server.game.Game;
import dev.queryarena.server.game.Session;
import dev.queryarena.server.game.Sessions;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A game's {@code /reset}, {@code /step} and {@code /state}, in OpenEnv's dialect and the flat one.
 * Requests that name a session or a task are isolated; the others share the latest reset.
 */
final class HttpEpisodes {
  private record FlatReward(
      double total,
      double correctness,
      double efficiency,
      double style,
      Map<String, Object> breakdown) {
    static FlatReward of(Grade grade) {
      Map<String, Object> reasons =
          Map.of(
              "verdict", grade.verdict(), "message", grade.message(), "findings", grade.findings());
      return new FlatReward(
          grade.total(), grade.correctness(), grade.efficiency(), grade.style(), reasons);
    }
  }

  private final Game game;
  private final Sessions sessions;
  private volatile @Nullable String latestId;

  HttpEpisodes(Game game, Sessions sessions) {
    this.game = game;
    this.sessions = sessions;
  }

  void register(Routes routes) {
    routes.later("POST", "/reset", this::reset);
    routes.later("POST", "/step", this::step);
    routes.later("GET", "/state", this::state);
  }

  private CompletableFuture<?> reset(Routes.Call call) {
    Request options = call.body();
    Optional<String> ownId = sessionId(call, options);
    Session session =
        sessions.openForHttp(
            game, ownId.or(() -> options.optionalText("episode_id")).orElseGet(Sessions::newId));
    return session
        .inOrder(() -> session.reset(options, () -> session.id))
        .thenApply(
            envelope -> {
              if (ownId.isEmpty()) {
                latestId = session.id;
              }
              ObjectNode reply = Json.MAPPER.valueToTree(envelope);
              return reply
                  .put("session_id", session.id)
                  .setAll((ObjectNode) reply.get("observation"));
            });
  }

  private CompletableFuture<?> step(Routes.Call call) {
    Request sent = call.body();
    String move = game.api.schema("GameAction").at("/required/0").asText();
    boolean flat = sent.has(move) && !sent.raw("action").isObject();
    Request checked = sent.as(game.api.schema(flat ? "FlatStep" : "Step"));
    Request body = checked.within(checked.raw("timeout_s").asDouble(Double.MAX_VALUE));
    Request action = flat ? body : Actions.checked(game.api, body.part("action"));
    Optional<Session> named = named(call, body);
    boolean standsAlone = named.isEmpty() && body.has("task_id");
    Session session = standsAlone ? unregistered() : named.orElseGet(this::latest);
    return session.inOrder(
        () -> {
          CompletableFuture<?> ready =
              standsAlone ? session.reset(sent, Sessions::newId) : completedFuture(null);
          return ready.thenCompose(
              started ->
                  flat
                      ? session.step(action).thenApply(played -> flatReply(session, played))
                      : Actions.play(session, action)
                          .thenApply(Json.MAPPER::<ObjectNode>valueToTree));
        });
  }

  private static ObjectNode flatReply(Session session, Session.Played played) {
    ObjectNode reply = Json.MAPPER.valueToTree(played.envelope());
    reply
        .putObject("info")
        .put("step_count", session.state().stepCount())
        .set("step_reward", reply.get("reward"));
    Grade grade = played.grade();
    return grade == null ? reply : reply.putPOJO("reward", FlatReward.of(grade));
  }

  private CompletableFuture<?> state(Routes.Call call) {
    Session session = named(call, call.parameters()).orElseGet(this::latest);
    return session.inOrder(() -> completedFuture(session.state()));
  }

  private Optional<Session> named(Routes.Call call, Request fields) {
    return sessionId(call, fields)
        .or(() -> fields.optionalText("episode_id"))
        .map(id -> sessions.find(game, id));
  }

  private static Optional<String> sessionId(Routes.Call call, Request fields) {
    return fields
        .optionalText("session_id")
        .or(() -> call.parameters().optionalText("X-Session-Id"))
        .or(() -> call.parameters().optionalText("session_id"));
  }

  private Session latest() {
    String id = latestId;
    return id != null && sessions.has(game, id) ? sessions.find(game, id) : unregistered();
  }

  /** A session that lasts for one request. */
  private Session unregistered() {
    return new Session("", game);
  }
}
