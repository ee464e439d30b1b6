package dev.queryarena.graders.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import dev.queryarena.testing.Shared;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class ExpectationTest {
  private static final Schema SCHEMA =
      SchemaReader.read("CREATE TABLE t (id INT, score INT, name TEXT)");

  /** Ids 2 and 3 tie on their score. */
  private static final Snapshot ROWS =
      new Snapshot(
          SCHEMA,
          Map.of(
              "t",
              List.of(
                  Arrays.asList(1L, 10L, "a"),
                  Arrays.asList(2L, 20L, "b"),
                  Arrays.asList(3L, 20L, "b"),
                  Arrays.asList(4L, 30L, null))));

  private static final Map<EngineKind, Engine> ENGINES = new LinkedHashMap<>();

  @BeforeAll
  static void start() {
    ENGINES.put(EngineKind.H2, Shared.h2(Engines::h2));
    ENGINES.put(EngineKind.POSTGRES, Shared.postgres(Engines::postgres));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT id FROM t                                  | VALUES (4), (2), (3), (1)
          SELECT id AS a FROM t                             | SELECT id AS b FROM t
          SELECT id FROM t ORDER BY score                   | VALUES (1), (3), (2), (4)
          SELECT id FROM t ORDER BY score LIMIT 2           | VALUES (1), (3)
          SELECT id FROM t ORDER BY score LIMIT 2           | VALUES (1), (2)
          SELECT id FROM t ORDER BY score LIMIT 1 OFFSET 2  | VALUES (2)
          SELECT id FROM t LIMIT 1                          | VALUES (4)
          SELECT sum(id) FROM (SELECT id FROM t ORDER BY score LIMIT 2) s | VALUES (4)
          SELECT 6.9                                        | SELECT 6.90
          SELECT 7                                          | SELECT 7.0
          SELECT 1.0 / 3 * 3                                | SELECT 1.0
          SELECT CAST(0.1 AS FLOAT8) + CAST(0.2 AS FLOAT8)  | SELECT CAST(0.3 AS FLOAT8)
          """)
  void allows(String original, String other) {
    ENGINES.forEach(
        (kind, engine) -> assertThat(mismatch(engine, original, other)).as("%s", kind).isEmpty());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          ROWS    | SELECT name FROM t                       | SELECT DISTINCT name FROM t
          ROWS    | VALUES (1), (1), (2)                     | VALUES (1), (2), (2)
          ROWS    | VALUES (1, 2), (3, 4)                    | VALUES (1, 4), (3, 2)
          ROWS    | SELECT id, score FROM t                  | SELECT score, id FROM t
          ROWS    | SELECT 'a'                               | SELECT 'a '
          ROWS    | SELECT '1'                               | SELECT 1
          ROWS    | SELECT name FROM t                       | SELECT coalesce(name, '') FROM t
          ROWS    | SELECT 123456789012345.01                | SELECT 123456789012345.02
          ROWS    | SELECT 246913578024690.02 / 2            | SELECT 123456789012345.02
          ROWS    | SELECT avg(id * 1.0) FROM t WHERE id <> 3 | SELECT 2.33
          ROWS    | SELECT id FROM t ORDER BY score LIMIT 2  | VALUES (2), (3)
          ROWS    | SELECT id FROM t LIMIT 1                 | VALUES (5)
          ROWS    | SELECT sum(id) FROM (SELECT id FROM t ORDER BY score LIMIT 2) s | VALUES (5)
          ORDER   | SELECT id FROM t ORDER BY score          | VALUES (2), (1), (3), (4)
          ORDER   | SELECT id FROM t ORDER BY name, id       | SELECT id FROM t ORDER BY name NULLS FIRST, id
          COLUMNS | SELECT id FROM t WHERE id < 0            | SELECT id, id FROM t WHERE id < 0
          """)
  void rejects(Mismatch.Kind expected, String original, String other) {
    ENGINES.forEach(
        (kind, engine) ->
            assertThat(mismatch(engine, original, other).map(Mismatch::kind))
                .as("%s", kind)
                .hasValue(expected));
  }

  private static Optional<Mismatch> mismatch(Engine engine, String original, String other) {
    Outcome actual = engine.run(List.of(ROWS), List.of(Query.trusted(other))).get(0).get(0);
    return Expectation.of(engine, ROWS, Query.parse(original)).mismatch((ResultTable) actual);
  }
}
