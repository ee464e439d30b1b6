package dev.queryarena.sql.eval;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A compiled source of rows. */
interface Loop {
  Loop ONCE = (run, body) -> body.run();

  /** Puts each of its rows at hand in turn, and runs the body. */
  void each(Run run, Runnable body);

  /** Fills one slot. */
  static Loop over(int slot, Function<Run, List<? extends @Nullable List<?>>> source) {
    return (run, body) -> {
      List<? extends @Nullable List<?>> rows = source.apply(run);
      run.spend(1 + rows.size());
      for (List<?> row : rows) {
        run.rows[slot] = row;
        body.run();
      }
    };
  }

  default Loop where(Code condition) {
    return (run, body) ->
        each(
            run,
            () -> {
              if (condition.holds(run)) {
                body.run();
              }
            });
  }

  /** The values for each of its rows. */
  default List<List<@Nullable Object>> collect(Run run, List<Code> values) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    each(run, () -> rows.add(Code.values(values, run)));
    return rows;
  }

  default Loop around(Loop inner) {
    return (run, body) -> each(run, () -> inner.each(run, body));
  }
}
