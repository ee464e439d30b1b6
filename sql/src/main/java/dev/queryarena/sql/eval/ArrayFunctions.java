package dev.queryarena.sql.eval;

import static dev.queryarena.sql.value.SqlFailure.State.INVALID_PARAMETER_VALUE;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.value.CannotTell;
import dev.queryarena.sql.value.Interval;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Functions of arrays that have one dimension and start at 1, and generate_series. */
final class ArrayFunctions {
  private ArrayFunctions() {}

  /** For a routine that has an array of this type among its parameters. */
  static @Nullable Implementation of(Routine routine, Type array) {
    List<Type> types = routine.parameters();
    Comparator<@Nullable Object> order = ValueOrder.of(array.element());
    boolean flat = types.size() == (routine.notation() == Routine.Notation.SLICE ? 3 : 2);
    return switch (routine.name()) {
      case "||", "array_cat", "array_append", "array_prepend" -> a -> joined(a, types);
      case "[]" -> !flat ? null : types.size() == 3 ? ArrayFunctions::slice : ArrayFunctions::at;
      case "unnest" -> a -> a.array(0);
      case "cardinality" -> a -> (long) a.array(0).size();
      case "array_length", "array_upper" -> a -> spans(a) ? (long) a.array(0).size() : null;
      case "array_lower" -> a -> spans(a) ? 1L : null;
      case "generate_subscripts" ->
          !flat
              ? null
              : a -> LongStream.rangeClosed(1, spans(a) ? a.array(0).size() : 0).boxed().toList();
      case "@>" -> a -> a.array(1).stream().allMatch(in(a.array(0), order));
      case "<@" -> a -> a.array(0).stream().allMatch(in(a.array(1), order));
      case "&&" -> a -> a.array(0).stream().anyMatch(in(a.array(1), order));
      case "array_position" -> flat ? a -> position(a, order) : null;
      case "array_remove" ->
          a ->
              a.orNull(0) == null
                  ? null
                  : a.array(0).stream().filter(e -> order.compare(e, a.orNull(1)) != 0).toList();
      case "array_to_string" -> flat ? a -> text(a, array.element()) : null;
      default -> null;
    };
  }

  static @Nullable Implementation series(Routine routine) {
    Type type = routine.result();
    Comparator<Object> order = ValueOrder.ofValues(type);
    return a -> {
      CannotTell.unless(a.count() < 4, "a series in a time zone");
      Object step = a.count() > 2 ? a.get(2) : type.isInteger() ? (Object) 1L : BigDecimal.ONE;
      double direction =
          Math.signum(
              step instanceof Interval span ? (double) span.span() : ((Number) step).doubleValue());
      INVALID_PARAMETER_VALUE.raiseIf(direction == 0);
      List<Object> values = new ArrayList<>();
      for (Object at = a.get(0);
          order.compare(at, a.get(1)) * direction <= 0;
          at = next(at, step)) {
        Routines.requireSmall(values.size());
        values.add(at);
      }
      return values;
    };
  }

  private static Object next(Object value, Object step) {
    if (value instanceof Long whole) {
      CannotTell.unless(Math.abs((double) whole + (Long) step) < 9e18, "a huge number");
      return whole + (Long) step;
    }
    return value instanceof BigDecimal decimal
        ? decimal.add((BigDecimal) step)
        : TimeFunctions.add(value, step);
  }

  private static boolean spans(Arguments a) {
    return a.whole(1) == 1 && !a.array(0).isEmpty();
  }

  private static @Nullable List<?> joined(Arguments a, List<Type> types) {
    List<@Nullable Object> elements = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      elements.addAll(types.get(i).isArray() ? a.array(i) : Collections.singletonList(a.orNull(i)));
    }
    return elements.isEmpty() && a.orNull(0) == null && a.orNull(1) == null ? null : elements;
  }

  private static @Nullable Object at(Arguments a) {
    long number = a.whole(1);
    return number < 1 || number > a.array(0).size() ? null : a.array(0).get((int) number - 1);
  }

  private static List<?> slice(Arguments a) {
    long from = Math.max(a.whole(1), 1);
    long to = Math.min(a.whole(2), a.array(0).size());
    return from > to ? List.of() : a.array(0).subList((int) from - 1, (int) to);
  }

  private static Predicate<@Nullable Object> in(List<?> array, Comparator<@Nullable Object> order) {
    return value -> value != null && array.stream().anyMatch(e -> order.compare(e, value) == 0);
  }

  private static @Nullable Long position(Arguments a, Comparator<@Nullable Object> order) {
    for (int i = 0; i < a.array(0).size(); i++) {
      if (order.compare(a.array(0).get(i), a.orNull(1)) == 0) {
        return i + 1L;
      }
    }
    return null;
  }

  private static String text(Arguments a, Type element) {
    return String.join(
        a.text(1),
        a.array(0).stream()
            .filter(Objects::nonNull)
            .map(e -> ValueCasts.text(e, element))
            .toList());
  }
}
