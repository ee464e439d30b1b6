package dev.queryarena.cli.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.queryarena.cli.Cli;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.reports.regression.Baseline;
import dev.queryarena.reports.run.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A run and a baseline as release 0.1.0 wrote them, beside the same answers graded today. */
class GraderVersionTest {
  @TempDir static Path folder;
  private static Path old;
  private static Path oldBaseline;
  private static Path today;

  @BeforeAll
  static void gradeAgain() throws IOException {
    old = copyOfOldRun("old");
    oldBaseline = old.resolve("baseline.json");
    today = folder.resolve("today");
    Cli replay = replay(today);
    assertThat(replay.status()).as(replay.err()).isZero();
  }

  @Test
  void oldScoresAreVersionOneAndCompareWithEachOther() {
    assertThat(Run.open(old).info().graderVersion()).isEqualTo(1);
    assertThat(Baseline.read(oldBaseline).graderVersion()).isEqualTo(1);
    assertThat(Cli.run("compare", "--exact", oldBaseline, old).out())
        .isEqualTo("No regressions.\n");
  }

  @Test
  void whatIsMadeFromARunKeepsItsVersion() {
    for (Path run : List.of(old, today)) {
      int version = run.equals(old) ? 1 : Grader.VERSION;
      Path copy = folder.resolve("copy" + version);
      Path baseline = folder.resolve("baseline" + version + ".json");

      assertThat(Cli.run("report", run, "--out", copy).status()).isZero();
      assertThat(Cli.run("baseline", "save", copy, baseline).status()).isZero();

      assertThat(copy.resolve("index.html")).content().contains("grader version " + version);
      assertThat(baseline).content().contains("\"grader_version\" : " + version);
    }
  }

  @Test
  void aGateAcrossVersionsComparesNothingAndDoesNotPass() {
    Cli compared = Cli.run("compare", oldBaseline, today);

    assertThat(compared.status()).isEqualTo(2);
    assertThat(compared.out())
        .contains("grader version 1 in the baseline", "Not comparable")
        .doesNotContain("No regressions");
    assertThat(Cli.run("compare", "--json", today, old).err()).contains("versions of the grader");
  }

  @Test
  void versionsShareNoLeaderboard() {
    Cli merged = Cli.run("report", old, today, "--out", folder.resolve("merged"));

    assertThat(merged.status()).isEqualTo(2);
    assertThat(merged.err()).contains(old + " has scores of grader version 1", "replay");
    assertThat(folder.resolve("merged")).doesNotExist();
  }

  @Test
  void anOldRunIsNotResumed() throws IOException {
    Path unfinished = copyOfOldRun("unfinished");
    Path info = unfinished.resolve("run.json");
    Files.writeString(
        info, Files.readString(info).replaceFirst("(\"finished_at\" : )\".*\"", "$1null"));

    Cli resumed = replay(unfinished);

    assertThat(resumed.status()).isEqualTo(2);
    assertThat(resumed.err()).contains("a run of grader version 1");
    assertThat(unfinished.resolve("results.jsonl"))
        .hasSameBinaryContentAs(old.resolve("results.jsonl"));
  }

  private static Cli replay(Path out) {
    return Cli.run(
        "replay", old.resolve("results.jsonl"), "--depth", "fast", "--engine=h2", "--out", out);
  }

  private static Path copyOfOldRun(String name) throws IOException {
    Path copy = Files.createDirectory(folder.resolve(name));
    for (String file : List.of("run.json", "results.jsonl", "baseline.json")) {
      Files.write(
          copy.resolve(file),
          Resources.toByteArray(
              Resources.getResource(GraderVersionTest.class, "grader-1/" + file)));
    }
    return copy;
  }
}
