package dev.queryarena.sql.model;

/** IS DISTINCT FROM, between operands that {@code =} takes without a conversion. */
public record DistinctFrom(Expression left, Expression right) implements Condition {}
