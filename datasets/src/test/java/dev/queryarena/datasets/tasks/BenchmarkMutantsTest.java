package dev.queryarena.datasets.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.engine.Engines;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.graders.search.HiddenSuite;
import dev.queryarena.graders.search.KillRate;
import dev.queryarena.sql.Query;
import dev.queryarena.testing.Shared;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The queries of TPC-H that take the most rows to reach. A quick verification tries no mutants. */
@Tag("slow")
class BenchmarkMutantsTest {
  @ParameterizedTest
  @ValueSource(strings = {"tpch_q09", "tpch_q11", "tpch_q20", "tpch_q21"})
  void theFastSuiteKillsWhatTheSearchRefutes(String id) {
    RewriteTask task = TaskLibrary.builtIn(0.001).task(id, 0);

    KillRate rate =
        new HiddenSuite(
                Shared.postgres(Engines::postgres),
                task.workload().get().schema(),
                Query.parse(task.slowQuery()),
                List.of())
            .killRate();

    assertThat(rate.killed()).isGreaterThan(30);
    assertThat(rate.missed()).isEmpty();
  }
}
