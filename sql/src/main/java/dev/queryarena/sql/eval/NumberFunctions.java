package dev.queryarena.sql.eval;

import static dev.queryarena.sql.value.SqlFailure.State.DIVISION_BY_ZERO;
import static dev.queryarena.sql.value.SqlFailure.State.NUMERIC_VALUE_OUT_OF_RANGE;
import static java.math.RoundingMode.HALF_UP;

import dev.queryarena.schema.ColumnType.Kind;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.value.CannotTell;
import dev.queryarena.sql.value.SqlFailure;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic. Logarithms and the like are missing on purpose: their last digit depends on the C
 * library of the server.
 */
final class NumberFunctions {
  private static final int MAX_DIGITS = 400;

  /** PostgreSQL gives an inexact result at least so many digits. */
  private static final int SIGNIFICANT_DIGITS = 16;

  private NumberFunctions() {}

  /** For a routine of numbers alone. */
  static @Nullable Implementation of(Routine routine) {
    Type type = routine.result();
    String name = routine.name();
    boolean unary = routine.parameters().size() == 1;
    if (unary && name.equals("+")) {
      return a -> a.get(0);
    } else if (type.isFloat()) {
      return unary ? ofFloat(name) : ofFloats(name, type);
    } else if (type.kind() == Kind.DECIMAL) {
      return ofDecimals(name, unary);
    } else if (!routine.parameters().stream().allMatch(Type::isInteger) || !type.isInteger()) {
      return null;
    }
    LongBinaryOperator operator = ofIntegers(name, unary);
    return operator == null
        ? null
        : a -> {
          try {
            return fitted(operator.applyAsLong(a.whole(0), unary ? 0 : a.whole(1)), type);
          } catch (ArithmeticException overflow) {
            throw new SqlFailure(NUMERIC_VALUE_OUT_OF_RANGE);
          }
        };
  }

  static long fitted(long value, Type type) {
    NUMERIC_VALUE_OUT_OF_RANGE.raiseIf(
        type.kind() == Kind.INTEGER
            ? value != (int) value
            : type.kind() == Kind.SMALLINT && value != (short) value);
    return value;
  }

  /** With no negative scale, as in PostgreSQL, and of a size that keeps arithmetic quick. */
  static BigDecimal checked(BigDecimal value) {
    CannotTell.unless(
        Math.abs(value.scale()) <= MAX_DIGITS && value.precision() <= MAX_DIGITS, "a huge number");
    return value.scale() < 0 ? value.setScale(0) : value;
  }

  /** With the scale that PostgreSQL's {@code select_div_scale} chooses. */
  static BigDecimal divide(BigDecimal a, BigDecimal b) {
    DIVISION_BY_ZERO.raiseIf(b.signum() == 0);
    int weight = weight(a) - weight(b) - ((int) leading(a) <= (int) leading(b) ? 1 : 0);
    int scale = Math.max(SIGNIFICANT_DIGITS - 4 * weight, Math.max(a.scale(), b.scale()));
    return checked(a.divide(b, scale, HALF_UP));
  }

  static BigDecimal squareRoot(BigDecimal value, int scale) {
    BigInteger root = value.movePointRight(2 * scale + 2).toBigInteger().sqrt();
    return new BigDecimal(root, scale + 1).setScale(scale, HALF_UP);
  }

  private static @Nullable LongBinaryOperator ofIntegers(String name, boolean unary) {
    return switch (name) {
      case "+" -> Math::addExact;
      case "-" -> unary ? (a, b) -> Math.negateExact(a) : Math::subtractExact;
      case "*" -> Math::multiplyExact;
      case "/" -> (a, b) -> b == -1 ? Math.negateExact(a) : a / divisor(b);
      case "%", "mod" -> (a, b) -> a % divisor(b);
      case "abs", "@" -> (a, b) -> Math.absExact(a);
      case "&" -> (a, b) -> a & b;
      case "|" -> (a, b) -> a | b;
      case "#" -> (a, b) -> a ^ b;
      case "~" -> (a, b) -> ~a;
      case ">>" -> (a, b) -> a >> shift(b, true);
      case "<<" -> (a, b) -> a << shift(b, a << b == (short) (a << b) && a == (short) a);
      default -> null;
    };
  }

  private static long divisor(long value) {
    DIVISION_BY_ZERO.raiseIf(value == 0);
    return value;
  }

  /** C leaves a long shift undefined, and lets a short one overflow in silence. */
  private static long shift(long bits, boolean fits) {
    CannotTell.unless(fits && bits >= 0 && bits < 32, "a long shift");
    return bits;
  }

  private static @Nullable Implementation ofDecimals(String name, boolean unary) {
    return switch (name) {
      case "+" -> a -> checked(a.decimal(0).add(a.decimal(1)));
      case "-" -> a -> unary ? a.decimal(0).negate() : checked(a.decimal(0).subtract(a.decimal(1)));
      case "*" -> a -> checked(a.decimal(0).multiply(a.decimal(1)));
      case "/" -> a -> divide(a.decimal(0), a.decimal(1));
      case "div" -> NumberFunctions::quotient;
      case "%", "mod" -> a -> a.decimal(0).subtract(quotient(a).multiply(a.decimal(1)));
      case "abs", "@" -> a -> a.decimal(0).abs();
      case "sign" -> a -> BigDecimal.valueOf(a.decimal(0).signum());
      case "round" -> a -> rounded(a, HALF_UP);
      case "trunc" -> a -> rounded(a, RoundingMode.DOWN);
      case "floor" -> a -> rounded(a, RoundingMode.FLOOR);
      case "ceil", "ceiling" -> a -> rounded(a, RoundingMode.CEILING);
      case "trim_scale" -> a -> checked(a.decimal(0).stripTrailingZeros());
      case "sqrt" -> a -> squareRoot(a.decimal(0));
      case "^", "pow", "power" -> a -> power(a.decimal(0), a.decimal(1));
      default -> null;
    };
  }

  private static BigDecimal quotient(Arguments a) {
    DIVISION_BY_ZERO.raiseIf(a.decimal(1).signum() == 0);
    return a.decimal(0).divide(a.decimal(1), 0, RoundingMode.DOWN);
  }

  private static BigDecimal rounded(Arguments a, RoundingMode mode) {
    long places = a.count() > 1 ? a.whole(1) : 0;
    CannotTell.unless(Math.abs(places) <= MAX_DIGITS, "a huge number");
    return checked(a.decimal(0).setScale((int) places, mode));
  }

  private static BigDecimal squareRoot(BigDecimal value) {
    CannotTell.unless(value.signum() >= 0, "the root of a negative number");
    return squareRoot(value, Math.max(SIGNIFICANT_DIGITS - 2 * weight(value) - 1, value.scale()));
  }

  /** Only where it is exact. */
  private static BigDecimal power(BigDecimal base, BigDecimal exponent) {
    int times = smallCount(exponent.doubleValue());
    double digits = base.signum() == 0 ? 0 : times * (Math.log10(leading(base)) + 4 * weight(base));
    int scale =
        Math.max(SIGNIFICANT_DIGITS - (int) digits, Math.max(base.scale(), exponent.scale()));
    BigDecimal result = checked(base.pow(times));
    CannotTell.unless(
        result.stripTrailingZeros().scale() <= scale
            && base.precision() <= 12
            && exponent.compareTo(BigDecimal.valueOf(times)) == 0,
        "an inexact power");
    return result.setScale(scale);
  }

  private static int smallCount(double exponent) {
    CannotTell.unless(exponent >= 0 && exponent <= 64 && exponent % 1 == 0, "an inexact power");
    return (int) exponent;
  }

  /** PostgreSQL counts in base 10,000. This is the place of the first such digit. */
  private static int weight(BigDecimal value) {
    return value.signum() == 0 ? 0 : Math.floorDiv(value.precision() - value.scale() - 1, 4);
  }

  /** That first digit, with a few more behind the point. */
  private static double leading(BigDecimal value) {
    BigDecimal shifted = value.abs().scaleByPowerOfTen(8 - 4 * weight(value));
    return shifted.longValue() / 1e8;
  }

  private static @Nullable Implementation ofFloat(String name) {
    return switch (name) {
      case "-" -> a -> -a.real(0);
      case "abs", "@" -> a -> Math.abs(a.real(0));
      case "sign" -> a -> a.real(0) > 0 ? 1.0 : a.real(0) < 0 ? -1.0 : 0.0;
      case "round" -> a -> Math.rint(a.real(0));
      case "trunc" -> a -> a.real(0) < 0 ? Math.ceil(a.real(0)) : Math.floor(a.real(0));
      case "floor" -> a -> Math.floor(a.real(0));
      case "ceil", "ceiling" -> a -> Math.ceil(a.real(0));
      case "sqrt", "|/" ->
          a -> {
            CannotTell.unless(!(a.real(0) < 0), "the root of a negative number");
            return Math.sqrt(a.real(0));
          };
      default -> null;
    };
  }

  private static @Nullable Implementation ofFloats(String name, Type type) {
    return switch (name) {
      case "+" -> floating(type, false, (a, b) -> a + b);
      case "-" -> floating(type, false, (a, b) -> a - b);
      case "*" -> floating(type, true, (a, b) -> a * b);
      case "/" -> floating(type, true, (a, b) -> Double.isNaN(a) ? a : a / divisor(b));
      case "^", "pow", "power" -> a -> power(a.real(0), smallCount(a.real(1)));
      case "pi" -> a -> Math.PI;
      default -> null;
    };
  }

  private static double divisor(double value) {
    DIVISION_BY_ZERO.raiseIf(value == 0);
    return value;
  }

  private static double power(double base, int times) {
    double result = Math.pow(base, times);
    CannotTell.unless(
        Double.isFinite(base)
            && Double.isFinite(result)
            && new BigDecimal(base).precision() <= 20
            && new BigDecimal(base).pow(times).compareTo(new BigDecimal(result)) == 0,
        "an inexact power");
    return result;
  }

  /** A double has the digits to round once more to a float without harm. */
  private static Implementation floating(Type type, boolean scales, DoubleBinaryOperator operator) {
    return arguments -> {
      double a = arguments.real(0);
      double b = arguments.real(1);
      double exact = operator.applyAsDouble(a, b);
      double result = type.kind() == Kind.REAL ? (float) exact : exact;
      NUMERIC_VALUE_OUT_OF_RANGE.raiseIf(
          Double.isFinite(a)
              && Double.isFinite(b)
              && (Double.isInfinite(result) || (scales && result == 0 && a != 0 && b != 0)));
      return result;
    };
  }
}
