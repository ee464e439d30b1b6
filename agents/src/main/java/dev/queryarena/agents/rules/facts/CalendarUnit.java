package dev.queryarena.agents.rules.facts;

import dev.queryarena.agents.rules.tree.Draft;
import dev.queryarena.agents.rules.tree.Literals;
import dev.queryarena.agents.rules.tree.Sql;
import dev.queryarena.sql.SqlTree;
import dev.queryarena.sql.syntax.SqlText;
import java.time.LocalDate;
import java.time.Period;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExtractExpression;
import net.sf.jsqlparser.schema.Column;

/**
 * A function that maps a date or timestamp column to the day, month, quarter or year it falls in.
 *
 * @param length of the unit
 * @param form how the function shows the unit
 */
public record CalendarUnit(Column column, Period length, Form form) {
  /** As its first day, as the number of the year, or as a prefix of an ISO date. */
  public enum Form {
    FIRST_DAY,
    YEAR_NUMBER,
    TEXT
  }

  private static final Period DAY = Period.ofDays(1);
  private static final Period YEAR = Period.ofYears(1);
  private static final Map<String, Period> UNITS =
      Map.of("day", DAY, "month", Period.ofMonths(1), "quarter", Period.ofMonths(3), "year", YEAR);
  private static final Map<String, String> FORMATS =
      Map.of("YYYY", "year", "YYYY-MM", "month", "YYYY-MM-DD", "day");

  /** A field of a date, such as {@code EXTRACT(MONTH FROM d)}. */
  public record Field(Expression date, String name) {
    public static Optional<Field> of(Expression value) {
      if (value instanceof ExtractExpression extract) {
        return Optional.of(new Field(extract.getExpression(), SqlText.name(extract.getName())));
      }
      List<Expression> arguments = Sql.arguments(value, "date_part");
      return arguments.size() == 2
          ? Literals.text(arguments.get(0))
              .map(name -> new Field(arguments.get(1), SqlText.name(name)))
          : Optional.empty();
    }
  }

  public static Optional<CalendarUnit> of(Draft draft, Expression value) {
    List<Expression> truncation = Sql.arguments(value, "date_trunc");
    List<Expression> formatting = Sql.arguments(value, "to_char");
    if (truncation.size() == 2) {
      return Literals.text(truncation.get(0))
          .flatMap(unit -> of(draft, truncation.get(1), SqlText.name(unit), Form.FIRST_DAY));
    }
    if (formatting.size() == 2) {
      return Literals.text(formatting.get(1))
          .map(FORMATS::get)
          .flatMap(unit -> of(draft, formatting.get(0), unit, Form.TEXT));
    }
    if (value instanceof CastExpression cast && Literals.targetType(cast).equals("date")) {
      Expression inner = SqlTree.unwrap(cast.getLeftExpression());
      return of(draft, inner, "day", Form.FIRST_DAY)
          .or(() -> of(draft, inner).filter(unit -> unit.form == Form.FIRST_DAY));
    }
    if (Sql.arguments(value, "date").size() == 1) {
      return of(draft, Sql.arguments(value, "date").get(0), "day", Form.FIRST_DAY);
    }
    return Field.of(value)
        .filter(field -> field.name.equals("year"))
        .flatMap(field -> of(draft, field.date, "year", Form.YEAR_NUMBER));
  }

  private static Optional<CalendarUnit> of(Draft draft, Expression date, String unit, Form form) {
    return SqlTree.unwrap(date) instanceof Column column && Types.isDated(Types.of(draft, column))
        ? Optional.ofNullable(UNITS.get(unit)).map(length -> new CalendarUnit(column, length, form))
        : Optional.empty();
  }

  /** The first day of the unit that the constant names, if it names exactly one. */
  public Optional<LocalDate> start(Expression constant) {
    String rest = length.equals(DAY) ? "" : length.equals(YEAR) ? "-01-01" : "-01";
    Optional<LocalDate> day =
        switch (form) {
          case FIRST_DAY -> Literals.day(constant);
          case YEAR_NUMBER -> Literals.integer(constant).flatMap(year -> Literals.day(year + rest));
          case TEXT ->
              Literals.text(constant)
                  .flatMap(
                      text -> Literals.day(text + rest).filter(d -> d.toString().startsWith(text)));
        };
    // The unit must also end on a day that has a four-digit year.
    return day.filter(first -> first.getYear() < 9999)
        .filter(
            first ->
                length.equals(DAY)
                    || (first.getDayOfMonth() == 1
                        && (first.getMonthValue() - 1) % length.toTotalMonths() == 0));
  }
}
