package dev.queryarena.ddl;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Turns the bounds of partitions into conditions on the rows of the partitioned table. */
final class Partitions {
  private final SchemaDraft schema;

  Partitions(SchemaDraft schema) {
    this.schema = schema;
  }

  /** What a row must meet for some partition to take it; empty if any row will do. */
  Optional<String> coverage(TableDraft parent) {
    List<String> conditions = new ArrayList<>();
    boolean limited = false;
    for (TableDraft partition : of(parent)) {
      Optional<String> below = coverage(partition);
      limited |= below.isPresent();
      Optional<String> bounds = ownBounds(partition);
      if (bounds.isEmpty()) {
        return bounds;
      }
      conditions.add(bounds.get() + below.map(inner -> " AND (" + inner + ")").orElse(""));
    }
    return conditions.isEmpty() || (!limited && of(parent).stream().anyMatch(Partitions::isDefault))
        ? Optional.empty()
        : Optional.of(conditions.stream().collect(joining(") OR (", "(", ")")));
  }

  /** True, and never unknown, of just those rows that it holds. Empty where a hash decides. */
  Optional<String> bounds(TableDraft table) {
    if (table.bounds == null) {
      return Optional.of("TRUE");
    }
    return bounds(table.parents.get(0))
        .flatMap(above -> ownBounds(table).map(own -> above + " AND " + own));
  }

  List<TableDraft> of(TableDraft parent) {
    return parent.children(schema).stream().filter(child -> child.bounds != null).toList();
  }

  private Optional<String> ownBounds(TableDraft partition) {
    TableDraft parent = partition.parents.get(0);
    if (parent.partitionKeys.stream().anyMatch(key -> key.failure() != null)) {
      return Optional.empty();
    } else if (isDefault(partition)) {
      return Optional.of(
          of(parent).stream()
              .filter(sibling -> !isDefault(sibling))
              .map(sibling -> " AND NOT (" + ownBounds(sibling).orElse("FALSE") + ")")
              .collect(joining("", "TRUE", "")));
    }
    List<String> keys =
        parent.partitionKeys.stream().map(key -> "(" + key.sql(schema) + ")").toList();
    Script.Part clause = requireNonNull(partition.bounds);
    Tokens in = Tokens.of(clause.text());
    try {
      in.expect("for", "values");
      if (in.accept("in")) {
        return Optional.of(list(keys.get(0), in.parenthesizedList(Phrases::item)));
      } else if (!in.accept("from")) {
        return Optional.empty();
      }
      String lower = limit(keys, in.parenthesizedList(Phrases::item), true);
      in.expect("to");
      String upper = limit(keys, in.parenthesizedList(Phrases::item), false);
      return Optional.of(
          keys.stream().map(key -> key + " IS NOT NULL AND ").collect(joining())
              + lower
              + " AND "
              + upper);
    } catch (SqlError e) {
      throw schema.error(clause.line(), e.cause());
    }
  }

  private static boolean isDefault(TableDraft partition) {
    return requireNonNull(partition.bounds).text().equalsIgnoreCase("default");
  }

  private static String list(String key, List<String> values) {
    List<String> known = values.stream().filter(value -> !value.equalsIgnoreCase("null")).toList();
    String listed = known.isEmpty() ? "FALSE" : key + " IN (" + String.join(", ", known) + ")";
    return known.size() < values.size()
        ? "(" + key + " IS NULL OR " + listed + ")"
        : key + " IS NOT NULL AND " + listed;
  }

  /** Compares the keys with a bound, the first key first. The lower bound is included. */
  private static String limit(List<String> keys, List<String> bound, boolean lower) {
    if (bound.size() != keys.size()) {
      throw SqlError.invalid("the bound needs one value for each partition key");
    }
    String key = keys.get(0);
    String value = bound.get(0);
    if (value.equalsIgnoreCase("minvalue") || value.equalsIgnoreCase("maxvalue")) {
      return value.equalsIgnoreCase("minvalue") == lower ? "TRUE" : "FALSE";
    } else if (keys.size() == 1) {
      return key + (lower ? " >= " : " < ") + value;
    }
    String rest = limit(keys.subList(1, keys.size()), bound.subList(1, keys.size()), lower);
    return "(%s %s %s OR %s = %s AND %s)"
        .formatted(key, lower ? ">" : "<", value, key, value, rest);
  }
}
