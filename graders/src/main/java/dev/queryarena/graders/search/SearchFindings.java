package dev.queryarena.graders.search;

import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.graders.compare.Mismatch;
import dev.queryarena.graders.search.Trial.Evidence;
import dev.queryarena.graders.search.generate.QuerySurvey;
import dev.queryarena.graders.search.generate.ScaledPair;
import dev.queryarena.graders.search.generate.Series;
import dev.queryarena.schema.Restriction;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that has been seen of one candidate, and the verdict that follows from it. */
final class SearchFindings {
  /** A query that runs out of work on so few rows would do so on any. */
  static final long FEW_ROWS = 60;

  /** Replays fail only if a CHECK is beyond the generator, or an order changes with the plan. */
  private static final int MAX_FAILED_REPLAYS = 40;

  private static final Comparator<Trial> PLAINEST_FIRST =
      Comparator.comparing(Trial::evidence, Comparator.reverseOrder())
          .thenComparingLong(seen -> seen.database().rowCount());

  private final Original original;
  private final Query candidate;
  private final long shrinkingWork;
  private final List<Trial> suspects = new ArrayList<>();
  private @Nullable Trial confirmed;
  private @Nullable Counterexample huge;
  private @Nullable Restriction doubt;
  private CheckResult.@Nullable Failed lastingFailure;
  private @Nullable QueryFailure originalError;
  private @Nullable QueryFailure candidateError;
  private @Nullable Outcome firstResult;
  private boolean constant = true;

  /** A replay that times out costs seconds, so none is tried again at about its size. */
  private long tooManyRows = Long.MAX_VALUE;

  private int failedReplays;
  private int breaches;
  private int databases;
  private int withRows;
  private int telling;
  private double overlap;
  private long largest;

  /** The work is what shrinking one counterexample may take. */
  SearchFindings(Original original, Query candidate, long shrinkingWork) {
    this.shrinkingWork = shrinkingWork;
    this.original = original;
    this.candidate = candidate;
  }

  static boolean timedOut(Trial seen) {
    return Stream.of(seen.expected(), seen.actual())
        .anyMatch(o -> o instanceof QueryFailure f && f.kind() == QueryFailure.Kind.TIMEOUT);
  }

  void add(List<Trial> batch) {
    for (Trial seen : batch) {
      if (seen.expected() instanceof QueryFailure failure) {
        originalError = originalError == null || failure.isLasting() ? failure : originalError;
        if (failure.isLasting() && failure.kind() != QueryFailure.Kind.TIMEOUT) {
          lastingFailure = new CheckResult.Failed(true, failure);
        }
      } else if (seen.actual() instanceof QueryFailure failure && failure.isLasting()) {
        if (failure.kind() != QueryFailure.Kind.TIMEOUT || seen.database().rowCount() <= FEW_ROWS) {
          lastingFailure = new CheckResult.Failed(false, failure);
        }
      } else {
        count(seen);
      }
      if (timedOut(seen)) {
        // The engine has not run that query on the rest.
        break;
      }
    }
    confirm();
  }

  /** Takes only the differences from a second run on the same databases. */
  void recheck(List<Trial> batch) {
    add(
        batch.stream()
            .filter(seen -> seen.differs() || !(seen.actual() instanceof ResultTable))
            .toList());
  }

  /** If nothing else has shown, tries the limits and counts that no small database crosses. */
  void tryHugeSizes(QuerySurvey ofCandidate) {
    if (!ScaledPair.isNeeded(original.survey, ofCandidate) || !isOpen()) {
      return;
    }
    ScaledPair pair = ScaledPair.of(original.constraints, original.query, candidate).orElse(null);
    if (pair == null) {
      return;
    }
    Original scaled = new Original(original.engine, original.constraints.schema(), pair.original());
    for (Series series : pair.series()) {
      Snapshot sample = series.sample();
      List<Trial> seen =
          scaled.observe(List.of(series.sample(pair.few()), sample), pair.candidate());
      if (!seen.get(0).differs() && seen.get(1).evidence() == Evidence.ROWS) {
        Trial replayed = scaled.replay(sample, pair.candidate());
        if (replayed.evidence() == Evidence.ROWS && isPossible(sample)) {
          String note =
              " That is with %s in the place of %s, and with the series below cut to match.";
          huge =
              Counterexample.of(
                  replayed, note.formatted(pair.scaled(), pair.real()), series.inserts());
          confirmed = replayed;
          return;
        }
      }
    }
  }

  /** Whether both queries run, and no counterexample is in hand. */
  boolean isOpen() {
    CheckResult result = result();
    return result instanceof CheckResult.NoDifference || result instanceof CheckResult.Undecided;
  }

  /** Whether more databases could change nothing. */
  boolean isSettled() {
    return lastingFailure != null || evidence() == Evidence.ROWS;
  }

  Evidence evidence() {
    return confirmed == null ? Evidence.NONE : confirmed.evidence();
  }

  CheckResult result() {
    if (lastingFailure != null && evidence() != Evidence.ROWS) {
      return lastingFailure;
    }
    if (candidateError != null && firstResult == null) {
      return new CheckResult.Failed(false, candidateError);
    }
    if (confirmed != null) {
      return new CheckResult.Different(
          huge != null ? huge : Counterexample.of(confirmed),
          overlap / Math.max(1, telling),
          constant && databases > 1);
    }
    if (doubt != null) {
      return new CheckResult.Undecided(doubt.what());
    }
    if (originalError != null && (databases == 0 || (withRows == 0 && largest == 0))) {
      return new CheckResult.Failed(true, originalError);
    }
    return new CheckResult.NoDifference(databases, withRows, largest);
  }

  private void count(Trial seen) {
    boolean expectsRows = !Trial.rows(seen.expected()).isEmpty();
    boolean hasRows = !Trial.rows(seen.actual()).isEmpty();
    if (seen.actual() instanceof QueryFailure failure) {
      candidateError = failure;
      if (!seen.differs()) {
        return;
      }
    } else if (firstResult == null) {
      firstResult = seen.actual();
    } else {
      constant = constant && Trial.rows(firstResult).equals(Trial.rows(seen.actual()));
    }
    databases++;
    withRows += expectsRows ? 1 : 0;

    largest = Math.max(largest, seen.database().rowCount());
    if (expectsRows || hasRows) {
      telling++;
      Mismatch mismatch = seen.mismatch();
      overlap += mismatch != null ? mismatch.overlap() : seen.differs() ? 0 : 1;
    }
    if (seen.differs()) {
      suspects.add(seen);
    }
  }

  private void confirm() {
    suspects.sort(PLAINEST_FIRST);
    for (Trial suspect : suspects) {
      if (suspect.evidence().compareTo(evidence()) <= 0 || failedReplays > MAX_FAILED_REPLAYS) {
        break;
      }
      // Shrinking may remove the rows at fault, which is worth a try only so often.
      boolean breaks = original.breaches.of(suspect.database(), candidate).isPresent();
      if (breaks && ++breaches > MAX_FAILED_REPLAYS) {
        continue;
      }
      Trial shrunk = Shrinker.shrink(original, candidate, suspect, shrinkingWork);
      Snapshot plain = shrinkingWork > 0 ? original.tidy(shrunk, candidate) : shrunk.database();
      if (Stream.of(plain, shrunk.database(), suspect.database())
              .distinct()
              .noneMatch(this::replays)
          && !breaks) {
        failedReplays++;
      }
    }
    suspects.clear();
  }

  private boolean replays(Snapshot database) {
    if (database.rowCount() >= tooManyRows) {
      return false;
    }
    Trial replayed = original.replay(database, candidate);
    if (timedOut(replayed)) {
      tooManyRows = Math.max(FEW_ROWS, database.rowCount() / 2);
    }
    if (replayed.evidence().compareTo(evidence()) <= 0 || !isPossible(database)) {
      return false;
    }
    confirmed = replayed;
    return true;
  }

  /** Whether the user's database would take rows that show a difference. Notes any doubt. */
  private boolean isPossible(Snapshot database) {
    Optional<Restriction> breach = original.breaches.of(database, candidate);
    if (doubt == null) {
      doubt = breach.filter(restriction -> !restriction.certain()).orElse(null);
    }
    return breach.isEmpty();
  }
}
