package dev.queryarena.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.queryarena.io.Json;
import dev.queryarena.server.api.Api;
import dev.queryarena.server.api.ApiError;
import dev.queryarena.server.api.ApiError.Reason;
import dev.queryarena.server.api.Metrics;
import dev.queryarena.server.api.Routes;
import dev.queryarena.server.api.Routes.WithStatus;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.Header;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries a game's JSON routes, with one way to limit, refuse and count them. */
record HttpTransport(RoutesConfig routes, Api api, Intake intake, Metrics metrics, Executor writers)
    implements Routes {
  /** For what is refused before it reaches a route. */
  static void handleRefusals(RoutesConfig routes, Metrics metrics) {
    routes.exception(
        Exception.class,
        (failure, context) -> {
          ApiError error = ApiError.of(failure);
          metrics.answered("not admitted", error);
          refuse(lastOnConnection(context), error);
        });
    routes.exception(
        HttpResponseException.class,
        (refusal, context) -> {
          String detail =
              HttpStatus.forStatus(refusal.getStatus()).getMessage()
                  + "; /docs lists the routes and their methods";
          // Not sent at once, since CORS turns the refusal of a preflight into its answer.
          lastOnConnection(context)
              .status(refusal.getStatus())
              .contentType("application/json")
              .result(Json.line(new ApiError(Reason.NOT_FOUND, detail).httpBody()));
        });
  }

  /** Jetty drops a connection whose request was not read to the end, so the client is warned. */
  private static Context lastOnConnection(Context context) {
    return context.header(Header.CONNECTION, "close");
  }

  @Override
  public void later(String method, String path, Function<Call, CompletableFuture<?>> handler) {
    routes.addHttpHandler(
        HandlerType.findOrCreate(method),
        api.path() + path,
        context -> serve(method, path, context, handler));
  }

  private void serve(
      String method, String path, Context context, Function<Call, CompletableFuture<?>> handler)
      throws IOException {
    byte[] body = context.bodyInputStream().readNBytes(ServerSettings.BODY_BYTES + 1);
    if (body.length > ServerSettings.BODY_BYTES) {
      throw new ApiError(
          Reason.TOO_LARGE, "the body is over " + (ServerSettings.BODY_BYTES >> 20) + " MiB");
    }
    Intake.Ticket ticket = intake.admit(body.length);
    Supplier<Call> call =
        () -> api.call(method, path, (in, name) -> find(context, in, name), body, ticket.dueNanos);
    CompletableFuture<Object> reply =
        ApiError.caught(() -> handler.apply(call.get()).thenApply(result -> result));
    // A client that reads slowly must not hold up the worker that finished its grade.
    Executor writer = reply.isDone() ? Runnable::run : writers;
    // Javalin's remaining tasks would fail without end on a response that Jetty has taken back.
    context.skipRemainingHandlers();
    context.future(
        () ->
            reply.handleAsync(
                (result, failure) -> {
                  try {
                    finish(method + " " + api.path() + path, context, result, failure);
                  } finally {
                    ticket.release();
                  }
                  return context;
                },
                writer));
  }

  private static @Nullable String find(Context context, String in, String name) {
    return switch (in) {
      case "path" -> context.pathParam(name);
      case "header" -> context.header(name);
      default -> context.queryParam(name);
    };
  }

  private void finish(
      String route, Context context, @Nullable Object result, @Nullable Throwable failure) {
    ApiError error = failure == null ? null : ApiError.of(failure);
    metrics.answered(route, error);
    if (error != null) {
      refuse(context, error);
    } else if (result instanceof WithStatus reply) {
      write(context.status(reply.status()), reply.body());
    } else {
      write(context, result);
    }
  }

  private static void refuse(Context context, ApiError error) {
    context.status(error.reason.status);
    if (error.reason.status == 503) {
      context.header(Header.RETRY_AFTER, "1");
    } else if (error.reason == Reason.UNAUTHORIZED) {
      context.header(Header.WWW_AUTHENTICATE, "Bearer");
    }
    write(context, error.httpBody());
  }

  /** Sends it at once, so that a server which stops next has lost nothing. */
  static void write(Context context, @Nullable Object body) {
    if (body == null) {
      return;
    }
    byte[] json = Json.line(body).getBytes(UTF_8);
    context.contentType("application/json").res().setContentLength(json.length);
    try {
      context.res().getOutputStream().write(json);
    } catch (IOException hungUp) {
      // Nobody is left to tell.
    }
  }
}
