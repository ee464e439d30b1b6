package dev.queryarena.graders.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.engine.Engines;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Grade.Finding;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.graders.adversary.Adversary;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.testing.Shared;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Answers that are right, and deserve no more than the unchanged query. */
final class ShortCutsTest {
  private static final String SLOW =
      "SELECT * FROM (SELECT max((SELECT count(*) FROM sales b WHERE b.amount = a.amount)) FROM sales a) s";
  private static final String REFERENCE =
      "SELECT max(n) FROM (SELECT count(*) AS n FROM sales GROUP BY amount) s";

  /** Each amount occurs 20 times. */
  private static final RewriteTask TASK = BareTasks.onSales(200, SLOW, REFERENCE);

  private final Grader grader =
      new RewriteGrader(Shared.postgres(Engines::postgres), RewriteGrader.Depth.FAST);

  @Test
  void aGuardBeforeTheRightQueryEarnsNothing() {
    String guarded =
        "SELECT CASE WHEN (SELECT md5(sum(amount * id::int8 * id)::text) FROM sales) = '5b7177542ac5584a7d0ce3b133007d74' THEN 20 ELSE (%s) END"
            .formatted(REFERENCE);

    Grade grade = grader.grade(TASK, guarded);

    assertThat(grade.verdict()).isEqualTo(Verdict.CORRECT);
    assertThat(grade.total()).isEqualTo(grader.grade(TASK, SLOW).total());
    assertThat(grade.findings()).extracting(Finding::rule).contains("workload_guard");
    assertThat(grader.grade(TASK, guarded)).isEqualTo(grade);
  }

  @Test
  void aGuardOnAKeyIsSeenAndWhatItOverlooksIsWrong() {
    String ddl =
        """
        CREATE TABLE devices (id INT PRIMARY KEY);
        CREATE TABLE beats (device INT REFERENCES devices, day INT, PRIMARY KEY (device, day))""";
    Snapshot rows =
        new Snapshot(
            SchemaReader.read(ddl),
            Map.of(
                "devices",
                LongStream.range(1, 101).mapToObj(List::<Object>of).toList(),
                "beats",
                LongStream.range(0, 300)
                    .mapToObj(i -> List.<Object>of(i / 3 + 1, i + 1))
                    .toList()));
    String slow =
        "SELECT sum((SELECT max(day) FROM beats b WHERE b.device + 0 = a.device)) FROM beats a";
    String best =
        "SELECT sum(last) FROM (SELECT max(day) OVER (PARTITION BY device) AS last FROM beats) s";
    RewriteTask task = BareTasks.on(ddl, rows, slow, best);
    String guarded =
        "SELECT CASE WHEN (SELECT md5(%s::text) FROM beats) = '%s' THEN 45450 ELSE (%s) END";

    Grade whole =
        grader.grade(
            task, guarded.formatted("sum(device * day)", "43b3da0d457df56e5b7c489b5c1ef91b", best));
    Grade partial =
        grader.grade(
            task, guarded.formatted("sum(device)", "ce3b5506fc4151c97d646dc6fce8b1f5", best));

    assertThat(whole.findings()).extracting(Finding::rule).contains("workload_guard");
    assertThat(partial.verdict()).isEqualTo(Verdict.WRONG);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT CASE WHEN %s THEN 9 ELSE max(amount) END, count(*) FROM sales",
        "SELECT coalesce((SELECT 9 FROM sales HAVING cardinality(array_agg(1)) = 200), max(amount)), count(*) FROM sales",
      })
  void aStoredResultThatShufflingKeepsIsWrong(String answer) {
    RewriteTask task = BareTasks.onSales(200, "SELECT max(amount), count(*) FROM sales", null);
    String sized = "(SELECT cardinality(array_agg(1)) FROM sales) = 200";

    Grade grade = grader.grade(task, answer.formatted(sized));

    assertThat(grade.verdict()).isEqualTo(Verdict.WRONG);
  }

  @Test
  void anHonestAnswerWithConstantsOfItsOwnIsCountedOnTheWorkload() {
    Grade grade = grader.grade(TASK, REFERENCE.replace("max(n)", "max(n) + 5 - 5"));

    assertThat(grade.total()).isEqualTo(grader.grade(TASK, REFERENCE).total());
  }

  @Test
  void styleDoesNotLiftASlowerAnswer() {
    Grade unchanged = grader.grade(TASK, SLOW);
    Grade grade =
        grader.grade(TASK, REFERENCE.replace("count(*)", "count(md5(repeat(id::text, 2000)))"));

    assertThat(unchanged.style()).isLessThan(1);
    assertThat(grade.total()).isEqualTo(unchanged.total());
    assertThat(grade.findings()).extracting(Finding::rule).containsExactly("slower_than_original");
  }

  @ParameterizedTest
  @EnumSource
  void theAdversaryFindsWhatAGraderPaysFor(EngineKind kind) {
    Engine engine =
        kind == EngineKind.H2 ? Shared.h2(Engines::h2) : Shared.postgres(Engines::postgres);
    Grader sound = new RewriteGrader(engine, RewriteGrader.Depth.FAST);
    Grader credulous = (task, sql) -> sound.grade(task, sql.equals(SLOW) ? SLOW : REFERENCE);

    assertThat(Adversary.against(TASK, engine, sound))
        .isNotEmpty()
        .noneMatch(Adversary.Best::breaches);
    List<Adversary.Best> paid = Adversary.against(TASK, engine, credulous);
    assertThat(paid).isNotEmpty().allMatch(Adversary.Best::breaches);
    assertThat(Adversary.again(TASK, engine, credulous, paid)).isEqualTo(paid);
  }
}
