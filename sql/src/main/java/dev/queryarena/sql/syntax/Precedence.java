package dev.queryarena.sql.syntax;

/** How tightly operators bind, loosest first, as in PostgreSQL's table "Operator Precedence". */
public enum Precedence {
  NONE,
  OR,
  AND,
  NOT,
  IS,
  COMPARISON,
  /** BETWEEN, IN, LIKE and their kin. */
  MEMBERSHIP,
  OTHER_OPERATOR,
  SUM,
  PRODUCT,
  POWER,
  AT_TIME_ZONE,
  COLLATE,
  SIGN,
  CAST,
  /** What needs no parentheses anywhere. */
  OPERAND;

  /** That of an operator between two operands. */
  public static Precedence of(String symbol) {
    return switch (symbol) {
      case "=", "<>", "<", "<=", ">", ">=" -> COMPARISON;
      case "+", "-" -> SUM;
      case "*", "/", "%" -> PRODUCT;
      case "^" -> POWER;
      default -> OTHER_OPERATOR;
    };
  }

  public boolean isTighterThan(Precedence other) {
    return compareTo(other) > 0;
  }
}
