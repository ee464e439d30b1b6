package dev.queryarena.graders.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import dev.queryarena.testing.Shared;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class ExpectationTest {
  private static final Schema SCHEMA =
      SchemaReader.read(
          """
          CREATE TABLE t (id INT, score INT, name TEXT);
          CREATE VIEW podium AS SELECT id FROM t ORDER BY score LIMIT 2;
          CREATE VIEW firsts AS SELECT id FROM (
            SELECT id, row_number() OVER (PARTITION BY score ORDER BY name) AS n FROM t) s WHERE n = 1""");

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
          SELECT id FROM t ORDER BY score LIMIT 1 + 1       | VALUES (1), (3)
          SELECT id FROM t ORDER BY score LIMIT 1 OFFSET (SELECT count(*) / 2 FROM t) | VALUES (2)
          SELECT id AS a, score AS a FROM t ORDER BY 2 LIMIT 2 | VALUES (1, 10), (3, 20)
          SELECT id FROM podium                             | VALUES (1), (3)
          SELECT id FROM podium                             | VALUES (1), (2)
          SELECT id FROM firsts                             | VALUES (1), (3), (4)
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
          ROWS    | SELECT id FROM t ORDER BY score LIMIT 1 + 1 | VALUES (42), (42)
          ROWS    | SELECT id FROM t ORDER BY score LIMIT 1 OFFSET (SELECT count(*) / 2 FROM t) | VALUES (4)
          ROWS    | SELECT id AS a, score AS a FROM t ORDER BY 2 LIMIT 2 | VALUES (2, 20), (3, 20)
          ROWS    | SELECT id FROM podium                    | VALUES (1), (4)
          ROWS    | SELECT id FROM firsts                    | VALUES (1), (2), (3), (4)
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

  /** Each row: an original, a result that it allows, and one that it does not. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT id FROM t ORDER BY score LIMIT (SELECT NULL::int) | VALUES (1), (3), (2), (4) | VALUES (1), (3), (2), (5)
          SELECT id FROM t ORDER BY score FETCH FIRST (1 + 1) ROWS WITH TIES | VALUES (1), (3), (2) | VALUES (1), (3)
          SELECT id FROM t UNION SELECT 9 LIMIT 2 - 1 | VALUES (9) | VALUES (8)
          SELECT DISTINCT ON (score) id FROM t | VALUES (1), (3), (4) | VALUES (2), (3), (4)
          SELECT id FROM (SELECT DISTINCT ON (score) id FROM t ORDER BY score DESC LIMIT 2) s | VALUES (3), (4) | VALUES (1), (4)
          SELECT id FROM (SELECT DISTINCT id, score FROM t ORDER BY score LIMIT 2) s | VALUES (1), (3) | VALUES (2), (3)
          SELECT id FROM (SELECT id, rank() OVER (ORDER BY score) r FROM t ORDER BY r LIMIT 2) s | VALUES (1), (3) | VALUES (2), (3)
          WITH c AS (SELECT to_json(id) j FROM t ORDER BY score LIMIT 2) SELECT j::text FROM c | VALUES ('1'), ('3') | VALUES ('2'), ('3')
          SELECT ARRAY(SELECT id FROM t ORDER BY score) | SELECT ARRAY[1, 3, 2, 4] | SELECT ARRAY[3, 1, 2, 4]
          SELECT string_agg(id::text, '' ORDER BY score) FROM t | SELECT '1324' | SELECT '3124'
          SELECT json_object_agg(score, id ORDER BY score) ->> '20' FROM t | SELECT '2' | SELECT '1'
          SELECT interval '1 day' | SELECT interval '24 hours' | SELECT interval '25 hours'
          SELECT ARRAY[1.0, NULL] | SELECT ARRAY[1.00, NULL] | SELECT ARRAY[NULL, 1.0]
          SELECT ARRAY[0.1::float8 + 0.2] | SELECT ARRAY[0.3::float8] | SELECT ARRAY[0.31::float8]
          SELECT ARRAY[interval '1 day'] | SELECT ARRAY[interval '24 hours'] | SELECT ARRAY[interval '1 hour']
          SELECT json_build_object('a', 1.0, 'b', 2) | SELECT '{"b":2,"a":1}'::jsonb | SELECT '{"b":"2","a":1}'::jsonb
          SELECT 'null'::jsonb | SELECT 'null'::json | SELECT NULL::jsonb
          SELECT '1 day' | SELECT '1 day' | SELECT '24:00:00'
          """)
  void tellsApartOnPostgres(String original, String right, String wrong) {
    Engine postgres = Shared.postgres(Engines::postgres);

    assertThat(mismatch(postgres, original, right)).isEmpty();
    assertThat(mismatch(postgres, original, wrong)).isPresent();
  }

  @Test
  void caseCountsOnlyOnceACitextHasBecomeText() {
    Schema schema =
        new Schema(
            List.of(),
            List.of(),
            Map.of(),
            List.of(),
            Set.of("citext"),
            Map.of(),
            Map.of(),
            List.of());
    Expectation expectation =
        Expectation.of(
            schema, Query.trusted("SELECT 'Ann'::citext"), text("Ann"), probe -> text(""));

    assertThat(expectation.compare(text("ann"), Query.trusted("SELECT 'ann'::citext"))).isEmpty();
    assertThat(expectation.compare(text("ann"), Query.trusted("SELECT 'ann'::text"))).isPresent();
  }

  @Test
  void anOriginalWithoutAModelIsComparedAsFarAsThatIsCertain() {
    Function<String, Expectation> expect =
        sql -> Expectation.of(SCHEMA, Query.trusted(sql), text("a", "b"), probe -> text(""));

    assertThat(expect.apply("SELECT own(id) FROM t").compare(text("b", "a"), null)).isEmpty();
    assertThat(expect.apply("SELECT own(id) FROM t").mismatch(text("a", "c"))).isPresent();
    assertThat(expect.apply("SELECT own(id) FROM t LIMIT 2").compare(text("a", "c"), null))
        .hasValueSatisfying(mismatch -> assertThat(mismatch.certain()).isFalse());
  }

  private static ResultTable text(String... values) {
    return new ResultTable(
        List.of(new ResultTable.Column("value", ColumnType.Kind.TEXT)),
        Stream.of(values).map(List::<Object>of).toList());
  }

  private static Optional<Mismatch> mismatch(Engine engine, String original, String other) {
    Outcome actual = engine.run(List.of(ROWS), List.of(Query.trusted(other))).get(0).get(0);
    return Expectation.of(engine, ROWS, Query.trusted(original)).mismatch((ResultTable) actual);
  }
}
