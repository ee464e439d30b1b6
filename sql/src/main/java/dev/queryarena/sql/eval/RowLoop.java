package dev.queryarena.sql.eval;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A compiled source of rows. */
interface RowLoop {
  RowLoop ONCE = (run, body) -> body.run();

  /** Puts each of its rows at hand in turn, and runs the body. */
  void each(Execution run, Runnable body);

  /** Fills one slot. */
  record Over(int slot, Function<Execution, List<? extends @Nullable List<?>>> rows)
      implements RowLoop {
    @Override
    public void each(Execution run, Runnable body) {
      List<? extends @Nullable List<?>> all = rows.apply(run);
      run.spend(1 + all.size());
      for (List<?> row : all) {
        run.rows[slot] = row;
        body.run();
      }
    }
  }

  static RowLoop over(int slot, Function<Execution, List<? extends @Nullable List<?>>> source) {
    return new Over(slot, source);
  }

  default RowLoop where(Code condition) {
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
  default List<List<@Nullable Object>> collect(Execution run, List<Code> values) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    each(run, () -> rows.add(Code.values(values, run)));
    return rows;
  }

  default RowLoop around(RowLoop inner) {
    return (run, body) -> each(run, () -> inner.each(run, body));
  }
}
