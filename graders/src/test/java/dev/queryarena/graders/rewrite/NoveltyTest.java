package dev.queryarena.graders.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.model.Relation;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class NoveltyTest {
  private static final Schema SCHEMA = SchemaReader.read("CREATE TABLE t (id INT, x INT)");

  private static Relation model(String sql) {
    return Query.trusted(sql).model(SCHEMA);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          false | SELECT DISTINCT a.id FROM t a JOIN t b ON b.x = a.id WHERE 7 < b.id
          false | SELECT id FROM t WHERE coalesce((SELECT count(*) FROM t WHERE id > 7), 0) >= 1
          true  | SELECT id FROM t WHERE id > 8
          true  | SELECT id FROM t WHERE id > 7 AND x > 7
          true  | SELECT id FROM t WHERE id > 1 + 1
          true  | SELECT count(*) FROM (VALUES (NULL), (NULL)) v
          """)
  void isWhateverTheTasksQueriesLack(boolean novel, String answer) {
    Novelty novelty =
        new Novelty(
            model(
                "SELECT id FROM t a WHERE (SELECT count(*) FROM t WHERE x = a.id AND id > 7) > 0"),
            model("SELECT id FROM t WHERE id IN (SELECT x FROM t WHERE id > 7)"));

    assertThat(novelty.isIn(model(answer))).isEqualTo(novel);
  }
}
