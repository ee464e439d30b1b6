package dev.queryarena.advisor.live;

import dev.queryarena.InputException;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.SqlTree;
import dev.queryarena.sql.syntax.SqlText;
import java.util.List;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.statement.select.Select;

/** A query's {@code $1}, {@code $2} and so on. */
public final class Parameters {
  private Parameters() {}

  /** The highest number among them; 0 if there are none. */
  public static int count(Query query) {
    // Most queries have none, and those that the advisor writes are never parsed unless they must
    // be.
    if (query.text().indexOf('$') < 0) {
      return 0;
    }
    return in(query.tree()).stream().mapToInt(JdbcParameter::getIndex).max().orElse(0);
  }

  /** The query with the values as quoted literals, which take the type of their place. */
  public static Query bind(Query query, List<String> values) {
    if (values.isEmpty()) {
      return query;
    }
    if (values.size() != count(query)) {
      throw new InputException(
          "the query takes %d parameters, but %d values were given"
              .formatted(count(query), values.size()));
    }
    Select tree = query.editableTree();
    for (JdbcParameter parameter : in(tree)) {
      String literal = SqlText.literal(values.get(parameter.getIndex() - 1));
      SqlTree.replace(tree, parameter, new StringValue(literal));
    }
    return Query.parse(tree.toString());
  }

  private static List<JdbcParameter> in(Select tree) {
    return SqlTree.descendants(tree, JdbcParameter.class).stream()
        .filter(parameter -> parameter.isUseFixedIndex() && parameter.getIndex() > 0)
        .toList();
  }
}
