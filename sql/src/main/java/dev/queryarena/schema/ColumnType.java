package dev.queryarena.schema;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * A type with its declared size, as a column or a cast has it.
 *
 * @param modifiers the numbers in parentheses, as in {@code numeric(8,2)}
 * @param intervalFields such as {@code day to second}; empty for any other type
 */
public record ColumnType(Type type, List<Integer> modifiers, String intervalFields) {
  /** A family of types, with the one Java class that holds its values in rows and results. */
  public enum Kind {
    /** {@code Long}. */
    SMALLINT,
    /** {@code Long}. */
    INTEGER,
    /** {@code Long}. */
    BIGINT,
    /** {@code BigDecimal}. */
    DECIMAL,
    /** {@code Double}. */
    REAL,
    /** {@code Double}. */
    DOUBLE,
    /** {@code String}, which the engine pads with blanks. Results hold it without the padding. */
    CHAR,
    /** {@code String}: varchar and text. */
    TEXT,
    /** {@code String}. */
    ENUM,
    /** {@code Boolean}. */
    BOOLEAN,
    /** {@code LocalDate}. */
    DATE,
    /** {@code LocalTime}. */
    TIME,
    /** {@code LocalDateTime}. */
    TIMESTAMP,
    /** {@code LocalDateTime}, in UTC. */
    TIMESTAMPTZ,
    /** {@code String}. */
    UUID,
    /** {@code String}, as PostgreSQL's literal: intervals, JSON, arrays, bytes and the like. */
    OTHER;

    public boolean isInteger() {
      return this == SMALLINT || this == INTEGER || this == BIGINT;
    }

    public boolean isNumeric() {
      return isInteger() || this == DECIMAL || this == REAL || this == DOUBLE;
    }
  }

  public ColumnType {
    modifiers = List.copyOf(modifiers);
  }

  public static ColumnType of(Type type, Integer... modifiers) {
    return new ColumnType(type, List.of(modifiers), "");
  }

  public Kind kind() {
    return type.kind();
  }

  /** Whether values are rounded, cut or refused to fit a size. */
  public boolean isSized() {
    return !modifiers.isEmpty() || !intervalFields.isEmpty();
  }

  /**
   * A string's length or a decimal's digits; 0 for no limit. For times and timestamps, the digits
   * of a second, which are 6 unless declared.
   */
  public int precision() {
    if (modifiers.isEmpty()) {
      return kind() == Kind.TIME || kind() == Kind.TIMESTAMP || kind() == Kind.TIMESTAMPTZ ? 6 : 0;
    }
    return type.isArray() ? 0 : modifiers.get(0);
  }

  /** A decimal's digits after the point. */
  public int scale() {
    return modifiers.size() > 1 && !type.isArray() ? modifiers.get(1) : 0;
  }

  /** An enum's values, in order. */
  public List<String> labels() {
    return type.labels();
  }

  /** As PostgreSQL spells it, such as {@code numeric(8,2)}. */
  public String sql() {
    if (type.isArray()) {
      return new ColumnType(type.element(), modifiers, intervalFields).sql() + "[]";
    }
    String name = intervalFields.isEmpty() ? type.sql() : "interval " + intervalFields;
    if (modifiers.isEmpty()) {
      return name;
    }
    // With a size, these two no longer default to a length of 1.
    name = type.equals(Type.CHAR) ? "char" : type.equals(Type.BIT) ? "bit" : name;
    return modifiers.stream().map(String::valueOf).collect(joining(",", name + "(", ")"));
  }
}
