package dev.queryarena.server.game;

import dev.queryarena.server.api.ApiError;
import dev.queryarena.server.api.ApiError.Reason;
import dev.queryarena.server.api.Metrics;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The open sessions of both games, within one capacity. Thread-safe. */
public final class Sessions {
  private record Key(Game game, String id) {}

  private static final class Entry {
    final Session session;

    /** Plain HTTP has no way to close a session, so a finished one gives way to a new one. */
    final boolean yields;

    /** Tells the session's socket, if it has one, why it is being closed. */
    @Nullable Consumer<ApiError> socket;

    Entry(Session session, boolean yields) {
      this.session = session;
      this.yields = yields;
    }

    boolean reclaimable() {
      return yields && socket == null && session.finished();
    }
  }

  private final Map<Key, Entry> leastRecentFirst = new LinkedHashMap<>(16, 0.75f, true);
  private final int capacity;
  private final Duration idleTime;

  public Sessions(int capacity, Duration idleTime, Metrics metrics) {
    this.capacity = capacity;
    this.idleTime = idleTime;
    metrics.gauge("episodes_open", "Sessions that count towards the capacity", this::active);
    metrics.gauge("episodes_capacity", "The most sessions that may be open", () -> capacity);
  }

  public static String newId() {
    return UUID.randomUUID().toString();
  }

  /** A session that lasts until it is closed or falls idle. */
  public synchronized Session open(Game game) {
    return add(game, newId(), false).session;
  }

  /** The session of that name, which is made if there is none. */
  public synchronized Session openForHttp(Game game, String id) {
    return leastRecentFirst.containsKey(new Key(game, id))
        ? find(game, id)
        : add(game, id, true).session;
  }

  private Entry add(Game game, String id, boolean yields) {
    if (leastRecentFirst.size() >= capacity) {
      Entry finished =
          leastRecentFirst.values().stream()
              .filter(Entry::reclaimable)
              .findFirst()
              .orElseThrow(this::full);
      leastRecentFirst.remove(key(finished.session));
    }
    Entry entry = new Entry(new Session(id, game), yields);
    leastRecentFirst.put(key(entry.session), entry);
    return entry;
  }

  private ApiError full() {
    return new ApiError(
        Reason.CAPACITY,
        "the server is at its capacity of " + capacity + " open episodes; close some or try later",
        Map.of("active_sessions", leastRecentFirst.size(), "max_sessions", capacity));
  }

  public synchronized Session find(Game game, String id) {
    Session session = entry(game, id).session;
    session.claim();
    return session;
  }

  public synchronized boolean has(Game game, String id) {
    return leastRecentFirst.containsKey(new Key(game, id));
  }

  private Entry entry(Game game, String id) {
    Entry entry = leastRecentFirst.get(new Key(game, id));
    if (entry == null) {
      throw new ApiError(
          Reason.SESSION, "there is no such session; it may have expired, so start another");
    }
    return entry;
  }

  /** Gives the session its one socket. */
  public synchronized Session attach(Game game, String id, Consumer<ApiError> socket) {
    Entry entry = entry(game, id);
    if (entry.socket != null) {
      throw new ApiError(Reason.SESSION, "another WebSocket is using this session");
    }
    entry.socket = socket;
    entry.session.claim();
    return entry.session;
  }

  /** The session's socket has closed; the session ends with it unless it is to be kept. */
  public synchronized void detach(Session session, boolean keep) {
    Entry entry = leastRecentFirst.get(key(session));
    if (entry != null && entry.session == session) {
      entry.socket = null;
      if (!keep) {
        leastRecentFirst.remove(key(session));
      }
    }
  }

  public void close(Game game, String id) {
    Entry entry;
    synchronized (this) {
      entry = entry(game, id);
      leastRecentFirst.remove(key(entry.session));
    }
    hangUp(entry, "the session was closed");
  }

  public void expireIdle() {
    closeWhere(
        session -> session.idleNanos() > idleTime.toNanos(),
        "the session expired after " + idleTime.toSeconds() + " s without a request");
  }

  public void closeAll() {
    closeWhere(session -> true, "the server is shutting down");
  }

  private void closeWhere(Predicate<Session> chosen, String why) {
    List<Entry> closed;
    synchronized (this) {
      closed =
          leastRecentFirst.values().stream().filter(entry -> chosen.test(entry.session)).toList();
      closed.forEach(entry -> leastRecentFirst.remove(key(entry.session)));
    }
    closed.forEach(entry -> hangUp(entry, why));
  }

  /** Called outside the lock, since closing a socket calls back. */
  private static void hangUp(Entry entry, String why) {
    if (entry.socket != null) {
      entry.socket.accept(new ApiError(Reason.SESSION, why));
    }
  }

  private synchronized int active() {
    return (int) leastRecentFirst.values().stream().filter(entry -> !entry.reclaimable()).count();
  }

  private static Key key(Session session) {
    return new Key(session.game, session.id);
  }
}
