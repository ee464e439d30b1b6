package dev.queryarena.graders.search.mutate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class MutantsTest {
  private static final Schema SCHEMA =
      SchemaReader.read("CREATE TABLE t (id INT PRIMARY KEY, x INT, s TEXT, at TIMESTAMP)");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT id FROM t WHERE x < 3 AND id > 1       | x < 3       | x <= 3
          SELECT id FROM t WHERE x < 3 AND id > 1       | x < 3 AND   | ""
          SELECT id FROM t WHERE x < 3                  | x < 3       | (x < 3) IS NOT FALSE
          SELECT id FROM t WHERE x IN (1, 2, 3)         | 2,          | ""
          SELECT id FROM t WHERE s LIKE 'a%'            | LIKE        | ILIKE
          SELECT id FROM t WHERE at::date = '2024-01-01' | ::date = '2024-01-01' | " = DATE '2024-01-01'"
          SELECT t.id FROM t JOIN t u ON u.id = t.x     | JOIN        | LEFT JOIN
          SELECT id FROM t ORDER BY x                   | BY x        | BY x NULLS FIRST
          SELECT count(x) FROM t                        | (x)         | (DISTINCT x)
          SELECT abs(x) AS x FROM t GROUP BY abs(x)     | abs(x)      | x
          SELECT rank() OVER (ORDER BY x) AS r FROM t   | rank        | dense_rank
          SELECT x FROM t UNION SELECT id FROM t        | UNION       | UNION ALL
          SELECT s FROM t                               | SELECT s    | SELECT lower(s) AS s
          """)
  void makesTheMistake(String sql, String right, String wrong) {
    Relation expected = Query.parse(sql.replace(right, wrong)).model(SCHEMA);

    assertThat(Mutants.of(Query.parse(sql), SCHEMA))
        .anyMatch(mutant -> Nodes.alike(mutant.model(SCHEMA), expected));
  }

  @Test
  void changesConstants() {
    Query query = Query.parse("SELECT id FROM t WHERE x = 7");

    assertThat(Mutants.of(query, SCHEMA)).anyMatch(mutant -> mutant.text().contains("= 8"));
  }

  @Test
  void aRecursionKeepsItsEnd() {
    Query query =
        Query.parse(
            "WITH RECURSIVE r(n) AS (SELECT x FROM t UNION ALL SELECT n + 1 FROM r WHERE n < 5)"
                + " SELECT n FROM r");

    assertThat(Mutants.of(query, SCHEMA))
        .map(Query::text)
        .allMatch(text -> text.contains("n + 1") && text.matches("(?s).*n <=? 5.*"))
        .anyMatch(text -> text.contains("n <= 5"));
  }
}
