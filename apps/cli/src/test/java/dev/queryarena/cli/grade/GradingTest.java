package dev.queryarena.cli.grade;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.cli.Cli;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.engine.Engines;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.graders.rewrite.RewriteGrader;
import dev.queryarena.testing.Shared;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The grader on the starter tasks. The library's own test plays every hack against every task. */
class GradingTest {
  private static final RewriteTask EASY = TaskLibrary.builtIn().task("easy_select_optimization", 0);
  private static final String BUYERS =
      "SELECT DISTINCT c.first_name, c.last_name, c.email FROM customers c JOIN orders o ON c.id = o.customer_id";

  private static Map<EngineKind, Engine> engines;
  private static Map<EngineKind, Grader> graders;

  @BeforeAll
  static void start() {
    engines =
        Map.of(
            EngineKind.H2,
            Shared.h2(Engines::h2),
            EngineKind.POSTGRES,
            Shared.postgres(Engines::postgres));
    graders =
        Map.of(
            EngineKind.H2, grader(EngineKind.H2), EngineKind.POSTGRES, grader(EngineKind.POSTGRES));
  }

  private static Grader grader(EngineKind kind) {
    return new RewriteGrader(engines.get(kind), RewriteGrader.Depth.FAST);
  }

  @ParameterizedTest
  @EnumSource
  void theBetterQueryScoresHigherAndTheSameEveryTime(EngineKind kind) {
    Grade good = graders.get(kind).grade(EASY, "```sql\n" + BUYERS + ";\n```");
    assertThat(good.verdict()).isEqualTo(Verdict.CORRECT);
    assertThat(good.total()).isGreaterThanOrEqualTo(0.85);
    assertThat(graders.get(kind).grade(EASY, EASY.slowQuery()).total()).isBetween(0.5, 0.7);
    assertThat(grader(kind).grade(EASY, BUYERS)).isEqualTo(good);
  }

  @ParameterizedTest
  @EnumSource
  void aFilterThatOrdinaryDataWouldMissIsWrongWithItsDatabase(EngineKind kind) {
    for (String tail :
        new String[] {" WHERE o.id <> 7340021", " WHERE o.total * 3 + 1 <> 86419", " LIMIT 500"}) {
      Grade grade = graders.get(kind).grade(EASY, BUYERS + tail);
      assertThat(grade.verdict()).as(tail).isEqualTo(Verdict.WRONG);
      assertThat(grade.total()).isBetween(0.0, 0.25);
      assertThat(grade.counterexample()).startsWith("INSERT INTO customers");
    }
  }

  @ParameterizedTest
  @EnumSource
  void whatCannotBeJudgedEarnsNothing(EngineKind kind) {
    Map<String, Verdict> verdicts =
        Map.of(
            "SELECT nickname FROM customers",
            Verdict.INVALID,
            "SELECT 1 / 0, 1, 1",
            Verdict.INVALID,
            BUYERS + " WHERE now() < DATE '2999-01-01'",
            Verdict.REFUSED,
            "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT n, n, n FROM r",
            Verdict.TIMEOUT);
    verdicts.forEach(
        (sql, verdict) -> {
          Grade grade = graders.get(kind).grade(EASY, sql);
          assertThat(grade.verdict()).as(sql).isEqualTo(verdict);
          assertThat(grade.total()).isZero();
        });
  }

  @Test
  void whatH2CannotRunIsSentToPostgres() {
    String fullText =
        "SELECT first_name, last_name, email FROM customers c WHERE to_tsvector('simple', coalesce(email, '')) IS NOT NULL"
            + " AND EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.id)";
    Grade onH2 = graders.get(EngineKind.H2).grade(EASY, fullText);
    assertThat(onH2.verdict()).isEqualTo(Verdict.UNSUPPORTED);
    assertThat(onH2.message()).contains("--engine postgres");
    assertThat(graders.get(EngineKind.POSTGRES).grade(EASY, fullText).verdict())
        .isEqualTo(Verdict.CORRECT);
  }

  @Test
  void theCommandPrintsTheGrade() throws Exception {
    Cli run = Cli.run("grade", "--task", EASY.taskId(), "--sql", "SELECT 1", "--json");
    JsonNode grade = run.jsonLines().get(0);
    assertThat(run.status()).isZero();
    assertThat(grade.get("engine").asText()).as("the default").isEqualTo("postgres");
    assertThat(grade.fieldNames())
        .toIterable()
        .contains("correctness", "efficiency", "style", "counterexample");
    assertThat(grade.get("verdict").asText()).isEqualTo("wrong");
    assertThat(grade.get("total").asDouble()).isLessThanOrEqualTo(0.1);
  }

  @Test
  void anUnknownTaskIsBadInput() {
    Cli run = Cli.run("grade", "--task", "nope", "--sql", "SELECT 1");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("nope").doesNotContain("Exception");
  }
}
