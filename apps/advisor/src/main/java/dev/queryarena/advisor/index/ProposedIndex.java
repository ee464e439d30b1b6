package dev.queryarena.advisor.index;

import dev.queryarena.InputException;
import dev.queryarena.advisor.live.Catalog;
import dev.queryarena.advisor.live.LiveTable;
import dev.queryarena.advisor.live.Statements;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryGate;
import dev.queryarena.sql.SqlTree;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.TokenMgrException;
import net.sf.jsqlparser.statement.create.index.CreateIndex;
import net.sf.jsqlparser.statement.create.table.Index.ColumnParams;

/**
 * Reads an untrusted CREATE INDEX. The text itself never runs: its parts are checked and written
 * anew, under a name of the advisor's own.
 */
public final class ProposedIndex {
  private static final int MAX_CHARACTERS = 2000;
  private static final int MAX_PARENTHESES = 16;
  private static final Set<String> METHODS =
      Set.of(IndexSpec.BTREE, "brin", "gin", "gist", "hash", "spgist");

  /** An operator class, a direction and a place for nulls are all plain words. */
  private static final Pattern KEY_OPTIONS = Pattern.compile("[\\w .]*");

  private ProposedIndex() {}

  /**
   * The index that the statement defines.
   *
   * @throws InputException unless it is one CREATE INDEX, not unique, on a table of the query
   */
  public static IndexSpec parse(String ddl, Catalog catalog) {
    CreateIndex statement = statement(ddl);
    LiveTable table =
        catalog
            .table(statement.getTable())
            .orElseThrow(
                () -> new InputException("the query reads no table " + statement.getTable()));
    String method =
        Objects.toString(statement.getIndex().getUsing(), IndexSpec.BTREE).toLowerCase(Locale.ROOT);
    if (statement.getIndex().getType() != null || !METHODS.contains(method)) {
      throw new InputException("only an ordinary index is accepted, which constrains nothing");
    }
    List<String> keys = new ArrayList<>();
    for (ColumnParams key : SqlTree.orEmpty(statement.getIndex().getColumns())) {
      keys.add(key(key, table, catalog));
    }
    Expression where = statement.getWhere();
    return new IndexSpec(
        table,
        method,
        keys,
        SqlTree.orEmpty(statement.getIncludeColumns()).stream().map(ProposedIndex::column).toList(),
        where == null ? null : harmless(where, table, catalog));
  }

  private static CreateIndex statement(String ddl) {
    if (ddl.length() > MAX_CHARACTERS
        || ddl.chars().filter(c -> c == '(').count() > MAX_PARENTHESES) {
      throw new InputException("the statement is too long for a CREATE INDEX");
    }
    try {
      List<String> statements = Statements.split(ddl.strip());
      if (statements.size() == 1
          && CCJSqlParserUtil.newParser(statements.get(0)).Statement()
              instanceof CreateIndex index) {
        return index;
      }
    } catch (ParseException | TokenMgrException e) {
      throw new InputException("the statement is not a CREATE INDEX that can be read", e);
    }
    throw new InputException("only one CREATE INDEX is accepted");
  }

  private static String key(ColumnParams key, LiveTable table, Catalog catalog) {
    ColumnParams bare =
        key.isExpression()
            ? new ColumnParams(key.getExpression())
                .withExpressionParenthesized(key.isExpressionParenthesized())
            : new ColumnParams(key.getColumnName());
    String options = key.toString().substring(bare.toString().length()).stripTrailing();
    if (!KEY_OPTIONS.matcher(options).matches()) {
      throw new InputException("this is not accepted in an index: " + key);
    }
    String value =
        key.isExpression()
            ? "(" + harmless(key.getExpression(), table, catalog) + ")"
            : column(key.getColumnName());
    return options.equalsIgnoreCase(" ASC") ? value : value + options;
  }

  private static String column(String identifier) {
    return SqlText.identifier(SqlText.name(identifier));
  }

  private static String harmless(Expression expression, LiveTable table, Catalog catalog) {
    String text = SqlTree.unwrap(expression).toString();
    QueryGate.check(
        Query.parse("SELECT (" + text + ") FROM " + table.qualifiedName()), catalog.schema());
    return text;
  }
}
