package dev.queryarena.sql.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.print.SqlPrinter;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComparisonTest {
  private static Expression condition(String text) {
    return ((Select) Shop.bind("SELECT 1 FROM customers WHERE " + text)).where();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      id < 1.5            | 1.5 > id               | id >= 1.5
      city = 'a'          | 'a' = city             | city <> 'a'
      """)
  void isFlippedAndNegated(String written, String flipped, String negated) {
    List<Comparison> readings = Comparison.readings(condition(written));

    assertThat(readings.get(0).left()).isInstanceOf(Column.class);
    assertThat(SqlPrinter.print(readings.get(1).toExpression())).isEqualTo(flipped);
    assertThat(SqlPrinter.print(readings.get(0).negated().toExpression())).isEqualTo(negated);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      1 = 1.0                                               | true
      2 <= 1                                                | false
      DATE '2024-01-01' < TIMESTAMP '2024-01-01 00:00:00.5' | true
      'a' <> 'b'                                            | true
      'a' < 'b'                                             |
      DATE '2024-01-01' < TIMESTAMPTZ '2024-01-01 01:00+00' |
      1 = NULL                                              |
      id = 1                                                |
      """)
  void knowsItsOutcomeOnlyWhereNothingElseHasASay(String text, Boolean outcome) {
    assertThat(Comparison.readings(condition(text)).get(0).outcome())
        .isEqualTo(Optional.ofNullable(outcome));
  }
}
