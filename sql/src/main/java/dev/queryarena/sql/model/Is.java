package dev.queryarena.sql.model;

/** A test that is never NULL. A record IS NULL, or IS NOT NULL, only if all its fields are. */
public record Is(Expression operand, Test test) implements Condition {
  /** What follows IS. */
  public enum Test {
    NULL,
    NOT_NULL,
    TRUE,
    NOT_TRUE,
    FALSE,
    NOT_FALSE
  }
}
