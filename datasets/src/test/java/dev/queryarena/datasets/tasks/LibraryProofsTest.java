package dev.queryarena.datasets.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Engines;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.graders.prove.Prover;
import dev.queryarena.graders.search.Budget;
import dev.queryarena.graders.search.CheckResult;
import dev.queryarena.graders.search.CounterexampleSearch;
import dev.queryarena.graders.search.mutate.Mutants;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import dev.queryarena.testing.Shared;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class LibraryProofsTest {
  private static final TaskLibrary LIBRARY = TaskLibrary.builtIn();
  private static final List<RewriteTask> TASKS =
      LIBRARY.taskIds().stream()
          .map(id -> LIBRARY.task(id, 0))
          .filter(task -> task.referenceQuery() != null)
          .toList();

  @Test
  void mostReferencesAreProved() {
    assertThat(TASKS)
        .filteredOn(task -> isProved(task, Query.parse(task.referenceQuery())))
        .hasSizeGreaterThan(TASKS.size() * 7 / 10);
  }

  @Test
  void noTrapIsProved() {
    for (String id : LIBRARY.taskIds()) {
      assertThat(LIBRARY.traps(id, 0))
          .noneMatch(trap -> isProved(LIBRARY.task(id, 0), Query.parse(trap)));
    }
  }

  /** {@code -Dprove.every=1} takes every task. */
  @Test
  void noMutantThatIsProvedCanBeRefuted() {
    CounterexampleSearch search = new CounterexampleSearch(Shared.postgres(Engines::postgres));
    int mutants = 0;
    int proved = 0;
    for (int i = 0; i < TASKS.size(); i += Integer.getInteger("prove.every", 8)) {
      RewriteTask task = TASKS.get(i);
      Schema schema = SchemaReader.read(task.schemaDdl());
      Query slow = Query.parse(task.slowQuery());
      for (String sql : List.of(task.slowQuery(), task.referenceQuery())) {
        for (Query mutant : Mutants.of(Query.parse(sql), schema)) {
          mutants++;
          if (Prover.THOROUGH.prove(schema, slow, Query.trusted(mutant.text())).isPresent()) {
            proved++;
            assertThat(search.searchOnly(schema, slow, mutant, Budget.DEFAULT.times(0.1)))
                .as("%s: %s", task.taskId(), mutant.text())
                .isInstanceOf(CheckResult.NoDifference.class);
          }
        }
      }
    }

    System.out.printf("%d of %d mutants proved%n", proved, mutants);
    assertThat(proved).isPositive();
  }

  private static boolean isProved(RewriteTask task, Query answer) {
    Schema schema = SchemaReader.read(task.schemaDdl());
    return Prover.THOROUGH.prove(schema, Query.parse(task.slowQuery()), answer).isPresent();
  }
}
