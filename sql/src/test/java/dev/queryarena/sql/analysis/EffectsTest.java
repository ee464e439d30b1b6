package dev.queryarena.sql.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.sql.model.Relation;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EffectsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      now()                 | true
      CURRENT_DATE          | true
      localtimestamp(0)     | true
      age(placed)           | true
      placed > 'Today'      | true
      'now'::text::date     | true
      '{today}'::date[]     | true
      age(placed, placed)   | false
      doc ->> 'now'         | false
      """)
  void seesTheClock(String value, boolean reads) {
    assertThat(Effects.readsClock(Shop.bind("SELECT " + value + " FROM orders"))).isEqualTo(reads);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      total > id AND doc ->> 'a' LIKE 'b%'        | false
      total / id                                  | true
      id + 1                                      | true
      id / -1                                     | true
      round(total * id / 100, 2)                  | false
      extract(year FROM placed)                   | false
      date_trunc('fortnight', placed)             | true
      substr(doc ->> 'a', 1, 2)                   | false
      substr(doc ->> 'a', 1, customer_id)         | true
      CURRENT_DATE - 7                            | false
      placed + INTERVAL '1 day'                   | true
      (doc ->> 'a')::int                          | true
      (SELECT city FROM customers)                | true
      (SELECT city FROM customers WHERE id = 1)   | false
      """)
  void knowsWhatCanFail(String value, boolean fails) {
    Relation query = Shop.bind("SELECT " + value + " FROM orders");

    assertThat(Effects.canFail(query, Facts.of(query))).isEqualTo(fails);
  }
}
