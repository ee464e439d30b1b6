package dev.queryarena.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.queryarena.HarnessFault;
import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineContract;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.QueryFailure.Kind;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresEngineTest extends EngineContract {
  @Override
  protected Engine start() {
    return Engines.postgres();
  }

  private ConnectionUrl url() {
    return engine.url().orElseThrow();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM players FOR UPDATE",
        "SELECT pg_sleep(0)",
        "SELECT pg_advisory_lock(1)",
        "SELECT set_config('statement_timeout', '0', false)",
        "SELECT * FROM pg_class",
        "SELECT * FROM information_schema.tables",
        "SELECT query_to_xml('SELECT 1', true, true, '')",
      })
  void privilegesRefuseLocksSettingsAndCatalogs(String sql) {
    assertThat(failure(run(league(1), sql))).isEqualTo(Kind.REFUSED);
  }

  @Test
  void aWorkloadThatWasRunOnCanLeaveTheHeap() {
    Snapshot twin = league(10);
    WeakReference<Snapshot> held = new WeakReference<>(twin);
    assertThat(rows(engine.measure(twin, Query.parse("TABLE teams"), 1000).outcome())).hasSize(10);

    twin = null;
    System.gc();

    assertThat(held.get()).isNull();
  }

  @Test
  void anAnalysedPlanHasActualRowsAndNothingThatVaries() {
    Query query = Query.parse("SELECT id FROM players p WHERE id % 2 = 0 ORDER BY -id");

    assertThat(rows(engine.analyze(league(10), query, 1000).outcome()))
        .extracting(row -> row.get(0))
        .containsExactly(
            "Sort (actual rows=50 loops=1)",
            "  Sort Key: ((- id))",
            "  -> Seq Scan on players p (actual rows=50 loops=1)",
            "    Filter: ((id % 2) = 0)",
            "    Rows Removed by Filter: 50");
  }

  @Test
  void manyWorkloadsOfOneSizeKeepTheirOwnRowsAndPlans() {
    Query query = Query.parse("SELECT max(name), count(*) FROM teams WHERE name > 'team 1'");
    Snapshot plain = league(20);
    Outcome plan = engine.explain(plain, query);
    for (int i = 0; i < 30; i++) {
      String name = "z" + i;
      Snapshot twin =
          new Snapshot(
              plain.schema(),
              Map.of(
                  "teams",
                  LongStream.range(0, 20).mapToObj(id -> row(id, name + id, null)).toList(),
                  "players",
                  plain.rows(plain.schema().table("players").orElseThrow())));

      assertThat(rows(engine.measure(twin, query, 1000).outcome()))
          .containsExactly(row(name + 9, 20L));
    }
    assertThat(engine.explain(league(20), query)).isEqualTo(plan);
  }

  @Test
  void aPlanOwesNothingToTheQueriesBeforeIt() {
    Query query = Query.parse("SELECT id FROM teams WHERE name > 'team 7'");
    Snapshot used = league(200);
    engine.measure(used, Query.parse("SELECT count(*) FROM teams"), 1000);
    Snapshot analysed = league(200);
    engine.measure(analysed, Query.parse("SELECT * FROM teams"), 1000);

    assertThat(engine.explain(used, query))
        .isEqualTo(engine.explain(league(200), query))
        .isEqualTo(engine.explain(analysed, query));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT name FROM teams                            | 41
          SELECT max(upper(name)) FROM teams                | 83
          SELECT id FROM teams ORDER BY upper(name) LIMIT 1 | 85
          """)
  void aRowThatIsGroupedOrSortedCountsAgain(String sql, long work) {
    assertThat(engine.measure(league(40), Query.parse(sql), 1000).work()).isEqualTo(work);
  }

  @Test
  void aTransactionElsewhereChangesNoPlan() throws SQLException {
    Query query = Query.parse("SELECT count(*) FROM players WHERE id > 2000");
    Outcome alone = engine.explain(league(300), query);
    try (Connection other = url().connect()) {
      Jdbc.execute(other, "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");

      assertThat(engine.explain(league(300), query)).isEqualTo(alone);
    }
  }

  @Test
  void theSuperuserNeedsItsPassword() {
    assertThatThrownBy(() -> url().as("postgres", "wrong-secret").connect())
        .isInstanceOf(HarnessFault.class)
        .hasMessageNotContaining("wrong-secret");
  }

  @ParameterizedTest
  @EnabledOnOs(OS.LINUX)
  @ValueSource(
      strings = {
        "SELECT length(repeat(repeat(name, 10000), 10000)) FROM teams",
        "SELECT cardinality(array_agg(repeat('x', 100000) || n)) FROM generate_series(1, 9000) n",
        "SELECT length(repeat(repeat('x', 100000), 9000))",
      })
  void aQueryGetsLittleMemoryAndHarmsNoOther(String sql) throws SQLException {
    try (Connection bystander = url().connect()) {
      assertThat(run(league(1), sql))
          .isEqualTo(new QueryFailure(Kind.TIMEOUT, "the query ran out of memory"));

      assertThat(Jdbc.text(bystander, "SELECT 1")).isEqualTo("1");
    }
    assertStillWorks();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aSchemasCheckGetsLittleMemoryToo() {
    Schema schema =
        SchemaReader.read(
            "CREATE TABLE t (s TEXT CHECK (length(repeat(repeat(s, 100000), 9000)) > 0))");
    Snapshot snapshot = new Snapshot(schema, Map.of("t", List.of(row("x"))));

    assertThat(engine.replay(snapshot, List.of(Query.parse("SELECT 1"))))
        .containsExactly(new QueryFailure(Kind.BAD_DATA, "out of memory"));
  }

  @Test
  void aHugeValueInAnErrorStaysOutOfTheHeap() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();

    Outcome outcome = run(league(1), "SELECT repeat(repeat('€', 100000), 100)::int");

    assertThat(failure(outcome)).isEqualTo(Kind.RUNTIME_ERROR);
    assertThat(((QueryFailure) outcome).message()).startsWith("invalid input syntax");
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(30_000_000);
    assertStillWorks();
  }

  @Test
  @Tag("slow")
  void temporaryFilesAreLimited() {
    String sql =
        "SELECT count(*) FROM unnest(ARRAY[repeat('x', 100000)]) s, LATERAL"
            + " (WITH w AS MATERIALIZED (SELECT s || n FROM generate_series(1, 9000) n) TABLE w) w";

    assertThat(run(league(1), sql))
        .isEqualTo(
            new QueryFailure(
                Kind.TIMEOUT, "temporary file size exceeds \"temp_file_limit\" (524288kB)"));
  }

  @Test
  @Tag("slow")
  void aLargeSnapshotHasRoomToLoad() {
    Snapshot large = league(40_000);
    Query count = Query.parse("SELECT count(*) FROM players");

    assertThat(rows(engine.replay(large, List.of(count)).get(0))).containsExactly(row(400_000L));
    assertThat(rows(engine.measure(large, count, 1_000_000).outcome()))
        .containsExactly(row(400_000L));
  }
}
