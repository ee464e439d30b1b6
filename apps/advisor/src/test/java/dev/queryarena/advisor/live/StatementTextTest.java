package dev.queryarena.advisor.live;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementTextTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          explain analyze verbose SELECT 1;; -- done => SELECT 1
          EXPLAIN (ANALYZE, FORMAT JSON) (SELECT 1) => (SELECT 1)
          EXPLAIN (SELECT 1) => (SELECT 1)
          SELECT '?' FROM t WHERE a=? AND b>=? AND c IN (?,?) LIMIT ? => SELECT '?' FROM t WHERE a=$1 AND b>=$2 AND c IN ($3,$4) LIMIT $5
          SELECT FROM t WHERE a LIKE '%'||?||'%' OR a LIKE ?||'%' => SELECT FROM t WHERE a LIKE '%'||$1||'%' OR a LIKE $2||'%'
          SELECT FROM t WHERE doc ?? ? AND doc ? 'k' AND doc->'a' ?| keys => SELECT FROM t WHERE doc ? $1 AND doc ? 'k' AND doc->'a' ?| keys
          SELECT timestamp with time zone $1 AT TIME ZONE $2 => SELECT $1::timestamp with time zone AT TIME ZONE $2
          SELECT extract($1 FROM date $2 - interval $3 day) => SELECT date_part($1, $2::date - $3::interval day)
          """)
  void readsWhatPeoplePaste(String pasted, String statement) {
    assertThat(StatementText.pasted(pasted).text()).isEqualTo(statement);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          DELETE FROM t WHERE a = 1 RETURNING * => SELECT * FROM t WHERE a = 1
          DELETE FROM t WHERE a = (SELECT a FROM t FOR UPDATE LIMIT 1) => SELECT * FROM t WHERE a = (SELECT a FROM t LIMIT 1)
          DELETE FROM t x USING u JOIN v USING (id) => SELECT * FROM t x, u JOIN v USING (id)
          UPDATE t SET a = b IS DISTINCT FROM c, d = (SELECT 1 FROM v) FROM u WHERE e => SELECT * FROM t, u WHERE e
          WITH w(a) AS (SELECT 1) UPDATE ONLY t SET a = 1 => WITH w(a) AS (SELECT 1) SELECT * FROM ONLY t
          SELECT a FROM t, u FOR NO KEY UPDATE OF t, u SKIP LOCKED LIMIT 1 => SELECT a FROM t, u LIMIT 1
          SELECT substring(a FROM 1 FOR 2) FROM t => SELECT substring(a FROM 1 FOR 2) FROM t
          """)
  void findsTheRowsWithASelect(String statement, String select) {
    assertThat(new StatementText(statement).rowsFound().text())
        .isEqualToNormalizingWhitespace(select);
  }

  @Test
  void putsBackTheConstantsOfARepeatedKey() {
    String counted =
        "SELECT date_trunc($1, at), $2 FROM t WHERE a = $3 GROUP BY date_trunc('day', at), 2";

    assertThat(new StatementText(counted).withRepeatedConstants().text())
        .isEqualTo(counted.replace("$1", "'day'"));
  }
}
