package dev.queryarena.graders.search;

import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.env.rewrite.Difference;
import dev.queryarena.env.rewrite.TextTable;
import dev.queryarena.graders.compare.Mismatch;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.InsertScript;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A valid database on which a candidate gives a result that the original does not allow.
 *
 * @param database of one that repeats rows with {@code generate_series}, only a sample
 * @param inserts the INSERT statements in load order; empty if the empty database shows it
 */
public record Counterexample(Snapshot database, Difference difference, String inserts) {
  /** A query that goes wrong only on a large workload would otherwise get all of it as feedback. */
  public static final long MAX_LISTED_ROWS = 5_000;

  static Counterexample of(Trial seen) {
    return of(seen, "", InsertScript.text(seen.database()));
  }

  /** The note follows the reason. */
  static Counterexample of(Trial seen, String note, String inserts) {
    Snapshot database = seen.database();
    List<TextTable> tables = new ArrayList<>();
    for (TableDef table : database.schema().tables()) {
      if (!database.rows(table).isEmpty()) {
        List<String> columns = table.columns().stream().map(ColumnDef::name).toList();
        tables.add(TextTable.of(table.name(), columns, database.rows(table)));
      }
    }
    Mismatch mismatch = seen.mismatch();
    String reason =
        mismatch == null
            ? "The other query fails where the original does not: "
                + ((QueryFailure) seen.actual()).message()
            : mismatch.reason();
    return new Counterexample(
        database,
        new Difference(
            reason + note,
            tables,
            table("The original returns", seen.expected(), Trial.rows(seen.expected())),
            table("The other query returns", seen.actual(), Trial.rows(seen.actual())),
            table("Missing", seen.expected(), mismatch == null ? List.of() : mismatch.missing()),
            table(
                "Unexpected", seen.actual(), mismatch == null ? List.of() : mismatch.unexpected())),
        inserts);
  }

  /** The reason, the INSERTs, both results and the rows that differ. */
  public String describe() {
    return difference.describe(inserts());
  }

  private static TextTable table(String title, Outcome source, List<List<@Nullable Object>> rows) {
    List<String> columns =
        source instanceof ResultTable result
            ? result.columns().stream().map(ResultTable.Column::name).toList()
            : List.of();
    return TextTable.of(title, columns, rows);
  }
}
