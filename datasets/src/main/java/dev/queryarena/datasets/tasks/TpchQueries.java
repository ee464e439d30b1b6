package dev.queryarena.datasets.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.queryarena.HarnessFault;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.SqlTree;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.util.stream.Collectors;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.statement.Statements;
import net.sf.jsqlparser.statement.create.view.CreateView;
import net.sf.jsqlparser.statement.select.Select;

/** The 22 queries of TPC-H with their validation parameters, as Trino's library ships them. */
public final class TpchQueries {
  public static final int COUNT = 22;

  private static final int WITH_A_VIEW = 15;

  private TpchQueries() {}

  public static String text(int number) {
    try {
      String file =
          Resources.toString(
              Resources.getResource(TpchTable.class, "queries/q" + number + ".sql"), UTF_8);
      // The first line is a comment for Trino's test runner.
      String sql = file.lines().skip(1).collect(Collectors.joining("\n")).strip();
      return number == WITH_A_VIEW ? viewAsCommonTable(sql) : withStandardLiterals(sql);
    } catch (IOException | ParseException e) {
      throw new HarnessFault("cannot read TPC-H query " + number, e);
    }
  }

  /** Q6 has {@code decimal '0.06'} and Q20 {@code date('1994-01-01')}, which H2 cannot read. */
  private static String withStandardLiterals(String sql) {
    Select tree = Query.parse(sql).editableTree();
    boolean changed = false;
    for (Expression node : SqlTree.descendants(tree, Expression.class)) {
      if (node instanceof CastExpression cast
          && cast.getColDataType().getDataType().equalsIgnoreCase("decimal")
          && cast.getLeftExpression() instanceof StringValue number) {
        changed |= SqlTree.replace(tree, node, new DoubleValue(number.getValue()));
      } else if (node instanceof Function call
          && call.getName().equalsIgnoreCase("date")
          && call.getParameters().get(0) instanceof StringValue day) {
        changed |= SqlTree.replace(tree, node, new CastExpression("DATE", day.getValue()));
      }
    }
    return changed ? tree.toString() : sql;
  }

  /** A task is one statement. TPC-H allows this form as the query's variant A. */
  private static String viewAsCommonTable(String sql) throws ParseException {
    Statements statements = CCJSqlParserUtil.newParser(sql).Statements();
    CreateView view = (CreateView) statements.get(0);
    return "WITH %s AS (%s)\n%s".formatted(view.getView(), view.getSelect(), statements.get(1));
  }
}
