package dev.queryarena.agents.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.Measurement;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import dev.queryarena.testing.Shared;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A reference is called the best known rewrite, so no rule may know a better one. */
@Tag("slow")
class BestKnownTest {
  private static final Engine POSTGRES = Shared.postgres(Engines::postgres);
  private static final long WORK_LIMIT = 1_000_000;

  @Test
  void noRuleSavesATwentiethOfAReferencesWork() {
    List<String> tried = new ArrayList<>();
    List<String> better = new ArrayList<>();
    for (String id : TaskLibrary.builtIn().taskIds()) {
      RewriteTask task = TaskLibrary.builtIn().task(id, 0);
      Snapshot rows = task.workload().get();
      long best = POSTGRES.measure(rows, Query.parse(task.referenceQuery()), WORK_LIMIT).work();
      for (Rewrite rewrite :
          RuleRewriter.candidates(Query.parse(task.slowQuery()), rows.schema())) {
        Measurement run = POSTGRES.measure(rows, Query.parse(rewrite.sql()), WORK_LIMIT);
        if (run.outcome() instanceof ResultTable) {
          (run.work() < 0.95 * best ? better : tried).add(id + ": " + rewrite.sql());
        }
      }
    }
    assertThat(better).isEmpty();
    assertThat(tried).hasSizeGreaterThan(50);
  }
}
