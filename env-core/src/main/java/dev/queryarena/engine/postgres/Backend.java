package dev.queryarena.engine.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.queryarena.HarnessFault;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The embedded server's process for one connection. PostgreSQL limits neither its memory nor its
 * processor time, so the operating system does the one and is asked for the other.
 */
final class Backend {
  private static final long POLL_MILLIS = 50;

  /** A minute without any processor time: the process is suspended, or waits for one that is. */
  private static final long POLLS_OF_A_STANDSTILL = 60_000 / POLL_MILLIS;

  private static final boolean HAS_PRLIMIT = System.getProperty("os.name").equals("Linux");

  private static final ScheduledExecutorService WATCHDOG =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("postgres-watchdog").build());

  private final ProcessHandle process;
  private final Runnable onStandstill;
  private @Nullable Future<?> polling;
  private long memoryBytes;

  private @Nullable Duration limit;
  private @Nullable Duration lastReading;
  private Duration spent = Duration.ZERO;
  private int pollsWithoutProgress;
  private boolean outOfTime;

  private Backend(ProcessHandle process, Runnable onStandstill) {
    this.process = process;
    this.onStandstill = onStandstill;
  }

  static Backend watch(long pid, Runnable onStandstill) {
    Backend backend =
        new Backend(
            ProcessHandle.of(pid)
                .orElseThrow(() -> new HarnessFault("a process of PostgreSQL ended as it began")),
            onStandstill);
    backend.polling =
        WATCHDOG.scheduleWithFixedDelay(
            backend::poll, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
    return backend;
  }

  /**
   * Past this an allocation fails, which PostgreSQL turns into an error of that one query. A kill
   * would make it restart all its processes. Shared memory does not count.
   */
  void limitMemory(long bytes) {
    if (bytes == memoryBytes || !HAS_PRLIMIT) {
      return;
    }
    try {
      Process prlimit =
          new ProcessBuilder("prlimit", "--pid=" + process.pid(), "--data=" + bytes + ":")
              .redirectErrorStream(true)
              .start();
      String complaint = new String(prlimit.getInputStream().readAllBytes(), UTF_8);
      if (prlimit.onExit().join().exitValue() != 0) {
        throw new IOException(complaint.strip());
      }
    } catch (IOException e) {
      throw new HarnessFault(
          "cannot limit PostgreSQL's memory with prlimit, of util-linux: " + e.getMessage(), e);
    }
    memoryBytes = bytes;
  }

  /** Counts from the next poll on, so that the many short transactions cost no reading at all. */
  synchronized void begin(Duration processorTime) {
    limit = processorTime;
    lastReading = null;
    spent = Duration.ZERO;
    pollsWithoutProgress = 0;
  }

  /** The time used since {@link #begin}, or nothing if it was too much and ended the process. */
  synchronized Optional<Duration> end() {
    limit = null;
    return outOfTime ? Optional.empty() : Optional.of(spent);
  }

  private synchronized void poll() {
    if (limit == null) {
      return;
    }
    Duration reading = process.info().totalCpuDuration().orElse(lastReading);
    if (reading != null && lastReading != null && !reading.equals(lastReading)) {
      spent = spent.plus(reading.minus(lastReading));
      pollsWithoutProgress = 0;
    }
    lastReading = reading;
    if (spent.compareTo(limit) > 0) {
      // A request to cancel could arrive late, and hit the next query.
      outOfTime = true;
      process.destroy();
    }
    if (++pollsWithoutProgress == POLLS_OF_A_STANDSTILL) {
      onStandstill.run();
    }
  }

  /** Ends the process as pg_terminate_backend does; a busy one would not see its client leave. */
  void stop() {
    if (polling != null) {
      polling.cancel(false);
    }
    process.destroy();
  }
}
