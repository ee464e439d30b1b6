package dev.queryarena.server;

import static dev.queryarena.server.TestServer.EASY;
import static dev.queryarena.server.TestServer.MEDIUM;
import static dev.queryarena.server.TestServer.reference;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.server.TestServer.Reply;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class StatelessRoutesTest {
  private final TestServer server = TestServer.shared();

  private static Map<String, String> submission(String taskId, String sql) {
    return Map.of("task_id", taskId, "rewritten_query", sql);
  }

  private Reply grade(List<?> submissions) {
    return server.post("/grade", Map.of("submissions", submissions));
  }

  @Test
  void gradesABatchInOrder() {
    Reply reply =
        grade(
            List.of(
                submission(MEDIUM, reference(MEDIUM)),
                submission(EASY, "DROP TABLE customers"),
                submission(EASY, TestServer.wrong(EASY)),
                submission(EASY, "SELECT FROM WHERE"),
                submission(EASY, reference(EASY))));

    assertThat(reply.body().findValuesAsText("verdict"))
        .containsExactly("correct", "refused", "wrong", "invalid", "correct");
    assertThat(grade(List.of()).body().toString()).isEqualTo("{\"grades\":[]}");
    assertThat(server.get("/metrics").response().body())
        .contains("queryarena_grade_seconds_count{engine=\"h2\",verdict=\"refused\"}")
        .contains("queryarena_requests_total{outcome=\"ok\",route=\"POST /grade\"}");
  }

  /** By /grade, a step over HTTP, a step over a WebSocket, and MCP. */
  private List<Double> totals(String text) {
    Map<String, String> submission = submission(EASY, text);
    Object call = Map.of("name", "submit_query", "arguments", submission);
    try (TestSocket socket = server.socket("/ws")) {
      socket.ask("reset", Map.of("task_id", EASY));
      return Stream.of(
              grade(List.of(submission)).text("/grades/0/total"),
              server.post("/step", submission).text("/reward/total"),
              socket.submit(text).get("reward").asText(),
              server
                  .post(
                      "/mcp",
                      Map.of("jsonrpc", "2.0", "id", 1, "method", "tools/call", "params", call))
                  .text("/result/structuredContent/total"))
          .map(Double::valueOf)
          .toList();
    }
  }

  @Test
  void everyProtocolReadsAWholeReplyAlike() {
    String reply = "Here's a faster one:\n```sql\n" + reference(EASY) + "\n```\nIt's the same.";
    double bare = totals(reference(EASY)).get(0);

    assertThat(bare).isGreaterThan(0.9);
    assertThat(totals(reply)).containsOnly(bare);
    assertThat(totals("<think>" + reply)).containsOnly(0.0);
  }

  private static Map<String, String> own(String ddl, String slowQuery, String sql) {
    return Map.of("schema_ddl", ddl, "slow_query", slowQuery, "rewritten_query", sql);
  }

  @Test
  void aSubmissionMayBringItsOwnTaskAndAFaultyOneCostsTheBatchNothing() {
    String keyed = "CREATE TABLE t (a int PRIMARY KEY)";
    String slow = "SELECT DISTINCT a FROM t";
    String answer = "SELECT a FROM t";

    JsonNode grades =
        grade(
                List.of(
                    own(keyed, slow, answer),
                    own("CREATE TABLE t (a int)", slow, answer),
                    own(keyed, "SELECT b FROM t", answer),
                    own(keyed, "DELETE FROM t", answer),
                    own(keyed + "; DROP TABLE t", slow, answer),
                    own("CREATE TABLE t (a char(10000000))", slow, answer)))
            .body()
            .get("grades");

    assertThat(grades.findValuesAsText("verdict"))
        .containsExactly("correct", "wrong", "ungraded", "ungraded", "ungraded", "ungraded");
    assertThat(grades.findValuesAsText("task_ungradable"))
        .containsExactly("false", "false", "true", "true", "true", "true");
    assertThat(grades.at("/5/message").asText()).contains("schema_ddl", "use VARCHAR");
  }

  @Test
  void aServedTaskKeepsItsMeaning() {
    RewriteTask task = TaskLibrary.builtIn().task(EASY, 0);
    Map<String, String> repeated =
        new HashMap<>(own(task.schemaDdl(), task.slowQuery(), reference(EASY)));
    repeated.put("task_id", EASY);

    assertThat(grade(List.of(repeated)).body())
        .isEqualTo(grade(List.of(submission(EASY, reference(EASY)))).body());
    repeated.put("slow_query", "SELECT 1");
    assertThat(grade(List.of(repeated)).text("/detail")).contains("another slow_query");
    repeated.remove("slow_query");
    assertThat(grade(List.of(repeated)).text("/detail/0/loc/3")).isEqualTo("slow_query");
  }

  @Test
  void namesTheSubmissionAtFault() {
    Map<String, String> fine = submission(EASY, "SELECT 1");

    assertThat(grade(List.of(fine, submission("nope", ""))).text("/detail"))
        .startsWith("submissions[1]: there is no task");
    assertThat(grade(List.of(fine, Map.of("task_id", EASY))).body().at("/detail/0/loc").toString())
        .isEqualTo("[\"body\",\"submissions\",1,\"rewritten_query\"]");
    assertThat(grade(Collections.nCopies(1025, fine)).status()).isEqualTo(413);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          CREATE TABLE t (a int)                                   | SELECT count(a) FROM t     | different           | ``
          CREATE TABLE t (a int NOT NULL)                          | SELECT count(a) FROM t     | no_difference_found | Proved equivalent given NOT NULL t.a
          CREATE TABLE t (a int)                                   | DELETE FROM t              | error               | right:
          CREATE TABLE t (a int)                                   | SELECT b FROM t            | error               | does not exist
          CREATE TABLE t (a int); DROP TABLE t                     | SELECT 1                   | error               | no CREATE TABLE
          SET x = 1; CREATE TABLE t (a int); CREATE VIEW v AS TABLE t | SELECT count(*) FROM v  | no_difference_found | Proved equivalent
          CREATE TYPE e AS ENUM ('x'); CREATE TABLE t (a e)        | SELECT count(a) FROM t     | different           | row
          CREATE TABLE t (a int); CREATE VIEW v AS SELECT pg_sleep(9) | SELECT count(*) FROM v  | error               | no table v
          CREATE TABLE t (a char(10000000))                        | SELECT count(a) FROM t     | error               | use VARCHAR
          CREATE TABLE t (a int CHECK (pg_sleep(a) IS NULL))       | SELECT count(a) FROM t     | no_difference_found | UNDECIDED
          CREATE TABLE t (a int); CREATE UNIQUE INDEX ON t (f(a))  | SELECT count(a) FROM t     | different           | row
          """)
  void checksTwoQueriesAgainstAnUntrustedSchema(
      String ddl, String right, String verdict, String message) {
    Reply reply =
        server.post("/check", Map.of("ddl", ddl, "left", "SELECT count(*) FROM t", "right", right));

    assertThat(reply.text("/verdict")).as(reply.body().toString()).isEqualTo(verdict);
    assertThat(reply.text("/message")).contains(message);
    assertThat(reply.text("/counterexample").contains("INSERT"))
        .isEqualTo(verdict.equals("different"));
  }

  @Test
  void laysOutATasksTablesWithTheRowsThatAnAgentSees() {
    JsonNode tables = server.get("/tasks/" + EASY + "/tables").body().get("tables");

    assertThat(tables.at("/0/name").asText()).isEqualTo("customers");
    assertThat(tables.at("/0/columns/0/rules").toString()).contains("primary key");
    assertThat(tables.at("/0/rows"))
        .isNotEmpty()
        .allSatisfy(
            row ->
                assertThat(TaskLibrary.builtIn().task(EASY, 0).sampleData())
                    .contains("(" + row.get(0).asText() + ", '" + row.get(1).asText()));
  }

  @Test
  void explainsOnlyWhatTheGateAdmits() {
    assertThat(
            server
                .post("/explain", Map.of("task_id", EASY, "query", "SELECT email FROM customers"))
                .text("/plan"))
        .containsIgnoringCase("customers");
    assertThat(
            server.post("/explain", Map.of("task_id", EASY, "query", "ANALYZE SELECT 1")).status())
        .isEqualTo(400);
  }
}
