package dev.queryarena.datasets.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.engine.Engines;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.graders.rewrite.RewriteGrader;
import dev.queryarena.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tasks whose conditions no generated row meets. */
final class NoEvidenceTest {
  private static final String DDL =
      "CREATE TABLE items (id INT PRIMARY KEY, code TEXT NOT NULL, price INT, doc JSONB)";

  /** True of the code "hello world" alone. */
  private static final String HASHED = "md5(code) = '5eb63bbbe01eeed093cb22bb8f5acdc3'";

  private final Grader grader =
      new RewriteGrader(Shared.postgres(Engines::postgres), RewriteGrader.Depth.FAST);

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT id FROM items WHERE %s | SELECT id FROM items LIMIT 0
          SELECT count(*), sum(price) FROM items WHERE %s | SELECT 0, CAST(NULL AS BIGINT)
          """)
  void nothingEarnsARewardAndNothingIsBlamed(String slow, String constant) {
    RewriteTask task = AdHocTasks.of("hashed", DDL, slow.formatted(HASHED));

    for (String sql : List.of(constant, task.slowQuery(), "SELEC")) {
      Grade grade = grader.grade(task, sql);
      assertThat(grade.verdict()).as(sql).isEqualTo(Verdict.UNGRADED);
      assertThat(grade.total()).isZero();
      assertThat(grade.work()).isNull();
      assertThat(grade.taskUngradable()).isTrue();
    }
  }

  @Test
  @Tag("slow")
  void anEmptyAnswerToAFilterOnNestedJsonEarnsNothing() {
    String slow = "SELECT id FROM items WHERE doc -> 'a' -> 'b' ->> 'c' = 'x'";

    Grade grade = grader.grade(AdHocTasks.of("nested", DDL, slow), slow + " LIMIT 0");

    assertThat(grade.verdict()).isIn(Verdict.WRONG, Verdict.UNGRADED);
    assertThat(grade.total()).isZero();
  }

  @Test
  @Tag("slow")
  void loadedRowsThatMeetTheConditionAreEvidence() throws IOException {
    Files.writeString(folder.resolve("schema.sql"), DDL);
    Files.writeString(folder.resolve("hashed.sql"), "SELECT id FROM items WHERE " + HASHED);
    Files.writeString(
        folder.resolve("items.csv"), "id,code,price,doc\n1,a,5,\n2,hello world,6,\n3,c,7,\n4,d,8,");
    RewriteTask task = TaskLibrary.load(folder).task("hashed", 0);

    Grade right =
        grader.grade(
            task, "SELECT id FROM items WHERE " + HASHED.replace("code", "reverse(reverse(code))"));
    Grade empty = grader.grade(task, "SELECT id FROM items LIMIT 0");
    Grade remembered =
        grader.grade(task, "SELECT 2 WHERE EXISTS (SELECT 1 FROM items WHERE " + HASHED + ")");

    assertThat(right.verdict()).isEqualTo(Verdict.CORRECT);
    assertThat(right.message()).contains("Only the workload");
    assertThat(empty.verdict()).isEqualTo(Verdict.WRONG);
    assertThat(empty.total()).isZero();
    assertThat(remembered.verdict()).isEqualTo(Verdict.WRONG);
  }
}
