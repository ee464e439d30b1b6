package dev.queryarena.datasets.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.engine.Engines;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.graders.rewrite.RewriteGrader;
import dev.queryarena.testing.Shared;
import org.junit.jupiter.api.Test;

/** Tasks whose schema forbids rows that their generated workload has. */
final class ForbiddenRowsTest {
  private static final String DDL =
      """
      CREATE TABLE t (id int PRIMARY KEY, n int NOT NULL);
      CREATE FUNCTION guard() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN IF %s THEN RAISE 'odd'; END IF; RETURN NEW; END $$;
      CREATE TRIGGER guard BEFORE INSERT OR UPDATE ON t FOR EACH ROW EXECUTE FUNCTION guard();
      """;
  private static final String SLOW = "SELECT id FROM t WHERE n % 2 = 0";

  private final Grader grader =
      new RewriteGrader(Shared.postgres(Engines::postgres), RewriteGrader.Depth.FAST);

  @Test
  void aRewriteMayRelyOnATriggerThatCanBeRead() {
    RewriteTask task = AdHocTasks.of("known", DDL.formatted("NEW.n % 2 <> 0"), SLOW);

    assertThat(grader.grade(task, "SELECT id FROM t").verdict()).isEqualTo(Verdict.CORRECT);
    assertThat(grader.grade(task, "SELECT n FROM t").verdict()).isEqualTo(Verdict.WRONG);
  }

  @Test
  void oneThatMayRelyOnAnotherIsNeitherAccusedNorPaid() {
    RewriteTask task = AdHocTasks.of("unknown", DDL.formatted("is_odd(NEW.n)"), SLOW);

    Grade grade = grader.grade(task, "SELECT id FROM t");

    assertThat(grade.verdict()).isEqualTo(Verdict.UNGRADED);
    assertThat(grade.message()).contains("the trigger guard of t");
    assertThat(grade.total()).isZero();
    assertThat(grade.taskUngradable()).isFalse();
    assertThat(grader.grade(task, SLOW).verdict()).isEqualTo(Verdict.CORRECT);
  }
}
