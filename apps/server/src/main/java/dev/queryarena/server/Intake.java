package dev.queryarena.server;

import dev.queryarena.server.api.ApiError;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Counts the bytes of requests not yet answered: to bound their memory, and to wait for them. */
final class Intake {
  private static final int BYTES = 64 << 20;

  private final Semaphore room = new Semaphore(BYTES);
  private final Duration replyTime;
  private volatile boolean draining;

  /** One admitted request, to be released once it is answered. */
  final class Ticket {
    final long dueNanos = System.nanoTime() + replyTime.toNanos();
    private final int bytes;

    private Ticket(int bytes) {
      this.bytes = bytes;
    }

    void release() {
      room.release(bytes);
    }
  }

  Intake(Duration replyTime) {
    this.replyTime = replyTime;
  }

  Ticket admit(int requestBytes) {
    int bytes = Math.max(requestBytes, 1);
    if (draining) {
      throw ApiError.busy("the server is shutting down");
    }
    if (!room.tryAcquire(bytes)) {
      throw ApiError.busy("too many large requests are waiting");
    }
    return new Ticket(bytes);
  }

  boolean draining() {
    return draining;
  }

  /** Admits no more, and waits until the rest are answered, which their deadlines ensure. */
  void drain() throws InterruptedException {
    draining = true;
    if (!room.tryAcquire(BYTES, replyTime.plusSeconds(1).toNanos(), TimeUnit.NANOSECONDS)) {
      System.err.println("warning: stopping before every client has read its reply");
    }
  }
}
