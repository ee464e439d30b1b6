package dev.queryarena.agents.join;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilterReaderTest {
  private static final String JOINED = "SELECT min(t0.c7) FROM t0, t1 WHERE t0.id = t1.c0 AND ";

  private static Filter filterOfT0(String sql) {
    return FilterReader.filters(
            RandomQueries.query("1", sql, RandomQueries.graph(2, List.of(0b11)), set -> 10)
                .statistics())
        .get(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          t0.c7 = 'a'                             | a
          'b' <> t0.c7                            | a c
          t0.c7 NOT IN ('a', 'c')                 | b
          (t0.c7 LIKE 'a' OR T0.C7 = 'c')         | a c
          NOT (t0.c7 = 'a' OR t0.c7 = 'b')        | c
          t0.c7 <> 'a' AND t0.c7 NOT LIKE 'c'     | b
          'a' < t0.c7                             | b c
          t0.c7 IS NOT NULL AND t0.c7 <= 'b'      | a b
          (t0.c7 = 'a' OR t0.c6 = 'b')            | a b c
          upper(t0.c7) = 'A'                      | a b c
          t1.c7 = 'a' /* AND t0.c7 = 'a' */       | a b c
          """)
  void knowsWhichValuesAFilterMayKeep(String condition, String kept) {
    Filter filter = filterOfT0(JOINED + condition);

    assertThat(Stream.of("a", "b", "c").filter(value -> !filter.excludes("c7", value)))
        .containsExactly(kept.split(" "));
  }

  @Test
  void spellingDoesNotMatter() {
    Filter plain = filterOfT0(JOINED + "t0.c7 IN ('a', 'b') AND t0.c6 BETWEEN 1 AND 2");
    Filter respelled =
        filterOfT0(
            "select * from t1 join t0 on t1.c0 = t0.id and t0.c6 >= 1.0"
                + " where 2 >= t0.c6 and (t0.c7 = 'b' or t0.c7 = 'a');");

    assertThat(respelled).isEqualTo(plain).isNotEqualTo(filterOfT0(JOINED + "t0.c7 = 'a'"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT sum(t0.c6) FROM t0, t1 WHERE t0.c7 = 'a' HAVING avg(t0.c6) > 1 ORDER BY 1",
        "SELECT * FROM sales.t0, t1 WHERE t0.c7 = 'a'",
        JOINED + "t0.c7 = 'a' AND extract(year FROM t0.c6) = 2020 AND own_function(t1.c7)"
      })
  void whatNeedsTypesDoesNotHideTheRest(String sql) {
    assertThat(filterOfT0(sql).excludes("c7", "b")).isTrue();
    assertThat(filterOfT0(sql).excludes("c7", "a")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "not SQL", "SELECT * FROM elsewhere", JOINED + "t0.absent = 1"})
  void textThatCannotBeReadLeavesTheSelectivity(String sql) {
    assertThat(filterOfT0(sql)).isEqualTo(filterOfT0(JOINED + "TRUE"));
  }
}
