package dev.queryarena.graders.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Database;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import dev.queryarena.testing.Shared;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Limits and counts that only a counterexample with {@code generate_series} crosses. */
final class HugeSizesTest {
  private static final String DDL =
      """
          CREATE TABLE shops (
            id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, code varchar(9) NOT NULL UNIQUE,
            token uuid NOT NULL UNIQUE, open boolean);
          CREATE TABLE sales (
            id bigint PRIMARY KEY CHECK (id > 0), shop_id int NOT NULL REFERENCES shops, day date,
            net int, gross int GENERATED ALWAYS AS (net * 2) STORED);
          CREATE TABLE floors (id smallint PRIMARY KEY);
          CREATE TABLE rooms (id int PRIMARY KEY CHECK (id BETWEEN 1 AND 9000));""";
  private static final Schema SCHEMA = SchemaReader.read(DDL);
  private static final Engine POSTGRES = Shared.postgres(Engines::postgres);

  /** In the queries, @ stands for the number. */
  private static final String DIFFERENT =
      """
      SELECT id FROM sales WHERE net > 7 | SELECT id FROM sales WHERE net > 7 LIMIT @
      SELECT id FROM sales ORDER BY id LIMIT 2 * @ | SELECT id FROM sales ORDER BY id LIMIT @
      SELECT id FROM sales OFFSET @ | SELECT id FROM sales WHERE false
      SELECT DISTINCT day FROM sales | SELECT DISTINCT day FROM sales LIMIT (SELECT @)
      SELECT code, sum(net) FROM shops JOIN sales ON shop_id = shops.id GROUP BY code | SELECT code, sum(net) FROM shops JOIN sales ON shop_id = shops.id GROUP BY code LIMIT @
      SELECT shop_id FROM sales GROUP BY 1 HAVING count(*) > @ | SELECT shop_id FROM sales GROUP BY 1 HAVING count(*) >= @
      SELECT id FROM sales | SELECT id FROM (SELECT id, row_number() OVER (ORDER BY id) AS n FROM sales) s WHERE n <= @
      SELECT 1 WHERE (SELECT count(*) FROM (SELECT 1 FROM sales LIMIT @) s) < (SELECT count(*) FROM sales) | SELECT 1 WHERE false
      """;

  @ParameterizedTest
  @CsvSource(delimiter = '|', textBlock = DIFFERENT)
  void refutes(String original, String other) {
    assertThat(check(original, other, 1_000_000))
        .isInstanceOfSatisfying(
            CheckResult.Different.class,
            found -> assertThat(found.counterexample().inserts()).contains("generate_series"));
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', textBlock = DIFFERENT)
  @Tag("slow")
  void theWholeSeriesLoadsAndShowsTheDifference(String original, String other) throws SQLException {
    long size = 30_000;
    CheckResult.Different found = (CheckResult.Different) check(original, other, size);

    try (Database database = POSTGRES.open(SCHEMA);
        Statement statement = database.connection().createStatement()) {
      // The engine's own tables do not compute any column.
      statement.execute("DROP TABLE shops, sales, floors, rooms CASCADE");
      statement.execute(DDL);
      statement.execute(found.counterexample().inserts());
      String counts = "SELECT (SELECT count(*) FROM (%s) a), (SELECT count(*) FROM (%s) b)";
      try (ResultSet row =
          statement.executeQuery(counts.formatted(original, other).replace("@", "" + size))) {
        row.next();
        assertThat(row.getLong(1)).isNotEqualTo(row.getLong(2));
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT id FROM floors | SELECT id FROM floors LIMIT @
          SELECT id FROM rooms | SELECT id FROM rooms LIMIT @
          SELECT id FROM sales WHERE id <= 5000 | SELECT id FROM sales WHERE id <= 5000 LIMIT @
          SELECT id FROM sales WHERE id <= @ | SELECT id FROM sales WHERE id <= @ LIMIT @
          SELECT DISTINCT id % 5000 FROM sales | SELECT DISTINCT id % 5000 FROM sales LIMIT @
          SELECT DISTINCT open FROM shops | SELECT DISTINCT open FROM shops LIMIT @
          SELECT count(*) FROM sales | SELECT count(*) FROM sales LIMIT @
          SELECT n FROM generate_series(1, 12) n, (SELECT 1 FROM sales LIMIT 3) s | SELECT n FROM generate_series(1, 12) n, (SELECT 1 FROM sales LIMIT 3) s LIMIT @
          SELECT count(*) > @ FROM sales | SELECT count(*) >= @ + 1 FROM sales
          SELECT count(*) > @ FROM sales | SELECT 2 * count(*) > 2 * @ FROM sales
          SELECT count(*) > @ FROM sales | SELECT EXISTS (SELECT 1 FROM sales OFFSET @)
          SELECT least(count(*), @) FROM sales | SELECT count(*) FROM (SELECT 1 FROM sales LIMIT @) s
          SELECT CASE WHEN count(*) > @ THEN @ ELSE count(*) END FROM sales | SELECT count(*) FROM (SELECT 1 FROM sales LIMIT @) s
          """)
  void accusesNoLimitThatChangesNothing(String original, String other) {
    assertThat(check(original, other, 1_000_000)).isInstanceOf(CheckResult.NoDifference.class);
  }

  @Test
  void theHiddenSuiteRefutesItToo() {
    HiddenSuite suite =
        new HiddenSuite(POSTGRES, SCHEMA, Query.parse("SELECT id FROM sales"), List.of());

    assertThat(suite.judge(Query.parse("SELECT id FROM sales LIMIT 2147483647")))
        .isInstanceOf(CheckResult.Different.class);
  }

  private static CheckResult check(String original, String other, long size) {
    return new CounterexampleSearch(POSTGRES)
        .check(
            SCHEMA,
            Query.parse(original.replace("@", "" + size)),
            Query.parse(other.replace("@", "" + size)),
            Budget.DEFAULT.times(0.02));
  }
}
