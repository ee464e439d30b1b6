package dev.queryarena.server.load;

import dev.queryarena.server.load.Conversation.Heard;
import java.io.IOException;
import java.net.http.WebSocket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Holds one conversation: it sends a message, waits for the reply, and sends the next. */
final class SocketClient implements WebSocket.Listener {
  final CompletableFuture<Boolean> finished = new CompletableFuture<>();

  private final Conversation conversation;
  private final StringBuilder reply = new StringBuilder();
  private final CompletableFuture<WebSocket> opened = new CompletableFuture<>();
  private CompletableFuture<WebSocket> sent = opened;
  private RoundCounts tally = new RoundCounts();
  private long endNanos;
  private long sentNanos;

  SocketClient(Conversation conversation) {
    this.conversation = conversation;
  }

  @Override
  public void onOpen(WebSocket socket) {
    opened.complete(socket);
  }

  /** Talks until the time is up and the step under way has been answered. */
  synchronized void start(RoundCounts counts, long untilNanos) {
    tally = counts;
    endNanos = untilNanos;
    send();
    opened.join().request(Long.MAX_VALUE);
  }

  private void send() {
    String message = conversation.next();
    sentNanos = System.nanoTime();
    sent = sent.thenCompose(socket -> socket.sendText(message, true));
  }

  @Override
  public synchronized @Nullable CompletionStage<?> onText(
      WebSocket socket, CharSequence part, boolean last) {
    reply.append(part);
    if (last && !finished.isDone()) {
      String text = reply.toString();
      reply.setLength(0);
      Heard heard = hear(text);
      count(heard, text);
      if (heard == Heard.RESET || (heard == Heard.STEP && System.nanoTime() < endNanos)) {
        send();
      } else {
        finished.complete(true);
      }
    }
    return null;
  }

  private Heard hear(String text) {
    try {
      return conversation.hear(text);
    } catch (IOException unreadable) {
      return Heard.WRONG;
    }
  }

  private void count(Heard heard, String text) {
    switch (heard) {
      case RESET -> {}
      case STEP -> {
        if (conversation.measured()) {
          tally.step(sentNanos);
        } else {
          tally.runaway();
        }
      }
      case REFUSAL -> tally.refused(text);
      case WRONG -> tally.wrong(text);
    }
  }

  @Override
  public @Nullable CompletionStage<?> onClose(WebSocket socket, int status, String reason) {
    giveUp("the server closed the connection: " + status + " " + reason);
    return null;
  }

  @Override
  public void onError(WebSocket socket, Throwable error) {
    giveUp("the connection failed: " + error);
  }

  synchronized void giveUp(String why) {
    if (!finished.isDone()) {
      tally.wrong(why);
      finished.complete(false);
    }
  }

  synchronized CompletableFuture<?> close() {
    return sent.thenCompose(socket -> socket.sendClose(WebSocket.NORMAL_CLOSURE, ""))
        .handle((socket, gone) -> true);
  }
}
