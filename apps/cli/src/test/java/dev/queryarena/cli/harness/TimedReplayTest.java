package dev.queryarena.cli.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.queryarena.cli.Cli;
import dev.queryarena.engine.postgres.PostgresServer;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.io.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TimedReplayTest {
  private static final String SLOW =
      "SELECT p.id FROM app.people p WHERE p.id IN (SELECT owner FROM pets)";

  @TempDir Path folder;

  @Test
  void mistakesAreRefusedBeforeAnyWork() throws IOException {
    Path file = Files.writeString(folder.resolve("a.jsonl"), line("a", "SELECT 1"));
    Path run = folder.resolve("run");

    assertThat(Cli.run("replay", file, "--out", run, "--timeout", 1).err()).contains("add --time");
    assertThat(Cli.run("replay", file, "--out", run, "--time", "--timeout", 0).err())
        .contains("--timeout must be");
    assertThat(
            Cli.run("replay", file, "--out", run, "--time", "--tpch-scale", 200, "--engine", "h2")
                .err())
        .contains("larger heap");
    assertThat(run).doesNotExist();
  }

  @Test
  @Tag("slow")
  void timesOnAUsersDatabaseUnderItsOwnSchemaAndGoesOnAfterAKill() throws Exception {
    Path run = folder.resolve("run");
    Path file =
        Files.write(
            folder.resolve("a.jsonl"),
            List.of(
                line("keys", "SELECT DISTINCT owner FROM pets"),
                line("same", SLOW),
                line("careless", "SELECT owner FROM pets")));
    try (PostgresServer server = PostgresServer.embedded();
        Connection connection = server.url().connect()) {
      Jdbc.execute(
          connection,
          """
          CREATE SCHEMA app;
          CREATE TYPE app.kind AS ENUM ('cat', 'dog');
          CREATE DOMAIN app.age AS integer CHECK (VALUE >= 0);
          CREATE TABLE app.people (id serial PRIMARY KEY, "Name" text UNIQUE, age app.age);
          CREATE TABLE pets (owner integer NOT NULL REFERENCES app.people, kind app.kind);
          CREATE INDEX ON pets (kind) WHERE owner > 0;
          CREATE VIEW cats AS SELECT * FROM pets WHERE kind = 'cat';
          INSERT INTO app.people SELECT n, 'secret' || n, 1 FROM generate_series(1, 50) n;
          INSERT INTO pets SELECT 1 + n % 20, 'cat' FROM generate_series(1, 200) n""");
      Object[] command = {
        "replay",
        file,
        "--out",
        run,
        "--depth",
        "fast",
        "--time",
        "--forks",
        1,
        "--data-connection",
        server.url().withSecrets()
      };

      Cli first = Cli.run(command);
      assertThat(first.status()).as(first.err()).isZero();
      assertThat(first.out()).contains("Latency in ms on postgres: database postgres, 1 query");
      String records = Files.readString(run.resolve("results.jsonl"));
      assertThat(records).doesNotContain("secret");
      assertThat(records.lines())
          .map(text -> Json.parse(text, JsonNode.class))
          .allMatch(record -> record.get("original_ms").asDouble() > 0)
          .map(
              record -> record.get("verdict").asText() + " " + record.get("timing_status").asText())
          .containsExactly("correct timed", "correct unchanged", "wrong not_correct");

      ObjectNode info = (ObjectNode) Json.MAPPER.readTree(run.resolve("run.json").toFile());
      Files.writeString(run.resolve("run.json"), info.putNull("finished_at").toString());
      assertThat(Cli.run(command).out()).isEqualTo(first.out());
      assertThat(run.resolve("results.jsonl")).hasContent(records);
    }
  }

  private static String line(String agent, String sql) {
    return Json.line(
        Map.of("agent", agent, "task_id", "owners", "slow_query", SLOW, "rewritten_query", sql));
  }
}
