package dev.queryarena.advisor.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.bind.Binder;
import dev.queryarena.sql.model.Relation;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IndexableFormsTest {
  private static final Schema SCHEMA =
      SchemaReader.read("CREATE TABLE t (n int, tags text[], ids int[], at timestamptz)", "test");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'a' = ANY (tags) OR n = 1 | tags @> ARRAY['a']
          at::date = current_date - 3 | at >= CURRENT_DATE - 3 AND at < CURRENT_DATE - 2
          '2024-02-29' >= date(at) | at < DATE '2024-03-01'
          at::date > current_date | at >= CURRENT_DATE + 1
          date_trunc('month', at) = now() | at >= now() AND at <= now() + INTERVAL '1 month' AND date_trunc('month', at) = now()
          NOT ('a' = ANY (tags)) |
          1.5 = ANY (ids) |
          n = ANY (ids) |
          at::date <> current_date |
          """)
  void rewritesOnlyFiltersThatKeepTheirRows(String filter, String expected) {
    Relation model = Binder.bind("SELECT n FROM t WHERE " + filter, SCHEMA).root();

    assertThat(IndexableForms.of(model, SCHEMA).map(form -> form.filters().get(0)))
        .isEqualTo(Optional.ofNullable(expected));
  }
}
