package dev.queryarena.sql.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Select;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DisjointnessTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      id < 20              | 20 <= id AND vip       | true
      id <= 20             | id >= 20               | false
      id IN (1, 2)         | id BETWEEN 3 AND 4     | true
      id = 1 OR vip        | id = 2                 | false
      city = 'a'           | city IN ('b', 'c')     | true
      city = 'a'           | city <> 'b'            | false
      city < 'a'           | city > 'b'             | false
      city < email         | city >= email          | true
      email IS NULL        | lower(email) = 'a'     | true
      email IS NULL        | coalesce(email, city) = 'a' | false
      """)
  void tellsWhenNoRowPassesBoth(String one, String other, boolean disjoint) {
    List<Expression> conditions =
        ((Select) Shop.bind("SELECT " + one + ", " + other + " FROM customers")).values();

    assertThat(Disjointness.holds(conditions.get(0), conditions.get(1))).isEqualTo(disjoint);
    assertThat(Disjointness.holds(conditions.get(1), conditions.get(0))).isEqualTo(disjoint);
  }
}
