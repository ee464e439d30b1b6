package dev.queryarena.agents.rules.filter;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Literal;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Optional;

/** The values of constants; nothing for any other expression. */
final class LiteralValues {
  private LiteralValues() {}

  static boolean isExact(Expression value) {
    return value.type().isInteger() || value.type().equals(Type.NUMERIC);
  }

  static Optional<BigDecimal> number(Expression constant) {
    return value(constant, Number.class)
        .filter(number -> Double.isFinite(number.doubleValue()))
        .map(number -> new BigDecimal(number.toString()));
  }

  /** A whole number that fits an int, of whatever type. */
  static Optional<Integer> integer(Expression constant) {
    return number(constant).map(n -> Ints.tryParse(n.stripTrailingZeros().toPlainString()));
  }

  static Optional<String> text(Expression constant) {
    return value(constant, String.class).filter(text -> constant.type().equals(Type.TEXT));
  }

  /** A date, or the local midnight that begins it, in a year of at most four digits. */
  static Optional<LocalDate> day(Expression constant) {
    Expression local = Conversions.withoutImplicitCasts(constant);
    return value(local, LocalDateTime.class)
        .filter(moment -> local.type().equals(Type.TIMESTAMP))
        .filter(moment -> moment.toLocalTime().equals(LocalTime.MIDNIGHT))
        .map(LocalDateTime::toLocalDate)
        .or(() -> value(local, LocalDate.class))
        .filter(LiteralValues::isOrdinary);
  }

  static boolean isOrdinary(LocalDate day) {
    return day.getYear() > 1 && day.getYear() < 9999;
  }

  static Literal of(BigDecimal number) {
    Long whole = Longs.tryParse(number.stripTrailingZeros().toPlainString());
    return whole != null ? Literal.of(whole) : new Literal(Type.NUMERIC, number);
  }

  /** The start of the day, for comparing with the column. */
  static Literal of(LocalDate day, Expression column) {
    return column.type().equals(Type.DATE)
        ? new Literal(Type.DATE, day)
        : new Literal(Type.TIMESTAMP, day.atStartOfDay());
  }

  private static <T> Optional<T> value(Expression constant, Class<T> type) {
    return constant instanceof Literal literal && type.isInstance(literal.value())
        ? Optional.ofNullable(type.cast(literal.value()))
        : Optional.empty();
  }
}
