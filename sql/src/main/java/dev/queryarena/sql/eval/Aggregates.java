package dev.queryarena.sql.eval;

import com.google.common.collect.Collections2;
import dev.queryarena.schema.ColumnType.Kind;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.value.CannotTell;
import dev.queryarena.sql.value.Interval;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** What aggregates make of their rows. */
final class Aggregates {
  private static final Set<String> KEEP_NULLS =
      Set.of("array_agg", "jsonb_agg", "json_agg", "jsonb_object_agg", "json_object_agg");

  /** A float sum of so few values is tried in every order. */
  private static final int MAX_PERMUTED = 5;

  private Aggregates() {}

  static boolean skips(Routine routine, List<?> arguments) {
    return !arguments.isEmpty() && arguments.get(0) == null && !KEEP_NULLS.contains(routine.name());
  }

  /** The rows are in order, and none is skipped. */
  static @Nullable Object apply(Routine routine, List<List<@Nullable Object>> rows, Execution run) {
    run.spend(1 + rows.size());
    String name = routine.name();
    if (name.equals("count")) {
      return (long) rows.size();
    } else if (rows.isEmpty()) {
      CannotTell.unless(!name.equals("regr_count"), name);
      return null;
    }
    Arguments values = new Arguments(new ArrayList<>(rows.size()));
    rows.forEach(row -> values.values().add(row.get(0)));
    Type type = routine.parameters().get(0);
    Object value =
        switch (name) {
          case "max", "bool_or" -> extreme(values, ValueOrder.ofValues(type), run);
          case "min", "bool_and", "every" ->
              extreme(values, ValueOrder.ofValues(type).reversed(), run);

          case "any_value" -> values.get(0);
          case "sum" -> sum(values, routine.result(), run);
          case "avg" -> average(values, routine.result(), run);
          case "stddev", "stddev_samp", "stddev_pop", "variance", "var_samp", "var_pop" ->
              spread(values, name, routine.result());
          case "bit_and" -> bits(values, (a, b) -> a & b);
          case "bit_or" -> bits(values, (a, b) -> a | b);
          case "bit_xor" -> bits(values, (a, b) -> a ^ b);
          case "string_agg" -> joined(rows);
          case "array_agg" -> {
            CannotTell.unless(!type.isArray(), "an array of arrays");
            yield values.values();
          }
          default -> throw new CannotTell(name);
        };
    return ExpressionCompiler.charged(value, run);
  }

  private static Object extreme(Arguments values, Comparator<Object> order, Execution run) {
    Object best = values.get(0);
    for (int i = 1; i < values.count(); i++) {
      best = order.compare(values.get(i), best) > 0 ? values.get(i) : best;
    }
    for (int i = 0; i < values.count(); i++) {
      if (order.compare(values.get(i), best) == 0) {
        run.requireAlike(best, values.get(i));
      }
    }
    return best;
  }

  private static Object sum(Arguments values, Type result, Execution run) {
    if (result.isFloat()) {
      return floatSum(values, result.kind() == Kind.REAL, run);
    } else if (result.equals(Type.INTERVAL)) {
      return values.values().stream()
          .map(Interval.class::cast)
          .reduce(Interval.ZERO, Interval::plus);
    }
    BigDecimal sum = BigDecimal.ZERO;
    for (int i = 0; i < values.count(); i++) {
      sum = sum.add(decimal(values.get(i)));
    }
    return result.isInteger() ? (Object) sum.longValue() : sum;
  }

  private static Object average(Arguments values, Type result, Execution run) {
    Object sum = sum(values, result, run);
    if (sum instanceof Double total) {
      return (total + 0.0) / values.count();
    }
    return sum instanceof Interval total
        ? TimeFunctions.divide(total, values.count())
        : NumberFunctions.divide((BigDecimal) sum, BigDecimal.valueOf(values.count()));
  }

  /** It is known where no order of the values rounds, or all round alike. */
  private static double floatSum(Arguments arguments, boolean single, Execution run) {
    List<Double> values = arguments.values().stream().map(Double.class::cast).toList();
    double largest = single ? 1e30 : 1e150;
    CannotTell.unless(
        values.stream().noneMatch(v -> Double.isFinite(v) && Math.abs(v) > largest),
        "a sum of huge floats");
    double sum = inOrder(values, single);
    double magnitude = values.stream().mapToDouble(Math::abs).sum();
    double grain = 2 * (single ? Math.ulp((float) magnitude) : Math.ulp(magnitude));
    if (Double.isFinite(sum)
        && values.size() > 2
        && values.stream().anyMatch(v -> v % grain != 0)) {
      run.spend(100);
      run.requireNoChoice(
          values.size() <= MAX_PERMUTED
              && Collections2.permutations(values).stream()
                  .allMatch(p -> inOrder(p, single) == sum),
          "the order of a sum of floats");
    }
    return sum;
  }

  private static double inOrder(List<Double> values, boolean single) {
    double sum = -0.0;
    for (double value : values) {
      sum = single ? (float) (sum + value) : sum + value;
    }
    return sum;
  }

  private static @Nullable Object spread(Arguments values, String name, Type result) {
    int count = values.count();
    int degrees = name.endsWith("_pop") ? count : count - 1;
    if (degrees == 0) {
      return null;
    }
    CannotTell.unless(!result.isFloat(), "the variance of floats");
    BigDecimal sum = BigDecimal.ZERO;
    BigDecimal squares = BigDecimal.ZERO;
    for (int i = 0; i < count; i++) {
      sum = sum.add(decimal(values.get(i)));
      squares = squares.add(decimal(values.get(i)).pow(2));
    }
    return Routines.ofMoments(name, count, sum, squares);
  }

  private static BigDecimal decimal(Object number) {
    return number instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) number;
  }

  private static long bits(Arguments values, LongBinaryOperator operator) {
    return values.values().stream().mapToLong(Long.class::cast).reduce(operator).orElseThrow();
  }

  /** Each row but the first brings its own separator. */
  private static String joined(List<List<@Nullable Object>> rows) {
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < rows.size(); i++) {
      Object separator = rows.get(i).get(1);
      out.append(i == 0 || separator == null ? "" : separator).append(rows.get(i).get(0));
      Routines.requireSmall(out.length());
    }
    return out.toString();
  }
}
