package dev.queryarena.sql.model;

import dev.queryarena.sql.function.Routine;

/** {@code operand operator ANY (array)}, or ALL. */
public record ArrayTest(Expression operand, Routine operator, boolean all, Expression array)
    implements Condition {}
