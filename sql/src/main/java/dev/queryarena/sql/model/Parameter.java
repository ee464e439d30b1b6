package dev.queryarena.sql.model;

import dev.queryarena.schema.Type;

/** {@code $1}, with the type that this place gives it. */
public record Parameter(int number, Type type) implements Expression {}
