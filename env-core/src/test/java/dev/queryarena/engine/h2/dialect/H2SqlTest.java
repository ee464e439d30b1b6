package dev.queryarena.engine.h2.dialect;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.bind.Binder;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

class H2SqlTest {
  private static final Schema SCHEMA =
      SchemaReader.read(
          """
          CREATE EXTENSION citext;
          CREATE TABLE t (a int, b int, n numeric, c char(3), e citext, d date, j jsonb);
          CREATE TABLE u (x int);
          """);

  /** The expected text has no quotes, and none of the numbers that keep names apart. */
  @ParameterizedTest
  @CsvFileSource(resources = "printed.txt", delimiterString = " => ", quoteCharacter = '`')
  void prints(String query, String expected) {
    assertThat(print(query).replaceAll("\"|#\\d+", "").replace('\n', ' ')).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT a FROM t FULL JOIN u ON a < x | a FULL JOIN without an equality",
        "SELECT a FROM t FULL JOIN u ON a = x OR b = x | a FULL JOIN without an equality",
        "SELECT a FROM t FULL JOIN u ON a + x = b | a FULL JOIN without an equality",
        "WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT n FROM r) TABLE r | recursion",
        "SELECT n::text FROM t | trailing zeros",
        "SELECT a FROM t ORDER BY j | an order of jsonb",
        "SELECT array_agg(a) OVER (ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) FROM t | the order of a frame",
        "SELECT count(*) OVER (ORDER BY localtime RANGE '1 hour' PRECEDING) FROM t | midnight",
        "SELECT last_value(a) OVER (ROWS BETWEEN 2 PRECEDING AND 1 PRECEDING EXCLUDE TIES) FROM t | ties",
        "SELECT t FROM t | whole rows",
        "SELECT sind(a) FROM t | sind(double precision)",
      })
  void namesWhatItLacks(String query, String reason) {
    assertThatThrownBy(() -> print(query))
        .isInstanceOf(BeyondH2.class)
        .hasMessageContaining(reason);
  }

  @ParameterizedTest
  @CsvSource({"' FULL JOIN u u%d USING (x)', 32", "' EXCEPT ALL SELECT %d', 64"})
  void refusesAChainThatItWouldPlanTooSlowly(String link, int most) {
    String chain =
        IntStream.range(0, most)
            .mapToObj(link::formatted)
            .collect(joining("", "SELECT x FROM u", ""));

    assertThat(print(chain)).isNotEmpty();
    assertThatThrownBy(() -> print(chain + link.formatted(most)))
        .isInstanceOf(BeyondH2.class)
        .hasMessageContaining("more than " + most);
  }

  private static String print(String query) {
    return H2Sql.print(Binder.bind(query, SCHEMA).root());
  }
}
