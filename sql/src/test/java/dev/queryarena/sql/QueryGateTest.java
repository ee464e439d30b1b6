package dev.queryarena.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.analysis.Effects;
import dev.queryarena.sql.syntax.QueryLimits;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryGateTest {
  private static final Schema SCHEMA = SchemaReader.read("CREATE TABLE t (a INT, s TEXT, d DATE)");

  private static QueryRejected rejection(String sql) {
    return catchThrowableOfType(QueryRejected.class, () -> QueryGate.admit(sql, SCHEMA));
  }

  static Stream<String> forbidden() {
    return Stream.of(
        "DELETE FROM t",
        "VACUUM",
        "SET statement_timeout = 0",
        "EXPLAIN ANALYZE SELECT 1",
        "SELECT 1; DROP TABLE t",
        "SELECT 'a\\'; DROP TABLE t --'",
        "WITH x AS (DELETE FROM t RETURNING a) SELECT a FROM x",
        "WITH x AS (SELECT 1) INSERT INTO t SELECT * FROM t",
        "SELECT * INTO u FROM t",
        "SELECT * FROM (SELECT a FROM t FOR UPDATE) x",
        "SELECT * FROM pg_class",
        "SELECT * FROM information_schema.tables",
        "SELECT * FROM pg_class, (WITH pg_class AS (SELECT 1) SELECT * FROM pg_class) x",
        "WITH pg_class AS (SELECT * FROM pg_class) SELECT * FROM pg_class",
        "SELECT pg_sleep(1)",
        "SELECT set_config('role', 'none', true)",
        "SELECT query_to_xml('SELECT 1', true, true, '')",
        "SELECT t.to_json FROM t",
        "SELECT "
            + "CASE ".repeat(60)
            + "a"
            + " WHEN 1 THEN 1 WHEN 2 THEN 2 END".repeat(60)
            + " FROM t",
        "SELECT \"pg_sleep\"(1)",
        "SELECT (1).pg_sleep",
        "SELECT 1 /* /* */ ' */, pg_sleep(1) --'",
        "SELECT * FROM pg_ls_dir('.')",
        "SELECT a FROM t ORDER BY a LIMIT length(current_setting('port'))",
        "SELECT sum(a) OVER (PARTITION BY version()) FROM t",
        "SELECT count(*) FILTER (WHERE set_config('a.b', 'c', true) > '') FROM t",
        "SELECT sum(a) OVER w FROM t WINDOW w AS (ORDER BY random())",
        "SELECT DISTINCT ON (random()) a FROM t",
        "SELECT evil.lower(s) FROM t",
        "SELECT 't'::regclass",
        "SELECT current_user",
        "SELECT ctid FROM t",
        "SELECT a FROM t TABLESAMPLE BERNOULLI (50)",
        "SELECT repeat('x', 1e9)",
        "SELECT " + "(".repeat(2000) + "1" + ")".repeat(2000),
        "SELECT 1" + " + 1".repeat(20_000),
        "SELECT 1 -- " + "x".repeat(QueryLimits.QUERY_CHARACTERS));
  }

  @ParameterizedTest
  @MethodSource("forbidden")
  void refuses(String sql) {
    assertThat(rejection(sql)).isNotNull().matches(QueryRejected::isRefused);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "-- nothing",
        "SELEC 1",
        "Here is a faster query: SELECT 1",
        "SELECT 'open",
        "SELECT 1 // note",
        "SELECT `a` FROM t",
        "SELECT a FROM missing",
        "SELECT a FROM t WHERE a = $1",
        "SELECT g.lo_create FROM generate_series(1, 2) g",
      })
  void findsInvalid(String sql) {
    assertThat(rejection(sql)).isNotNull().matches(rejected -> !rejected.isRefused());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 'DROP TABLE t; pg_sleep(1)' FROM t -- DELETE",
        "SELECT a FROM public.t WHERE s ILIKE ANY (ARRAY['a%']) AND a = ALL (SELECT 1)",
        "SELECT extract(year FROM d), trim(both 'x' FROM s), substring(s FROM 1 FOR 2) FROM t",
        "SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY a) FROM t GROUP BY ROLLUP (s)",
        "WITH RECURSIVE r(n) AS (VALUES (1) UNION SELECT n FROM r) SELECT n FROM r",
        "SELECT g.g, l.a FROM generate_series(1, 3) g, LATERAL (SELECT a FROM t WHERE a = g) l",
        "SELECT CASE WHEN a > 1 THEN s > 'b' END FROM t",
      })
  void admits(String sql) {
    assertThat(Effects.readsClock(QueryGate.admit(sql, SCHEMA).model(SCHEMA))).isFalse();
  }
}
