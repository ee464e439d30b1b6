package dev.queryarena.sql.print;

import dev.queryarena.sql.syntax.Precedence;

/** An expression's text, and how tightly it holds together. */
record Printed(String text, Precedence level) {
  static Printed operand(String text) {
    return new Printed(text, Precedence.OPERAND);
  }

  /** Its text as the operand of an operator at this level. */
  String inside(Precedence outer) {
    return level.isTighterThan(outer) ? text : "(" + text + ")";
  }

  /** Its text on the left of an operator, which takes its like there if it associates. */
  String leftOf(Precedence outer) {
    return level == outer && outer.isTighterThan(Precedence.OTHER_OPERATOR) ? text : inside(outer);
  }
}
