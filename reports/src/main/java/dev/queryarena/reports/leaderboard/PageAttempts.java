package dev.queryarena.reports.leaderboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.queryarena.env.rewrite.Difficulty;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.io.Json;
import dev.queryarena.reports.run.Attempt;
import dev.queryarena.reports.run.JoinAttempt;
import dev.queryarena.reports.run.Latency;
import dev.queryarena.reports.run.RewriteAttempt;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The attempts of one game, packed for the page. The browser unpacks every short row, to filter and
 * sort them, but only the block of full records that the reader opens.
 */
final class PageAttempts {
  private static final int BLOCK_ATTEMPTS = 500;
  private static final int MAX_ATTEMPTS = 200_000;
  private static final int MAX_PACKED_CHARACTERS = 60_000_000;

  private final String game;
  private final List<Block> blocks = new ArrayList<>();
  private final List<Attempt> waiting = new ArrayList<>();
  private final List<Object> waitingRows = new ArrayList<>();
  private long total;
  private long packedCharacters;

  /** Gzipped JSON in Base64, which no content can turn into markup. */
  record Block(String game, String rows, String records) {}

  PageAttempts(String game) {
    this.game = game;
  }

  void add(RewriteAttempt attempt) {
    Latency latency = attempt.latency();
    add(
        attempt,
        new RewriteRow(
            attempt.agent(),
            attempt.taskId(),
            Long.toString(attempt.seed()),
            attempt.engine(),
            attempt.difficulty(),
            attempt.grade().verdict(),
            attempt.grade().total(),
            attempt.workRatio().isPresent() ? attempt.workRatio().getAsDouble() : null,
            latency == null
                ? null
                : new Times(latency.timedOn(), latency.originalMs(), latency.rewrittenMs())));
  }

  void add(JoinAttempt attempt) {
    add(
        attempt,
        new JoinRow(
            attempt.agent(),
            attempt.dataset(),
            attempt.mode(),
            attempt.split(),
            attempt.template(),
            attempt.queryId(),
            attempt.sound(),
            attempt.multiple()));
  }

  /** Those left off the page included. */
  long total() {
    return total;
  }

  List<Block> blocks() {
    packWaiting();
    return blocks;
  }

  static String pack(Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream gzip = new GZIPOutputStream(Base64.getEncoder().wrap(bytes))) {
      gzip.write(Json.MAPPER.writeValueAsBytes(value));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toString(UTF_8);
  }

  private void add(Attempt attempt, Object row) {
    if (++total <= MAX_ATTEMPTS && packedCharacters < MAX_PACKED_CHARACTERS) {
      waiting.add(attempt);
      waitingRows.add(row);
      if (waiting.size() == BLOCK_ATTEMPTS) {
        packWaiting();
      }
    }
  }

  private void packWaiting() {
    if (!waiting.isEmpty()) {
      Block block = new Block(game, pack(waitingRows), pack(waiting));
      blocks.add(block);
      packedCharacters += block.records().length();
      waiting.clear();
      waitingRows.clear();
    }
  }

  // The seed is text because JavaScript's numbers cannot hold every long.
  private record RewriteRow(
      String agent,
      String task,
      String seed,
      String engine,
      Difficulty difficulty,
      Verdict verdict,
      double total,
      @Nullable Double workRatio,
      @Nullable Times timed) {}

  private record Times(String on, double originalMs, double rewrittenMs) {}

  private record JoinRow(
      String agent,
      String dataset,
      String mode,
      String split,
      String template,
      String query,
      boolean sound,
      double multiple) {}
}
