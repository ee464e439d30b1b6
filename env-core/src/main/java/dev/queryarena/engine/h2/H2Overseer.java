package dev.queryarena.engine.h2;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The parent's deadline. It kills a worker that its own {@link H2Watchdog} cannot end: one that is
 * suspended, deadlocked, or busy outside any query. Like the watchdog it goes by processor time, so
 * a worker that is merely slow on a busy machine lives.
 */
final class H2Overseer {
  /** A worker that gets less than one part in so many of a processor has stopped. */
  private static final int LEAST_SHARE = 100;

  private record Request(long limitMillis) {}

  private final Process worker;
  private final long patienceMillis;
  private volatile @Nullable Request pending;
  private volatile boolean gaveUp;

  private H2Overseer(Process worker, Duration patience) {
    this.worker = worker;
    this.patienceMillis = patience.toMillis();
  }

  /** Looks at the worker once in each such period, until it ends. */
  static H2Overseer start(Process worker, Duration patience) {
    H2Overseer overseer = new H2Overseer(worker, patience);
    Thread thread = new Thread(overseer::watch, "h2-overseer");
    thread.setDaemon(true);
    thread.start();
    return overseer;
  }

  void begin(long limitMillis) {
    pending = new Request(limitMillis);
  }

  void end() {
    pending = null;
  }

  boolean gaveUp() {
    return gaveUp;
  }

  @SuppressWarnings("ReferenceEquality") // Equal records are different requests.
  private void watch() {
    Request seen = null;
    long startMillis = 0;
    long lastMillis = 0;
    try {
      while (!worker.waitFor(patienceMillis, TimeUnit.MILLISECONDS)) {
        Request now = pending;
        long millis = H2Watchdog.processorMillis(worker.toHandle());
        if (now == null || now != seen) {
          startMillis = millis;
        } else if ((millis - lastMillis) * LEAST_SHARE < patienceMillis
            || millis - startMillis > now.limitMillis()) {
          gaveUp = true;
          worker.toHandle().destroyForcibly();
        }
        seen = now;
        lastMillis = millis;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
