package dev.queryarena.agents.rules.filter;

import static dev.queryarena.agents.rules.edit.Conditions.minus;
import static dev.queryarena.agents.rules.edit.Edits.first;
import static dev.queryarena.agents.rules.filter.LiteralValues.day;
import static dev.queryarena.agents.rules.filter.LiteralValues.integer;
import static dev.queryarena.agents.rules.filter.LiteralValues.text;
import static dev.queryarena.sql.model.Expressions.and;
import static dev.queryarena.sql.model.Expressions.conjuncts;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.analysis.Comparison;
import dev.queryarena.sql.model.And;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Expression;
import java.time.LocalDate;
import java.time.Period;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A test of a column's year, month or day becomes a range on the column, which an index serves. */
final class DateRanges {
  private static final Period DAY = Period.ofDays(1);
  private static final Period MONTH = Period.ofMonths(1);
  private static final Period YEAR = Period.ofYears(1);
  private static final Map<String, Period> UNITS =
      Map.of("day", DAY, "month", MONTH, "quarter", Period.ofMonths(3), "year", YEAR);
  private static final Map<String, Period> FORMATS =
      Map.of("YYYY", YEAR, "YYYY-MM", MONTH, "YYYY-MM-DD", DAY);
  private static final Set<Type> DATED = Set.of(Type.DATE, Type.TIMESTAMP, Type.TIMESTAMPTZ);

  /** The one day, month, quarter or year of a column that a constant names. */
  private record Span(Column column, Period length, LocalDate start) {
    static Optional<Span> of(Expression value, @Nullable Period length, LocalDate start) {
      return Conversions.withoutImplicitCasts(value) instanceof Column column
              && DATED.contains(column.type())
              && length != null
              && LiteralValues.isOrdinary(start)
              && (length.equals(DAY)
                  || (start.getDayOfMonth() == 1
                      && (start.getMonthValue() - 1) % length.toTotalMonths() == 0))
          ? Optional.of(new Span(column, length, start))
          : Optional.empty();
    }

    Optional<Expression> range(Comparison test) {
      return BareColumns.range(
          test,
          column,
          LiteralValues.of(start, column),
          LiteralValues.of(start.plus(length), column));
    }
  }

  private DateRanges() {}

  static Optional<Expression> asRange(Expression condition) {
    List<Expression> parts = conjuncts(condition);
    return condition instanceof And
        ? first(parts, year -> narrow(parts, year))
        : BareColumns.rewrite(
            condition,
            test ->
                span(test.left(), test.right())
                    .or(() -> spelled(test))
                    .flatMap(span -> span.range(test)));
  }

  /** A year and one of its months or quarters are together one range. */
  private static Optional<Expression> narrow(List<Expression> conditions, Expression yearTest) {
    Span year =
        first(Comparison.equalities(List.of(yearTest)), test -> span(test.left(), test.right()))
            .filter(span -> span.length().equals(YEAR))
            .orElse(null);
    if (year == null) {
      return Optional.empty();
    }
    for (Expression partTest : conditions) {
      for (Comparison part : Comparison.equalities(List.of(partTest))) {
        if (part.left() instanceof Call field
            && isField(field)
            && Conversions.withoutImplicitCasts(field.argument(1)).equals(year.column())) {
          int months = unit(field).orElse(DAY).getMonths();
          long end = (long) months * integer(part.right()).orElse(0);
          if (end >= 1 && end <= 12) {
            return new Span(
                    year.column(), Period.ofMonths(months), year.start().plusMonths(end - months))
                .range(part)
                .map(range -> and(range, and(minus(conditions, List.of(yearTest, partTest)))));
          }
        }
      }
    }
    return Optional.empty();
  }

  private static Optional<Span> span(Expression value, Expression constant) {
    if (value instanceof Cast cast && cast.type().equals(Type.DATE)) {
      return day(constant)
          .flatMap(day -> Span.of(cast.operand(), DAY, day))
          .or(() -> span(cast.operand(), constant));
    } else if (!(value instanceof Call call)) {
      return Optional.empty();
    } else if (call.is("date_trunc") && call.arguments().size() == 2) {
      return day(constant).flatMap(day -> Span.of(call.argument(1), unit(call).orElse(null), day));
    } else if (isField(call) && unit(call).equals(Optional.of(YEAR))) {
      return integer(constant)
          .filter(year -> year > 0 && year < 10_000)
          .flatMap(year -> Span.of(call.argument(1), YEAR, LocalDate.of(year, 1, 1)));
    } else {
      return Optional.empty();
    }
  }

  /** {@code to_char(d, 'YYYY-MM') = '2024-03'}, taking the year not to be BC. */
  private static Optional<Span> spelled(Comparison test) {
    String text = text(test.right()).orElse("");
    if (!test.isEquality() || !(test.left() instanceof Call call) || !call.is("to_char")) {
      return Optional.empty();
    }
    String format = text(call.argument(1)).orElse("");
    if (!FORMATS.containsKey(format) || !text.matches(format.replaceAll("[YMD]", "\\\\d"))) {
      return Optional.empty();
    }
    try {
      LocalDate start = LocalDate.parse((text + "-01-01").substring(0, "YYYY-MM-DD".length()));
      return Span.of(call.argument(0), FORMATS.get(format), start);
    } catch (DateTimeParseException noSuchDay) {
      return Optional.empty();
    }
  }

  private static boolean isField(Call call) {
    return call.is("extract") || call.is("date_part");
  }

  private static Optional<Period> unit(Call call) {
    return text(call.argument(0)).map(name -> UNITS.get(name.toLowerCase(Locale.ROOT)));
  }
}
