package dev.queryarena.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entry of FROM as it was written. */
public sealed interface FromItem {
  /** Its offset in the text. */
  int at();

  @Nullable Alias alias();

  /** The name given to an entry, and those given to its first columns. */
  record Alias(String name, List<String> columns) {}

  /** A table, a view or an entry of WITH. */
  record Named(int at, Name name, boolean only, @Nullable Alias alias) implements FromItem {}

  /** A query in parentheses. */
  record Subselect(int at, Statement query, boolean lateral, @Nullable Alias alias)
      implements FromItem {}

  /** One function, or several whose rows stand side by side. */
  record Functions(int at, List<TableFunction> functions, boolean ordinality, @Nullable Alias alias)
      implements FromItem {}

  /** A function in FROM, with the columns that the query declares for it. */
  record TableFunction(Term call, List<Definition> definitions) {}

  /** A column that is declared for a function that returns records. */
  record Definition(String name, TypeName type) {}

  /**
   * A join. One with no condition, USING or NATURAL is a cross join.
   *
   * @param kind INNER, LEFT, RIGHT or FULL
   */
  record Joined(
      int at,
      String kind,
      FromItem left,
      FromItem right,
      @Nullable Term on,
      boolean natural,
      List<String> using,
      @Nullable String usingAlias,
      @Nullable Alias alias)
      implements FromItem {}
}
