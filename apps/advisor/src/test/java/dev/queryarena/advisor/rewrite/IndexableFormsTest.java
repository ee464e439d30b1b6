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
          date_trunc('day', at) > now() | at >= now() AND date_trunc('day', at) > now()
          at::date < localtimestamp | at <= LOCALTIMESTAMP + INTERVAL '1 day' AND CAST(at AS date) < LOCALTIMESTAMP
          at + interval '1 mon' > now() | at >= now() - INTERVAL '1 mon' - INTERVAL '7 days' AND at + INTERVAL '1 mon' > now()
          now() - at < interval '2 days' | at > now() - INTERVAL '48:00:00'
          n IS NOT DISTINCT FROM 1 | n = 1
          EXISTS (SELECT FROM t a JOIN t b ON 1 = ANY (b.ids)) | ids @> ARRAY[1]
          n IS NOT DISTINCT FROM NULL::int |
          NOT ('a' = ANY (tags)) |
          1.5 = ANY (ids) |
          n = ANY (ids) |
          at::date <> current_date |
          """)
  void rewritesOnlyFiltersThatKeepTheirRows(String filter, String expected) {
    Relation model = Binder.bind("SELECT n FROM t WHERE " + filter, SCHEMA).root();

    assertThat(new IndexableForms(model).filters.stream().findFirst())
        .isEqualTo(Optional.ofNullable(expected));
  }
}
