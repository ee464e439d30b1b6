package dev.queryarena.sql.model;

/** Whether the query has a row. */
public record Exists(Relation query) implements Subquery, Condition {}
