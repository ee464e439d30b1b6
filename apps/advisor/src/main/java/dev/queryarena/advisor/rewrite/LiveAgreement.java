package dev.queryarena.advisor.rewrite;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.queryarena.advisor.live.LiveSession;
import dev.queryarena.advisor.live.Subject;
import dev.queryarena.advisor.plan.Figures;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.graders.compare.Expectation;
import dev.queryarena.graders.compare.Mismatch;
import dev.queryarena.graders.consistency.Check;
import dev.queryarena.graders.consistency.Check.Status;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.syntax.SqlText;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Compares a rewrite with the original on the user's own data, in one snapshot. */
public final class LiveAgreement {
  public static final String NAME = "rewrite agreement";

  private static final int ROWS_SHOWN = 3;

  private LiveAgreement() {}

  /** The reason for a failure quotes the user's rows. */
  public static Check check(LiveSession session, Subject original, Query rewrite) {
    Function<Query, Outcome> runner =
        query ->
            session.rows(original.catalog().forServer(query), session.guards().statementTimeout());
    Outcome expected = runner.apply(original.query());
    if (expected instanceof QueryFailure failure) {
      return Check.notChecked(NAME, "the original gave no result: " + failure.message());
    }
    Outcome actual = runner.apply(rewrite);
    if (actual instanceof QueryFailure failure) {
      return verdict(Status.FAILED, "the rewrite gave no result: " + failure.message());
    }
    // A program reads columns by name and type, so those count as much as the values.
    String wanted = columns(session, original.query(), (ResultTable) expected);
    String given = columns(session, rewrite, (ResultTable) actual);
    if (!wanted.equals(given)) {
      return verdict(Status.FAILED, "the columns (%s) became (%s)".formatted(wanted, given));
    }
    return compare(
        Expectation.of(
            original.catalog().schema(), original.query(), (ResultTable) expected, runner),
        (ResultTable) actual);
  }

  private static Check compare(Expectation expectation, ResultTable actual) {
    Optional<Mismatch> mismatch = expectation.compare(actual, null);
    if (mismatch.isPresent()) {
      return verdict(
          mismatch.get().certain() ? Status.FAILED : Status.NOT_CHECKED,
          "on the live data: "
              + mismatch.get().reason()
              + examples(" Missing: ", mismatch.get().missing())
              + examples(" Unexpected: ", mismatch.get().unexpected()));
    }
    return verdict(
        Status.PASSED,
        actual.rows().isEmpty()
            ? "both return no rows on today's data, which shows almost nothing"
            : "both return the same %s on today's data"
                .formatted(Figures.count(actual.rows().size(), "row")));
  }

  private static String columns(LiveSession session, Query query, ResultTable result) {
    return Streams.zip(
            result.columns().stream(),
            session.columnTypes(query).stream(),
            // Clients cannot tell these two apart, and most functions turn one into the other.
            (column, type) -> column.name() + " " + (type.equals("varchar") ? "text" : type))
        .collect(joining(", "));
  }

  private static String examples(String label, List<List<@Nullable Object>> rows) {
    return rows.isEmpty()
        ? ""
        : rows.stream()
            .limit(ROWS_SHOWN)
            .map(row -> row.stream().map(SqlText::literal).collect(joining(", ", "(", ")")))
            .collect(joining(" ", label, "."));
  }

  private static Check verdict(Status status, String reason) {
    return new Check(NAME, status, reason, List.of());
  }
}
