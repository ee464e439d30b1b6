package dev.queryarena.benchmarks.latency;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.queryarena.InputException;
import dev.queryarena.benchmarks.jmh.JmhSession;
import dev.queryarena.benchmarks.jmh.JmhSettings;
import dev.queryarena.benchmarks.latency.LatencyWorkload.QuerySet;
import dev.queryarena.commands.OpenEngines;
import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.datasets.join.JoinGymImport;
import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Database;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.ReadableDatabase;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.reports.run.RunFile;
import dev.queryarena.reports.run.Timing;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import dev.queryarena.testing.Prerequisites;
import dev.queryarena.testing.Shared;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.PGConnection;

class LatencyTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final PrintWriter SILENT = new PrintWriter(Writer.nullWriter());
  private static final Schema NOTES =
      SchemaReader.read("CREATE TABLE notes (id INTEGER PRIMARY KEY, body TEXT)");
  private static final OpenEngines ENGINES = new OpenEngines();

  @TempDir Path folder;

  @BeforeAll
  static void start() {
    ENGINES.add("h2", () -> Shared.h2(Engines::h2));
    ENGINES.add("postgres", () -> Shared.postgres(Engines::postgres));
  }

  @AfterAll
  static void stop() {
    ENGINES.close();
  }

  @Test
  void everyQueryGetsATimeOrAReasonOnEveryEngine() throws IOException {
    List<List<Object>> rows =
        LongStream.range(0, 2000).mapToObj(id -> List.<Object>of(id, "note " + id)).toList();
    TimedTables tables = TimedTables.of(new Snapshot(NOTES, Map.of("notes", rows)), "notes", false);
    List<TimedQuery> queries =
        List.of(
            query("count", "", "SELECT COUNT(abs(id)) FROM notes"),
            query("count", "flawed", "SELECT COUNT(*) FROM notes WHERE id > 0"),
            query("sine", "", "SELECT sind(id) FROM notes"),
            query("endless", "", "SELECT MAX(a.id + b.id + c.id) FROM notes a, notes b, notes c"),
            query("broken", "", "SELECT 1 / (id - 7) FROM notes"));
    LatencyWorkload workload =
        new LatencyWorkload(
            "suite", List.of(() -> new QuerySet(tables, (engine, database) -> queries)));
    Duration brief = Duration.ofMillis(10);

    List<Timing> timings;
    try (JmhSession jmh = new JmhSession(new JmhSettings(1, brief, brief, brief), folder, SILENT)) {
      timings =
          new LatencySuite(ENGINES.byName(), jmh, Duration.ofSeconds(1), SILENT).run(workload);
    }

    assertThat(timings)
        .map(t -> t.engine() + " " + t.subject() + ": " + t.status() + " " + t.forks().size())
        .containsExactly(
            "h2 count: ok 1",
            "h2 count (flawed): different 0",
            "h2 sine: unsupported 0",
            "h2 endless: timeout 0",
            "h2 broken: failed 0",
            "postgres count: ok 1",
            "postgres count (flawed): different 0",
            "postgres sine: ok 1",
            "postgres endless: timeout 0",
            "postgres broken: failed 0");
    assertThat(RunFile.JMH.in(folder)).content().contains("LatencyBenchmark.query");
    assertThat(RunFile.JMH_LOG.in(folder)).content().doesNotContain("jdbc:");
  }

  @Test
  void aFailureOnPrivateRowsDoesNotQuoteThem() {
    Snapshot rows = new Snapshot(NOTES, Map.of("notes", List.of(List.<Object>of(1L, "secret"))));
    TimedQuery cast = query("cast", "", "SELECT CAST(body AS INT) FROM notes");

    try (Database database = engine("postgres").open(NOTES)) {
      database.load(rows);
      for (boolean isPrivate : List.of(true, false)) {
        ResultCheck check = new ResultCheck(TimedTables.of(rows, "notes", isPrivate), PATIENCE);

        assertThat(check.check(cast, "postgres", database).obstacle().message().contains("secret"))
            .isEqualTo(!isPrivate);
      }
    }
  }

  @Test
  void imdbFilesReadAsPostgresqlCopiesThem() throws IOException, SQLException {
    String csv =
        """
        1,"say \\"when\\", then stop"
        2,back\\slash \\n outside quotes
        3,"one \\\\ and \\n inside"
        4,
        5,""
        6,"two
        lines"
        7,Amélie
        """;
    Files.writeString(folder.resolve("notes.csv"), csv);
    Query all = Query.parse("SELECT id, body FROM notes ORDER BY id");

    try (ReadableDatabase ours = ImdbFiles.in(folder, NOTES).open(engine("h2"), SILENT);
        Database copied = engine("postgres").open(NOTES)) {
      copied
          .connection()
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("COPY notes FROM STDIN (FORMAT csv, ESCAPE '\\')", new StringReader(csv));

      assertThat(result(ours, all).rows()).hasSize(7).isEqualTo(result(copied, all).rows());
    }
  }

  @Test
  void aBrokenImdbFileIsNamedWithItsLine() throws IOException {
    Files.writeString(folder.resolve("notes.csv"), "id,body\r\n1,\"a\nb\"\r\n\r\n2;b\r\n");

    assertThatThrownBy(() -> ImdbFiles.in(folder, NOTES).open(engine("postgres"), SILENT))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("notes.csv", "5", "but notes has 2 columns");
  }

  @Test
  @Tag("slow")
  void jobFindsRowsInTheSyntheticDataInEveryForcedOrder() {
    JoinDataset job = JoinGymImport.read(Prerequisites.sharedData("joingym.tar.gz")).get(0);
    JobWorkload workload = new JobWorkload(job, null, 0.1);
    QuerySet plans = workload.plans(List.of("1", "20"), 0, List.of(), SILENT).sets().get(0).get();

    try (ReadableDatabase database = plans.tables().open(engine("postgres"), SILENT)) {
      Map<String, List<?>> minima =
          job.queries().stream()
              .collect(
                  toMap(q -> q.id(), q -> result(database, Query.parse(q.sql())).rows().get(0)));
      assertThat(minima.values().stream().filter(row -> row.stream().anyMatch(v -> v != null)))
          .hasSizeGreaterThanOrEqualTo(100);

      List<TimedQuery> orders = plans.queries().apply(engine("postgres"), database);
      assertThat(orders)
          .hasSize(8)
          .allSatisfy(
              order -> {
                assertThat(order.obstacle()).isNull();
                assertThat(result(database, order.query()).rows().get(0))
                    .isEqualTo(minima.get(order.name()));
              });
      Map<String, Double> costs =
          orders.stream().collect(toMap(TimedQuery::label, TimedQuery::cost));
      assertThat(costs.get("1/exact"))
          .isLessThanOrEqualTo(costs.get("1/" + PlanQueries.ENGINES_OWN))
          .isLessThan(costs.get("1/random"));
    }
  }

  private static Engine engine(String name) {
    return ENGINES.byName().get(name);
  }

  private static TimedQuery query(String name, String variant, String sql) {
    return new TimedQuery(name, variant, Query.parse(sql), null, null);
  }

  private static ResultTable result(ReadableDatabase database, Query query) {
    return (ResultTable) database.query(query, PATIENCE);
  }
}
