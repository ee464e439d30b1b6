package dev.queryarena.agents.rules.filter;

import static dev.queryarena.agents.rules.edit.Edits.first;
import static dev.queryarena.agents.rules.edit.Edits.hasSubquery;
import static dev.queryarena.agents.rules.filter.LiteralValues.day;
import static dev.queryarena.agents.rules.filter.LiteralValues.integer;
import static dev.queryarena.agents.rules.filter.LiteralValues.number;
import static dev.queryarena.agents.rules.filter.LiteralValues.text;
import static dev.queryarena.sql.model.Expressions.and;
import static dev.queryarena.sql.model.Expressions.or;

import com.google.common.primitives.Longs;
import dev.queryarena.agents.rules.edit.Conditions;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.analysis.Comparison;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.InList;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a test of something that is computed from a column into a test of the column. */
final class BareColumns {
  private static final Pattern DAYS = Pattern.compile("(?i)(\\d{1,5}) days?");

  private BareColumns() {}

  /** Rewrites a comparison, read from either side, or all those of an IN list. */
  static Optional<Expression> rewrite(
      Expression test, Function<Comparison, Optional<Expression>> rewrite) {
    List<Expression> parts = test instanceof InList ? Comparison.alternatives(test) : List.of(test);
    List<Expression> rewritten =
        parts.stream().flatMap(part -> first(Comparison.readings(part), rewrite).stream()).toList();
    return rewritten.size() == parts.size() ? Optional.of(or(rewritten)) : Optional.empty();
  }

  /**
   * The test of a rising function of the column, which gives the test's constant from {@code start}
   * up to just before {@code end}.
   */
  static Optional<Expression> range(
      Comparison test, Expression column, Literal start, Literal end) {
    List<Expression> bounds = new ArrayList<>();
    if (!test.holds(-1)) {
      bounds.add(Expressions.call(">=", column, test.holds(0) ? start : end));
    }
    if (!test.holds(1)) {
      Literal beyond = test.holds(0) ? end : start;
      // H2 reads the rows at a bound even where it excludes them.
      bounds.add(
          beyond.value() instanceof Long next
              ? Expressions.call("<=", column, Literal.of(next - 1))
              : Expressions.call("<", column, beyond));
    }
    return bounds.isEmpty() ? Optional.empty() : Optional.of(and(bounds));
  }

  /** Only where nothing is rounded: for integers, decimals and days. */
  static Optional<Expression> fromArithmetic(Comparison test) {
    if (!(test.left() instanceof Call call) || Nodes.freeColumns(call).isEmpty()) {
      return Optional.empty();
    } else if (call.is("abs")) {
      return fromDistance(test.withLeft(call.argument(0)));
    } else if (call.arguments().size() != 2) {
      return Optional.empty();
    }
    Comparison ofLeft = test.withLeft(call.argument(0));
    Comparison ofRight = test.withLeft(call.argument(1));
    if (call.is("+")) {
      return unshift(ofLeft, ofRight.left(), 1).or(() -> unshift(ofRight, ofLeft.left(), 1));
    } else if (call.is("-")) {
      return unshift(ofLeft, ofRight.left(), -1).or(() -> fromDaysBetween(test, call));
    } else if (call.is("*")) {
      return unscale(ofLeft, ofRight.left()).or(() -> unscale(ofRight, ofLeft.left()));
    }
    return call.is("/") && call.type().isInteger()
        ? undivide(ofLeft, ofRight.left())
        : Optional.empty();
  }

  private static Optional<Expression> unshift(Comparison test, Expression shift, int sign) {
    Expression value = test.left();
    if (value.type().equals(Type.DATE) || value.type().equals(Type.TIMESTAMP)) {
      return days(shift)
          .flatMap(days -> day(test.right()).map(day -> day.minusDays((long) sign * days)))
          .flatMap(day -> withDay(test, day));
    }
    return number(shift)
        .filter(amount -> LiteralValues.isExact(value) && LiteralValues.isExact(test.right()))
        .flatMap(amount -> number(test.right()).map((sign < 0 ? amount : amount.negate())::add))
        .map(bound -> test.withRight(LiteralValues.of(bound)).toExpression());
  }

  /** A number of days, as an integer or an interval. */
  private static Optional<Integer> days(Expression shift) {
    return shift instanceof Literal literal && literal.value() instanceof String interval
        ? Optional.of(DAYS.matcher(interval))
            .filter(Matcher::matches)
            .map(days -> Integer.valueOf(days.group(1)))
        : integer(shift);
  }

  /** {@code DATE '2024-03-01' - d <= 30}, and the same the other way round. */
  private static Optional<Expression> fromDaysBetween(Comparison test, Call difference) {
    int sign = difference.argument(0) instanceof Literal ? -1 : 1;
    Comparison dates =
        new Comparison(difference.argument(0), test.symbol(), difference.argument(1));
    Comparison ofColumn = sign < 0 ? dates.flipped() : dates;
    return integer(test.right())
        .flatMap(days -> day(ofColumn.right()).map(day -> day.plusDays((long) sign * days)))
        .flatMap(day -> withDay(ofColumn, day));
  }

  private static Optional<Expression> withDay(Comparison test, LocalDate day) {
    return LiteralValues.isOrdinary(day)
        ? Optional.of(test.withRight(LiteralValues.of(day, test.left())).toExpression())
        : Optional.empty();
  }

  /** A quotient that does not end is rounded to the column's scale, where that changes nothing. */
  private static Optional<Expression> unscale(Comparison test, Expression by) {
    BigDecimal factor = number(by).orElse(BigDecimal.ZERO);
    BigDecimal product = number(test.right()).orElse(null);
    ColumnType type = test.left().sizedType();
    if (factor.signum() <= 0
        || product == null
        || !LiteralValues.isExact(test.right())
        || !(type.type().isInteger() || (type.type().equals(Type.NUMERIC) && type.isSized()))) {
      return Optional.empty();
    }
    RoundingMode side = test.holds(0) == test.holds(1) ? RoundingMode.CEILING : RoundingMode.FLOOR;
    BigDecimal bound = product.divide(factor, type.scale(), side);
    return test.isOrdering() || bound.multiply(factor).compareTo(product) == 0
        ? Optional.of(test.withRight(LiteralValues.of(bound)).toExpression())
        : Optional.empty();
  }

  /** Integer division rounds towards zero, so a quotient stands for a range of values. */
  private static Optional<Expression> undivide(Comparison test, Expression by) {
    long divisor = integer(by).orElse(0);
    return integer(test.right())
        .filter(quotient -> divisor > 0 && test.left() instanceof Column)
        .flatMap(
            quotient ->
                range(
                    test,
                    test.left(),
                    Literal.of(quotient * divisor - (quotient > 0 ? 0 : divisor - 1)),
                    Literal.of(quotient * divisor + (quotient < 0 ? 1 : divisor))));
  }

  /** {@code abs(x - 50) <= 2}. The next pass takes the 50 out of both bounds. */
  private static Optional<Expression> fromDistance(Comparison test) {
    Expression value = test.left();
    return number(test.right())
        .filter(distance -> test.holds(-1) && !test.holds(1))
        .filter(distance -> LiteralValues.isExact(value) && !hasSubquery(value))
        .filter(distance -> Nodes.freeColumns(value).size() == 1)
        .map(distance -> new Comparison(LiteralValues.of(distance.negate()), test.symbol(), value))
        .map(lower -> and(lower.flipped().toExpression(), test.toExpression()));
  }

  /** {@code left(name, 3) = 'abc'} becomes {@code name LIKE 'abc%'}. */
  static Optional<Expression> fromPrefix(Comparison test) {
    if (!test.isEquality() || !(test.left() instanceof Call call)) {
      return Optional.empty();
    }
    boolean fromStart =
        (call.is("substring") || call.is("substr"))
            && call.arguments().size() == 3
            && call.argument(1).equals(Literal.of(1));
    return text(test.right())
        .filter(prefix -> fromStart || call.is("left"))
        .filter(
            prefix ->
                call.argument(fromStart ? 2 : 1).equals(Literal.of(prefix.codePoints().count())))
        .filter(prefix -> prefix.chars().noneMatch(c -> c == '%' || c == '_' || c == '\\'))
        .filter(prefix -> test.withLeft(call.argument(0)).left() instanceof Column)
        .map(prefix -> Expressions.call("~~", call.argument(0), Literal.untyped(prefix + "%")));
  }

  /** Takes a column out of a COALESCE with a constant, or out of a cast from integer to text. */
  static Optional<Expression> fromWrapper(Comparison test) {
    if (test.left() instanceof Call call
        && call.is("coalesce")
        && call.arguments().size() == 2
        && test.withLeft(call.argument(0)).left() instanceof Column column) {
      Expression bare = test.withLeft(column).toExpression();
      Expression fallback = call.argument(1);
      return test.withLeft(
              call.type().equals(Type.VARCHAR)
                  ? Conversions.convert(fallback, Type.TEXT)
                  : fallback)
          .outcome()
          .map(passes -> passes ? or(bare, Conditions.isNull(column)) : bare);
    }
    if (test.isEquality()
        && test.left() instanceof Cast cast
        && cast.operand() instanceof Column column
        && column.type().isInteger()
        && (cast.type().equals(Type.TEXT) || cast.type().equals(Type.VARCHAR))) {
      // '007' is the text of no integer, and a short varchar cuts longer numbers down to its size.
      return text(test.right())
          .filter(digits -> digits.equals(String.valueOf(Longs.tryParse(digits))))
          .filter(
              digits ->
                  !cast.sizedType().isSized() || digits.length() < cast.sizedType().precision())
          .map(Longs::tryParse)
          .map(number -> Expressions.call("=", column, Literal.of(number)));
    }
    return Optional.empty();
  }
}
