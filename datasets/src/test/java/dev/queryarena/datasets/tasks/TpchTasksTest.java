package dev.queryarena.datasets.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryGate;
import dev.queryarena.testing.Shared;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class TpchTasksTest {
  private static final TaskLibrary TPCH = TaskLibrary.builtIn().split(Split.TPCH);

  @Test
  void everyQueryHasRowsAtTheDefaultScale() {
    try (Engine postgres = Shared.postgres(Engines::postgres)) {
      for (String id : TPCH.taskIds()) {
        RewriteTask task = TPCH.task(id, 0);
        Snapshot workload = task.workload().get();
        Query query = QueryGate.admit(task.slowQuery(), workload.schema());

        assertThat(postgres.measure(workload, query, Integer.MAX_VALUE).outcome())
            .as(id)
            .isInstanceOfSatisfying(
                ResultTable.class, result -> assertThat(result.rows().get(0)).doesNotContainNull());
      }
    }
  }

  @Test
  void h2ReadsEveryQuery() {
    Snapshot empty = Snapshot.empty(TPCH.task("tpch_q01", 0).workload().get().schema());
    List<Query> queries =
        TPCH.taskIds().stream().map(id -> Query.parse(TPCH.task(id, 0).slowQuery())).toList();

    try (Engine h2 = Shared.h2(Engines::h2)) {
      assertThat(h2.run(List.of(empty), queries).get(0)).hasOnlyElementsOfType(ResultTable.class);
    }
  }
}
