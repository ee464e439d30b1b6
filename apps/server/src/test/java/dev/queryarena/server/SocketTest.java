package dev.queryarena.server;

import static dev.queryarena.server.TestServer.EASY;
import static dev.queryarena.server.TestServer.MEDIUM;
import static dev.queryarena.server.TestServer.reference;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.agents.tools.EngineWorkbench;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.env.Reset;
import dev.queryarena.env.Step;
import dev.queryarena.env.join.JoinEnvironment;
import dev.queryarena.env.join.JoinGame;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.env.join.JoinObservation;
import dev.queryarena.env.rewrite.RewriteEnvironment;
import dev.queryarena.env.rewrite.RewriteTool;
import dev.queryarena.io.Json;
import dev.queryarena.server.load.LoadGenerator;
import dev.queryarena.server.load.Round;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

final class SocketTest {
  private final TestServer server = TestServer.shared();

  @ParameterizedTest
  @CsvSource({"'', task_id", "/joins, query_id"})
  void aResetDrawsFromTrainUnlessItNamesASplit(String base, String id) {
    TestServer shared = TestServer.shared();
    List<String> train = shared.get(base + "/tasks?split=train").body().findValuesAsText("id");
    List<String> test = shared.get(base + "/tasks?split=test").body().findValuesAsText("id");
    try (TestSocket socket = shared.socket(base + "/ws")) {
      for (int i = 0; i < 12; i++) {
        Object options = i == 0 ? Map.of("seed", 0) : Map.of();
        assertThat(socket.ask("reset", options).at("/observation/" + id).asText()).isIn(train);
      }
      assertThat(socket.ask("reset", Map.of("split", "test")).at("/observation/" + id).asText())
          .isIn(test);
      assertThat(socket.ask("reset", Map.of(id, test.get(0))).at("/observation/" + id).asText())
          .isEqualTo(test.get(0));
    }
  }

  @Test
  void playsAnEpisodeOfSeveralSteps() {
    try (TestSocket socket = server.socket("/ws")) {
      JsonNode first =
          socket.ask(
              "reset", Map.of("task_id", MEDIUM, "max_steps", 2, "episode_id", "e1", "unknown", 1));
      JsonNode wrong = socket.submit(TestServer.wrong(MEDIUM));
      JsonNode state = socket.ask("state", Map.of());
      assertThat(wrong.at("/observation/feedback/counterexample").asText()).contains("INSERT INTO");
      assertThat(wrong.path("done").asBoolean()).isFalse();
      assertThat(state.path("episode_id").asText()).isEqualTo("e1");
      assertThat(state.path("step_count").asInt()).isEqualTo(1);
      assertThat(first.toString() + wrong + state)
          .doesNotContain(Json.line(reference(MEDIUM)), "reference_query");

      JsonNode right = socket.submit(reference(MEDIUM));
      assertThat(right.path("done").asBoolean()).isTrue();
      assertThat(wrong.path("reward").asDouble() + right.path("reward").asDouble())
          .isCloseTo(right.at("/observation/feedback/total").asDouble(), within(1e-9));

      socket.send(Map.of("type", "close"));
      assertThat(socket.awaitClose().status()).isEqualTo(1000);
      assertThat(socket.hasUnread()).isFalse();
    }
  }

  @Test
  void answersEveryMessageOnceAndInOrderWhateverIsWrongWithIt() {
    try (TestSocket socket = server.socket("/ws")) {
      Map<String, String> action = Map.of("rewritten_query", reference(EASY));
      socket.send("step", action);
      socket.send("reset", Map.of("task_id", EASY));
      socket.send("step", action);
      socket.send("{not json");
      socket.socket.sendBinary(ByteBuffer.allocate(1), true).join();
      socket.send("dance", Map.of());
      socket.send("[]");
      socket.send("step", Map.of("rewritten_query", 1));
      socket.send("reset", Map.of("task_id", "nope"));
      socket.send("step", action);
      socket.send(Map.of("type", "state"));

      assertThat(
              Stream.generate(socket::receive)
                  .limit(11)
                  .map(reply -> reply.at("/data/code").asText(reply.get("type").asText())))
          .containsExactly(
              "EXECUTION_ERROR",
              "observation",
              "observation",
              "INVALID_JSON",
              "INVALID_JSON",
              "UNKNOWN_TYPE",
              "VALIDATION_ERROR",
              "VALIDATION_ERROR",
              "EXECUTION_ERROR",
              "EXECUTION_ERROR",
              "state");
    }
  }

  @Test
  void gradesAnOverlongQueryAndClosesOnAnOverlongMessage() {
    try (TestSocket socket = server.socket("/ws")) {
      socket.ask("reset", Map.of("task_id", EASY));
      assertThat(
              socket
                  .submit("SELECT 1" + " + 1".repeat(50_000))
                  .at("/observation/feedback/verdict")
                  .asText())
          .isEqualTo("refused");

      var unused = socket.socket.sendText(" ".repeat(ServerSettings.BODY_BYTES + 1), true);
      assertThat(socket.awaitClose().status()).isEqualTo(1009);
    }
  }

  @Test
  void drawsTheTasksThatTheLibraryDrawsFromASeed() {
    RewriteEnvironment local =
        new RewriteEnvironment(
            TaskLibrary.builtIn(),
            (task, sql) -> null,
            1,
            new EngineWorkbench(TestServer.H2, TaskLibrary.builtIn()),
            RewriteTool.USUAL_BUDGET);
    try (TestSocket socket = server.socket("/ws")) {
      assertThat(socket.ask("reset", Map.of("seed", 7)).get("observation").toString())
          .isEqualTo(Json.line(local.reset(Reset.seeded(7))));
      assertThat(socket.ask("reset", Map.of()).get("observation").toString())
          .isEqualTo(Json.line(local.reset(Reset.any())));
    }
  }

  @ParameterizedTest
  @FieldSource("dev.queryarena.env.join.JoinMode#ALL")
  void playsJoinsAsTheLibraryDoes(JoinMode mode) throws IOException {
    JoinEnvironment local =
        new JoinEnvironment(JoinGame.create(TestServer.SHOP.get().drawnQueries(), mode));
    try (TestSocket socket = server.socket("/joins/ws")) {
      JoinObservation expected = local.reset(Reset.seeded(3));
      JsonNode reply =
          socket.ask(
              "reset", Map.of("seed", 3, "bushy", mode.bushy(), "cartesian", mode.cartesian()));
      assertThat(socket.ask("step", Map.of("action", -1)).path("message").asText())
          .contains("not legal");

      while (!reply.get("done").asBoolean()) {
        int action = expected.legalActions().get(0);
        Step<JoinObservation, Double> step = local.step(action);
        expected = step.observation();
        reply = socket.ask("step", Map.of("action", action));
        assertThat(Json.MAPPER.treeToValue(reply.get("observation"), JoinObservation.class))
            .isEqualTo(expected);
        assertThat(reply.get("reward").asDouble()).isEqualTo(step.reward());
      }

      assertThat(reply.at("/observation/score/multiple").asDouble()).isGreaterThanOrEqualTo(1);
      assertThat(socket.ask("reset", Map.of()).at("/observation/query_id").asText())
          .isEqualTo(local.reset(Reset.any()).queryId());
    }
  }

  @Test
  void keepsManyClientsApartBesideARunaway() {
    LoadGenerator load = new LoadGenerator(60, Duration.ofMillis(1), null);
    var tasks = Stream.of(EASY, MEDIUM).map(id -> TaskLibrary.builtIn().task(id, 0)).toList();

    Round rewrites = load.rewrites(server.uri("/"), tasks, EngineKind.H2, 60);
    Round joins = load.joins(server.uri("/"), "shop");

    assertThat(List.of(rewrites, joins))
        .allSatisfy(round -> assertThat(round.firstProblem()).isNull());
    assertThat(rewrites.steps()).isEqualTo(59);
    assertThat(rewrites.runaways()).isEqualTo(1);
    assertThat(joins.steps()).isEqualTo(60);
  }

  @Test
  void joinMessagesThatSpanManyReadsAreAnsweredInOrder() {
    try (TestSocket socket = server.socket("/joins/ws")) {
      for (int i = 0; i < 100; i++) {
        String padding = " ".repeat(i % 10 == 0 ? 200_000 : i);
        socket.send(
            "{\"type\":\"reset\",%s\"data\":{\"episode_id\":\"e%d\"}}".formatted(padding, i));
      }

      for (int i = 0; i < 100; i++) {
        assertThat(socket.receive().at("/data/episode_id").asText()).isEqualTo("e" + i);
      }
      assertThat(socket.answersPing()).isTrue();
    }
  }

  @Test
  void loadGeneratorNoticesErrors() {
    Round round = new LoadGenerator(2, Duration.ofMillis(1), null).emptySteps(server.uri("/"));

    assertThat(round.wrong()).isEqualTo(2);
    assertThat(round.firstProblem()).contains("rewritten_query");
  }
}
