package dev.queryarena.graders.compare;

import dev.queryarena.InputException;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The results that an original query allows on one database. Rows are a multiset; order counts only
 * as far as the query asks for it, and any choice among ties is right.
 *
 * <p>Where that takes more than the original's own result, it runs variants of the original, each
 * at most once. Thread-safe.
 */
public final class Expectation {
  /** Two ties that are broken independently need four rows. */
  private static final int ROWS_FOR_ONE_TIE_AT_MOST = 3;

  private static final double OVERLAP_OF_WRONG_ORDER = 0.9;

  private final Question question;
  private final ResultTable expected;
  private final Function<Query, Outcome> runner;
  private final int largestTable;
  private final Map<Query, Outcome> outcomes = new ConcurrentHashMap<>();
  private final Map<Query, AllowedRows> answers = new ConcurrentHashMap<>();

  Expectation(
      Question question, ResultTable expected, Function<Query, Outcome> runner, int largestTable) {
    this.question = question;
    this.expected = expected;
    this.runner = runner;
    this.largestTable = largestTable;
  }

  /**
   * Runs the original on the database.
   *
   * @throws InputException if it fails there
   */
  public static Expectation of(Engine engine, Snapshot database, Query original) {
    Outcome outcome = Question.run(engine, database, original);
    if (outcome instanceof QueryFailure failure) {
      throw new InputException("the original query fails: " + failure.message());
    }
    return new Question(database.schema(), original).on(engine, database, (ResultTable) outcome);
  }

  /**
   * For data that is out of an engine's reach.
   *
   * @param schema if the original does not bind to it, only its own result is known to be right
   * @param runner runs a read-only query on the data that gave {@code expected}. Some variants
   *     divide by zero on purpose, and it must report that as a runtime error.
   */
  public static Expectation of(
      Schema schema, Query original, ResultTable expected, Function<Query, Outcome> runner) {
    return new Expectation(new Question(schema, original), expected, runner, Integer.MAX_VALUE);
  }

  public ResultTable expected() {
    return expected;
  }

  /** Present if the result is certainly not one that the original allows. */
  public Optional<Mismatch> mismatch(ResultTable actual) {
    return compare(actual, null).filter(Mismatch::certain);
  }

  /**
   * Like {@link #mismatch}, but also reports what is not {@link Mismatch#certain}.
   *
   * @param candidate the query behind the result, whose divisions then get a tolerance too, and
   *     whose types count
   */
  public Optional<Mismatch> compare(ResultTable actual, @Nullable Query candidate) {
    if (actual.columns().size() != expected.columns().size()) {
      return Optional.of(otherColumns(actual));
    }
    if (actual.rows().equals(expected.rows())) {
      return Optional.empty();
    }
    RowMatcher matcher = question.matcher(expected, actual, candidate);
    AllowedRows own = question.allowedBy(expected);
    if (own.allows(actual.rows(), matcher)) {
      return Optional.empty();
    }
    AllowedRows allowed = question.ordering().flatMap(this::answer).orElse(own);
    if (allowed.allows(actual.rows(), matcher)) {
      return Optional.empty();
    }
    Mismatch mismatch = describe(actual, matcher);
    boolean reordered = mismatch.kind() == Mismatch.Kind.ORDER;
    if ((reordered || !question.isUnlimited()) && allowed.mayAllow(actual.rows(), matcher)) {
      return Optional.of(mismatch.doubted());
    }
    Optional<Question.Choices> choices = question.choices();
    return choices.isEmpty() || outcome(choices.get().noTies()) instanceof ResultTable
        ? Optional.of(mismatch)
        : amongChoices(choices.get(), actual, matcher, mismatch);
  }

  private Optional<Mismatch> amongChoices(
      Question.Choices choices, ResultTable actual, RowMatcher matcher, Mismatch mismatch) {
    List<AllowedRows> others =
        choices.tieBroken().stream().flatMap(probe -> answer(probe).stream()).toList();
    if (others.stream().anyMatch(other -> other.allows(actual.rows(), matcher))) {
      return Optional.empty();
    }
    boolean certain =
        others.size() == choices.tieBroken().size()
            && others.stream().noneMatch(other -> other.mayAllow(actual.rows(), matcher));
    if (outcome(choices.noTies()) instanceof QueryFailure failure
        && failure.kind() != QueryFailure.Kind.RUNTIME_ERROR) {
      // Ties cannot be counted here, so there must be no sign of one.
      certain &= others.stream().allMatch(other -> other.allows(expected.rows(), matcher));
    } else {
      certain &= !choices.repeated() || largestTable <= ROWS_FOR_ONE_TIE_AT_MOST;
      certain &= choices.onePair().map(this::outcome).orElse(null) instanceof ResultTable;
    }
    return Optional.of(certain ? mismatch : mismatch.doubted());
  }

  private Optional<AllowedRows> answer(Query probe) {
    return outcome(probe) instanceof ResultTable result
        ? Optional.of(answers.computeIfAbsent(probe, unused -> question.allowedByProbe(result)))
        : Optional.empty();
  }

  private Outcome outcome(Query probe) {
    return outcomes.computeIfAbsent(probe, runner);
  }

  private Mismatch otherColumns(ResultTable actual) {
    String reason =
        "The original returns %s and the other query %s."
            .formatted(count(expected.columns().size(), "column"), actual.columns().size());
    return new Mismatch(Mismatch.Kind.COLUMNS, reason, expected.rows(), actual.rows(), 0, true);
  }

  private Mismatch describe(ResultTable actual, RowMatcher matcher) {
    List<List<@Nullable Object>> missing = matcher.without(expected.rows(), actual.rows());
    List<List<@Nullable Object>> unexpected = matcher.without(actual.rows(), expected.rows());
    if (missing.isEmpty() && unexpected.isEmpty()) {
      String reason = "The rows are the same, but not in the order that the original asks for.";
      return new Mismatch(
          Mismatch.Kind.ORDER, reason, missing, unexpected, OVERLAP_OF_WRONG_ORDER, true);
    }
    String reason =
        "The original returns %s and the other query %s: %s missing, %s unexpected."
            .formatted(
                count(expected.rows().size(), "row"),
                actual.rows().size(),
                missing.size(),
                unexpected.size());
    double shared = expected.rows().size() - missing.size();
    double overlap = shared / (expected.rows().size() + unexpected.size());
    return new Mismatch(Mismatch.Kind.ROWS, reason, missing, unexpected, overlap, true);
  }

  private static String count(int number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
