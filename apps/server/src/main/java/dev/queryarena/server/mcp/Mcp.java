package dev.queryarena.server.mcp;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.queryarena.io.Json;
import dev.queryarena.server.api.ApiError;
import dev.queryarena.server.api.ApiError.Reason;
import dev.queryarena.server.api.Metrics;
import dev.queryarena.server.api.Request;
import dev.queryarena.server.api.Routes;
import dev.queryarena.server.api.Routes.WithStatus;
import dev.queryarena.server.game.Game;
import dev.queryarena.server.game.Session;
import dev.queryarena.server.game.Sessions;
import java.time.Duration;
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
  private static final Map<String, Object> CAPABILITIES = Map.of("tools", Map.of());

  /** The tools change only with the server's version. */
  private static final Duration CACHE_TIME = Duration.ofMinutes(5);

  public void register(Routes routes) {
    routes.later(
        "POST",
        "/mcp",
        call ->
            ApiError.caught(() -> reply(call.uncheckedBody().get(), call.parameters(), null))
                .exceptionally(unread -> new WithStatus(200, failure(ApiError.of(unread)))));
  }

  /**
   * Answers a WebSocket's request with a result or an error, and a notification with nothing.
   *
   * @param own the socket's session, whose turn it is now
   */
  public CompletableFuture<Optional<Object>> answer(Request request, Session own) {
    return reply(request, null, own).thenApply(reply -> Optional.ofNullable(reply.body()));
  }

  /** The answer to a message that could not be read as a request. */
  public static Object failure(ApiError error) {
    return Map.of("jsonrpc", "2.0", "id", NullNode.getInstance(), "error", error.rpcError());
  }

  private CompletableFuture<WithStatus> reply(
      Request request, @Nullable Request headers, @Nullable Session own) {
    JsonNode id = request.has("id") ? request.raw("id") : NullNode.getInstance();
    boolean stateless = Revisions.isStateless(request, headers);
    return ApiError.caught(
            () -> {
              Request rpc = checked(request, headers);
              if (rpc.text("method").startsWith("notifications/")) {
                return completedFuture(new WithStatus(202, null));
              }
              return (stateless ? runStateless(rpc, headers, own) : runAfterHandshake(rpc, own))
                  .thenApply(result -> answered(id, "result", result, 200, null));
            })
        .exceptionally(
            failure -> {
              ApiError error = ApiError.of(failure);
              return answered(id, "error", error.rpcError(), status(error, stateless), error);
            });
  }

  private Request checked(Request request, @Nullable Request headers) {
    if (!request.raw("jsonrpc").asText().equals("2.0") || !request.raw("method").isTextual()) {
      throw new ApiError(
          Reason.MALFORMED_CALL, "a request is an object with \"jsonrpc\": \"2.0\" and a method");
    }
    Request rpc = request.as(game.api.schema("Rpc"));
    Revisions.requireKnown(rpc, headers);
    return rpc;
  }

  private WithStatus answered(
      JsonNode id, String field, Object value, int status, @Nullable ApiError error) {
    metrics.answered("rpc " + game.api.path() + "/mcp", error);
    return new WithStatus(status, Map.of("jsonrpc", "2.0", "id", id, field, value));
  }

  /** OpenEnv and the older revisions expect even errors with status 200. */
  private static int status(ApiError error, boolean stateless) {
    if (error.reason.status >= 500 || (!stateless && error.reason != Reason.HEADER_MISMATCH)) {
      return 200;
    }
    return error.reason == Reason.UNKNOWN_TYPE ? 404 : 400;
  }

  private CompletableFuture<Object> runAfterHandshake(Request rpc, @Nullable Session own) {
    return switch (rpc.text("method")) {
      case "initialize" -> {
        String version =
            rpc.part("params")
                .optionalText("protocolVersion")
                .filter(Revisions.WITH_HANDSHAKE::contains)
                .orElse(Revisions.WITH_HANDSHAKE.get(0));
        yield completedFuture(
            Map.of(
                "protocolVersion",
                version,
                "capabilities",
                CAPABILITIES,
                "serverInfo",
                identity(),
                "instructions",
                game.api.summary()));
      }
      case "ping" -> completedFuture(Map.of());
      default -> run(rpc, own);
    };
  }

  private CompletableFuture<Object> runStateless(
      Request rpc, @Nullable Request headers, @Nullable Session own) {
    Revisions.requireEnvelope(rpc, headers);
    boolean discovers = rpc.text("method").equals("server/discover");
    Object discovery =
        Map.of(
            "supportedVersions",
            Revisions.ALL,
            "capabilities",
            CAPABILITIES,
            "instructions",
            game.api.summary());
    return (discovers ? completedFuture(discovery) : run(rpc, own))
        .thenApply(
            plain -> {
              ObjectNode result = Json.MAPPER.valueToTree(plain);
              if (discovers || result.has("tools")) {
                result.put("ttlMs", CACHE_TIME.toMillis()).put("cacheScope", "private");
              }
              return result
                  .put("resultType", "complete")
                  .putPOJO("_meta", Map.of(Revisions.PREFIX + "serverInfo", identity()));
            });
  }

  private Map<String, String> identity() {
    return Map.of("name", game.api.name(), "version", game.api.version());
  }

  /** The methods of every revision. */
  private CompletableFuture<Object> run(Request rpc, @Nullable Session own) {
    Request params = rpc.part("params");
    String method = rpc.text("method");
    return switch (method) {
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
