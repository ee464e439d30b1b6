package dev.queryarena.commands;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** Shows how far a stage of work is: a live bar on a terminal, and a line now and then in a log. */
public final class Progress implements AutoCloseable {
  private static final int WIDTH = 79;
  private static final Duration REDRAW = Duration.ofMillis(200);
  private static final Duration LOG_INTERVAL = Duration.ofSeconds(10);

  private final PrintWriter err;
  private final boolean live = onTerminal();
  private final ProgressBar bar;
  private final AtomicLong done = new AtomicLong();
  private final AtomicLong logged = new AtomicLong();

  // Console.isTerminal needs Java 22. On 22 to 24 alone, a log passes for a terminal too.
  @SuppressWarnings("SystemConsoleNull")
  public static boolean onTerminal() {
    return System.console() != null;
  }

  public Progress(PrintWriter err, String stage, long steps) {
    this.err = err;
    Consumer<String> draw = live ? line -> err.append('\r').append(line).flush() : this::log;
    bar =
        new ProgressBarBuilder()
            .setTaskName(stage)
            .setInitialMax(steps)
            .setStyle(ProgressBarStyle.ASCII)
            .setUpdateIntervalMillis((int) (live ? REDRAW : LOG_INTERVAL).toMillis())
            .setConsumer(new DelegatingProgressBarConsumer(draw, WIDTH))
            .build();
  }

  public void step() {
    bar.step();
    done.incrementAndGet();
  }

  // A line only where there is news, so that a short stage takes one.
  private void log(String line) {
    long now = done.get();
    if (logged.getAndSet(now) != now) {
      err.println(line.stripTrailing());
    }
  }

  @Override
  public void close() {
    bar.close();
    if (live) {
      err.println();
    }
  }
}
