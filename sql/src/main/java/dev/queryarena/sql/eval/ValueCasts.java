package dev.queryarena.sql.eval;

import static dev.queryarena.sql.value.SqlFailure.State.INVALID_PARAMETER_VALUE;
import static dev.queryarena.sql.value.SqlFailure.State.NUMERIC_VALUE_OUT_OF_RANGE;

import com.google.common.base.CharMatcher;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.ColumnType.Kind;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.TextInput;
import dev.queryarena.sql.syntax.SqlText;
import dev.queryarena.sql.value.ArrayText;
import dev.queryarena.sql.value.CannotTell;
import dev.queryarena.sql.value.Interval;
import dev.queryarena.sql.value.Jsonb;
import dev.queryarena.sql.value.SqlFailure;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Converts values. The evaluator computes with the classes that {@link Kind} names, except that a
 * {@code char(n)} has its padding, and that an interval is an {@link Interval}, a jsonb a {@link
 * Jsonb} and an array a {@link List}. All may throw {@link SqlFailure} and {@link CannotTell}.
 */
public final class ValueCasts {
  private static final CharMatcher PADDING = CharMatcher.is(' ');
  private static final int MAX_NAME_BYTES = 63;

  private ValueCasts() {}

  /** The value to compute with, for one in a snapshot's row or in a literal. */
  public static @Nullable Object fromRow(@Nullable Object value, ColumnType type) {
    if (value == null) {
      return null;
    } else if (value instanceof String text && type.kind() != Kind.TEXT) {
      return sized(parse(text, type.type()), type);
    }
    return switch (type.kind()) {
      case DECIMAL -> {
        CannotTell.unless(value instanceof BigDecimal, "a numeric that is no number");
        yield sized(NumberFunctions.checked((BigDecimal) value), type);
      }
      case REAL -> (double) ((Double) value).floatValue();
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> sized(TimeFunctions.checked(value), type);
      default -> value;
    };
  }

  /** The value as a row of a snapshot or of a result holds it. */
  public static @Nullable Object toRow(@Nullable Object value, Type type) {
    if (value == null) {
      return null;
    }
    return switch (type.kind()) {
      case CHAR -> unpadded(value);
      case REAL ->
          Double.isFinite((Double) value) && (Double) value != 0
              ? shortest((Double) value, true).doubleValue()
              : value;
      case OTHER -> text(value, type);
      default -> value;
    };
  }

  public static @Nullable Object cast(@Nullable Object value, Type from, ColumnType to) {
    if (value == null) {
      return null;
    } else if (value instanceof List<?> elements && to.type().isArray()) {
      Type element = to.type().element();
      return sized(each(elements, one -> cast(one, from.element(), ColumnType.of(element))), to);
    } else if (value instanceof Jsonb json
        && (to.type().isNumeric() || to.kind() == Kind.BOOLEAN)) {
      Object scalar = json.scalar();
      boolean truth = to.kind() == Kind.BOOLEAN;
      INVALID_PARAMETER_VALUE.raiseIf(
          json.shape() != Jsonb.Shape.NULL
              && json.shape() != (truth ? Jsonb.Shape.BOOLEAN : Jsonb.Shape.NUMBER));
      return truth ? scalar : cast(scalar, Type.NUMERIC, to);
    }
    return sized(from.equals(to.type()) ? value : convert(value, from, to.type()), to);
  }

  /** What the type's output function writes. */
  static String text(Object value, Type type) {
    if (value instanceof List<?> elements) {
      return ArrayText.print(each(elements, element -> text(element, type.element())));
    } else if (value instanceof Boolean truth) {
      return truth ? "t" : "f";
    } else if (value instanceof Double real) {
      return floatText(real, type.kind() == Kind.REAL);
    }
    CannotTell.unless(!(value instanceof Composite), "the text of a record");
    return SqlText.display(value) + (type.kind() == Kind.TIMESTAMPTZ ? "+00" : "");
  }

  static String unpadded(Object text) {
    return PADDING.trimTrailingFrom((String) text);
  }

  /** Maps an array's elements, and keeps its NULLs. */
  static <T> List<@Nullable T> each(List<?> elements, Function<Object, @Nullable T> function) {
    List<@Nullable T> mapped = new ArrayList<>(elements.size());
    for (Object element : elements) {
      mapped.add(element == null ? null : function.apply(element));
    }
    return mapped;
  }

  private static Object convert(Object value, Type from, Type to) {
    if (to.isString()) {
      // A citext is made of a char(n) as a text is, and a boolean is spelled out.
      String text =
          from.kind() == Kind.CHAR
              ? unpadded(value)
              : value instanceof Boolean && !to.equals(Type.NAME)
                  ? value.toString()
                  : text(value, from);
      CannotTell.unless(
          !to.equals(Type.NAME) || 4 * text.length() <= MAX_NAME_BYTES, "a long name");
      return text;
    } else if (value instanceof String text) {
      return parse(text, to);
    } else if (value instanceof Number number) {
      return number(number, from, to);
    } else if (value instanceof Boolean truth) {
      return truth ? 1L : 0L;
    } else if (value instanceof LocalDate || value instanceof LocalDateTime) {
      LocalDateTime moment = TimeFunctions.moment(value);
      CannotTell.unless(to.kind() != Kind.OTHER, "a cast to " + to);
      return to.kind() == Kind.DATE
          ? moment.toLocalDate()
          : to.kind() == Kind.TIME ? moment.toLocalTime() : moment;
    } else if (value instanceof LocalTime time && to.equals(Type.INTERVAL)) {
      return new Interval(0, 0, TimeFunctions.micros(time));
    }
    throw new CannotTell("a cast from " + from + " to " + to);
  }

  /** The session's zone is UTC. */
  private static Object parse(String text, Type type) {
    Object value;
    try {
      value = TextInput.value(type, text);
    } catch (CannotTell unzoned) {
      if (type.kind() != Kind.TIMESTAMPTZ) {
        throw unzoned;
      }
      value = TextInput.value(Type.TIMESTAMP, text);
    }
    return TimeFunctions.checked(value);
  }

  private static Object number(Number value, Type from, Type to) {
    if (to.isInteger()) {
      if (value instanceof Long whole) {
        return NumberFunctions.fitted(whole, to);
      }
      NUMERIC_VALUE_OUT_OF_RANGE.raiseIf(value instanceof Double real && !Double.isFinite(real));
      BigDecimal rounded =
          value instanceof BigDecimal decimal
              ? decimal.setScale(0, RoundingMode.HALF_UP)
              : new BigDecimal(Math.rint(value.doubleValue()));
      NUMERIC_VALUE_OUT_OF_RANGE.raiseIf(!TextInput.fits(to, rounded.toBigInteger()));
      return rounded.longValue();
    } else if (to.isFloat()) {
      if (value instanceof BigDecimal decimal) {
        return TextInput.value(to, decimal.toPlainString());
      }
      double exact = value.doubleValue();
      double rounded = to.kind() == Kind.REAL ? value.floatValue() : exact;
      NUMERIC_VALUE_OUT_OF_RANGE.raiseIf(
          Double.isInfinite(rounded) != Double.isInfinite(exact) || (rounded == 0) != (exact == 0));
      return rounded;
    } else if (to.kind() == Kind.BOOLEAN) {
      return value.longValue() != 0;
    }
    CannotTell.unless(
        to.kind() == Kind.DECIMAL && Double.isFinite(value.doubleValue()), "a rare cast");
    return value instanceof Long whole
        ? BigDecimal.valueOf(whole)
        : NumberFunctions.checked(digits(value.doubleValue(), from.kind() == Kind.REAL ? 6 : 15));
  }

  private static BigDecimal digits(double value, int count) {
    return new BigDecimal(value)
        .round(new MathContext(count, RoundingMode.HALF_EVEN))
        .stripTrailingZeros();
  }

  private static String floatText(double value, boolean single) {
    if (!Double.isFinite(value) || value == 0) {
      return Double.toString(value).replace(".0", "");
    }
    BigDecimal digits = shortest(value, single);
    int exponent = digits.precision() - digits.scale() - 1;
    return exponent >= -4 && exponent < (single ? 6 : 15)
        ? digits.toPlainString()
        : digits.movePointLeft(exponent).stripTrailingZeros().toPlainString()
            + String.format(Locale.ROOT, "e%+03d", exponent);
  }

  /**
   * The fewest digits that read back as the value, which Java 17 does not always find. PostgreSQL
   * takes none that lie halfway to the next value.
   */
  private static BigDecimal shortest(double value, boolean single) {
    double size = Math.abs(value);
    BigDecimal above = new BigDecimal(single ? Math.ulp((float) size) : Math.ulp(size));
    BigDecimal below =
        new BigDecimal(size - (single ? Math.nextDown((float) size) : Math.nextDown(size)));
    for (int count = 1; ; count++) {
      BigDecimal digits = digits(value, count);
      BigDecimal twice =
          digits.abs().subtract(new BigDecimal(size)).multiply(BigDecimal.valueOf(2));
      if (twice.abs().compareTo(twice.signum() < 0 ? below : above) < 0) {
        return digits;
      }
      // At a power of two, the farther candidate may be the one that reads back.
      CannotTell.unless(
          twice.abs().compareTo(above) >= 0 || count < (single ? 6 : 15), "a float's digits");
    }
  }

  private static Object sized(Object value, ColumnType type) {
    if (!type.isSized()) {
      return value;
    } else if (value instanceof List<?> elements) {
      ColumnType element =
          new ColumnType(type.type().element(), type.modifiers(), type.intervalFields());
      return each(elements, one -> sized(one, element));
    } else if (value instanceof BigDecimal decimal) {
      BigDecimal rounded = decimal.setScale(type.scale(), RoundingMode.HALF_UP);
      NUMERIC_VALUE_OUT_OF_RANGE.raiseIf(rounded.precision() > type.precision());
      return NumberFunctions.checked(rounded);
    } else if (value instanceof String text) {
      return type.kind() == Kind.CHAR
          ? TextFunctions.padded(text, type.precision(), " ", false)
          : TextFunctions.slice(text, 0, type.precision());
    }
    CannotTell.unless(
        !(value instanceof Interval)
            && TimeFunctions.micros(value) % (long) Math.pow(10, 6 - Math.min(type.precision(), 6))
                == 0,
        "a rounded time");
    return value;
  }
}
