package dev.queryarena.cli.joins;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.benchmarks.join.JoinScorer;
import dev.queryarena.cli.Cli;
import dev.queryarena.cli.SharedServer;
import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.datasets.join.JoinDatasets;
import dev.queryarena.datasets.join.JoinSplit;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.reports.run.JoinAttempt;
import dev.queryarena.testing.PgBouncer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Datasets that are counted here: a user's on PostgreSQL, and the built-in one on H2. */
class OwnDatasetsTest {
  private static ConnectionUrl database;

  @TempDir Path folder;

  @BeforeAll
  static void createTables() throws SQLException {
    database = SharedServer.createDatabase("counted");
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      statement.execute(
          """
          CREATE TABLE person AS SELECT n AS id, n % 10 + 1 AS boss_id FROM generate_series(1, 100) n;
          CREATE TABLE "Visit" AS SELECT n % 100 + 1 AS person_id, n AS day FROM generate_series(1, 1000) n;
          CREATE SEQUENCE tickets""");
    }
  }

  private Cli build(String sql) throws IOException {
    return build(sql, database.withSecrets());
  }

  private Cli build(String sql, String url) throws IOException {
    return Cli.run(
        "datasets",
        "build",
        Files.writeString(folder.resolve("q1_0.sql"), sql),
        "--db-connection",
        url,
        "--out",
        folder.resolve("out"));
  }

  @Test
  void aBuildLeavesAPoolAsItWas() throws IOException, SQLException {
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE USER pooled PASSWORD 'pw' IN ROLE pg_read_all_data");
    }
    try (PgBouncer pooler = PgBouncer.inFrontOf(database.toString(), "pooled", "pw", 1)) {
      String sql = "SELECT * FROM person p, person boss WHERE boss.id = p.boss_id";
      assertThat(build(sql, pooler.url("counted")).out()).contains("100 rows");

      try (Connection connection = ConnectionUrl.exactly(pooler.url("counted")).connect();
          Statement statement = connection.createStatement();
          ResultSet row =
              statement.executeQuery(
                  "SELECT current_setting('transaction_isolation') || count(*) FROM pg_prepared_statements")) {
        row.next();
        assertThat(row.getString(1)).isEqualTo("read committed0");
      }
    }
  }

  @Test
  void aBuiltDatasetHasTheTrueCountsAndPlays() throws IOException {
    String sql =
        """
        SELECT boss.id, COUNT(*)
        FROM public.person p JOIN "Visit" v ON v.person_id = p.id, person boss
        WHERE boss.id = p.boss_id AND (boss.id = 1 OR boss.id = 2) AND day <= 500
          AND EXISTS (SELECT 1 FROM person other WHERE other.id = p.id + 50)
        GROUP BY boss.id;
        """;
    assertThat(build(sql).out()).startsWith("1_0: 3 relations, 3 joins counted, 50 rows");

    String built = folder.resolve("out").toString();
    JoinDataset dataset = JoinDatasets.load(built);
    JoinQuery query = dataset.query("1_0");
    assertThat(dataset.schema().slots()).containsExactly("Visit", "person", "person2");
    assertThat(List.of(0b001, 0b010, 0b100, 0b011, 0b101))
        .map(query.sizes()::of)
        .containsExactly(50d, 500d, 2d, 250d, 10d);
    assertThat(query.statistics().unfilteredRows(1)).isEqualTo(1000);
    JsonNode played =
        Cli.run("joins", "run", "--agent", "learned", "--dataset", built, "--json")
            .jsonLines()
            .get(0);
    assertThat(played.get("optimum").asInt()).isEqualTo(60);
    assertThat(Cli.run("datasets", "audit", built).status()).isZero();
    assertThat(build(sql).err()).contains("name a new or empty folder");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT 1 FROM person a LEFT JOIN person b ON a.id = b.id         | outer join
          SELECT 1 FROM person a, (SELECT 1 AS id) b WHERE a.id = b.id     | only tables and views
          SELECT 1 FROM person a, person b                                 | no join connects [a]
          SELECT 1 FROM person                                             | 2 to 20 relations
          SELECT 1 FROM person a, nobody b WHERE a.id = b.id               | does not exist
          SELECT 1 FROM person a, person b WHERE a.id = b.id + nextval('tickets') | read-only
          DELETE FROM person                                               | only a SELECT
          """)
  void aQueryThatCannotBeCountedIsRefused(String sql, String cause) throws IOException {
    Cli build = build(sql);

    assertThat(build.status()).isEqualTo(2);
    assertThat(build.err()).contains("1_0", cause);
    assertThat(folder.resolve("out/schema.txt")).doesNotExist();
  }

  @Test
  void severalAgentsEnterOneLeaderboard() throws IOException {
    Path run = folder.resolve("run");

    Cli played =
        Cli.run(
            "joins",
            "run",
            "--agent",
            "random",
            "--agent",
            "exact",
            "--dataset",
            "shop",
            "--split",
            "test",
            "--out",
            run);

    assertThat(played.err()).contains(run.resolve("index.html").toString());
    assertThat(Files.readAllLines(run.resolve("results.jsonl"))).hasSize(2 * 24);
    assertThat(Files.readString(run.resolve("join-leaderboard.csv"))).contains("random", "exact");
    assertThat(
            Cli.run("joins", "run", "--agent", "exact", "--agent", "EXACT", "--dataset", "shop")
                .err())
        .contains("two agents are named 'exact'");
  }

  @Test
  void theBuiltInSetIsSoundAndTellsEntrantsApart() {
    JoinDataset shop = JoinDatasets.load("shop");

    List<JoinAttempt> attempts =
        shop.queries(JoinSplit.TEST).stream()
            .map(JoinScorer.everyone(shop, 0))
            .flatMap(List::stream)
            .toList();

    assertThat(attempts)
        .noneMatch(JoinAttempt::suspect)
        .allMatch(attempt -> attempt.multiple() >= 1);
    assertThat(attempts)
        .filteredOn(JoinAttempt::oracle)
        .map(JoinAttempt::agent)
        .containsOnly("exact", "greedy", "ikkbz", "quickpick");
    assertThat(attempts)
        .filteredOn("agent", "exact")
        .isNotEmpty()
        .allMatch(attempt -> attempt.multiple() == 1);
    assertThat(attempts).filteredOn("agent", "random").anyMatch(attempt -> attempt.multiple() > 10);
  }
}
