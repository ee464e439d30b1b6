package dev.queryarena.server.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where a protocol says how it answers the HTTP routes that a game's {@link Api} describes. */
public interface Routes {
  /**
   * One call of a route.
   *
   * @param parameters those of the path, the query and the headers, checked
   */
  record Call(Request parameters, Supplier<Request> uncheckedBody, JsonNode bodySchema) {
    public Request body() {
      return uncheckedBody.get().as(bodySchema);
    }
  }

  /** A result with a status of its own. Any other is sent as JSON with status 200. */
  record WithStatus(int status, @Nullable Object body) {}

  void later(String method, String path, Function<Call, CompletableFuture<?>> handler);

  default void now(String method, String path, Function<Call, Object> handler) {
    later(method, path, call -> completedFuture(handler.apply(call)));
  }
}
