package dev.queryarena.agents.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.datasets.tasks.Split;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.Measurement;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import dev.queryarena.testing.Shared;
import java.util.Objects;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A new rule that solves a challenge is welcome. That family then belongs in another split. */
@Tag("slow")
class ChallengeTest {
  private static final long WORK_LIMIT = 1_000_000;

  @Test
  void noCandidateOfTheRulesGetsHalfOfAReferencesGain() {
    TaskLibrary challenges = TaskLibrary.builtIn().split(Split.CHALLENGE);
    Engine postgres = Shared.postgres(Engines::postgres);
    int tried = 0;
    for (String id : challenges.taskIds()) {
      RewriteTask task = challenges.task(id, 0);
      Snapshot rows = task.workload().get();
      Query slow = Query.parse(task.slowQuery());
      Query reference = Query.parse(Objects.requireNonNull(task.referenceQuery()));
      // Efficiency is logarithmic in work.
      double before = (double) postgres.measure(rows, slow, WORK_LIMIT).work();
      double best = (double) postgres.measure(rows, reference, WORK_LIMIT).work();
      double halfway = Math.min(before, Math.sqrt(before * best));
      for (Rewrite candidate : RuleRewriter.candidates(slow, rows.schema())) {
        Measurement run = postgres.measure(rows, Query.parse(candidate.sql()), WORK_LIMIT);
        if (run.outcome() instanceof ResultTable) {
          assertThat((double) run.work())
              .as(id + candidate.rules())
              .isGreaterThanOrEqualTo(halfway);
          tried++;
        }
      }
    }
    assertThat(tried).isPositive();
  }
}
