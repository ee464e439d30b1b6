package dev.queryarena.server;

import static dev.queryarena.server.TestServer.EASY;
import static dev.queryarena.server.TestServer.reference;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.HarnessFault;
import dev.queryarena.server.TestServer.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What happens when the server is full, slow, broken or stopping. */
@Timeout(300)
final class PressureTest {
  private static final Map<String, String> RESET = Map.of("task_id", EASY);
  private static final Map<String, String> ACTION = Map.of("rewritten_query", reference(EASY));
  private static final Map<String, Object> BATCH =
      Map.of("submissions", List.of(Map.of("task_id", EASY, "rewritten_query", reference(EASY))));

  private final TestServer.Builder settings = new TestServer.Builder();
  private final CountDownLatch stalled = new CountDownLatch(1);
  private final CountDownLatch resume = new CountDownLatch(1);

  /** Holds up the next call on the engine, and no other. */
  private void stallOnce(TestServer server) {
    server.hindrance =
        () -> {
          server.hindrance = () -> {};
          stalled.countDown();
          resume.await();
        };
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(10);
    }
  }

  private static boolean reads(TestServer server, String gauge, double value) {
    return server.get("/metrics").response().body().contains("queryarena_" + gauge + " " + value);
  }

  @Test
  void healthFollowsTheEngine() {
    try (TestServer server = new TestServer.Builder().start()) {
      server.engineAvailable = false;
      assertThat(server.get("/health").status()).isEqualTo(503);
      server.engineAvailable = true;
      assertThat(server.get("/health").text("/status")).isEqualTo("healthy");
    }
  }

  @Test
  void capacityErrorReachesAClientThatSendsFirst() throws InterruptedException {
    settings.maxEpisodes = 1;
    try (TestServer server = settings.start()) {
      try (TestSocket first = server.socket("/ws")) {
        first.ask("reset", RESET);
        try (TestSocket second = server.socket("/joins/ws")) {
          await(second::hasUnread);
          JsonNode refusal = second.ask("reset", Map.of());
          assertThat(refusal.path("code").asText()).isEqualTo("CAPACITY_REACHED");
          assertThat(refusal.path("max_sessions").asInt()).isEqualTo(1);
          assertThat(second.awaitClose().status()).isEqualTo(1013);
        }
        assertThat(server.post("/reset", RESET).status()).isEqualTo(503);
        assertThat(
                server
                    .post(
                        "/mcp",
                        Map.of("jsonrpc", "2.0", "id", 1, "method", "openenv/session/create"))
                    .text("/error/code"))
            .isEqualTo("-32000");
      }

      await(() -> reads(server, "episodes_open", 0));
      assertThat(server.post("/reset", Map.of("task_id", "nope")).status()).isEqualTo(400);
      for (int episode = 0; episode < 3; episode++) {
        JsonNode action =
            server.post("/joins/reset", Map.of("max_steps", 1)).body().at("/legal_actions/0");
        assertThat(server.post("/joins/step", Map.of("action", action)).text("/truncated"))
            .isEqualTo("true");
      }
    }
  }

  @Test
  void idleEpisodesExpireWithAReason() throws InterruptedException {
    settings.idleTime = Duration.ofMillis(200);
    try (TestServer server = settings.start();
        TestSocket socket = server.socket("/ws")) {
      String id = server.post("/reset", RESET).text("/session_id");

      assertThat(socket.awaitClose().reason()).contains("expired");
      assertThat(socket.receive().at("/data/code").asText()).isEqualTo("SESSION_ERROR");
      await(() -> reads(server, "episodes_open", 0));
      assertThat(server.get("/state?session_id=" + id).text("/detail"))
          .contains("may have expired");
    }
  }

  @Test
  void answersPingsAndSaysBusyWhileGradingThenFinishesBeforeItStops() throws InterruptedException {
    settings.workers = 1;
    settings.queueSize = 1;
    try (TestServer server = settings.start();
        TestSocket running = server.socket("/ws");
        TestSocket refused = server.socket("/ws")) {
      running.ask("reset", RESET);
      refused.ask("reset", RESET);
      stallOnce(server);
      running.send("step", ACTION);
      stalled.await();
      CompletableFuture<Reply> waiting =
          CompletableFuture.supplyAsync(() -> server.post("/grade", BATCH));
      await(() -> reads(server, "queue_waiting", 1));

      assertThat(running.answersPing()).isTrue();
      assertThat(refused.ask("step", ACTION).path("reason").asText()).isEqualTo("busy");
      assertThat(refused.ask("state", Map.of()).path("step_count").asInt()).isZero();
      Reply busy = server.post("/grade", BATCH);
      assertThat(busy.status()).isEqualTo(503);
      assertThat(busy.response().headers().firstValue("Retry-After")).isPresent();

      CompletableFuture<Void> stopping =
          CompletableFuture.runAsync(server::close, work -> new Thread(work).start());
      await(() -> server.get("/health").status() == 503);
      assertThat(refused.ask("reset", RESET).path("message").asText()).contains("shutting down");
      resume.countDown();
      stopping.join();

      assertThat(running.receive().at("/data/reward").asDouble()).isGreaterThanOrEqualTo(0.9);
      assertThat(waiting.join().text("/grades/0/verdict")).isEqualTo("correct");
      assertThat(running.awaitClose().reason()).isEqualTo("the server is shutting down");
    }
  }

  @Test
  void neitherALateGradeNorAFaultCountsAsAStep() throws InterruptedException {
    try (TestServer server = settings.start()) {
      server.post("/reset", RESET);
      server.hindrance =
          () -> {
            throw new HarnessFault("a test broke the engine on purpose");
          };
      Reply fault = server.post("/step", ACTION);
      assertThat(fault.status()).isEqualTo(500);
      assertThat(fault.body().toString())
          .contains("harness_fault")
          .doesNotContain("reward", "on purpose");
      assertThat(server.post("/grade", BATCH).status()).isEqualTo(500);

      stallOnce(server);
      assertThat(server.post("/step", Map.of("action", ACTION, "timeout_s", 0.2)).text("/reason"))
          .isEqualTo("busy");
      resume.countDown();
      await(() -> reads(server, "workers_busy", 0));

      assertThat(server.get("/state").text("/step_count")).isEqualTo("0");
      assertThat(server.post("/step", ACTION).text("/reward/breakdown/verdict"))
          .isEqualTo("correct");
    }
  }

  @Test
  void aClientWhoseQueryRanAwayNoLongerHoldsUpTheOthers() throws InterruptedException {
    settings.workers = 1;
    try (TestServer server = settings.start();
        TestSocket runaway = server.socket("/ws")) {
      // Graders of a task would wait for one that stalled while building its suite.
      server.post("/grade", BATCH);
      runaway.ask("reset", Map.of("task_id", EASY, "max_steps", 2));
      String tooManyRows =
          "SELECT count(*) FROM generate_series(1, 100000) a(n), generate_series(1, 100000) b(n) WHERE a.n + b.n < 0";
      assertThat(runaway.submit(tooManyRows).at("/observation/feedback/verdict").asText())
          .isEqualTo("timeout");
      stallOnce(server);
      runaway.send("step", ACTION);
      stalled.await();

      assertThat(server.post("/grade", BATCH).text("/grades/0/verdict")).isEqualTo("correct");
      assertThat(runaway.hasUnread()).isFalse();
      resume.countDown();
    }
  }
}
