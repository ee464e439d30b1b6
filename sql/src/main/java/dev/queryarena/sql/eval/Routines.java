package dev.queryarena.sql.eval;

import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.Type;
import dev.queryarena.schema.Type.Category;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.value.CannotTell;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** What PostgreSQL's functions and operators compute, on the values of {@link ValueCasts}. */
public final class Routines {
  /** Of a string or an array. */
  private static final int MAX_SIZE = 20_000;

  private static final Snapshot NO_TABLES = Snapshot.empty(new Schema(List.of(), List.of()));

  private Routines() {}

  /**
   * The routine's value; a list for one that returns a set.
   *
   * @throws SqlFailure if PostgreSQL raises an error
   * @throws CannotTell if its answer is not certain, as for the clock and the schema's functions
   */
  public static @Nullable Object apply(Routine routine, List<@Nullable Object> arguments) {
    return function(routine).apply(arguments);
  }

  /** {@link #apply}, for many calls of one routine. */
  public static Function<List<@Nullable Object>, @Nullable Object> function(Routine routine) {
    Implementation implementation = implementation(routine);
    return arguments -> implementation.apply(new Arguments(arguments));
  }

  /** What an aggregate of one argument could make of these values. It throws as {@link #apply}. */
  public static @Nullable Object aggregate(Routine routine, List<@Nullable Object> values) {
    List<List<@Nullable Object>> rows = new ArrayList<>(values.size());
    values.forEach(value -> rows.add(Collections.singletonList(value)));
    rows.removeIf(row -> Aggregates.skips(routine, row));
    return Aggregates.apply(routine, rows, new Execution(NO_TABLES, 0, false, Long.MAX_VALUE));
  }

  /** Whether {@link #apply} has an answer for the routine on ordinary values. */
  public static boolean knows(Routine routine) {
    return find(routine) != null;
  }

  /**
   * The average, variance or standard deviation of one numeric or more, by its aggregate's name.
   */
  public static @Nullable BigDecimal ofMoments(
      String name, long count, BigDecimal sum, BigDecimal squares) {
    BigDecimal size = BigDecimal.valueOf(count);
    if (name.equals("avg")) {
      return NumberFunctions.divide(sum, size);
    }
    BigDecimal excess = squares.multiply(size).subtract(sum.pow(2));
    BigDecimal degrees = name.endsWith("_pop") ? size : size.subtract(BigDecimal.ONE);
    if (excess.signum() == 0) {
      return degrees.signum() == 0 ? null : BigDecimal.ZERO;
    }
    BigDecimal variance = NumberFunctions.divide(excess, size.multiply(degrees));
    return name.startsWith("var")
        ? variance
        : NumberFunctions.squareRoot(variance, variance.scale());
  }

  /** Which results of a comparator make the comparison true; null for any other routine. */
  static @Nullable IntPredicate comparison(Routine routine) {
    return switch (routine.is(routine.name()) ? routine.name() : "") {
      case "=" -> order -> order == 0;
      case "<>" -> order -> order != 0;
      case "<" -> order -> order < 0;
      case "<=" -> order -> order <= 0;
      case ">" -> order -> order > 0;
      case ">=" -> order -> order >= 0;
      default -> null;
    };
  }

  /** It takes NULLs too. */
  static Implementation implementation(Routine routine) {
    Implementation found = find(routine);
    if (found == null) {
      return unused -> {
        throw new CannotTell(routine.name() + routine.parameters());
      };
    }
    return routine.has(Trait.STRICT) ? a -> a.hasNull() ? null : found.apply(a) : found;
  }

  static void requireSmall(long size) {
    CannotTell.unless(size <= 1 << 30, CannotTell.PAST_ALL_LIMITS);
    CannotTell.unless(size <= MAX_SIZE, "a huge value");
  }

  private static @Nullable Implementation find(Routine routine) {
    List<Type> types = routine.parameters();
    IntPredicate comparison = comparison(routine);
    if (comparison != null) {
      Comparator<Object> order = ValueOrder.ofValues(types.get(0));
      return a -> comparison.test(order.compare(a.get(0), a.get(1)));
    } else if (routine.notation() == Routine.Notation.COLLATE) {
      return routine.name().equals("C") ? a -> a.get(0) : null;
    } else if (!routine.is(routine.name())
        || routine.has(Trait.SPREAD)
        || !List.of("", "citext").contains(routine.extension())) {
      return null;
    }
    Implementation general = ofAnyType(routine);
    return general != null ? general : byType(routine);
  }

  private static @Nullable Implementation ofAnyType(Routine routine) {
    List<Type> types = routine.parameters();
    return switch (routine.name()) {
      case "coalesce" -> a -> a.values().stream().filter(Objects::nonNull).findFirst().orElse(null);
      case "nullif" -> {
        Comparator<@Nullable Object> order = ValueOrder.of(types.get(0));
        yield a -> order.compare(a.orNull(0), a.orNull(1)) == 0 ? null : a.orNull(0);
      }
      case "greatest", "least" -> {
        Comparator<Object> ascending = ValueOrder.ofValues(routine.result());
        Comparator<Object> order = routine.is("least") ? ascending.reversed() : ascending;
        yield a -> a.values().stream().filter(Objects::nonNull).max(order).orElse(null);
      }
      case "num_nulls" -> a -> a.values().stream().filter(Objects::isNull).count();
      case "num_nonnulls" -> a -> a.values().stream().filter(Objects::nonNull).count();
      case "row" -> a -> new Composite(types, a.values());
      case "array" -> types.stream().anyMatch(Type::isArray) ? null : Arguments::values;
      case "concat" -> a -> TextFunctions.joined("", a, types, 0);
      case "concat_ws" ->
          a -> a.orNull(0) == null ? null : TextFunctions.joined(a.text(0), a, types, 1);
      case "generate_series" -> ArrayFunctions.series(routine);
      case "enum_first", "enum_last" -> {
        List<String> labels = routine.result().labels();
        yield labels.isEmpty()
            ? null
            : a -> labels.get(routine.is("enum_first") ? 0 : labels.size() - 1);
      }
      default -> null;
    };
  }

  /** No value of a rare type is ever made, so a routine that takes one is never called. */
  private static @Nullable Implementation byType(Routine routine) {
    List<Type> types = routine.parameters();
    Type array = types.stream().filter(Type::isArray).findFirst().orElse(null);
    boolean joinsText = routine.is("||") && routine.result().equals(Type.TEXT);
    if (joinsText || routine.is("chr")) {
      return TextFunctions.of(routine);
    } else if (routine.name().contains("jsonb")
        || (types.indexOf(Type.JSONB) == 0 && !routine.result().isArray())) {
      return JsonFunctions.of(routine);
    } else if (array != null) {
      return ArrayFunctions.of(routine, array);
    } else if (isTime(routine.result()) || types.stream().anyMatch(Routines::isTime)) {
      return TimeFunctions.of(routine);
    } else if (types.stream().allMatch(Type::isNumeric)) {
      return NumberFunctions.of(routine);
    }
    return types.get(0).isString() ? TextFunctions.of(routine) : null;
  }

  private static boolean isTime(Type type) {
    return type.category() == Category.DATETIME || type.category() == Category.INTERVAL;
  }
}
