package dev.queryarena.sql.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.sql.model.Relation;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TiesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      SELECT city FROM customers ORDER BY city LIMIT 1                           | true
      SELECT email FROM customers ORDER BY city LIMIT 1                          | false
      SELECT email FROM customers ORDER BY city, id LIMIT 1 + 1                  | true
      SELECT email FROM customers WHERE id = 1 LIMIT 5                           | true
      SELECT email FROM customers ORDER BY city FETCH FIRST ROW WITH TIES        | true
      SELECT DISTINCT ON (city) email FROM customers ORDER BY city               | false
      SELECT DISTINCT ON (city) email FROM customers ORDER BY city, id           | true
      SELECT rank() OVER (ORDER BY city), count(*) OVER (ORDER BY city) FROM customers | true
      SELECT id, row_number() OVER (ORDER BY city) FROM customers                | false
      SELECT sum(id) OVER (ORDER BY city ROWS 1 PRECEDING) FROM customers        | false
      SELECT string_agg(email, ',' ORDER BY email) FROM customers                | true
      SELECT array_agg(email ORDER BY city) FROM customers                       | false
      SELECT ARRAY(SELECT email FROM customers)                                  | false
      """)
  void knowsWhetherTiesCanShow(String sql, boolean deterministic) {
    Relation query = Shop.bind(sql);

    assertThat(Ties.isDeterministic(query, Facts.of(query))).isEqualTo(deterministic);
  }
}
