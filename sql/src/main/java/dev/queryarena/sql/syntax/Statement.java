package dev.queryarena.sql.syntax;

import dev.queryarena.sql.syntax.Term.Over;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A query as it was written, before names and types are known. */
public record Statement(
    int at,
    List<CommonTable> with,
    boolean recursive,
    Body body,
    List<Sort> order,
    @Nullable Term limit,
    @Nullable Term offset,
    boolean withTies) {
  Statement(int at, Body body) {
    this(at, List.of(), false, body, List.of(), null, null, false);
  }

  /** Whether it has an ORDER BY, a LIMIT or an OFFSET. */
  public boolean hasTail() {
    return !order.isEmpty() || limit != null || offset != null;
  }

  /** What lies between WITH and ORDER BY. */
  public sealed interface Body {}

  /** SELECT. */
  public record Block(
      boolean distinct,
      List<Term> distinctOn,
      List<Item> items,
      List<FromItem> from,
      @Nullable Term where,
      List<Term> groupBy,
      boolean distinctSets,
      @Nullable Term having,
      Map<String, Over> windows)
      implements Body {}

  /** UNION, INTERSECT or EXCEPT, by its keyword in upper case. */
  public record Combination(String operator, boolean all, Statement left, Statement right)
      implements Body {}

  /** VALUES. */
  public record Rows(List<List<Term>> rows) implements Body {}

  /** An entry of the select list. */
  public record Item(Term value, @Nullable String label) {}

  /** A key of an ORDER BY. */
  public record Sort(Term key, boolean descending, boolean nullsFirst) {}

  /** An entry of WITH. */
  public record CommonTable(
      int at, String name, List<String> columns, @Nullable Boolean materialized, Statement query) {}
}
