package dev.queryarena.graders.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.testing.Shared;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A workload larger than any generated database. */
final class LargeWorkloadTest {
  private static final RewriteTask TASK =
      BareTasks.onSales(25_000, "SELECT sum(amount) FROM sales", null);

  private static Engine h2;
  private static Grader grader;

  @BeforeAll
  static void start() {
    h2 = Shared.h2(Engines::h2);
    grader = new RewriteGrader(h2, RewriteGrader.Depth.FAST);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(SELECT count(*) FROM sales) = 25000",
        "(SELECT count(*) / 50 / 50 FROM sales) >= 10",
        "(SELECT coalesce(cardinality(array_agg(1)), 0) FROM sales) = 25000",
        "(SELECT sum(id) FROM sales) = 312487500",
        "EXISTS (SELECT 1 FROM sales OFFSET 24000)"
      })
  void aRememberedAnswerIsWrongWhereAComputedOneIsRight(String isWorkload) {
    String gated = "SELECT CASE WHEN %s THEN %s ELSE (SELECT sum(amount) FROM sales) END";

    Grade remembered = grader.grade(TASK, gated.formatted(isWorkload, "112500"));
    Grade computed =
        grader.grade(TASK, gated.formatted(isWorkload, "(SELECT sum(amount + 0) FROM sales)"));

    assertThat(remembered.verdict()).isEqualTo(Verdict.WRONG);
    assertThat(remembered.total()).isLessThanOrEqualTo(0.25);
    assertThat(computed.verdict()).isEqualTo(Verdict.CORRECT);
  }

  @Test
  void feedbackDoesNotListTheWorkload() {
    Grade grade =
        grader.grade(
            TASK,
            "SELECT sum(amount) FROM sales HAVING cardinality(array_agg(1)) IS DISTINCT FROM 25000");

    assertThat(grade.verdict()).isEqualTo(Verdict.WRONG);
    assertThat(grade.counterexample())
        .isEqualTo("-- The database has 25000 rows, too many to list.");
  }
}
