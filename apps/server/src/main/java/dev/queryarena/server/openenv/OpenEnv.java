package dev.queryarena.server.openenv;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.queryarena.server.api.ApiError;
import dev.queryarena.server.api.ApiError.Reason;
import dev.queryarena.server.api.Request;
import dev.queryarena.server.api.Routes;
import dev.queryarena.server.game.Game;
import dev.queryarena.server.game.Session;
import dev.queryarena.server.game.Sessions;
import dev.queryarena.server.mcp.Mcp;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** OpenEnv for one game: its HTTP routes, and the typed frames of its WebSocket. */
public record OpenEnv(Game game, Sessions sessions, Mcp mcp) {
  private record Frame(String type, Object data) {}

  /** The task routes take the name of any of these games. */
  public void register(Routes routes, List<Game> listed) {
    new HttpEpisodes(game, sessions).register(routes);
    new TaskRoutes(game, listed).register(routes);
    routes.now(
        "GET",
        "/schema",
        call ->
            Map.of(
                "action", game.api.schema("GameAction"),
                "observation", game.api.schema("Observation"),
                "state", game.api.schema("State")));
  }

  /** The reply to a frame, if it needs one. */
  public CompletableFuture<Optional<Object>> answer(
      Request frame, Session session, Runnable close) {
    Request data = frame.as(game.api.schema("Frame")).part("data");
    return switch (frame.raw("type").asText()) {
      case "reset" ->
          session.reset(data, Sessions::newId).thenApply(first -> frame("observation", first));
      case "step" ->
          Actions.play(session, Actions.checked(game.api, data))
              .thenApply(next -> frame("observation", next));
      case "state" -> completedFuture(frame("state", session.state()));
      case "mcp" ->
          mcp.answer(data, session).thenApply(reply -> reply.flatMap(rpc -> frame("mcp", rpc)));
      case "close" -> {
        close.run();
        yield completedFuture(Optional.empty());
      }
      default ->
          throw new ApiError(
              Reason.UNKNOWN_TYPE, "a message's type is reset, step, state, mcp or close");
    };
  }

  private static Optional<Object> frame(String type, Object data) {
    return Optional.of(new Frame(type, data));
  }

  public static Object failure(ApiError error) {
    return new Frame("error", error.socketData());
  }
}
