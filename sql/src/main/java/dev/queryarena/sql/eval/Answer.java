package dev.queryarena.sql.eval;

import dev.queryarena.sql.value.SqlFailure;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What PostgreSQL does with a query on a database. */
public sealed interface Answer {
  /**
   * It returns these rows, whatever its plan.
   *
   * @param rows with the classes that a result of an engine has
   * @param ranks for each row, the number of rows that ORDER BY puts before it. Rows of one rank
   *     may come in any order, so without an ORDER BY all ranks are 0.
   */
  record Rows(List<List<@Nullable Object>> rows, List<Integer> ranks) implements Answer {
    static Rows unordered(List<List<@Nullable Object>> rows) {
      return new Rows(rows, Collections.nCopies(rows.size(), 0));
    }
  }

  /** It fails, whatever its plan: with this error, unless it meets another one first. */
  record Failure(SqlFailure.State state) implements Answer {}

  /** Only PostgreSQL can tell. */
  record Unknown(String doubt) implements Answer {
    /** Whether some plan meets an error. */
    public boolean mayFail() {
      return doubt.equals(Hazards.DOUBT);
    }
  }
}
