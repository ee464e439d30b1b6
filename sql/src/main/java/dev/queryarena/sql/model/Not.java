package dev.queryarena.sql.model;

/** NOT, which NOT IN, NOT LIKE, NOT EXISTS and IS NOT DISTINCT FROM also have. */
public record Not(Expression operand) implements Condition {}
