package dev.queryarena.cli.advise;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ObjectArrays;
import dev.queryarena.advisor.demo.DemoDatabase;
import dev.queryarena.cli.Browser;
import dev.queryarena.cli.Cli;
import dev.queryarena.cli.Main;
import dev.queryarena.cli.SharedServer;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.testing.MockProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdviseCommandTest {
  private static ConnectionUrl database;
  @TempDir private Path folder;
  private String keys = "";

  @BeforeAll
  static void start() throws SQLException {
    database = SharedServer.createDatabase("advised");
    DemoDatabase.load(database);
  }

  /** The file keeps any real key in the environment out of the test. */
  private Cli advise(Object... arguments) throws IOException {
    Path variables = write(".env", keys + "\nDB_CONNECTION=" + database.withSecrets());
    Object[] command = {"advise", "--env-file", variables};
    return Cli.run(ObjectArrays.concat(command, arguments, Object.class));
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  @Test
  @Tag("slow")
  void appsTimesTheAdviceBesideTheBestIndex() throws IOException {
    Cli run =
        Cli.run(
            "advise",
            "apps",
            "--db-connection",
            database.withSecrets(),
            "--only",
            "job queue",
            "--json");

    // Whether the target is met depends on the machine's load.
    assertThat(run.status()).isIn(0, 1);
    assertThat(run.jsonLines().get(0).at("/queries/0/advice/0").asText())
        .endsWith("(queue, priority DESC, run_at, id) WHERE NOT done");
  }

  @Test
  void theDemoGoesFromAScanToAnIndexWithMeasuredTimes() throws IOException {
    Cli run = advise("--demo", "--json");

    assertThat(run.status()).isZero();
    JsonNode advice = run.jsonLines().get(0);
    assertThat(advice.fieldNames())
        .toIterable()
        .contains("success", "final_query", "actions", "reason", "iterations", "feedback");
    assertThat(advice.at("/analysis/bottlenecks/0/node_type").asText()).isEqualTo("Seq Scan");
    assertThat(advice.at("/final_analysis/summary").asText()).contains("using users_email_idx");
    assertThat(advice.at("/actions/0/type").asText()).isEqualTo("CREATE_INDEX");
    assertThat(advice.at("/metrics/initial_time_ms").asDouble()).isPositive();
    assertThat(advice.at("/metrics/final_time_ms").asDouble()).isPositive();
    assertThat(advice.at("/metrics/improvement_pct").asDouble()).isGreaterThan(90);
    assertThat(advice.at("/validation/engine_consistency/status").asText()).isEqualTo("passed");
  }

  @Test
  void validationAloneExitsOneOnAFinding() throws IOException {
    String wrong = "SELECT id FROM users WHERE last_login = NULL";

    Cli run = advise("--validate-only", "--query", wrong);

    assertThat(run.status()).isOne();
    assertThat(run.out()).contains("is never true", "not whether the query means");
    assertThat(advise("--validate-only", "--query", DemoDatabase.QUERY).status()).isZero();
    assertThat(advise("--query", wrong).status()).isOne();
    assertThat(advise("--no-validation", "--query", wrong).status()).isZero();
  }

  @Test
  void oneBadQueryInAFileDoesNotCostTheOthersTheirAdvice() throws IOException {
    Path file = write("w.sql", DemoDatabase.QUERY + ";\nSELEC nonsense;");

    Cli run = advise("--query-file", file, "--size-budget", "1.5 MB", "--no-validation");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("w.sql:2: line 1, column 1: syntax error");
    assertThat(run.out()).contains("[untested]", "ON public.users (email);", "-- undo: DROP INDEX");
  }

  @Test
  void aModelIsToldThePlanAndItsBadRepliesAreAFault() throws IOException {
    try (MockProvider provider = new MockProvider()) {
      provider.then(200, MockProvider.completion("Looks fine!", "stop"));

      Cli run =
          advise(
              "--query",
              DemoDatabase.QUERY,
              "--base-url",
              provider.url(),
              "--model",
              "mock",
              "--max-iterations",
              1);

      assertThat(run.status()).isEqualTo(3);
      assertThat(run.out()).contains("not one JSON object", "ON public.users (email);");
      assertThat(provider.requests.get(0).body().toString())
          .contains("CREATE TABLE users", "Seq Scan on users")
          .doesNotContain("user4999");
    }
  }

  @Test
  void aKeyAloneListsTheModelsAndANamedOneThinksAsItLikes() throws IOException {
    try (MockProvider provider = new MockProvider()) {
      provider
          .then(200, "{\"data\":[{\"id\":\"todays-model\"}]}")
          .then(
              200, "{\"content\":[{\"type\":\"text\",\"text\":\"{\\\"type\\\":\\\"DONE\\\"}\"}]}");
      keys = "ANTHROPIC_API_KEY=made-up\nANTHROPIC_BASE_URL=" + provider.url();

      Cli unnamed = advise("--query", DemoDatabase.QUERY);
      Cli named = advise("--query", DemoDatabase.QUERY, "--model", "mock");

      assertThat(unnamed.err()).contains("No model is asked", "\n  todays-model");
      assertThat(unnamed.out()).contains("ON public.users (email);");
      assertThat(List.of(unnamed.status(), named.status())).as(named.out()).containsOnly(0);
      assertThat(provider.requests.get(1).body().has("thinking")).isFalse();
    }
  }

  @Test
  void aRefusedLoginIsAFaultThatShowsNoPassword() throws IOException {
    String url = database.as("postgres", "wrong-s3cret").withSecrets();

    Cli run = advise("--db-connection", url, "--query", "SELECT 1");

    assertThat(run.status()).isEqualTo(3);
    assertThat(run.err()).contains("cannot connect").doesNotContain("s3cret");
  }

  @ParameterizedTest
  @CsvSource({
    "postgresql://ann:s3cret@db/shop",
    "--db-connection dbname=shop password=s3cret",
    "--plan postgresql://ann:s3cret@db/shop"
  })
  void aMisplacedConnectionShowsNoPassword(String arguments) throws IOException {
    Cli run = advise((Object[]) arguments.split(" ", -1));

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("***").doesNotContain("s3cret");
  }

  @Test
  void aFilesVariablesGoWithItsOwnConnectionOnly() throws IOException {
    String url = database.withSecrets();
    Path file = write("strict.env", "PGREQUIREAUTH=md5\nDB_CONNECTION=" + url);
    Object[] command = {"advise", "--env-file", file, "--validate-only", "--query", "SELECT 1"};
    Object[] named = {"--db-connection", url};

    assertThat(Cli.run(command).err()).contains("not allowed by requireAuth");
    assertThat(Cli.run(ObjectArrays.concat(command, named, Object.class)).status()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "--query x --plan y, only one of",
    "--validate-only --no-validation, either",
    "--query x --size-budget 200, like 500kB",
    "--query x --statement-timeout 0, timeout must be",
    "--query x --thinking-budget 5, at least 1024",
    "--plan missing.json, no such file"
  })
  void namesAMistakeInTheOptions(String options, String message) throws IOException {
    Cli run = advise((Object[]) options.split(" "));

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(message);
  }

  @Test
  void thePageShowsTheTreeAndKeepsUsersTextAsText() throws IOException {
    Path page = folder.resolve("advice.html");
    String sql = "SELECT * FROM users WHERE email = '<img src=x>' ORDER BY username";
    advise("--query", sql, "--html", page, "--no-validation");

    try (Browser browser = new Browser()) {
      browser.open(page);
      browser.emulate(390, 800, false);

      assertThat(browser.texts(".plan .step b")).isEqualTo(List.of("Sort", "Seq Scan on users"));
      assertThat(browser.find("pre").getText()).isEqualTo(sql);
      assertThat(browser.findAll("img")).isEmpty();
      assertThat(browser.scrollsSideways()).isFalse();
      assertThat(browser.errors()).isEmpty();
    }
  }

  /** In a process of its own, since the chat takes over the real standard input. */
  @Test
  void theChatTakesPipedQueriesAndHonoursValidateOnly() throws Exception {
    ProcessBuilder command =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "advise",
                "--validate-only",
                "--json")
            .redirectInput(
                write("typed", "SELECT id FROM users\nWHERE id = NULL;\nquit\n").toFile())
            .redirectOutput(folder.resolve("out").toFile())
            .redirectError(folder.resolve("err").toFile());
    command.environment().put("DB_CONNECTION", database.withSecrets());

    assertThat(command.start().waitFor()).isZero();
    assertThat(folder.resolve("err")).content().contains("Connected to advised (3 tables)");
    assertThat(folder.resolve("out"))
        .content()
        .hasLineCount(1)
        .contains("null_comparison")
        .doesNotContain("final_query");
  }

  @Test
  void diagnosesASavedPlan() throws IOException {
    Path plan =
        write(
            "plan.json",
            """
            [{"Plan": {"Node Type": "Seq Scan", "Relation Name": "t", "Filter": "(a = 1)",
              "Total Cost": 5000, "Plan Rows": 1}}]""");

    Cli run = advise("--plan", plan);

    assertThat(run.status()).isZero();
    assertThat(run.out()).contains("[high] Seq Scan on t reads the whole table");
  }
}
