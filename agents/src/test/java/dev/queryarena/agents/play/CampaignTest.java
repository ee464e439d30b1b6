package dev.queryarena.agents.play;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.queryarena.HarnessFault;
import dev.queryarena.agents.llm.LanguageModel;
import dev.queryarena.agents.llm.Message;
import dev.queryarena.agents.llm.ModelAgent;
import dev.queryarena.agents.llm.Reply;
import dev.queryarena.agents.llm.RequestRejected;
import dev.queryarena.agents.llm.RewritePrompt;
import dev.queryarena.agents.play.Episode.Slot;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.env.rewrite.Workbench;
import dev.queryarena.io.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The grader here reads a score off the submission; the command's test uses the real one. */
class CampaignTest {
  private static final Grader SCORE_IS_THE_TEXT =
      (task, sql) -> {
        double total = sql.equals(task.slowQuery()) ? 0.6 : Double.parseDouble(sql);
        return total < 0.5
            ? new Grade(
                Verdict.WRONG,
                total,
                0,
                0,
                0,
                "",
                "INSERT INTO t VALUES (7);",
                null,
                null,
                List.of(),
                false)
            : new Grade(Verdict.CORRECT, total, 1, 0, 0, "", null, null, null, List.of(), false);
      };

  private static final Campaign.Listener STRICT =
      new Campaign.Listener() {
        @Override
        public void starting(int resumed, int remaining) {}

        @Override
        public void played(Episode episode) {}

        @Override
        public boolean tolerates(Slot slot, RuntimeException failure) {
          return false;
        }
      };

  @TempDir Path folder;
  private final List<List<Message>> conversations = new ArrayList<>();
  private Map<String, String> settings = Map.of("model", "scripted");

  private Path file() {
    return folder.resolve("answers.jsonl");
  }

  private LanguageModel script(Object... outcomes) {
    conversations.clear();
    return conversation -> {
      conversations.add(conversation);
      Object outcome = outcomes[conversations.size() - 1];
      if (outcome instanceof RuntimeException failure) {
        throw failure;
      }
      return new Reply("```sql\n" + outcome + "\n```", 10, 1, false);
    };
  }

  private List<Episode> run(LanguageModel model, int samples, int turns, int concurrency)
      throws IOException {
    List<Slot> slots =
        IntStream.range(0, samples)
            .mapToObj(i -> new Slot("easy_select_optimization", 0, i))
            .toList();
    try (Journal journal = Journal.open(file())) {
      return new Campaign(
              "scripted",
              settings,
              new ModelAgent(model, new RewritePrompt(1)),
              TaskLibrary.builtIn(),
              SCORE_IS_THE_TEXT,
              Workbench.NONE,
              turns,
              0)
          .run(slots, journal, concurrency, STRICT);
    }
  }

  @Test
  void laterTurnsSeeTheCounterexampleAndTheBestTurnIsSubmitted() throws IOException {
    Episode episode = run(script(0.1, 0.9, 0.7), 1, 3, 1).get(0);

    assertThat(conversations.get(1).get(3).content())
        .contains("wrong", "INSERT INTO t VALUES (7);");
    assertThat(episode.rewrittenQuery()).isEqualTo("0.9");
    assertThat(episode.inputTokens()).isEqualTo(30);
    assertThat(episode.replies()).hasSize(3);
  }

  @Test
  void episodeEndsAtAPerfectScoreOrWhenTheConversationIsTooLong() throws IOException {
    List<Episode> episodes = run(script(1.0, 0.7, new RequestRejected("too long")), 2, 5, 1);

    assertThat(episodes).extracting(Episode::total).containsExactly(1.0, 0.7);
  }

  @Test
  void resumesAfterAFaultAndATornLine() throws IOException {
    assertThatThrownBy(() -> run(script(0.8, new HarnessFault("down")), 3, 1, 1))
        .hasMessage("down");
    String first = Files.readString(file());
    Files.writeString(file(), first + first.substring(0, first.length() - 9));

    List<Episode> episodes = run(script(0.2, 0.5), 3, 1, 1);

    assertThat(Files.readAllLines(file())).hasSize(3);
    assertThat(run(script(), 3, 1, 1)).isEqualTo(episodes);
    assertThat(Tally.byDifficulty(episodes))
        .extracting(Tally::difficulty, Tally::wrong, Tally::meanTotal, Tally::bestTotal)
        .containsExactly(tuple("easy", 1L, 0.5, 0.8), tuple("all", 1L, 0.5, 0.8));
  }

  @Test
  void answersOfTheFirstGraderAreGradedAgainAndNotAskedForAgain() throws IOException {
    run(script(0.8), 1, 1, 1);
    ObjectNode line = (ObjectNode) Json.MAPPER.readTree(Files.readString(file()));
    line.put("total", 0.99).remove(List.of("grader_version", "task_ungradable", "transcript"));
    Files.writeString(file(), line + "\n");

    assertThat(run(script(0.7), 2, 1, 1)).extracting(Episode::total).containsExactly(0.8, 0.7);
  }

  @Test
  void aTaskThatCannotBeGradedIsLeftOutOfTheMeans() throws IOException {
    List<Episode> episodes = run(script(0.8, 0.9), 2, 1, 1);
    Grade none = Grade.ungradable(Verdict.UNGRADED, "No evidence.");

    assertThat(Tally.byDifficulty(List.of(episodes.get(0), episodes.get(1).regraded(none, none))))
        .extracting(Tally::meanTotal, Tally::failed)
        .containsOnly(tuple(0.8, 0L));
  }

  @Test
  void refusesToMixTwoModelsInOneFile() throws IOException {
    run(script(0.8), 1, 1, 1);
    settings = Map.of("model", "another");

    assertThatThrownBy(() -> run(script(), 2, 1, 1))
        .hasMessageContaining("a run with another model");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"my notes", "{\"agent\":\"mine\"}\n", "null\n", "{\"format_version\":2}\n"})
  void leavesOtherFilesAlone(String contents) throws IOException {
    Files.writeString(file(), contents);

    assertThatThrownBy(() -> run(script(), 1, 1, 1)).hasMessageStartingWith(file() + ":1: ");
    assertThat(file()).hasContent(contents);
  }

  @Test
  @Timeout(60)
  void keepsExactlySoManyRequestsInFlight() throws IOException {
    Phaser three = new Phaser(3);
    AtomicInteger inFlight = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    LanguageModel model =
        conversation -> {
          most.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
          three.arriveAndAwaitAdvance();
          inFlight.decrementAndGet();
          return Reply.of("0.5");
        };

    assertThat(run(model, 12, 1, 3)).hasSize(12);
    assertThat(most).hasValue(3);
  }
}
