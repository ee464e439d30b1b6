package dev.queryarena.graders.rewrite;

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
import java.util.Random;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

final class TwinsTest {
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
  void movesKeysTogetherWithTheirReferences() {
    List<Query> queries =
        List.of(
            Query.parse(
                "SELECT count(*), sum(c.paid - p.paid) FROM tickets c JOIN tickets p ON p.id = c.replaces"),
            Query.parse("SELECT sum(id) FROM tickets"));
    Schema free =
        SchemaReader.read(
            "CREATE TABLE tickets (id INT PRIMARY KEY, replaces INT REFERENCES tickets, paid INT)");
    Snapshot database =
        new Snapshot(
            free, Map.of("tickets", rows(i -> Arrays.asList(i, i == 0 ? null : i - 1, i))));
    Engine postgres = Shared.postgres(Engines::postgres);

    List<Outcome> before = postgres.replay(database, queries);
    List<Outcome> after =
        postgres.replay(new Twins(database).renumbered(database, new Random(1)), queries);

    assertThat(after.get(0)).isEqualTo(before.get(0));
    assertThat(after.get(1)).isInstanceOf(ResultTable.class).isNotEqualTo(before.get(1));
  }

  @Test
  void leavesKeysThatACheckReads() {
    assertThat(new Twins(DATABASE).renumbered(DATABASE, new Random(1)))
        .hasToString(DATABASE.toString());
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
      List<Outcome> after =
          postgres.replay(
              new Twins(DATABASE).shuffled(SCHEMA.tables(), 0.5, new Random(1)), queries);

      assertThat(after).hasOnlyElementsOfType(ResultTable.class);
      assertThat(after.subList(0, 2)).isEqualTo(before.subList(0, 2));
      assertThat(after.subList(2, 4)).doesNotContainAnyElementsOf(before);
    }
  }
}
