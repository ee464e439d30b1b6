package dev.queryarena.graders.compare;

import dev.queryarena.engine.ResultTable;
import dev.queryarena.schema.ColumnType.Kind;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.TextInput;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.value.CannotTell;
import dev.queryarena.sql.value.Interval;
import dev.queryarena.sql.value.Jsonb;
import dev.queryarena.sql.value.SqlFailure;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** When two values of a result column count as the same: by what their type means by them. */
record Likeness(Type type, Tolerance tolerance) {
  /** How far apart two numbers may be. */
  enum Tolerance {
    EXACT,
    /** Decimals from a query that divides: engines cut a quotient off after so many digits. */
    QUOTIENT,
    DOUBLE,
    REAL
  }

  private static final Set<String> INEXACT_ROUTINES =
      Set.of(
          """
          / ^ avg cbrt corr covar_pop covar_samp cume_dist exp ln log log10 percent_rank \
          percentile_cont pow power sqrt stddev stddev_pop stddev_samp var_pop var_samp variance"""
              .split(" "));

  /** A decimal with fewer digits after the point was not cut off, unless it is very long. */
  private static final int CUT_OFF_SCALE = 7;

  private static final int CUT_OFF_PRECISION = 16;
  private static final double RELATIVE = 1e-9;
  private static final double RELATIVE_FOR_REAL = 1e-5;
  private static final double RELATIVE_AT_LEAST = 1e-15;
  private static final double TENTH_OF_A_CENT = 1e-3;

  static boolean computesInexactly(Node root) {
    return root.all(Expression.class).stream()
        .flatMap(part -> Expressions.routine(part).stream())
        .anyMatch(routine -> INEXACT_ROUTINES.contains(routine.name()));
  }

  /** The type is the original's. A cast to a floating type must not buy an answer more room. */
  static Likeness of(
      Type type, ResultTable.Column expected, ResultTable.Column actual, boolean inexact) {
    Kind kind = type.isArray() ? type.element().kind() : expected.kind();
    boolean cutOff =
        inexact
            && (expected.kind() == Kind.OTHER || (kind.isNumeric() && actual.kind().isNumeric()));
    return new Likeness(
        type,
        switch (kind) {
          case REAL -> Tolerance.REAL;
          case DOUBLE -> Tolerance.DOUBLE;
          default -> cutOff ? Tolerance.QUOTIENT : Tolerance.EXACT;
        });
  }

  boolean isExact() {
    return tolerance == Tolerance.EXACT;
  }

  /**
   * One object for all the spellings of a value, such as 7 and 7.00, or 1 day and 24:00:00. Arrays
   * and JSON become lists.
   */
  @Nullable Object canonical(@Nullable Object value) {
    if (value instanceof String text && type.kind() == Kind.OTHER) {
      try {
        return canonical(TextInput.value(type, text), type);
      } catch (CannotTell | SqlFailure unreadable) {
        return text;
      }
    }
    return canonical(value, type);
  }

  private static @Nullable Object canonical(@Nullable Object value, Type type) {
    if (value instanceof BigDecimal decimal) {
      return decimal.stripTrailingZeros();
    } else if (value instanceof Long whole) {
      return BigDecimal.valueOf(whole).stripTrailingZeros();
    } else if (value instanceof Double floating && Double.isFinite(floating)) {
      return BigDecimal.valueOf(floating).stripTrailingZeros();
    } else if (value instanceof LocalDate date) {
      return date.atStartOfDay();
    } else if (value instanceof Interval interval) {
      return interval.span();
    } else if (value instanceof List<?> elements) {
      return each(elements, element -> canonical(element, type.element()));
    } else if (value instanceof Jsonb json) {
      List<@Nullable Object> parts = new ArrayList<>(json.elements());
      parts.add(json.scalar());
      parts.add(json.shape());
      json.members().forEach((key, member) -> Collections.addAll(parts, key, member));
      return each(parts, part -> canonical(part, Type.JSONB));
    } else if (value instanceof String text && type.equals(Type.JSON)) {
      return canonical(Jsonb.parse(text), Type.JSONB);
    }
    return value instanceof String text && type.equals(Type.CITEXT)
        ? text.toLowerCase(Locale.ROOT)
        : value;
  }

  /** Both values are canonical. */
  boolean accepts(@Nullable Object expected, @Nullable Object actual) {
    if (expected instanceof List<?> left && actual instanceof List<?> right) {
      return left.size() == right.size()
          && IntStream.range(0, left.size()).allMatch(i -> accepts(left.get(i), right.get(i)));
    }
    return Objects.equals(expected, actual)
        || (expected instanceof BigDecimal a && actual instanceof BigDecimal b && isClose(a, b));
  }

  /** The part of a canonical value that another must have exactly, to be accepted. */
  @Nullable Object exactPart(@Nullable Object value) {
    if (value instanceof List<?> parts) {
      return each(parts, this::exactPart);
    }
    return !isExact() && value instanceof BigDecimal ? BigDecimal.ZERO : value;
  }

  private boolean isClose(BigDecimal expected, BigDecimal actual) {
    if (isExact()
        || (tolerance == Tolerance.QUOTIENT && !isCutOff(expected) && !isCutOff(actual))) {
      return false;
    }
    double size = Math.max(1, Math.abs(expected.doubleValue()));
    // The order of a long floating sum moves its last few digits.
    double floor = (tolerance == Tolerance.DOUBLE ? 1000 : 1) * RELATIVE_AT_LEAST;
    double allowed =
        tolerance == Tolerance.REAL
            ? RELATIVE_FOR_REAL * size
            : Math.min(RELATIVE * size, Math.max(TENTH_OF_A_CENT, floor * size));
    return Math.abs(expected.subtract(actual).doubleValue()) <= allowed;
  }

  private static boolean isCutOff(BigDecimal value) {
    return value.scale() >= CUT_OFF_SCALE
        || (value.scale() > 2 && value.precision() >= CUT_OFF_PRECISION);
  }

  private static List<@Nullable Object> each(
      List<?> values, Function<@Nullable Object, @Nullable Object> function) {
    List<@Nullable Object> results = new ArrayList<>(values.size());
    values.forEach(value -> results.add(function.apply(value)));
    return results;
  }
}
