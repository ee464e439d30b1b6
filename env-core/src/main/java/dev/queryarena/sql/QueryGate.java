package dev.queryarena.sql;

import dev.queryarena.schema.Schema;
import dev.queryarena.sql.syntax.SqlText;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.create.table.ColDataType;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.TableFunction;

/**
 * Decides whether untrusted text may run: one SELECT over the schema's own tables that calls only
 * functions known to be harmless and repeatable. The engines' privileges are the second barrier.
 */
public final class QueryGate {
  /** Syntax that writes, reads state, samples at random, or belongs to another dialect. */
  private static final Set<String> FORBIDDEN_NODES =
      Set.of(
          "MethodCallExpression",
          "MySqlSelectIntoClause",
          "NextValExpression",
          "RawFunction",
          // (x).f calls the function f.
          "RowGetExpression",
          "SampleClause",
          "Top",
          "UserVariable",
          "VariableAssignment",
          "WithFunctionDeclaration",
          "XMLSerializeExpr",
          "XmlTableFunction");

  private static final Set<String> PARAMETER_NODES =
      Set.of("JdbcParameter", "JdbcNamedParameter", "NumericBind");

  /** Names that look like columns but tell of the session or of where a row is stored. */
  private static final Set<String> SYSTEM_COLUMNS =
      Set.of(
          """
          _rowid_ cmax cmin ctid current_catalog current_path current_role current_schema \
          current_user rownum session_user system_user tableoid user xmax xmin"""
              .split(" "));

  private static final Set<String> PADDING_FUNCTIONS = Set.of("repeat", "lpad", "rpad");

  private QueryGate() {}

  /**
   * Parses the text and checks it.
   *
   * @throws QueryRejected if it may not run
   */
  public static Query admit(String submitted, Schema schema) {
    Query query = Query.parse(submitted);
    check(query, schema);
    return query;
  }

  /**
   * Checks a query that is already parsed.
   *
   * @throws QueryRejected if it may not run
   */
  public static void check(Query query, Schema schema) {
    query.nodes(Object.class).forEach(QueryGate::checkNode);
    Bindings bindings = query.bindings(schema);
    for (Table table : bindings.unknownTables()) {
      String name = SqlText.name(table.getName());
      if (isSystemName(name)) {
        throw QueryRejected.refused("the catalog " + name + " may not be read");
      }
      throw QueryRejected.invalid("there is no table " + name + "; the tables are " + of(schema));
    }
    bindings.unresolved().forEach(column -> checkUnresolved(column, bindings));
  }

  /** Whether the result can depend on when the query runs. */
  public static boolean readsClock(Query query) {
    return query.nodes(Object.class).stream().anyMatch(SqlFunctions::readsClock);
  }

  private static void checkNode(Object node) {
    String type = node.getClass().getSimpleName();
    if (FORBIDDEN_NODES.contains(type)) {
      throw QueryRejected.refused("this is not accepted in a query: " + node.toString().strip());
    } else if (PARAMETER_NODES.contains(type)) {
      throw QueryRejected.invalid("the parameter " + node + " has no value");
    } else if (node instanceof Select select) {
      checkSelect(select);
    } else if (node instanceof Statement) {
      throw QueryRejected.refused("a WITH clause may only read: it holds a change of data");
    } else if (node instanceof Table table) {
      checkTable(table);
    } else if (node instanceof ColDataType target) {
      checkCast(target);
    } else if (node instanceof AnalyticExpression
        || (node instanceof Function && !(node instanceof TableFunction))) {
      checkCall(node);
    }
  }

  private static void checkSelect(Select select) {
    if (select.getForMode() != null) {
      throw QueryRejected.refused("a query may not lock rows: remove the FOR clause");
    }
    if (select instanceof PlainSelect block
        && (block.getIntoTables() != null || block.getIntoTempTable() != null)) {
      throw QueryRejected.refused("SELECT INTO writes a table: remove the INTO clause");
    }
  }

  private static void checkTable(Table table) {
    if (table.getSchemaName() != null && isSystemName(SqlText.name(table.getSchemaName()))) {
      throw QueryRejected.refused(
          "the catalog " + table.getFullyQualifiedName() + " may not be read");
    }
  }

  private static void checkCast(ColDataType target) {
    // regclass and its kin look names up in the catalogs.
    String type = SqlText.name(target.getDataType().replace("\"", ""));
    if (type.startsWith("reg")
        || type.contains(".reg")
        || isSystemName(type)
        || type.equals("xml")) {
      throw QueryRejected.refused("a cast to " + type + " is not accepted");
    }
  }

  private static void checkCall(Object call) {
    String name = SqlFunctions.name(call);
    if (SqlFunctions.isVolatile(call)) {
      throw QueryRejected.refused(
          name + "() gives another value on every run, so the result could not be checked");
    }
    if (!SqlFunctions.isKnown(call)) {
      throw QueryRejected.refused(
          name + "() is not among the accepted functions: PostgreSQL's own, without side effects");
    }
    if (call instanceof Function function) {
      List<String> parts = function.getMultipartName();
      if (parts.size() > 1 && !SqlText.name(parts.get(0)).equals("pg_catalog")) {
        throw QueryRejected.refused(function.getName() + "() is not one of PostgreSQL's own");
      }
      if (function.getAttribute() != null) {
        throw QueryRejected.refused("this is not accepted in a query: " + function);
      }
      if (PADDING_FUNCTIONS.contains(name) && largestNumberIn(function) > Limits.PADDED_LENGTH) {
        throw QueryRejected.refused(name + "() may count up to " + Limits.PADDED_LENGTH);
      }
    }
  }

  private static double largestNumberIn(Function call) {
    if (call.getParameters() == null || call.getParameters().size() < 2) {
      return 0;
    }
    return SqlTree.descendants(call.getParameters().get(1), Object.class).stream()
        .filter(node -> node instanceof LongValue || node instanceof DoubleValue)
        .mapToDouble(
            number ->
                number instanceof LongValue whole
                    ? whole.getBigIntegerValue().doubleValue()
                    : ((DoubleValue) number).getValue())
        .max()
        .orElse(0);
  }

  /** Most unknown columns are left to the engine, whose messages are better. */
  private static void checkUnresolved(Column column, Bindings bindings) {
    String name = SqlText.name(column.getColumnName());
    if (SYSTEM_COLUMNS.contains(name) || isSystemName(name)) {
      throw QueryRejected.refused(name + " is the engine's own, and may not be read");
    }
    // Where g stands for a function's value, PostgreSQL reads g.f as the call f(g).
    String qualifier = column.getTableName();
    if (qualifier != null
        && bindings.relations().stream()
            .anyMatch(
                r ->
                    r.node() instanceof TableFunction
                        && r.name().equals(SqlText.name(qualifier)))) {
      throw QueryRejected.invalid("there is no column " + column + "; name it in the alias");
    }
  }

  static boolean isSystemName(String name) {
    return name.startsWith("pg_") || name.equals("information_schema");
  }

  private static String of(Schema schema) {
    return Stream.concat(
            schema.tables().stream().map(table -> table.name()),
            schema.views().stream().map(Schema.View::name))
        .collect(Collectors.joining(", "));
  }
}
