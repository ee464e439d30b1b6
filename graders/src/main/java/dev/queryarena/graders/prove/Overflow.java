package dev.queryarena.graders.prove;

import dev.queryarena.schema.ColumnType;
import java.math.BigDecimal;

/** Tells which exact numbers may be too large for their types. */
final class Overflow {
  /** A type with this much room counts as having no end. */
  private static final BigDecimal UNBOUNDED = BigDecimal.ONE.scaleByPowerOfTen(60);

  private static final BigDecimal MOST_ROWS = BigDecimal.ONE.scaleByPowerOfTen(9);

  /** Sums are regrouped freely in a type that holds this much, as plans regroup them too. */
  private static final BigDecimal ROOMY = BigDecimal.ONE.scaleByPowerOfTen(12);

  private Overflow() {}

  /** Takes note that a value must fit a type here. */
  static void note(Expr term, ColumnType type, Valuation at) {
    BigDecimal room = largest(type);
    if (room.compareTo(UNBOUNDED) < 0 && largest(term).compareTo(room) > 0) {
      at.risks().mayOverflow = true;
      if (room.compareTo(ROOMY) < 0 || !Folds.hasTotal(term)) {
        at.overflowsIfBeyond(room.toString(), term);
      }
    }
  }

  /** Whether one type has room for each value of another. */
  static boolean holds(ColumnType wide, ColumnType narrow) {
    return largest(wide).compareTo(largest(narrow)) >= 0;
  }

  private static BigDecimal largest(ColumnType type) {
    return switch (type.kind()) {
      case SMALLINT -> BigDecimal.valueOf(Short.MAX_VALUE);
      case INTEGER -> BigDecimal.valueOf(Integer.MAX_VALUE);
      case BIGINT -> BigDecimal.valueOf(Long.MAX_VALUE);
      case DECIMAL ->
          type.isSized()
              ? BigDecimal.TEN
                  .pow(type.precision())
                  .subtract(BigDecimal.ONE)
                  .movePointLeft(type.scale())
              : UNBOUNDED;
      default -> UNBOUNDED;
    };
  }

  /** A bound on its size, whatever its sign. */
  private static BigDecimal largest(Expr term) {
    BigDecimal number = term.number();
    return switch (term.kind) {
      case CONSTANT -> number == null ? BigDecimal.ZERO : number.abs();
      case IF -> largest(term.part(1)).max(largest(term.part(2)));
      case PLUS ->
          term.parts.stream().map(Overflow::largest).reduce(BigDecimal.ZERO, BigDecimal::add);
      case TIMES ->
          term.parts.stream().map(Overflow::largest).reduce(BigDecimal.ONE, BigDecimal::multiply);
      case MIN, MAX, TOTAL ->
          term.parts.stream()
              .map(branch -> largest(Folds.value(branch)))
              .reduce(BigDecimal.ZERO, BigDecimal::max)
              .multiply(term.is(Expr.Kind.TOTAL) ? MOST_ROWS : BigDecimal.ONE);
      default -> largest(Encoding.declaredType(term));
    };
  }
}
