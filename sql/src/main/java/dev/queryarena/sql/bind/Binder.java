package dev.queryarena.sql.bind;

import dev.queryarena.schema.Schema;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.StatementParser;
import dev.queryarena.sql.syntax.StatementParser.Whole;
import dev.queryarena.sql.syntax.Term;
import dev.queryarena.sql.syntax.TermParser;
import dev.queryarena.sql.syntax.Tokens;
import java.util.List;

/**
 * Turns text into the model, resolving names and types by PostgreSQL's rules. What PostgreSQL would
 * reject is an invalid {@link SqlError}. What it cannot model, it refuses, so whatever binds only
 * reads the schema's tables and calls the {@link dev.queryarena.sql.function.Catalog}'s functions.
 */
public final class Binder {
  private Binder() {}

  public static BoundQuery bind(String query, Schema schema) {
    return bind(StatementParser.parse(query), schema);
  }

  public static BoundQuery bind(Whole query, Schema schema) {
    return bind(query, new Binding(schema, query.text()));
  }

  static BoundQuery bind(Whole query, Binding binding) {
    if (query.qualifiesOperator()) {
      binding.needPrinting();
    }
    return binding.result(RelationBinder.typed(query.statement(), Scope.outermost(binding)));
  }

  /**
   * An expression over one row, such as a CHECK or a function's body. It may name the columns, with
   * the alias or without, or number them as {@code $1}.
   */
  public static Expression expression(
      String text, Schema schema, String alias, List<Column> columns) {
    Tokens in = Tokens.of(text);
    Term term = TermParser.term(in);
    if (!in.atEnd()) {
      throw in.unexpected();
    }
    Binding binding = new Binding(schema, text);
    binding.arguments.addAll(columns);
    Scope scope = Scope.outermost(binding).inner();
    return TermBinder.bind(
        term, scope.with(List.of(scope.declare(alias, columns))).in(Clause.CONSTRAINT));
  }
}
