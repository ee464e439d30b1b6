package dev.queryarena.engine.h2.dialect;

import com.google.common.collect.Comparators;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.eval.Routines;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.function.Routine.Notation;
import dev.queryarena.sql.value.Interval;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The aggregate {@code interval_totals(value, name)}, over intervals as text. Public for H2. */
public final class IntervalTotals implements org.h2.api.Aggregate {
  static final Set<String> NAMES = Set.of("sum", "avg", "min", "max");

  private static final Routine DIVIDE =
      Routine.syntactic("/", Notation.OPERATOR, List.of(Type.INTERVAL, Type.DOUBLE), Type.INTERVAL);

  private @Nullable Interval total;
  private double divisor = 1;

  @Override
  public int getInternalType(int[] inputs) {
    return org.h2.value.Value.VARCHAR;
  }

  @Override
  public void add(Object row) {
    if (((Object[]) row)[0] instanceof String text) {
      Interval value = Interval.parse(text);
      String name = (String) ((Object[]) row)[1];
      divisor += total != null && name.equals("avg") ? 1 : 0;
      total =
          total == null
              ? value
              : switch (name) {
                case "min" -> Comparators.min(total, value);
                case "max" -> Comparators.max(total, value);
                default -> total.plus(value);
              };
    }
  }

  @Override
  public @Nullable Object getResult() {
    return total == null
        ? null
        : String.valueOf(divisor == 1 ? total : Routines.apply(DIVIDE, List.of(total, divisor)));
  }
}
