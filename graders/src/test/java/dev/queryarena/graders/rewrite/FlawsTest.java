package dev.queryarena.graders.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.env.rewrite.Grade.Finding;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import dev.queryarena.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlawsTest {
  private static final Schema SCHEMA =
      SchemaReader.read(
          """
          CREATE TABLE a (id INT PRIMARY KEY, x INT, code TEXT UNIQUE, born DATE);
          CREATE TABLE b (id INT PRIMARY KEY, a_id INT REFERENCES a, y INT);
          CREATE INDEX ON a (born);
          CREATE VIEW untidy AS SELECT * FROM a, (SELECT y FROM b ORDER BY 1) s WHERE 1 = 1""");

  private static List<String> broken(String sql) {
    return RewriteGrader.findings(Query.parse(sql), SCHEMA).stream().map(Finding::rule).toList();
  }

  /** Each row: the rule, a query that breaks it alone, and a near twin that breaks none. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          select_star | SELECT a.* FROM a | SELECT count(*) FROM a WHERE EXISTS (SELECT * FROM b)
          select_star | SELECT * FROM untidy | SELECT x FROM untidy u (n)
          deep_nesting | SELECT (SELECT (SELECT (SELECT 1) UNION SELECT 2)) | SELECT (SELECT (SELECT 1 UNION SELECT 2 LIMIT 1))
          constant_condition | SELECT x FROM a WHERE TRUE AND x > 1 | SELECT x FROM a WHERE born < current_date
          non_sargable_filter | SELECT x FROM a WHERE CAST(id AS text) = '5' | SELECT x FROM a WHERE id < 5.5
          needless_sort | SELECT n FROM (SELECT x + 1 n FROM a ORDER BY x) s | SELECT ARRAY(SELECT x FROM a ORDER BY x)
          deep_nesting | SELECT (SELECT (SELECT (SELECT 1))) | WITH c AS (SELECT (SELECT (SELECT 1)) n) SELECT n FROM c
          comma_join | SELECT x FROM a, b WHERE a.id = a_id | SELECT x FROM a JOIN b ON a.id = a_id
          natural_join | SELECT x FROM a NATURAL JOIN b | SELECT x FROM a JOIN b USING (id)
          constant_condition | SELECT x FROM a WHERE 1 = 1 | SELECT x FROM a LEFT JOIN b ON TRUE
          repeated_condition | SELECT x FROM a WHERE x > 1 AND (x > 1) | SELECT x FROM a WHERE x > 1 AND x < 9
          unused_cte | WITH c AS (SELECT y FROM b) SELECT x FROM a | WITH c AS (SELECT y FROM b) SELECT y FROM c
          null_comparison | SELECT x FROM a WHERE x = NULL | SELECT x FROM a WHERE x IS NULL
          ordinal_reference | SELECT x FROM a GROUP BY 1 | SELECT x FROM a ORDER BY x LIMIT 1
          correlated_scalar_subquery | SELECT (SELECT max(y) FROM b WHERE a_id = a.id) FROM a | SELECT (SELECT max(y) FROM b), EXISTS (SELECT 1 FROM b WHERE a_id = a.id) FROM a
          needless_nesting | SELECT x FROM (SELECT x FROM a WHERE x > 1 OFFSET 0) d | SELECT n FROM (SELECT count(*) n FROM a) d
          not_in_subquery | SELECT x FROM a WHERE id NOT IN (SELECT a_id FROM b) | SELECT x FROM a WHERE id NOT IN (1, 2)
          non_sargable_filter | SELECT x FROM a WHERE extract(year FROM born) = 2000 | SELECT x FROM a WHERE x + 1 = 5 AND born > DATE '2000-01-01'
          count_for_existence | SELECT x FROM a WHERE (SELECT count(*) FROM b) > 0 | SELECT x FROM a WHERE (SELECT count(*) FROM b) > 1
          needless_distinct | SELECT DISTINCT id, x FROM a | SELECT DISTINCT code FROM a
          needless_distinct | SELECT DISTINCT x, count(*) FROM a GROUP BY x | SELECT DISTINCT count(*) FROM a GROUP BY x
          needless_distinct | SELECT x FROM a WHERE id IN (SELECT DISTINCT a_id FROM b) | SELECT DISTINCT a.id FROM a JOIN b ON a.id = a_id
          needless_sort | SELECT x FROM a WHERE id IN (SELECT y FROM b ORDER BY y) | SELECT x FROM a WHERE id IN (SELECT y FROM b ORDER BY y LIMIT 3)
          filter_after_grouping | SELECT x FROM a GROUP BY x HAVING x > 1 | SELECT x FROM a GROUP BY x HAVING count(*) > 1
          """)
  void eachRuleTellsAQueryFromItsTwin(String rule, String breaks, String keeps) {
    assertThat(broken(breaks)).containsExactly(rule);
    assertThat(broken(keeps)).isEmpty();
  }

  @Test
  void commentsAndStringsAreNotCode() {
    assertThat(broken("SELECT 'SELECT * FROM a, b WHERE 1 = 1' /* NATURAL JOIN */ FROM a"))
        .isEmpty();
  }

  @Test
  void theManualListsEveryRule() throws IOException {
    assertThat(Files.readString(Prerequisites.checkout().resolve("docs/grading.md")))
        .contains(
            Stream.concat(Style.FLAWS.stream(), AntiPatterns.FLAWS.stream())
                .map(rule -> "`" + rule.name() + "`")
                .toList());
  }
}
