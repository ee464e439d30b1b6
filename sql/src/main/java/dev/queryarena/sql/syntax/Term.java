package dev.queryarena.sql.syntax;

import dev.queryarena.sql.syntax.Statement.Sort;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression as it was written, before names and types are known. What PostgreSQL's grammar
 * turns into a call or an operator, such as {@code trim(x)} and LIKE, is one here too.
 */
public sealed interface Term
    permits Name,
        Term.Star,
        Term.Constant,
        Term.Operation,
        Term.Construct,
        Term.Invocation,
        Term.Conversion,
        Term.Choice,
        Term.Nested,
        Term.AnyOrAll {
  /** Its offset in the text. */
  int at();

  /** {@code *} or {@code t.*}. */
  record Star(int at, @Nullable Name table) implements Term {}

  /**
   * A constant or a parameter.
   *
   * @param kind {@link Token.Kind#WORD} for TRUE, FALSE and NULL
   */
  record Constant(int at, Token.Kind kind, String text) implements Term {}

  /** An operator with one operand or two. */
  record Operation(int at, String symbol, List<Term> operands) implements Term {}

  /** The constructs that have keywords or signs of their own. */
  enum Form {
    AND,
    OR,
    NOT,
    IS_NULL,
    IS_NOT_NULL,
    IS_TRUE,
    IS_NOT_TRUE,
    IS_FALSE,
    IS_NOT_FALSE,
    IS_UNKNOWN,
    IS_NOT_UNKNOWN,
    IS_JSON,
    DISTINCT_FROM,
    /** Unlike NOT, it takes a set. */
    NOT_DISTINCT_FROM,
    BETWEEN,
    BETWEEN_SYMMETRIC,
    IN,
    ARRAY,
    ROW,
    /** {@code (a, b)}: a row, but in GROUP BY a list. */
    LIST,
    COALESCE,
    NULLIF,
    GREATEST,
    LEAST,
    GROUPING,
    CLOCK,
    COLLATE,
    FIELD,
    SUBSCRIPT,
    SLICE,
    ROLLUP,
    CUBE,
    GROUPING_SETS
  }

  /**
   * A construct.
   *
   * @param detail the name of the field, collation, clock or kind of JSON; otherwise empty
   */
  record Construct(int at, Form form, List<Term> parts, String detail) implements Term {
    Construct(int at, Form form, Term... parts) {
      this(at, form, List.of(parts), "");
    }
  }

  /**
   * A call of a function, an aggregate or a window function.
   *
   * @param argumentNames those of the last arguments, which are given by name
   */
  record Invocation(
      int at,
      Name name,
      List<Term> arguments,
      List<String> argumentNames,
      boolean variadic,
      @Nullable Aggregation aggregation,
      @Nullable Over over)
      implements Term {
    Invocation(int at, String name, List<Term> arguments) {
      this(at, Name.implied(at, name), arguments, List.of(), false, null, null);
    }
  }

  /** What only the call of an aggregate may have. */
  record Aggregation(
      boolean star,
      boolean distinct,
      List<Sort> order,
      boolean withinGroup,
      @Nullable Term filter) {}

  /**
   * A window.
   *
   * @param base the named window that it builds on
   * @param bare it is that window, named without parentheses
   */
  record Over(
      int at,
      @Nullable String base,
      boolean bare,
      List<Term> partition,
      List<Sort> order,
      @Nullable FrameClause frame) {}

  /** A window's frame. Its words are in upper case, joined by underscores. */
  record FrameClause(
      String unit,
      String start,
      @Nullable Term startOffset,
      String end,
      @Nullable Term endOffset,
      String exclusion) {}

  /** A cast, or a constant after its type. */
  record Conversion(int at, Term operand, TypeName type) implements Term {}

  /** CASE. */
  record Choice(
      int at,
      @Nullable Term operand,
      List<Term> conditions,
      List<Term> results,
      @Nullable Term otherwise)
      implements Term {}

  /** What is made of a subquery's rows. */
  enum Use {
    VALUE,
    EXISTS,
    ARRAY
  }

  /** A subquery. */
  record Nested(int at, Use use, Statement query) implements Term {}

  /** A comparison with the rows of a subquery, or else with the elements of an array. */
  record AnyOrAll(
      int at,
      Term operand,
      String symbol,
      boolean all,
      @Nullable Statement query,
      @Nullable Term array)
      implements Term {}
}
