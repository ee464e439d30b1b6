package dev.queryarena.ddl;

import static java.util.stream.Collectors.joining;

import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.ColumnType.Kind;
import dev.queryarena.sql.syntax.SqlText;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;

/**
 * Writes the expressions and queries of DDL as SQL that stands alone: without schemas, domains and
 * enum casts, and with IN and LIKE where pg_dump wrote PostgreSQL's inner forms of them.
 */
final class ExpressionWriter {
  private static final Map<String, String> OPERATORS =
      Map.of("~~", "LIKE", "!~~", "NOT LIKE", "~~*", "ILIKE", "!~~*", "NOT ILIKE");

  private final TypeReader types;
  private final BiPredicate<String, String> isRelationInSchema;
  private final Map<String, String> renamed;

  /**
   * Makes a writer.
   *
   * @param renamed the columns to write under another name
   */
  ExpressionWriter(
      TypeReader types,
      BiPredicate<String, String> isRelationInSchema,
      Map<String, String> renamed) {
    this.types = types;
    this.isRelationInSchema = isRelationInSchema;
    this.renamed = renamed;
  }

  String write(DdlCursor expression) {
    DdlCursor in = expression.copy();
    StringBuilder out = new StringBuilder();
    boolean afterString = false;
    while (!in.atEnd()) {
      DdlToken first = in.remaining().get(0);
      String part = part(in, afterString);
      boolean becameWord = !first.isName() && !part.isEmpty() && Character.isLetter(part.charAt(0));
      out.append((first.spaced() || becameWord) && !part.isEmpty() ? " " : "").append(part);
      afterString = first.kind() == DdlToken.Kind.STRING;
    }
    return out.toString().strip();
  }

  /** Like {@link #write}, but without parentheses around the whole. */
  String writeBare(DdlCursor expression) {
    DdlCursor in = expression.copy();
    if (in.sees("(")) {
      DdlCursor inside = in.group();
      if (in.atEnd()) {
        return writeBare(inside);
      }
    }
    return write(expression);
  }

  private String part(DdlCursor in, boolean afterString) {
    if (in.accept("::")) {
      ColumnType type = types.read(in).type();
      boolean isPlainText = type.kind() == Kind.TEXT && type.precision() == 0;
      return type.kind() == Kind.ENUM || (afterString && isPlainText) ? "" : "::" + type.sql();
    }
    if (in.sees("(", "[")) {
      return in.sees("(") ? "(" + write(in.group()) + ")" : "[" + write(in.group()) + "]";
    }
    if (in.sees("= any (", "<> all (")) {
      DdlCursor ahead = in.copy();
      String operator = ahead.sees("=") ? "IN " : "NOT IN ";
      ahead.accept("= any", "<> all");
      Optional<List<DdlCursor>> elements = arrayElements(ahead.group());
      if (elements.isPresent()) {
        in.accept("= any", "<> all");
        String list = elements.get().stream().map(this::write).collect(joining(", ", "(", ")"));
        in.group();
        return operator + list;
      }
    }
    if (in.accept("collate")) {
      in.name();
      return "";
    }
    return in.seesName() ? name(in) : symbol(in.next());
  }

  private static String symbol(DdlToken token) {
    return token.kind() == DdlToken.Kind.SYMBOL
        ? OPERATORS.getOrDefault(token.value(), token.value())
        : token.sql();
  }

  private String name(DdlCursor in) {
    DdlToken name = in.next();
    DdlCursor ahead = in.copy();
    if (ahead.accept(".") && ahead.seesName()) {
      String member = ahead.next().value();
      if (name.is("pg_catalog") || isRelationInSchema.test(name.value(), member)) {
        in.next();
        return in.next().sql();
      }
    }
    String newName = renamed.get(name.value());
    return newName == null || in.sees("(") ? name.sql() : SqlText.identifier(newName);
  }

  /** The elements of ARRAY[...], inside any parentheses and casts. */
  private static Optional<List<DdlCursor>> arrayElements(DdlCursor in) {
    Optional<List<DdlCursor>> elements = Optional.empty();
    if (in.sees("(")) {
      elements = arrayElements(in.group());
    } else if (in.sees("array [")) {
      in.next();
      elements = Optional.of(in.group().items()).filter(items -> !items.isEmpty());
    }
    return in.atEnd() || in.sees("::") ? elements : Optional.empty();
  }
}
