package dev.queryarena.cli.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.cli.Cli;
import dev.queryarena.datasets.tasks.TaskLibrary;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Holds every built-in family to the bounds of its scores, on both engines. */
@Tag("slow")
class VerifyLibraryTest {
  @Test
  void everyFamilyPasses() {
    List<String> ids = TaskLibrary.builtIn().taskIds();
    List<String> arguments = new ArrayList<>(List.of("tasks", "verify", "--level=quick"));
    ids.forEach(id -> arguments.add("--task=" + id));

    Cli run = Cli.run(arguments.toArray());

    assertThat(run.out()).as(run.err()).contains(2 * ids.size() + " ok, 0 failed, 0 unsupported");
    assertThat(run.status()).isZero();
  }

  @Test
  void soDoesEveryChallengeOnPostgres() {
    Cli run = Cli.run("tasks", "verify", "--level=quick", "--split=challenge", "--engine=postgres");

    assertThat(run.out()).as(run.err()).contains(" ok, 0 failed, 0 unsupported");
    assertThat(run.status()).isZero();
  }
}
