package dev.queryarena.agents.rules.tree;

import static dev.queryarena.sql.SqlTree.unwrap;

import dev.queryarena.sql.syntax.SqlText;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.IntervalExpression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;

/** The values of constants. */
public final class Literals {
  private static final Set<String> DAY_TYPES = Set.of("date", "timestamp");
  private static final String MIDNIGHT = " 00:00:00";

  private static final Pattern DAYS = Pattern.compile("(?i)INTERVAL '(\\d{1,5})(?: days?'|' day)");

  private Literals() {}

  public static boolean isLiteral(Expression expression) {
    return isUnsigned(unwrap(expression)) || number(expression).isPresent();
  }

  /** A literal other than NULL. */
  public static boolean isValue(Expression expression) {
    return isLiteral(expression) && !(unwrap(expression) instanceof NullValue);
  }

  static boolean isUnsigned(Expression expression) {
    return expression instanceof LongValue
        || expression instanceof DoubleValue
        || expression instanceof StringValue
        || expression instanceof BooleanValue
        || expression instanceof NullValue
        || expression instanceof DateTimeLiteralExpression;
  }

  public static Optional<BigDecimal> number(Expression expression) {
    Expression inner = unwrap(expression);
    if (inner instanceof SignedExpression signed && signed.getSign() == '-') {
      return number(signed.getExpression()).map(BigDecimal::negate);
    }
    return inner instanceof LongValue || inner instanceof DoubleValue
        ? Optional.of(new BigDecimal(inner.toString()))
        : Optional.empty();
  }

  /** A number of an integer type that fits an int. */
  public static Optional<Integer> integer(Expression expression) {
    return number(expression)
        .filter(value -> value.scale() == 0 && value.precision() < 10)
        .filter(value -> !(unwrap(expression) instanceof DoubleValue))
        .map(BigDecimal::intValue);
  }

  public static boolean is(Expression expression, int value) {
    return integer(expression).equals(Optional.of(value));
  }

  public static Optional<String> text(Expression expression) {
    return unwrap(expression) instanceof StringValue string && string.getPrefix() == null
        ? Optional.of(string.getValue().replace("''", "'"))
        : Optional.empty();
  }

  /** An ISO date, or the midnight that begins it, whether typed, cast or only quoted. */
  public static Optional<LocalDate> day(Expression expression) {
    Expression inner = unwrap(expression);
    if (inner instanceof DateTimeLiteralExpression literal
        && DAY_TYPES.contains(SqlText.name(literal.getType().name()))) {
      return day(unquoted(literal));
    }
    if (inner instanceof CastExpression cast && DAY_TYPES.contains(targetType(cast))) {
      return day(cast.getLeftExpression());
    }
    return text(inner).flatMap(Literals::day);
  }

  public static Optional<LocalDate> day(String text) {
    try {
      int end = text.length() - (text.endsWith(MIDNIGHT) ? MIDNIGHT.length() : 0);
      return Optional.of(LocalDate.parse(text.substring(0, end)))
          .filter(day -> day.getYear() > 1 && day.getYear() <= 9999);
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  /**
   * A day's midnight, or a time that is typed as one: beside a date, a bare one loses its hours.
   */
  private static Optional<LocalDateTime> moment(Expression expression) {
    if (unwrap(expression) instanceof DateTimeLiteralExpression literal
        && literal.getType() == DateTimeLiteralExpression.DateTime.TIMESTAMP) {
      try {
        return Optional.of(LocalDateTime.parse(unquoted(literal).replace(' ', 'T')));
      } catch (DateTimeParseException withoutHours) {
        return day(expression).map(LocalDate::atStartOfDay);
      }
    }
    return day(expression).map(LocalDate::atStartOfDay);
  }

  private static String unquoted(DateTimeLiteralExpression literal) {
    return literal.getValue().replace("'", "");
  }

  /** A number of days, as an integer or an interval. */
  public static Optional<Integer> days(Expression expression) {
    if (!(unwrap(expression) instanceof IntervalExpression interval)) {
      return integer(expression);
    }
    Matcher days = DAYS.matcher(interval.toString());
    return days.matches() ? Optional.of(Integer.valueOf(days.group(1))) : Optional.empty();
  }

  /** The type as written, in lower case. */
  public static String targetType(CastExpression cast) {
    return SqlText.name(String.valueOf(cast.getColDataType()));
  }

  /** The sign of the first minus the second, if both are numbers or both are points in time. */
  public static Optional<Integer> compare(Expression one, Expression other) {
    return number(one)
        .flatMap(first -> number(other).map(first::compareTo))
        .or(() -> moment(one).flatMap(first -> moment(other).map(first::compareTo)))
        .map(Integer::signum);
  }
}
