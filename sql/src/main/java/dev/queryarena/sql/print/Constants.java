package dev.queryarena.sql.print;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.syntax.Precedence;
import dev.queryarena.sql.syntax.SqlText;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Set;

/** Writes constants, and knows which of them a person would write without a type. */
final class Constants {
  private static final Set<Type> NAMED =
      Set.of(Type.DATE, Type.TIME, Type.TIMESTAMP, Type.TIMESTAMPTZ, Type.INTERVAL);

  private Constants() {}

  /** As it would be bound from its plainest spelling, which may have another type or none. */
  static Literal plain(Literal literal) {
    Object value = literal.value();
    if (value == null) {
      return Literal.untyped(null);
    } else if (value instanceof Long whole) {
      return Literal.of(whole);
    } else if (value instanceof BigDecimal
        || (value instanceof Double real && Double.isFinite(real) && !real.equals(-0.0))) {
      BigDecimal number =
          value instanceof BigDecimal exact
              ? exact
              : new BigDecimal(text(literal)).stripTrailingZeros();
      Long whole = Longs.tryParse(number.toPlainString());
      return whole != null ? Literal.of(whole) : new Literal(Type.NUMERIC, number);
    }
    return value instanceof Boolean || NAMED.contains(literal.type())
        ? literal
        : Literal.untyped(text(literal));
  }

  /** Text that is bound with the literal's own type. */
  static Printed print(Literal literal) {
    Literal plain = plain(literal);
    if (!plain.type().equals(literal.type())) {
      return cast(print(plain).text(), literal.type().sql());
    } else if (NAMED.contains(literal.type())) {
      return typed(
          literal.type(), text(literal) + (literal.type().equals(Type.TIMESTAMPTZ) ? "+00" : ""));
    }
    String text = SqlText.literal(literal.value());
    return new Printed(text, text.startsWith("-") ? Precedence.SIGN : Precedence.OPERAND);
  }

  static Printed typed(Type type, String text) {
    return Printed.operand(type.sql().toUpperCase(Locale.ROOT) + " " + SqlText.literal(text));
  }

  static Printed cast(String operand, String type) {
    return Printed.operand("CAST(" + operand + " AS " + type + ")");
  }

  static String text(Literal literal) {
    Object value = requireNonNull(literal.value());
    return value instanceof Double real && literal.type().equals(Type.REAL)
        ? Float.toString(real.floatValue())
        : SqlText.display(value);
  }
}
