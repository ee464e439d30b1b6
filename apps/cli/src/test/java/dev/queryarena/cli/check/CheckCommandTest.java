package dev.queryarena.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.queryarena.cli.Cli;
import dev.queryarena.io.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class CheckCommandTest {
  private static final String DDL = "CREATE TABLE t (id INT PRIMARY KEY, n INT);";
  private static final String ORIGINAL = "SELECT count(*) FROM t";

  @TempDir Path folder;

  @Test
  void showsACounterexampleOnPostgresByDefault() throws IOException {
    Cli run = check("```sql\nSELECT count(n) FROM t;\n```");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out())
        .startsWith("The queries differ on postgres.")
        .containsPattern("INSERT INTO t VALUES \\(-?\\d+, NULL\\);");
  }

  @Test
  void leadsWithAProofAndWhatItReliesOn() throws IOException {
    Cli run = check("SELECT count(id) FROM t");

    assertThat(run.status()).isZero();
    assertThat(run.out()).startsWith("Proved equivalent given NOT NULL t.id.");
  }

  @Test
  void doesNotCallAgreementAProof() throws IOException {
    Cli run =
        check(
            "SELECT cardinality(array_agg(id) || 1) - 1 FROM t",
            "--engine",
            "h2",
            "--effort",
            "0.05");

    assertThat(run.status()).isZero();
    assertThat(run.out()).contains("No difference found", "not a proof");
  }

  @Test
  void namesTheFileOfAQueryThatMayNotRun() throws IOException {
    Cli run = check("DELETE FROM t");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("other.sql");
    assertThat(run.out()).isEmpty();
  }

  @Test
  void givesEveryRowOfAFileItsVerdictInOrder() throws IOException {
    Path pairs =
        Files.write(
            folder.resolve("pairs.jsonl"),
            List.of(
                pair("same", "SELECT count(id) FROM t"),
                "{not json",
                pair("differs", "SELECT count(n) FROM t"),
                pair("typo", "SELECT 1 FROM u"),
                "{\"id\": 7}"));

    Cli run = Cli.run("check", "--pairs", pairs, "--json", "--engine", "h2", "--effort", "0.05");

    List<JsonNode> results = run.jsonLines();
    assertThat(results)
        .extracting(row -> row.get("id").asText())
        .containsExactly("same", pairs + ":2", "differs", "typo", "7");
    assertThat(results)
        .extracting(row -> row.get("verdict").asText())
        .containsExactly("no_difference_found", "error", "different", "error", "error");
    assertThat(results.get(2).get("counterexample").asText()).startsWith("INSERT INTO t");
    assertThat(results.get(3).get("message").asText())
        .startsWith("right: line 1, column 15: there is no table u");
    assertThat(results.get(4).get("message").asText()).endsWith(":5: ddl is missing or empty");
    assertThat(run.status()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"check", "check --schema s.sql a.sql", "check --pairs p.jsonl a.sql b.sql"})
  void explainsItsTwoForms(String line) {
    Cli run = Cli.run(Splitter.on(' ').splitToList(line).toArray());

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("--schema FILE with two query files");
  }

  private static String pair(String id, String right) {
    return Json.line(Map.of("id", id, "ddl", DDL, "left", ORIGINAL, "right", right));
  }

  private Cli check(String other, String... options) throws IOException {
    List<Object> arguments = new ArrayList<>(List.of("check", "--schema"));
    arguments.add(Files.writeString(folder.resolve("schema.sql"), DDL));
    arguments.add(Files.writeString(folder.resolve("original.sql"), ORIGINAL));
    arguments.add(Files.writeString(folder.resolve("other.sql"), other));
    arguments.addAll(List.of(options));
    return Cli.run(arguments.toArray());
  }
}
