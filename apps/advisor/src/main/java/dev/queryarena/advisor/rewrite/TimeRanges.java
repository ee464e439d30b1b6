package dev.queryarena.advisor.rewrite;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.value.CannotTell;
import dev.queryarena.sql.value.Interval;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Turns {@code side symbol value}, where the side is computed from a time, into a range of it. */
final class TimeRanges {
  private static final Set<String> UNITS = Set.of("minute", "hour", "day", "week", "month", "year");

  private final Expression side;
  private final String symbol;
  private final Expression value;

  private TimeRanges(Expression side, String symbol, Expression value) {
    this.side = side;
    this.symbol = symbol;
    this.value = value;
  }

  static Optional<Expression> of(Expression side, String symbol, Expression value) {
    return symbol.equals("<>") || !Nodes.freeColumns(value).isEmpty()
        ? Optional.empty()
        : new TimeRanges(side, symbol, value).range();
  }

  private Optional<Expression> range() {
    if (side instanceof Cast cast && cast.type().equals(Type.DATE)) {
      return moment(cast.operand())
          .map(moment -> value.type().equals(Type.DATE) ? day(moment) : period(moment, "day"));
    } else if (!(side instanceof Call call) || call.arguments().size() != 2) {
      return Optional.empty();
    } else if (call.is("date_trunc")
        && call.argument(0) instanceof Literal unit
        && UNITS.contains(String.valueOf(unit.value()))) {
      return moment(call.argument(1)).map(moment -> period(moment, String.valueOf(unit.value())));
    } else if (call.is("-") && Nodes.freeColumns(call.argument(0)).isEmpty()) {
      return moment(call.argument(1)).flatMap(moment -> elapsed(moment, call.argument(0)));
    } else if ((call.is("+") || call.is("-"))
        && call.argument(1).type().equals(Type.INTERVAL)
        && Nodes.freeColumns(call.argument(1)).isEmpty()) {
      return moment(call.argument(0)).map(moment -> shifted(moment, call));
    }
    return Optional.empty();
  }

  private static Optional<Column> moment(Expression operand) {
    return Conversions.withoutImplicitCasts(operand) instanceof Column column
            && List.of(Type.DATE, Type.TIMESTAMP, Type.TIMESTAMPTZ).contains(column.type())
        ? Optional.of(column)
        : Optional.empty();
  }

  private Expression day(Column moment) {
    Expression next = dayAfter(value);
    return switch (symbol) {
      case "=" ->
          Expressions.and(
              Expressions.call(">=", moment, value), Expressions.call("<", moment, next));
      case ">" -> Expressions.call(">=", moment, next);
      case "<=" -> Expressions.call("<", moment, next);
      default -> Expressions.call(symbol, moment, value);
    };
  }

  private static Expression dayAfter(Expression day) {
    if (day instanceof Literal date
        && date.value() instanceof LocalDate known
        && known.getYear() > 0
        && known.getYear() < 9999) {
      return new Literal(Type.DATE, known.plusDays(1));
    }
    return day instanceof Call call
            && call.is("-")
            && call.argument(1) instanceof Literal days
            && days.value() instanceof Long count
            && count > 0
        ? count == 1
            ? call.argument(0)
            : Expressions.call("-", call.argument(0), Literal.of(count - 1))
        : Expressions.call("+", day, Literal.of(1));
  }

  /** The value may be the start of no period. */
  private Expression period(Column moment, String unit) {
    return within(moment, value, Expressions.call("+", value, interval("1 " + unit)));
  }

  /** Days and months vary in length, so taking them away may not undo adding them. */
  private Expression shifted(Column moment, Call shift) {
    boolean withinMonth = known(shift.argument(1)).filter(span -> span.months() == 0).isPresent();
    Literal slack = interval(withinMonth ? "3 hours" : "7 days");
    Expression back = Expressions.call(shift.is("+") ? "-" : "+", value, shift.argument(1));
    return within(moment, Expressions.call("-", back, slack), Expressions.call("+", back, slack));
  }

  /** In a comparison of intervals, a day has 24 hours and a month 30 days. */
  private Optional<Expression> elapsed(Column moment, Expression until) {
    Optional<Expression> span =
        value.type().equals(Type.INTEGER) && side.type().equals(Type.INTEGER)
            ? Optional.of(value)
            : known(value).map(each -> interval(new Interval(0, 0, each.span()).toString()));
    return span.map(
        length ->
            Expressions.call(
                Expressions.mirrored(symbol), moment, Expressions.call("-", until, length)));
  }

  /** Bounds that may be too wide, and so the comparison too. */
  private Expression within(Column moment, Expression low, Expression high) {
    List<Expression> parts = new ArrayList<>();
    if (!symbol.startsWith("<")) {
      parts.add(Expressions.call(">=", moment, low));
    }
    if (!symbol.startsWith(">")) {
      parts.add(Expressions.call("<=", moment, high));
    }
    parts.add(Expressions.call(symbol, side, value));
    return Expressions.and(parts);
  }

  private static Optional<Interval> known(Expression span) {
    try {
      return span instanceof Literal literal
              && literal.type().equals(Type.INTERVAL)
              && literal.value() instanceof String text
          ? Optional.of(Interval.parse(text))
          : Optional.empty();
    } catch (CannotTell unusual) {
      return Optional.empty();
    }
  }

  private static Literal interval(String text) {
    return new Literal(Type.INTERVAL, text);
  }
}
