package dev.queryarena.server.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Throwables;
import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Why a request gets no result, in the terms of each transport. It is never a reward. */
public final class ApiError extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The cause, with its HTTP status, OpenEnv's WebSocket code and its JSON-RPC code. */
  public enum Reason {
    INVALID_JSON(422, "INVALID_JSON", -32700),
    VALIDATION(422, "VALIDATION_ERROR", -32602),
    MALFORMED_CALL(422, "VALIDATION_ERROR", -32600),
    UNKNOWN_TYPE(400, "UNKNOWN_TYPE", -32601),
    BAD_REQUEST(400, "EXECUTION_ERROR", -32602),
    HEADER_MISMATCH(400, "VALIDATION_ERROR", -32020),
    UNSUPPORTED_VERSION(400, "VALIDATION_ERROR", -32022),
    SESSION(400, "SESSION_ERROR", -32602),
    UNAUTHORIZED(401, "SESSION_ERROR", -32600),
    FORBIDDEN(403, "SESSION_ERROR", -32600),
    NOT_FOUND(404, "EXECUTION_ERROR", -32602),
    TOO_LARGE(413, "EXECUTION_ERROR", -32600),
    HARNESS_FAULT(500, "EXECUTION_ERROR", -32603),
    BUSY(503, "EXECUTION_ERROR", -32000),
    CAPACITY(503, "CAPACITY_REACHED", -32000);

    public final int status;
    final String socketCode;
    final int rpcCode;

    Reason(int status, String socketCode, int rpcCode) {
      this.status = status;
      this.socketCode = socketCode;
      this.rpcCode = rpcCode;
    }

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A mistake in a field, as Pydantic reports it to OpenEnv's clients. */
  private record Violation(String type, List<Object> loc, String msg) {}

  private static final String VIOLATIONS = "errors";

  public final Reason reason;
  private final transient Map<String, Object> facts;

  public ApiError(Reason reason, String message) {
    this(reason, message, Map.of());
  }

  public ApiError(Reason reason, String message, Map<String, Object> facts) {
    super(message, null, false, false);
    this.reason = reason;
    this.facts = facts;
  }

  /** A mistake at a place in the request, such as {@code [body, action]}. */
  static ApiError at(Reason reason, List<Object> place, String type, String message) {
    String path = place.stream().map(Object::toString).collect(Collectors.joining("."));
    return new ApiError(
        reason,
        path + ": " + message,
        Map.of(VIOLATIONS, List.of(new Violation(type, place, message))));
  }

  public static ApiError busy(String why) {
    return new ApiError(Reason.BUSY, "busy: " + why + "; nothing was counted, so try again");
  }

  public static ApiError late() {
    return busy("the work was not finished within the reply time");
  }

  /** Lets work that fails at once, and work that fails later, be handled in one place. */
  public static <T> CompletableFuture<T> caught(Supplier<CompletableFuture<T>> work) {
    return completedFuture(work).thenCompose(Supplier::get);
  }

  /** What the client is told of any failure. Faults are also written to standard error. */
  public static ApiError of(Throwable failure) {
    Throwable cause = failure.getCause();
    if (failure instanceof CompletionException && cause != null) {
      return of(cause);
    }
    if (failure instanceof ApiError error) {
      return error;
    }
    if (failure instanceof InputException) {
      return new ApiError(Reason.BAD_REQUEST, String.valueOf(failure.getMessage()));
    }
    if (failure instanceof TimeoutException) {
      return late();
    }
    // A fault's own message can quote hidden rows or a database's address, so it stays here.
    System.err.println(
        "error: "
            + (failure instanceof HarnessFault
                ? failure.getMessage()
                : Throwables.getStackTraceAsString(failure)));
    return new ApiError(
        Reason.HARNESS_FAULT, "harness fault: nothing was counted; the server's log has the cause");
  }

  public Map<String, Object> httpBody() {
    Map<String, Object> body = new LinkedHashMap<>(facts);
    Object violations = body.remove(VIOLATIONS);
    body.put("detail", violations == null ? text() : violations);
    body.put("reason", reason.label());
    return body;
  }

  public Map<String, Object> socketData() {
    Map<String, Object> data = new LinkedHashMap<>(facts);
    data.put("message", text());
    data.put("code", reason.socketCode);
    data.put("reason", reason.label());
    return data;
  }

  public Map<String, Object> rpcError() {
    return Map.of("code", reason.rpcCode, "message", text(), "data", facts);
  }

  public String text() {
    return String.valueOf(getMessage());
  }
}
