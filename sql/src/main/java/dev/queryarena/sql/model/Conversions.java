package dev.queryarena.sql.model;

import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Casts;
import dev.queryarena.sql.function.TextInput;
import dev.queryarena.sql.syntax.SqlError;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Optional;

/** Converts expressions to other types. A constant whose new value is certain stays a constant. */
public final class Conversions {
  private Conversions() {}

  /** The expression itself if it has the type, whatever its size; otherwise its cast. */
  public static Expression convert(Expression operand, Type target) {
    if (operand.type().equals(target)) {
      return operand;
    } else if (!Casts.exists(operand.type(), target)) {
      String message = "cannot cast type " + operand.type() + " to " + target;
      throw target.isOpaque() || operand.type().isOpaque()
          ? SqlError.refused(message)
          : SqlError.invalid(message);
    } else if (operand instanceof Parameter parameter && operand.type().isUnknown()) {
      return new Parameter(parameter.number(), target);
    }
    return (operand instanceof Literal literal
            ? fold(literal, target)
            : Optional.<Expression>empty())
        .orElseGet(() -> new Cast(operand, ColumnType.of(target)));
  }

  /** {@code CAST(operand AS target)}. */
  public static Expression cast(Expression operand, ColumnType target) {
    if (operand.sizedType().equals(target)) {
      return operand;
    } else if (!target.intervalFields().isEmpty()
        && operand instanceof Literal literal
        && literal.value() instanceof String text
        && literal.type().isUnknown()) {
      return interval(text, target);
    }
    Expression converted = convert(operand, target.type());
    if (converted.sizedType().equals(target)) {
      return converted;
    }
    return new Cast(
        converted instanceof Cast cast && cast.operand().equals(operand) ? operand : converted,
        target);
  }

  /** A quoted constant or NULL that nothing has given a type is text. */
  public static Expression typed(Expression expression) {
    return expression.type().isUnknown() ? convert(expression, Type.TEXT) : expression;
  }

  /** What is cast, below any casts that PostgreSQL would also make unasked. */
  public static Expression withoutImplicitCasts(Expression expression) {
    return expression instanceof Cast cast
            && !cast.sizedType().isSized()
            && !cast.operand().type().isUnknown()
            && Casts.isImplicit(cast.operand().type(), cast.type())
        ? withoutImplicitCasts(cast.operand())
        : expression;
  }

  /** In {@code INTERVAL '3' DAY}, the field is the unit of the text. */
  private static Expression interval(String text, ColumnType target) {
    TextInput.read(Type.INTERVAL, text);
    return text.matches("[-+]?\\d{1,6}") && !target.intervalFields().contains(" ")
        ? new Literal(Type.INTERVAL, text + " " + target.intervalFields())
        : new Cast(Literal.untyped(text), target);
  }

  private static Optional<Expression> fold(Literal literal, Type target) {
    Object value = literal.value();
    if (value == null) {
      return Optional.of(Literal.nullOf(target));
    } else if (literal.type().isUnknown()) {
      Optional<Expression> read =
          TextInput.read(target, (String) value).map(certain -> new Literal(target, certain));
      if (read.isEmpty() && target.equals(Type.TIMESTAMPTZ)) {
        // It names no zone, so it is in the session's.
        return TextInput.read(Type.TIMESTAMP, (String) value)
            .map(local -> new Cast(new Literal(Type.TIMESTAMP, local), ColumnType.of(target)));
      }
      return read;
    }
    Object converted = null;
    if (value instanceof Long whole && target.isInteger()) {
      converted = TextInput.fits(target, BigInteger.valueOf(whole)) ? whole : null;
    } else if (value instanceof Long whole && target.equals(Type.NUMERIC)) {
      converted = BigDecimal.valueOf(whole);
    } else if ((value instanceof Long || value instanceof BigDecimal) && target.isFloat()) {
      double rounded =
          target.equals(Type.REAL)
              ? Float.parseFloat(value.toString())
              : Double.parseDouble(value.toString());
      converted =
          Double.isFinite(rounded)
                  && (rounded != 0 || new BigDecimal(value.toString()).signum() == 0)
              ? rounded
              : null;
    } else if (literal.type().kind() == ColumnType.Kind.TEXT
        && (target.equals(Type.TEXT) || target.equals(Type.VARCHAR))) {
      converted = value;
    }
    return Optional.ofNullable(converted).map(certain -> new Literal(target, certain));
  }
}
