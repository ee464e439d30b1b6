package dev.queryarena.cli.agent;

import static dev.queryarena.testing.MockProvider.completion;
import static dev.queryarena.testing.MockProvider.openAiError;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.cli.Cli;
import dev.queryarena.datasets.submissions.SubmissionFile;
import dev.queryarena.datasets.submissions.SubmissionRow;
import dev.queryarena.io.Json;
import dev.queryarena.testing.MockProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgentCommandTest {
  private static final String KEY = "sk-not-a-real-key";
  private static final String RIGHT = "SELECT id FROM notes WHERE stars BETWEEN 20 AND 29";
  private static final String WRONG = "SELECT id FROM notes WHERE stars BETWEEN 20 AND 30";

  @TempDir Path folder;
  private MockProvider provider;
  private Path answers;

  @BeforeEach
  void start() throws IOException {
    provider = new MockProvider();
    answers = folder.resolve("answers.jsonl");
    Files.writeString(folder.resolve("keys"), "OPENAI_API_KEY=" + KEY);
    Files.writeString(
        folder.resolve("pack.yaml"),
        """
        schema_ddl: |
          CREATE TABLE notes (id INT PRIMARY KEY, stars INT);
          CREATE INDEX ON notes (stars);
        tasks:
          - task_id: twenties
            slow_query: SELECT id FROM notes WHERE stars / 10 = 2
        """);
  }

  @AfterEach
  void stop() {
    provider.close();
  }

  private Cli agent(String command, Object... more) {
    Stream<Object> common =
        Stream.of(
            "agent",
            command,
            "--engine=h2",
            "--tasks",
            folder.resolve("pack.yaml"),
            "--out",
            answers);
    return Cli.run(Stream.concat(common, Stream.of(more)).toArray());
  }

  private Cli ask(Object... more) {
    Stream<Object> model =
        Stream.of(
            "--env-file", folder.resolve("keys"), "--base-url", provider.url(), "--model", "mock");
    return agent("run", Stream.concat(model, Stream.of(more)).toArray());
  }

  private static String reply(String sql) {
    return completion("Try this.\n```sql\n" + sql + "\n```", "stop");
  }

  @Test
  void showsTheCounterexampleGoesOnPastARejectionAndResumes() throws IOException {
    Object[] options = {"--samples", 2, "--turns", 2, "--concurrency", 1};
    provider
        .then(400, openAiError("context_length_exceeded", "The prompt is too long."))
        .then(200, reply(WRONG))
        .then(200, reply(RIGHT));

    Cli first = ask(options);

    assertThat(first.status()).as(first.err()).isEqualTo(1);
    assertThat(first.err()).contains("The prompt is too long.", "still to answer: 1");
    assertThat(provider.requests.get(2).body().at("/messages/3/content").asText())
        .contains("Verdict: wrong", "INSERT INTO notes");

    provider.then(200, reply("DROP TABLE notes")).then(200, reply("I give up."));
    Cli second = ask(options);

    assertThat(second.status()).as(second.err()).isZero();
    assertThat(provider.requests).hasSize(5);
    assertThat(second.out().lines().toList().get(2).split(" +"))
        .startsWith("all", "1", "2", "1", "0", "1")
        .endsWith("44", "28");
    assertThat(Files.readString(answers) + second.err())
        .contains(RIGHT, "mock (2 turns)")
        .doesNotContain(KEY);
  }

  @Test
  void toolsAreAnsweredWithinTheirBudgetAndTheTranscriptReachesTheRun() throws IOException {
    String wrong = Json.line(Map.of("query", WRONG));
    provider
        .then(200, MockProvider.toolCalls("check", wrong))
        .then(200, MockProvider.toolCalls("explain", "{broken", "explain", wrong))
        .then(200, reply(RIGHT));
    Path run = folder.resolve("run");

    Cli played = ask("--tools", 2);
    Cli.run("replay", answers, "--tasks", folder.resolve("pack.yaml"), "--engine=h2", "--out", run);

    assertThat(played.status()).as(played.err()).isZero();
    JsonNode last = provider.requests.get(2).body();
    assertThat(last.get("tools").findValuesAsText("name"))
        .containsExactly("explain", "run_on_sample", "check");
    assertThat(last.get("tool_choice").asText()).isEqualTo("none");
    assertThat(last.at("/messages/1/content").asText()).contains("Rows visited", "calls left: 2");
    assertThat(last.at("/messages/3/content").asText()).contains("INSERT INTO", "calls left: 1");
    assertThat(last.at("/messages/5/content").asText()).contains("each takes", "calls left: 0");
    assertThat(last.at("/messages/6/content").asText()).contains("no tool calls are left");
    JsonNode attempt = Json.MAPPER.readTree(run.resolve("results.jsonl").toFile());
    assertThat(attempt.get("agent").asText()).isEqualTo("mock (2 tool calls)");
    assertThat(attempt.get("verdict").asText()).isEqualTo("correct");
    assertThat(attempt.get("transcript")).hasSize(8);
    assertThat(attempt.at("/transcript/2/tool_calls")).isEqualTo(last.at("/messages/2/tool_calls"));
    assertThat(attempt.at("/transcript/3")).isEqualTo(last.at("/messages/3"));
    assertThat(ask("--tools", 2, "--prompt-version", 1).err()).contains("another prompt_version");
  }

  @Test
  void aProvidersFailureIsNotStoredAndADraftEarnsNothing() throws IOException {
    provider.then(200, completion("```sql\nSELECT id FROM", "error"));

    assertThat(ask("--max-retries", 0).status()).isEqualTo(3);
    assertThat(answers).isEmptyFile();

    provider.then(200, completion("<think>Perhaps\n```sql\n" + RIGHT + "\n```\nor", "length"));

    assertThat(ask("--json").jsonLines().get(1).get("mean_total").asDouble()).isZero();
  }

  @Test
  void withNoModelItListsThemAndWritesNothing() {
    provider.then(200, "{\"data\":[{\"id\":\"todays-model\"}]}");

    Cli run = agent("run", "--env-file", folder.resolve("keys"), "--base-url", provider.url());

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("--model", "\n  todays-model");
    assertThat(answers).doesNotExist();
  }

  @Test
  void replayAndGradeReadAWholeReplyAsTheAgentDoes() throws IOException {
    provider.then(200, reply(RIGHT));
    assertThat(ask().status()).isZero();
    JsonNode played = Json.MAPPER.readTree(answers.toFile());
    String whole = played.at("/replies/0").asText();
    Path pack = folder.resolve("pack.yaml");
    Path run = folder.resolve("run");
    Files.writeString(
        answers, Json.line(Map.of("agent", "a", "task_id", "twenties", "rewritten_query", whole)));

    Cli.run("replay", answers, "--tasks", pack, "--engine", "h2", "--out", run);
    Cli graded =
        Cli.run(
            "grade",
            "--tasks",
            pack,
            "--engine",
            "h2",
            "--task",
            "twenties",
            "--sql",
            whole,
            "--json");

    JsonNode replayed = Json.MAPPER.readTree(run.resolve("results.jsonl").toFile());
    assertThat(played.get("verdict").asText()).isEqualTo("correct");
    assertThat(List.of(replayed.get("total"), graded.jsonLines().get(0).get("total")))
        .containsOnly(played.get("total"));
    assertThat(replayed.get("rewritten_query").asText()).isEqualTo(RIGHT);
  }

  @Test
  void theRuleRewriterBeatsTheSlowQuery() throws IOException {
    Cli run = agent("rules", "--json");

    assertThat(run.status()).as(run.err()).isZero();
    JsonNode all = run.jsonLines().get(1);
    assertThat(all.get("mean_total").asDouble())
        .isGreaterThan(all.get("unchanged_total").asDouble() + 0.1);
    assertThat(Json.MAPPER.readTree(answers.toFile()).get("rules").toString())
        .contains("isolate-column");
    List<SubmissionRow> rows = new ArrayList<>();
    SubmissionFile.read(answers, rows::add);
    assertThat(rows).singleElement().asString().contains("twenties", "BETWEEN 20 AND 29");
  }

  @ParameterizedTest
  @CsvSource({
    "--samples, 0, --samples must be from 1",
    "--prompt-version, 3, version must be from 1 to 2",
    "--task, missing, there is no task 'missing'",
    "--thinking-budget, 2048, only with --provider anthropic"
  })
  void refusesBadOptionsBeforeAskingOrWriting(String option, String value, String message) {
    Cli run = ask(option, value);

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(message);
    assertThat(provider.requests).isEmpty();
    assertThat(answers).doesNotExist();
  }
}
