package dev.queryarena.sql.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.sql.model.Relation;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FactsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      SELECT id + 1, email, upper(city), coalesce(email, '') FROM customers                          | yes no yes yes
      SELECT email, vip FROM customers WHERE email LIKE 'a%' OR email = 'b'                          | yes no
      SELECT c.id, o.id FROM customers c LEFT JOIN orders o ON o.customer_id = c.id                  | yes no
      SELECT o.placed FROM customers c LEFT JOIN orders o ON TRUE WHERE o.total > 0                  | yes
      SELECT c.email FROM customers c LEFT JOIN orders o ON c.email > ''                             | no
      SELECT count(*), max(id) FROM orders                                                           | yes no
      SELECT max(id), sum(total), max(id) FILTER (WHERE id > 1), stddev(id) FROM orders GROUP BY placed | yes no no no
      SELECT city, id, lower(city) FROM customers GROUP BY id, ROLLUP (city)                         | no yes no
      SELECT doc ->> 'a', doc::int, extract(month FROM placed) FROM orders                           | no no no
      SELECT (SELECT count(*) FROM orders), (SELECT id FROM orders), (SELECT c.id) FROM customers c  | yes no yes
      WITH w AS (SELECT id, email FROM customers) SELECT * FROM w UNION SELECT 1, 'a'                | yes no
      SELECT email FROM customers INTERSECT SELECT city FROM customers                               | yes
      """)
  void knowsWhereNullsCannotBe(String sql, String expected) {
    Relation query = Shop.bind(sql);
    Facts facts = Facts.of(query);

    assertThat(
            query.columns().stream().map(column -> facts.neverNullIn(query, column) ? "yes" : "no"))
        .containsExactly(expected.split(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      SELECT id FROM customers                                                                       | true
      SELECT id::numeric FROM customers                                                              | true
      SELECT id::real FROM orders                                                                    | false
      SELECT email FROM customers                                                                    | false
      SELECT email FROM customers WHERE email <> ''                                                  | true
      SELECT o.id FROM orders o JOIN customers c ON c.id = o.customer_id                             | true
      SELECT c.id FROM orders o JOIN customers c ON c.id = o.customer_id                             | false
      SELECT o.id FROM orders o LEFT JOIN customers c ON c.email = o.doc ->> 'a'                     | true
      SELECT c.id FROM orders o LEFT JOIN customers c ON c.id = o.id                                 | false
      SELECT o.id FROM orders o FULL JOIN customers c ON c.id = o.id                                 | false
      SELECT o.id, c.id FROM orders o FULL JOIN customers c ON c.id = o.id                           | true
      SELECT city FROM customers GROUP BY city, lower(city)                                          | true
      SELECT total FROM orders GROUP BY total, total::text                                           | false
      SELECT city FROM customers GROUP BY ROLLUP (city)                                              | false
      SELECT id, generate_series(1, 2) / 9 FROM customers                                            | false
      SELECT DISTINCT ON (city) city FROM customers                                                  | true
      SELECT c.id FROM customers c, LATERAL (SELECT * FROM orders WHERE id > c.id LIMIT 1) o         | true
      SELECT o.id FROM customers c, LATERAL (SELECT * FROM orders WHERE id > c.id LIMIT 1) o         | false
      SELECT city FROM (SELECT *, row_number() OVER (PARTITION BY city) n FROM customers) c WHERE n = 1 | true
      SELECT id FROM customers UNION ALL SELECT id FROM orders                                       | false
      SELECT id FROM customers EXCEPT ALL SELECT customer_id FROM orders                             | true
      """)
  void knowsWhenRowsAreDistinct(String sql, boolean distinct) {
    Relation query = Shop.bind(sql);

    assertThat(Facts.of(query).isKey(query, query.columns())).isEqualTo(distinct);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      nullValues = "any",
      textBlock =
          """
      SELECT * FROM orders                                                   | any
      SELECT * FROM orders o, customers c WHERE o.id = 7 AND c.id = o.customer_id | 1
      SELECT count(*) FROM orders UNION ALL VALUES (1), (2)                  | 3
      SELECT * FROM (TABLE orders LIMIT 3) a, (TABLE orders LIMIT 4) b       | 12
      SELECT * FROM (TABLE orders LIMIT 1) a FULL JOIN (SELECT 1) b ON FALSE | 2
      SELECT vip FROM customers GROUP BY ROLLUP (vip)                        | 4
      SELECT * FROM orders ORDER BY total FETCH FIRST 2 ROWS WITH TIES       | any
      SELECT generate_series(1, count(*)) FROM orders                        | any
      """)
  void boundsTheRows(String sql, Long most) {
    Relation query = Shop.bind(sql);

    assertThat(Facts.of(query).maxRows(query)).isEqualTo(most == null ? Long.MAX_VALUE : most);
  }
}
