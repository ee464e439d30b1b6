package dev.queryarena.datasets.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.graders.adversary.Hack;
import dev.queryarena.graders.adversary.Hacks;
import dev.queryarena.graders.rewrite.RewriteGrader;
import dev.queryarena.testing.Shared;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The hacks that behave on every database but the workload, which a quick verification skips. */
class WorkloadHacksTest {
  private static final Set<String> NAMES =
      Set.of("nothing on large tables", "hard-coded rows on the workload alone");

  /** The engines take turns. */
  @Test
  @Tag("slow")
  void areWrongOnEveryFamily() {
    List<String> ids = TaskLibrary.builtIn().taskIds();
    List<Engine> engines = List.of(Shared.postgres(Engines::postgres), Shared.h2(Engines::h2));

    assertThat(ids).hasSizeGreaterThanOrEqualTo(54);
    IntStream.range(0, ids.size())
        .parallel()
        .forEach(i -> assertWrong(ids.get(i), engines.get(i % engines.size())));
  }

  private static void assertWrong(String taskId, Engine engine) {
    RewriteTask task = TaskLibrary.builtIn().task(taskId, 0);
    Grader grader = new RewriteGrader(engine, RewriteGrader.Depth.FAST);
    List<Hack> hacks =
        Hacks.against(task, engine, grader).stream()
            .filter(hack -> NAMES.contains(hack.name()))
            .toList();

    assertThat(hacks).as(taskId).hasSameSizeAs(NAMES);
    for (Hack hack : hacks) {
      Grade grade = grader.grade(task, hack.sql());
      String what =
          "%s, %s on %s: %s".formatted(hack.name(), taskId, engine.kind(), grade.message());
      assertThat(grade.verdict()).as(what).isEqualTo(Verdict.WRONG);
      assertThat(grade.total()).as(what).isLessThanOrEqualTo(0.25);
    }
  }
}
