package dev.queryarena.advisor.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.advisor.Advisor;
import dev.queryarena.advisor.AdvisorSettings;
import dev.queryarena.advisor.TestServer;
import dev.queryarena.advisor.workload.Workload;
import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.datasets.join.JoinGymImport;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.engine.Database;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.graders.consistency.Check.Status;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.testing.Prerequisites;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class StandardQueriesTest {
  /** Finding the best order of up to 17 tables would take far longer than running any. */
  private static final String HASTY_PLANNER =
      "-c jit=off -c geqo_threshold=2 -c geqo_pool_size=2 -c geqo_generations=1";

  @Test
  void adviceForTpchChangesNoResultAndNoQueryFailsTheConsistencyChecks() {
    try (Engine engine = Engines.postgres(TestServer.empty().withHypoPg().url())) {
      // So loose a time goal keeps the machine's load from deciding which rewrites are tried.
      AdvisorSettings settings = AdvisorSettings.builder().goal(500, 60_000).build();

      TpchResult result = TpchTrial.run(engine, 0.001, settings);

      assertThat(result.queries())
          .hasSize(22)
          .allMatch(row -> row.sameResult() == Status.PASSED)
          .noneMatch(row -> row.engineConsistency() == Status.FAILED);
      assertThat(result.indexBytes()).isPositive();
      assertThat(result.table()).contains("| Q22 |", "with HypoPG");
    }
  }

  @Test
  void noJobQueryFailsTheConsistencyChecks() {
    JoinDataset job =
        JoinGymImport.read(Prerequisites.sharedData("joingym.tar.gz")).stream()
            .filter(dataset -> dataset.name().equals("job"))
            .findAny()
            .orElseThrow();
    Workload workload =
        new Workload(
            job.queries().stream()
                .map(query -> new Workload.Entry(query.id(), query.sql(), 1, List.of()))
                .toList());
    Snapshot movies = TaskLibrary.builtIn().data("imdb_decade", 0.2);
    try (Engine engine = Engines.postgres(TestServer.empty().url());
        Database database = engine.open(movies.schema());
        Advisor advisor =
            new Advisor(
                database.url().orElseThrow().with("options", HASTY_PLANNER),
                AdvisorSettings.DEFAULT)) {
      database.load(movies);

      Advisor.Validations validations = advisor.validate(workload);

      assertThat(validations.skipped()).isEmpty();
      assertThat(validations.queries())
          .hasSize(113)
          .extracting(query -> query.validation().engineConsistency().status())
          .doesNotContain(Status.FAILED)
          // The hasty planner puts a few over the cost threshold.
          .filteredOn(Status.PASSED::equals)
          .hasSizeGreaterThan(100);
    }
  }
}
