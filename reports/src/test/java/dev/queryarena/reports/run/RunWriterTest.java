package dev.queryarena.reports.run;

import static dev.queryarena.reports.SampleRecords.correct;
import static dev.queryarena.reports.SampleRecords.info;
import static dev.queryarena.reports.SampleRecords.join;
import static dev.queryarena.reports.SampleRecords.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.queryarena.InputException;
import dev.queryarena.reports.run.RunWriter.Existing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunWriterTest {
  private static final List<Attempt> ATTEMPTS =
      List.of(
          correct("é", "t", 1), new UngradedRow(null, null, "f:2", "broken"), join("a", "1", 2));

  @TempDir Path folder;

  @Test
  void resumesFromAnyByteWithNothingLostOrDoubled() throws IOException {
    Path results = RunFile.RESULTS.in(folder);
    RunInfo info = info("input");
    appendAll(info);
    byte[] whole = Files.readAllBytes(results);

    for (int length = 0; length <= whole.length; length++) {
      Files.write(results, Arrays.copyOf(whole, length));
      appendAll(info);

      assertThat(results).hasBinaryContent(whole);
    }
  }

  @Test
  void recordsReadBackAsTheyWereWritten() throws IOException {
    run(folder, ATTEMPTS.toArray(Attempt[]::new));

    assertThat(attempts(Run.open(folder))).isEqualTo(ATTEMPTS);
    assertThat(RunFile.RESULTS.in(folder))
        .content()
        .contains("\"engine\":\"h2\"", "\"verdict\":\"correct\",\"total\":1.0");
  }

  @Test
  void aRunOfOtherInputIsReplacedOnlyOnRequest() throws IOException {
    appendAll(info("first"));
    Files.writeString(folder.resolve("notes.txt"), "mine");

    assertThatThrownBy(() -> RunWriter.open(folder, info("second"), Existing.KEEP))
        .hasMessageContaining("--overwrite");
    assertThat(RunFile.RESULTS.in(folder)).content().hasLineCount(3);
    try (RunWriter writer = RunWriter.open(folder, info("second"), Existing.REPLACE)) {
      assertThat(writer.attempts()).isZero();
    }
    assertThat(folder.resolve("notes.txt")).hasContent("mine");
  }

  @Test
  void aStrangersPageIsNotOverwritten() throws IOException {
    Files.writeString(folder.resolve("index.html"), "mine");

    assertThatThrownBy(() -> appendAll(info("input")))
        .hasMessageContaining("a file named index.html");
  }

  @Test
  void anArchivedRunStaysReadable() throws IOException {
    run(folder, ATTEMPTS.get(0));
    Run second = run(folder, ATTEMPTS.get(2));

    assertThat(attempts(second)).containsExactly(ATTEMPTS.get(2));
    assertThat(second.history())
        .map(RunWriterTest::attempts)
        .containsExactly(List.of(ATTEMPTS.get(0)));
  }

  @Test
  void twoWritersCannotShareAFolder() throws IOException {
    try (RunWriter first = RunWriter.open(folder, info("input"), Existing.KEEP)) {
      first.append(ATTEMPTS.get(0));

      assertThatThrownBy(() -> appendAll(info("input"))).hasMessageContaining("another command");
    }
  }

  @Test
  void unfinishedNewerAndDamagedRunsAreRefused() throws IOException {
    appendAll(info("input"));
    assertThatThrownBy(() -> Run.open(folder)).hasMessageContaining("not finished");

    Run run = run(folder, ATTEMPTS.get(0));
    Files.writeString(run.file(RunFile.RESULTS), "\n{\"kind\":\"rewrite\"}\n");
    assertThatThrownBy(() -> attempts(run))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("results.jsonl:2");

    Files.writeString(
        run.file(RunFile.INFO), "{\"format\":\"queryarena-run\",\"format_version\":3}");
    assertThatThrownBy(() -> Run.open(folder)).hasMessageContaining("version 3 is newer");
  }

  @Test
  void mergingCountsARepeatedRunOnce() throws IOException {
    Run a = run(folder.resolve("a"), ATTEMPTS.get(0));
    Run again = run(folder.resolve("again"), ATTEMPTS.get(0));
    Run b = run(folder.resolve("b"), ATTEMPTS.get(2));

    Run merged = RunMerger.merge(List.of(a, again, b), folder.resolve("merged"), Existing.KEEP);

    assertThat(attempts(merged)).containsExactly(ATTEMPTS.get(0), ATTEMPTS.get(2));
    assertThatThrownBy(() -> RunMerger.merge(List.of(a, b), a.folder(), Existing.REPLACE))
        .hasMessageContaining("one of the runs");
  }

  @Test
  void joinsOfAnyVersionMergeAndTheRewritesKeepTheirs() throws IOException {
    Run rewrites = run(folder.resolve("rewrites"), 1, ATTEMPTS.get(0));
    Run joins = run(folder.resolve("joins"), ATTEMPTS.get(2));

    Run merged = RunMerger.merge(List.of(rewrites, joins), folder.resolve("merged"), Existing.KEEP);

    assertThat(attempts(merged)).hasSize(2);
    assertThat(merged.info().graderVersion()).isEqualTo(1);
  }

  @Test
  void theSameInputAndCommitDoNotResumeUnderAnotherGrader() throws IOException {
    appendAll(info("input", 1));

    assertThatThrownBy(() -> appendAll(info("input"))).hasMessageContaining("grader version 1");
  }

  private void appendAll(RunInfo info) throws IOException {
    try (RunWriter writer = RunWriter.open(folder, info, Existing.KEEP)) {
      ATTEMPTS.forEach(writer::append);
    }
  }

  private static List<Attempt> attempts(Run run) {
    List<Attempt> attempts = new ArrayList<>();
    run.forEachAttempt(attempts::add);
    return attempts;
  }
}
