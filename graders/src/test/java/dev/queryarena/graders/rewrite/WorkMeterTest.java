package dev.queryarena.graders.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import dev.queryarena.testing.Shared;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class WorkMeterTest {
  private static final Schema SCHEMA =
      SchemaReader.read("CREATE TABLE t (id INT PRIMARY KEY, g INT, s TEXT)");

  /** 100 rows in 10 groups, each with a text of 8 bytes. */
  private static final Snapshot ROWS =
      new Snapshot(
          SCHEMA,
          Map.of(
              "t",
              LongStream.range(0, 100)
                  .mapToObj(id -> List.<Object>of(id, id % 10, "abcdefgh"))
                  .toList()));

  /** In rows. A costly call is 8 of them, and so are 256 bytes, or 64 that such a call reads. */
  private static long inValues(Engine engine, String sql) {
    Query query = Query.trusted(sql);
    WorkMeter meter =
        new WorkMeter(engine, ROWS, List.of(Query.trusted("SELECT id + g + g + g FROM t")));
    WorkMeter.Reading reading = meter.measure(ROWS, query, 1_000_000);
    assertThat(reading.isCounted()).as("%s on %s", sql, engine.kind()).isTrue();
    return reading.work() - engine.measure(ROWS, query, 1_000_000).work();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          0    | SELECT id + 1, lower(s) FROM t WHERE g < 5
          800  | SELECT md5(s) FROM t
          80   | SELECT md5(s) FROM t WHERE g = 1
          80   | SELECT id FROM t WHERE md5(s) > '' AND g = 1
          80   | SELECT md5(min(s)) FROM t GROUP BY g
          800  | SELECT count(*) FROM t GROUP BY md5(s)
          800  | WITH c AS (SELECT md5(s) h FROM t) SELECT min(h) FROM c
          1600 | SELECT count(*) FROM t a JOIN t b ON md5(a.s) = md5(b.s)
          8000 | SELECT (SELECT min(md5(b.s)) FROM t b WHERE b.g = a.g) FROM t a
          800  | SELECT (SELECT min(md5(b.s)) FROM t b) FROM t a
          4100 | SELECT md5(repeat(s, 32)) FROM t
          80   | SELECT CASE WHEN g = 1 THEN length(repeat(s, 32 / g)) END FROM t WHERE g < 2
          1263 | SELECT max(id) OVER (ORDER BY id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) FROM t
          0    | SELECT sum(id) OVER (ORDER BY id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) FROM t
          """)
  void chargesAlikeOnBothEngines(long rows, String sql) {
    assertThat(inValues(Shared.postgres(Engines::postgres), sql)).isEqualTo(rows);
    assertThat(inValues(Shared.h2(Engines::h2), sql)).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          2525 | SELECT g FROM t WHERE array_position((SELECT array_agg(id) FROM t), g) > 0
          2525 | SELECT g FROM t, (SELECT array_agg(id) ids FROM t) a WHERE g = ANY (ids)
          25   | SELECT g FROM t WHERE id = ANY (ARRAY(SELECT id FROM t))
          2500 | SELECT n FROM generate_series(1, 10000) n LIMIT 1
          800  | SELECT h FROM t, LATERAL (SELECT md5(s) h WHERE g < 99) l
          """)
  void chargesForArraysAndSeries(long rows, String sql) {
    assertThat(inValues(Shared.postgres(Engines::postgres), sql)).isEqualTo(rows);
  }

  @Test
  void chargesForPlainOperatorsBeyondThoseThatAreFree() {
    String sql = "SELECT id" + " + g".repeat(48) + " FROM t";

    assertThat(inValues(Shared.postgres(Engines::postgres), sql)).isEqualTo(100 * (48 - 3 - 8) / 4);
  }
}
