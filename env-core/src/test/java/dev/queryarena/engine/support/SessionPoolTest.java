package dev.queryarena.engine.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

final class SessionPoolTest {
  private static final class Session implements SessionPool.Session {
    @Override
    public void close() {}
  }

  @Test
  void aThreadGetsItsOwnSessionBackThoughAnotherWasReturnedLater() {
    ExecutorService other = Executors.newSingleThreadExecutor();
    try (SessionPool<Session> pool = new SessionPool<>(Session::new)) {
      Session theirs =
          pool.use(held -> CompletableFuture.supplyAsync(() -> pool.use(s -> s), other).join());
      Session mine = pool.use(s -> s);

      assertThat(mine).isNotSameAs(theirs);
      assertThat(CompletableFuture.supplyAsync(() -> pool.use(s -> s), other).join())
          .isSameAs(theirs);
    } finally {
      other.shutdown();
    }
  }
}
