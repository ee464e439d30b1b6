package dev.queryarena.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.queryarena.io.Json;
import dev.queryarena.server.api.ApiError;
import dev.queryarena.server.api.ApiError.Reason;
import dev.queryarena.server.api.Metrics;
import dev.queryarena.server.api.Request;
import dev.queryarena.server.game.Game;
import dev.queryarena.server.game.Session;
import dev.queryarena.server.game.Sessions;
import io.javalin.websocket.WsConfig;
import io.javalin.websocket.WsContext;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.eclipse.jetty.websocket.api.Callback;
import org.eclipse.jetty.websocket.api.StatusCode;
import org.jspecify.annotations.Nullable;

/**
 * One WebSocket and its session. Messages carry no id, so each is answered once and in order. The
 * reading thread never waits for a grade, which leaves it free to answer pings.
 */
final class SocketConnection {
  /** Gives the reply to a message, if it needs one. */
  interface Protocol {
    CompletableFuture<Optional<Object>> answer(Request message, Session session, Runnable close);
  }

  /** What all the sockets of one route share. */
  record Route(
      String path,
      Game game,
      Protocol protocol,
      Function<ApiError, Object> failure,
      Sessions sessions,
      Intake intake,
      Metrics metrics) {
    void configure(WsConfig socket) {
      socket.onConnect(context -> new SocketConnection(this, context).open());
      socket.onMessage(context -> of(context).receive(context.message().getBytes(UTF_8)));
      socket.onBinaryMessage(
          context ->
              of(context)
                  .refuseInOrder(new ApiError(Reason.INVALID_JSON, "send JSON in text frames")));
      socket.onClose(context -> of(context).release());
    }

    private static SocketConnection of(WsContext context) {
      return Objects.requireNonNull(context.attribute(ATTRIBUTE));
    }
  }

  private interface Answer {
    CompletableFuture<Optional<Object>> in(Session session);
  }

  private static final String ATTRIBUTE = SocketConnection.class.getName();

  /** A client that is turned away learns why only if its first message can still be sent. */
  private static final Duration REFUSAL_HELD = Duration.ofSeconds(30);

  private static final int MOST_UNREAD_REPLIES = 256;

  private final Route route;
  private final org.eclipse.jetty.websocket.api.Session socket;
  private final @Nullable String joinedId;
  private final AtomicBoolean released = new AtomicBoolean();
  private volatile @Nullable Session session;
  private volatile @Nullable ApiError refusal;

  private SocketConnection(Route route, WsContext context) {
    this.route = route;
    this.socket = context.session;
    this.joinedId = context.queryParam("session_id");
    context.attribute(ATTRIBUTE, this);
    socket.setMaxOutgoingFrames(MOST_UNREAD_REPLIES);
  }

  private void open() {
    try {
      String id = joinedId == null ? route.sessions().open(route.game()).id : joinedId;
      session = route.sessions().attach(route.game(), id, this::hangUp);
    } catch (ApiError error) {
      refusal = error;
      socket.setIdleTimeout(REFUSAL_HELD);
      sendFailure(error);
    }
  }

  private void receive(byte[] message) {
    Intake.Ticket ticket;
    try {
      ticket = route.intake().admit(message.length);
    } catch (ApiError busy) {
      refuseInOrder(busy);
      return;
    }
    inOrder(
        own ->
            route
                .protocol()
                .answer(
                    Request.parse(message, "message", ticket.dueNanos), own, this::closeNormally),
        ticket::release);
  }

  private void refuseInOrder(ApiError error) {
    inOrder(own -> CompletableFuture.failedFuture(error), () -> {});
  }

  private void inOrder(Answer answer, Runnable afterwards) {
    try {
      Session own = session;
      if (own == null) {
        throw Objects.requireNonNull(refusal);
      }
      var unused =
          own.inOrder(() -> reply(answer, own)).whenComplete((sent, failure) -> afterwards.run());
    } catch (ApiError turnedAway) {
      // It has been told already, or an error sent now would overtake the replies that are owed.
      close(turnedAway);
      afterwards.run();
    }
  }

  private CompletableFuture<Void> reply(Answer answer, Session own) {
    if (!socket.isOpen()) {
      return completedFuture(null);
    }
    return ApiError.caught(() -> answer.in(own))
        .thenAccept(this::sendResult)
        .exceptionally(this::sendFailure);
  }

  private void sendResult(Optional<Object> reply) {
    route.metrics().answered("ws " + route.path(), null);
    reply.ifPresent(this::send);
  }

  private @Nullable Void sendFailure(Throwable failure) {
    ApiError error = ApiError.of(failure);
    route.metrics().answered("ws " + route.path(), error);
    send(route.failure().apply(error));
    return null;
  }

  private void send(Object reply) {
    socket.sendText(Json.line(reply), Callback.from(() -> {}, unsent -> socket.disconnect()));
  }

  private void hangUp(ApiError error) {
    sendFailure(error);
    close(error);
  }

  private void close(ApiError error) {
    socket.close(
        error.reason.status == 503 ? StatusCode.TRY_AGAIN_LATER : StatusCode.POLICY_VIOLATION,
        error.text(),
        Callback.NOOP);
  }

  /** The place is freed first, so that a client which reconnects at once finds it. */
  private void closeNormally() {
    release();
    socket.close(StatusCode.NORMAL, null, Callback.NOOP);
  }

  private void release() {
    Session own = session;
    if (own != null && released.compareAndSet(false, true)) {
      route.sessions().detach(own, joinedId != null);
    }
  }
}
