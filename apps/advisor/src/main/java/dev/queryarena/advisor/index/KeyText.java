package dev.queryarena.advisor.index;

import dev.queryarena.sql.Binding;
import dev.queryarena.sql.Bindings;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryRejected;
import dev.queryarena.sql.SqlTree;
import dev.queryarena.sql.syntax.SqlText;
import java.util.List;
import java.util.Locale;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.SelectItem;

/** Writes a query's expressions as an index must spell them. */
final class KeyText {
  private KeyText() {}

  /** The column's name in its table, as an identifier. */
  static String column(Binding base) {
    return SqlText.identifier(base.definition().orElseThrow().name());
  }

  /** The expression over the table's own column names, without qualifiers. */
  static String unqualified(Expression expression, Bindings bindings) {
    SelectItem<?> copy = parse(expression.toString());
    List<Column> originals = SqlTree.descendants(expression, Column.class);
    List<Column> copies = SqlTree.descendants(copy, Column.class);
    for (int i = 0; i < copies.size(); i++) {
      copies.get(i).setTable(null);
      copies.get(i).setColumnName(column(bindings.origin(originals.get(i)).orElseThrow()));
    }
    return copy.getExpression().toString();
  }

  /** Without the casts to text and outer parentheses that the catalog's spelling may add. */
  static String canonical(String key) {
    if (key.indexOf('(') < 0 && key.indexOf(':') < 0) {
      return key;
    }
    try {
      SelectItem<?> item = parse(key);
      for (CastExpression cast : SqlTree.descendants(item, CastExpression.class)) {
        if (cast.getColDataType().toString().equalsIgnoreCase("text")) {
          SqlTree.replace(item, cast, SqlTree.unwrap(cast.getLeftExpression()));
        }
      }
      String text = SqlTree.unwrap(item.getExpression()) + " " + item.getAliasName();
      return text.toLowerCase(Locale.ROOT);
    } catch (QueryRejected e) {
      return key;
    }
  }

  private static SelectItem<?> parse(String expression) {
    return Query.trusted("SELECT " + expression).editableTree().getPlainSelect().getSelectItem(0);
  }
}
