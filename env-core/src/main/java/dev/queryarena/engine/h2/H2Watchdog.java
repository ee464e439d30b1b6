package dev.queryarena.engine.h2;

import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.h2.H2Message.Reply;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Ends the worker when one query takes too long, and tells the parent which. It counts processor
 * time, so that a busy machine does not turn a good query into a timeout.
 */
final class H2Watchdog {
  private static final long POLL_MILLIS = 100;

  private record Running(int query, long limitMillis) {}

  private final LongSupplier processorMillis;
  private final Consumer<H2Message> lastWords;
  private volatile @Nullable Running running;
  private @Nullable Running seen;
  private long startMillis;

  /** {@code lastWords} sends the reply and ends the process. */
  H2Watchdog(LongSupplier processorMillis, Consumer<H2Message> lastWords) {
    this.processorMillis = processorMillis;
    this.lastWords = lastWords;
  }

  synchronized void begin(int query, long limitMillis) {
    running = new Running(query, limitMillis);
  }

  /** Once this returns, the reply is the caller's to send. */
  synchronized void end() {
    running = null;
  }

  void watch(Thread server) throws InterruptedException {
    while (server.isAlive()) {
      server.join(POLL_MILLIS);
      try {
        poll();
      } catch (OutOfMemoryError e) {
        // The query's own thread is about to meet the same error, and reports it.
      }
    }
  }

  @SuppressWarnings("ReferenceEquality") // Equal records are different runs.
  void poll() {
    Running now = running;
    if (now != null && now != seen) {
      startMillis = processorMillis.getAsLong();
    } else if (now != null && processorMillis.getAsLong() - startMillis > now.limitMillis()) {
      synchronized (this) {
        // The late query may have ended while the clock was read, and the next is not to blame.
        if (running == now) {
          abandon(QueryFailure.outOfTime().message());
        }
      }
    }
    seen = now;
  }

  synchronized void abandon(String reason) {
    Running culprit = running;
    if (culprit != null) {
      lastWords.accept(new H2Message().put(Reply.KILLED).put(culprit.query()).put(reason));
    }
  }

  static long processorMillis(ProcessHandle process) {
    return process
        .info()
        .totalCpuDuration()
        .orElseGet(() -> Duration.ofNanos(System.nanoTime()))
        .toMillis();
  }
}
