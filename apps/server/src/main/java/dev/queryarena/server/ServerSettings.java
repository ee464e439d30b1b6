package dev.queryarena.server;

import dev.queryarena.InputException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a server listens, whom it admits, and how much it takes on.
 *
 * @param port 0 lets the system choose
 * @param token null admits everyone who can reach the port
 * @param allowedOrigins other sites whose pages may call the server
 * @param idleTime an episode that gets no request for so long is dropped
 * @param workers how many submissions are graded at once
 * @param queueSize how many more may wait
 * @param replyTime every request is answered within it, if only with "busy"
 */
public record ServerSettings(
    String host,
    int port,
    @Nullable String token,
    List<String> allowedOrigins,
    int maxEpisodes,
    Duration idleTime,
    int workers,
    int queueSize,
    Duration replyTime) {
  /** The largest request body or WebSocket message. */
  static final int BODY_BYTES = 4 << 20;

  public ServerSettings {
    allowedOrigins = List.copyOf(allowedOrigins);
    require(port >= 0 && port <= 65_535, "--port must be from 0 to 65535, not " + port);
    require(token == null || !token.isBlank(), "the token is empty; set one, or leave it out");
    require(maxEpisodes > 0, "--max-episodes must be at least 1, not " + maxEpisodes);
    require(idleTime.toMillis() > 0, "--idle-seconds must be above 0");
    require(workers > 0, "--workers must be at least 1, not " + workers);
    require(queueSize > 0, "--queue must be at least 1, not " + queueSize);
    require(replyTime.toMillis() > 0, "--reply-seconds must be above 0");
  }

  /** A few more than the cores, since a worker also waits for its engine's process. */
  public static int defaultWorkers() {
    return Runtime.getRuntime().availableProcessors() + 2;
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new InputException(otherwise);
    }
  }
}
