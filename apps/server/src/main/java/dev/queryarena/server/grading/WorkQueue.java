package dev.queryarena.server.grading;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.queryarena.server.api.ApiError;
import dev.queryarena.server.api.Request;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Workers behind a bounded queue, so that the threads which read sockets never run a query. */
final class WorkQueue implements AutoCloseable {
  private final ThreadPoolExecutor workers;

  WorkQueue(String name, int workerCount, int size) {
    workers =
        new ThreadPoolExecutor(
            workerCount,
            workerCount,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(size),
            new ThreadFactoryBuilder()
                .setNameFormat("queryarena-" + name + "-%d")
                .setDaemon(true)
                .build());
  }

  /**
   * Queues work, which must change no episode: it may still be running when its deadline has failed
   * the future.
   */
  <T> CompletableFuture<T> submit(Request request, Supplier<T> work) {
    try {
      // A future that has timed out in the queue skips its work.
      return CompletableFuture.supplyAsync(work, workers)
          .orTimeout(request.nanosLeft(), TimeUnit.NANOSECONDS);
    } catch (RejectedExecutionException e) {
      return CompletableFuture.failedFuture(ApiError.busy("the queue is full"));
    }
  }

  int waiting() {
    return workers.getQueue().size();
  }

  int running() {
    return workers.getActiveCount();
  }

  @Override
  public void close() {
    workers.shutdownNow();
  }
}
