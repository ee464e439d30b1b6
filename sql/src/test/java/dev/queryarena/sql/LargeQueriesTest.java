package dev.queryarena.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.analysis.Facts;
import dev.queryarena.sql.analysis.Ties;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.print.SqlPrinter;
import dev.queryarena.sql.syntax.QueryLimits;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Just inside the limits, a query is bound, analysed and printed on the launcher's stack. */
class LargeQueriesTest {
  private static final Schema SCHEMA =
      SchemaReader.read("CREATE TABLE t (id int PRIMARY KEY, s varchar)");
  private static final int CHAIN = QueryLimits.TREE_DEPTH - 10;
  private static final int NEST = QueryLimits.NESTING - 2;

  private static String numbered(String part, int count) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(i -> part.replace("#", "" + i).replace("@", "" + (i - 1)))
        .collect(joining());
  }

  static Stream<String> large() {
    return Stream.of(
        "SELECT id" + " + id".repeat(CHAIN) + " FROM t",
        "SELECT s" + " || s".repeat(CHAIN) + " FROM t GROUP BY s",
        "SELECT id FROM t WHERE " + "NOT ".repeat(CHAIN) + "id = 1",
        "SELECT id FROM t WHERE id = 0" + numbered(" OR id = #", 5_000),
        "SELECT id FROM t WHERE id IN (0" + numbered(",#", 15_000) + ")",
        "SELECT 0" + numbered(" UNION SELECT #", CHAIN),
        "SELECT t0.id FROM t t0" + numbered(" LEFT JOIN t t# ON t#.id = t@.id", CHAIN),
        "WITH w0 AS (TABLE t)"
            + numbered(", w# AS (SELECT a.* FROM w@ a JOIN w@ b USING (id))", 100)
            + " TABLE w100",
        "SELECT * FROM (".repeat(NEST) + "TABLE t" + ") d".repeat(NEST),
        "SELECT id FROM t t0"
            + numbered(" WHERE id IN (SELECT t@.id FROM t t#", NEST)
            + ")".repeat(NEST),
        "SELECT "
            + "CASE WHEN id = 1 THEN 1 ELSE ".repeat(CHAIN)
            + "0"
            + " END".repeat(CHAIN)
            + " FROM t");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("large")
  void isHandled(String sql) {
    Relation model = QueryGate.admit(sql, SCHEMA).model(SCHEMA);
    Facts facts = Facts.of(model);

    assertThat(Ties.isDeterministic(model, facts)).isTrue();
    assertThat(facts.maxRows(model)).isPositive();
    assertThat(
            facts.isKey(model, model.columns()) || facts.neverNullIn(model, model.columns().get(0)))
        .isEqualTo(!sql.contains("||"));
    assertThat(Nodes.alike(Nodes.copy(model), model)).isTrue();
    assertThat(SqlPrinter.print(model)).hasSizeGreaterThan(sql.length() / 2);
  }
}
