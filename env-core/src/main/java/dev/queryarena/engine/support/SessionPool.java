package dev.queryarena.engine.support;

import com.google.common.collect.MapMaker;
import dev.queryarena.HarnessFault;
import java.util.Deque;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Lends an engine's sessions to one thread at a time. A thread gets the one that it had last, which
 * holds the rows that it is working on, or else the last one used, being warmest.
 */
public final class SessionPool<S extends SessionPool.Session> implements AutoCloseable {
  /** A session mends itself after a failure, so it always goes back to the pool. */
  public interface Session extends AutoCloseable {
    @Override
    void close();
  }

  /** More than the cores, so that a few runaway queries do not hold up all the others. */
  private final Semaphore vacancies =
      new Semaphore(2 * Runtime.getRuntime().availableProcessors() + 2);

  private final Deque<S> idle = new ConcurrentLinkedDeque<>();
  private final Set<S> all = ConcurrentHashMap.newKeySet();
  private final Map<Thread, S> lastOfThread = new MapMaker().weakKeys().makeMap();
  private final Supplier<S> factory;
  private volatile boolean closed;

  public SessionPool(Supplier<S> factory) {
    this.factory = factory;
  }

  public <T> T use(Function<S, T> action) {
    vacancies.acquireUninterruptibly();
    S session = lastOfThread.get(Thread.currentThread());
    if (session == null || !idle.remove(session)) {
      session = idle.pollFirst();
    }
    try {
      requireOpen();
      if (session == null) {
        session = factory.get();
        all.add(session);
      }
      lastOfThread.put(Thread.currentThread(), session);
      T result;
      try {
        result = action.apply(session);
      } catch (RuntimeException e) {
        requireOpen();
        throw e;
      }
      requireOpen();
      return result;
    } finally {
      if (session != null && closed) {
        session.close();
      } else if (session != null) {
        idle.addFirst(session);
      }
      vacancies.release();
    }
  }

  /** What a session says while it is being closed under a query is no fact about that query. */
  private void requireOpen() {
    if (closed) {
      throw new HarnessFault("the engine has been closed");
    }
  }

  @Override
  public void close() {
    closed = true;
    all.forEach(Session::close);
  }
}
