package dev.queryarena.sql.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.sql.model.Select;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StrictnessTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      total + 1 > id                          | true
      total > 0 OR id > 0                     | false
      total > 0 OR total::text LIKE '1%'      | true
      NOT (total > 0 AND id > 0)              | false
      NOT (total > 0 OR id > 0)               | true
      total IS NULL                           | false
      (total > 0) IS NOT FALSE                | false
      total IS DISTINCT FROM 1                | false
      coalesce(total, 0) = 0                  | false
      coalesce(total, -total) = 0             | true
      total NOT IN (1, 2)                     | true
      total IN (SELECT id FROM customers)     | true
      total NOT IN (SELECT id FROM customers) | false
      total > ALL (ARRAY[1])                  | false
      CASE WHEN total > 0 THEN TRUE END       | true
      (id, total) > (1, 1)                    | false
      """)
  void knowsWhatANullCannotPass(String condition, boolean rejected) {
    Select select = (Select) Shop.bind("SELECT total FROM orders WHERE " + condition);

    assertThat(Strictness.rejects(select.where(), select.values()::contains)).isEqualTo(rejected);
  }
}
