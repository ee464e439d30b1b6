package dev.queryarena.server.mcp;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.queryarena.server.api.ApiError;
import dev.queryarena.server.api.ApiError.Reason;
import dev.queryarena.server.api.Metrics;
import dev.queryarena.server.api.Request;
import dev.queryarena.server.api.Routes;
import dev.queryarena.server.game.Game;
import dev.queryarena.server.game.Session;
import dev.queryarena.server.game.Sessions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * JSON-RPC for a game's tools. It serves standard MCP clients and OpenEnv's, whose sessions,
 * WebSocket framing and calls without a handshake are beyond the MCP SDK's server.
 */
public record Mcp(Game game, Sessions sessions, Metrics metrics) {
  /** Newest first. */
  private static final List<String> PROTOCOL_VERSIONS =
      List.of("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05");

  /** JSON-RPC reports even unreadable requests with status 200. */
  public void register(Routes routes) {
    routes.later(
        "POST",
        "/mcp",
        call ->
            ApiError.caught(() -> answer(call.uncheckedBody().get(), null))
                .thenApply(reply -> reply.orElse(new Routes.WithStatus(202, null)))
                .exceptionally(unread -> failure(ApiError.of(unread))));
  }

  /**
   * Answers a request with a result or an error, and a notification with nothing.
   *
   * @param own the session of the WebSocket that the request came by, whose turn it is now
   */
  public CompletableFuture<Optional<Object>> answer(Request request, @Nullable Session own) {
    boolean wellFormed =
        request.raw("jsonrpc").asText().equals("2.0") && request.raw("method").isTextual();
    if (wellFormed && request.raw("method").asText().startsWith("notifications/")) {
      return completedFuture(Optional.empty());
    }
    JsonNode id = request.has("id") ? request.raw("id") : NullNode.getInstance();
    return ApiError.caught(
            () -> {
              if (!wellFormed) {
                throw new ApiError(
                    Reason.MALFORMED_CALL,
                    "a request is an object with \"jsonrpc\": \"2.0\" and a method");
              }
              Request fields = request.as(game.api.schema("Rpc"));
              return run(fields.text("method"), fields.part("params"), own);
            })
        .handle(
            (result, failure) -> {
              ApiError error = failure == null ? null : ApiError.of(failure);
              metrics.answered("rpc " + game.api.path() + "/mcp", error);
              return Optional.of(
                  error == null
                      ? Map.of("jsonrpc", "2.0", "id", id, "result", result)
                      : failure(id, error));
            });
  }

  /** The answer to a message that could not be read as a request. */
  public static Object failure(ApiError error) {
    return failure(NullNode.getInstance(), error);
  }

  private static Object failure(JsonNode id, ApiError error) {
    return Map.of("jsonrpc", "2.0", "id", id, "error", error.rpcError());
  }

  private CompletableFuture<Object> run(String method, Request params, @Nullable Session own) {
    return switch (method) {
      case "initialize" -> completedFuture(handshake(params));
      case "ping" -> completedFuture(Map.of());
      case "openenv/session/create" ->
          completedFuture(Map.of("session_id", (own == null ? sessions.open(game) : own).id));
      case "openenv/session/close" -> {
        String id = params.text("session_id");
        if (own != null && own.id.equals(id)) {
          throw new ApiError(Reason.SESSION, "close the WebSocket to close its session");
        }
        sessions.close(game, id);
        yield completedFuture(Map.of("session_id", id, "closed", true));
      }
      case "tools/list" ->
          inSession(params, own, session -> completedFuture(Map.of("tools", game.api.tools())));
      case "tools/call" -> inSession(params, own, session -> call(session, params));
      default -> throw new ApiError(Reason.UNKNOWN_TYPE, "there is no method '" + method + "'");
    };
  }

  private Object handshake(Request params) {
    return Map.of(
        "protocolVersion",
        params
            .optionalText("protocolVersion")
            .filter(PROTOCOL_VERSIONS::contains)
            .orElse(PROTOCOL_VERSIONS.get(0)),
        "capabilities",
        Map.of("tools", Map.of()),
        "serverInfo",
        Map.of("name", game.api.name(), "version", game.api.version()),
        "instructions",
        game.api.summary());
  }

  private CompletableFuture<Object> inSession(
      Request params, @Nullable Session own, Function<Session, CompletableFuture<Object>> work) {
    if (own != null) {
      return work.apply(own);
    }
    return params
        .optionalText("session_id")
        .map(id -> sessions.find(game, id))
        .map(session -> session.inOrder(() -> work.apply(session)))
        .orElseGet(() -> work.apply(new Session("", game)));
  }

  private static CompletableFuture<Object> call(Session session, Request params) {
    return session
        .call(params.text("name"), params.part("arguments"))
        .thenApply(
            call -> {
              ApiError error = call.error();
              if (error != null && error.reason == Reason.NOT_FOUND) {
                throw error;
              }
              return call.result();
            });
  }
}
