package dev.queryarena.sql.analysis;

import static java.util.Objects.requireNonNull;

import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.InList;
import dev.queryarena.sql.model.Literal;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Two values and one of the six comparisons, without the conversions that only widen a value and
 * that {@link #toExpression} puts back.
 */
public record Comparison(Expression left, String symbol, Expression right) {
  private static final Map<String, String> FLIPPED =
      Map.of("<", ">", "<=", ">=", ">", "<", ">=", "<=");
  private static final Map<String, String> NEGATED =
      Map.of("=", "<>", "<>", "=", "<", ">=", "<=", ">", ">", "<=", ">=", "<");

  public Comparison {
    left = unwidened(left);
    right = unwidened(right);
  }

  /** As written and then from the right, so that a pattern is written once; none for others. */
  public static List<Comparison> readings(Expression condition) {
    if (!(condition instanceof Call call)
        || !Expressions.isComparison(call)
        || !call.argument(0).type().isOrdered()) {
      return List.of();
    }
    Comparison written = new Comparison(call.argument(0), call.routine().name(), call.argument(1));
    return List.of(written, written.flipped());
  }

  /** Both readings of each {@code =} among the conditions that is an {@link Equality}. */
  public static List<Comparison> equalities(List<Expression> conditions) {
    return conditions.stream()
        .flatMap(condition -> Equality.readings(condition).stream())
        .filter(equality -> !equality.nullSafe())
        .map(equality -> new Comparison(equality.left(), "=", equality.right()))
        .toList();
  }

  /** The conditions of which one must hold, with each IN list as its equalities. */
  public static List<Expression> alternatives(Expression condition) {
    return Expressions.disjuncts(condition).stream()
        .flatMap(
            part ->
                part instanceof InList in
                    ? in.values().stream().map(value -> Expressions.call("=", in.operand(), value))
                    : Stream.of(part))
        .toList();
  }

  /** Whether it holds where the left minus the right has this sign. */
  public boolean holds(int sign) {
    return symbol.contains(sign < 0 ? "<" : sign > 0 ? ">" : "=");
  }

  public boolean isEquality() {
    return symbol.equals("=");
  }

  /** Whether it asks which side is the greater. */
  public boolean isOrdering() {
    return holds(-1) != holds(1);
  }

  public Comparison flipped() {
    return new Comparison(
        /* left= */ right, FLIPPED.getOrDefault(symbol, symbol), /* right= */ left);
  }

  public Comparison negated() {
    return new Comparison(left, requireNonNull(NEGATED.get(symbol)), right);
  }

  public Comparison withLeft(Expression other) {
    return new Comparison(other, symbol, right);
  }

  public Comparison withRight(Expression other) {
    return new Comparison(left, symbol, other);
  }

  public Expression toExpression() {
    return Expressions.call(symbol, left, right);
  }

  /** Its result, if it compares constants and no collation or time zone has a say. */
  public Optional<Boolean> outcome() {
    if (!isOrdering()
        && left instanceof Literal one
        && right instanceof Literal other
        && one.value() instanceof String text
        && other.value() instanceof String otherText
        && one.type().equals(other.type())
        && (one.type().equals(Type.TEXT) || one.type().kind() == ColumnType.Kind.ENUM)) {
      return Optional.of(holds(text.compareTo(otherText)));
    }
    return order(left, right).map(this::holds);
  }

  /** The sign of one minus the other, if both are constant numbers or points in time. */
  static Optional<Integer> order(Expression one, Expression other) {
    return one.type().equals(Type.TIMESTAMPTZ) != other.type().equals(Type.TIMESTAMPTZ)
        ? Optional.empty()
        : position(one).flatMap(first -> position(other).map(first::compareTo));
  }

  private static Optional<BigDecimal> position(Expression constant) {
    Object value = constant instanceof Literal literal ? literal.value() : null;
    if (value instanceof LocalDate day) {
      value = day.atStartOfDay();
    }
    if (value instanceof LocalDateTime moment) {
      Instant instant = moment.toInstant(ZoneOffset.UTC);
      return Optional.of(
          BigDecimal.valueOf(instant.getEpochSecond())
              .add(BigDecimal.valueOf(instant.getNano(), 9)));
    }
    return value instanceof Number number && Double.isFinite(number.doubleValue())
        ? Optional.of(new BigDecimal(number.toString()))
        : Optional.empty();
  }

  private static Expression unwidened(Expression value) {
    return value instanceof Cast cast
            && Conversions.withoutImplicitCasts(cast).equals(cast.operand())
            && (cast.operand().type().isInteger()
                ? cast.type().isInteger() || cast.type().equals(Type.NUMERIC)
                : cast.operand().type().equals(Type.VARCHAR) && cast.type().equals(Type.TEXT))
        ? cast.operand()
        : value;
  }
}
