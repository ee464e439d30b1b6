package dev.queryarena.graders.search.generate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import dev.queryarena.testing.Shared;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

final class ShuffledCopyTest {
  private static final Schema SCHEMA =
      SchemaReader.read(
          """
          CREATE TABLE seats (hall INT, seat INT, code TEXT, price INT, PRIMARY KEY (hall, seat));
          CREATE UNIQUE INDEX ON seats (lower(code));
          CREATE TABLE tickets (
            id INT PRIMARY KEY, hall INT, seat INT, replaces INT REFERENCES tickets,
            paid INT, refund INT, CHECK (refund <= paid), CHECK (hall = id % 5),
            FOREIGN KEY (hall, seat) REFERENCES seats);""");

  private static final Snapshot DATABASE =
      new Snapshot(
          SCHEMA,
          Map.of(
              "seats", rows(i -> Arrays.asList(i % 5, i, "s" + i, i * i)),
              "tickets", rows(i -> Arrays.asList(i, i % 5, i, i == 0 ? null : i - 1, i, i))));

  private static List<List<Object>> rows(LongFunction<List<Object>> row) {
    return LongStream.range(0, 50).mapToObj(row).toList();
  }

  @Test
  void obeysEveryConstraintWithTheSameSizesAndOtherSums() {
    List<Query> queries =
        List.of(
            Query.parse("SELECT count(*), (SELECT count(*) FROM seats) FROM tickets"),
            Query.parse("SELECT count(*) FROM tickets WHERE replaces < id"),
            Query.parse("SELECT sum(price) FROM seats"),
            Query.parse("SELECT sum(refund) FROM tickets"));
    try (Engine postgres = Shared.postgres(Engines::postgres)) {
      List<Outcome> before = postgres.replay(DATABASE, queries);
      List<Outcome> after = postgres.replay(ShuffledCopy.of(DATABASE), queries);

      assertThat(after).hasOnlyElementsOfType(ResultTable.class);
      assertThat(after.subList(0, 2)).isEqualTo(before.subList(0, 2));
      assertThat(after.subList(2, 4)).doesNotContainAnyElementsOf(before);
    }
  }
}
