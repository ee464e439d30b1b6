package dev.queryarena.datasets.tasks;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.queryarena.InputException;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.engine.Engines;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.RewriteObservation;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.graders.rewrite.RewriteGrader;
import dev.queryarena.io.Json;
import dev.queryarena.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every value in these CSV files holds one of two marks, which no generated value has. */
final class PrivateRowsTest {
  private static final String[] MARKS = {"zq_secret", "77310"};
  private static final String SLOW = "SELECT id, name FROM patients";

  /** True of the row of zq_secret_7, and of none that a search would think of. */
  private static final String IS_ONE = "MOD(CAST(id AS BIGINT) * id, 1000003) = 640373";

  @TempDir Path folder;

  @BeforeEach
  void writeFolder() throws IOException {
    Files.writeString(
        folder.resolve("schema.sql"),
        """
        CREATE TABLE patients (id INT PRIMARY KEY, name TEXT NOT NULL);
        CREATE TABLE visits (id INT PRIMARY KEY, patient_id INT NOT NULL REFERENCES patients)
        """);
    Files.writeString(folder.resolve("names.sql"), SLOW);
    Files.writeString(folder.resolve("visits.sql"), "SELECT patient_id FROM visits");
    writePatients(10);
  }

  private void writePatients(int count) throws IOException {
    Files.writeString(
        folder.resolve("patients.csv"),
        IntStream.range(0, count)
            .mapToObj(i -> "77310" + i + ",zq_secret_" + i)
            .collect(joining("\n", "id,name\n", "\n")));
  }

  private RewriteTask task(String id) {
    return TaskLibrary.load(folder).task(id, 0);
  }

  private static Grader grader(EngineKind kind) {
    return new RewriteGrader(
        kind == EngineKind.H2 ? Shared.h2(Engines::h2) : Shared.postgres(Engines::postgres),
        RewriteGrader.Depth.FAST);
  }

  @Test
  void samplesAreGeneratedEvenForATableThatOnlyRefersToTheRows() {
    for (String id : List.of("names", "visits")) {
      RewriteTask task = task(id);

      assertThat(task.workload().get().toString()).contains(MARKS);
      assertThat(task.sampleData()).contains("INSERT INTO patients");
      assertThat(Json.line(RewriteObservation.of(task, 1, null))).doesNotContain(MARKS);
      assertThat(task.shownData().get().toString()).doesNotContain(MARKS);
    }
  }

  @Test
  void aMistakeThatOnlyThePrivateRowsShowScoresTheSameAndIsNotListed() throws IOException {
    Grader grader = grader(EngineKind.POSTGRES);
    String missesOne = SLOW + " WHERE NOT " + IS_ONE;
    Grade hidden = grader.grade(task("names"), missesOne);
    Files.createFile(folder.resolve("show_rows"));
    Grade shown = grader.grade(task("names"), missesOne);

    assertThat(shown.counterexample()).contains("773107");
    assertThat(hidden.verdict()).isEqualTo(Verdict.WRONG);
    assertThat(hidden.total()).isPositive().isEqualTo(shown.total());
    assertThat(Json.line(hidden)).doesNotContain(MARKS).contains("private rows");
  }

  @ParameterizedTest
  @EnumSource
  @Tag("slow")
  void anErrorDoesNotQuoteTheRows(EngineKind kind) throws IOException {
    Grader grader = grader(kind);
    String sql = SLOW + " WHERE CASE WHEN " + IS_ONE + " THEN CAST(name AS INT) = 0 ELSE TRUE END";
    Grade hidden = grader.grade(task("names"), sql);
    Files.createFile(folder.resolve("show_rows"));
    Grade shown = grader.grade(task("names"), sql);

    assertThat(shown.message()).contains(kind == EngineKind.H2 ? "invalid text" : "invalid input");
    if (kind == EngineKind.POSTGRES) {
      assertThat(shown.counterexample()).contains("773107");
    }
    assertThat(hidden.verdict()).isEqualTo(shown.verdict());
    assertThat(Json.line(hidden)).doesNotContain(MARKS);
  }

  @Test
  @Tag("slow")
  void aMistakeOnAnyLargeTableIsShownOnGeneratedRows() throws IOException {
    writePatients(900);
    // The search cannot aim at a length, so only a workload is large enough.
    String sql = SLOW + " WHERE length((SELECT string_agg('x', '') FROM patients)) < 800";

    Grade grade = grader(EngineKind.POSTGRES).grade(task("names"), sql);

    assertThat(grade.counterexample()).startsWith("INSERT INTO patients");
    assertThat(Json.line(grade)).doesNotContain(MARKS);
  }

  @ParameterizedTest
  @EnumSource
  @Tag("slow")
  void aTaskThatFailsOnTheRowsDoesNotQuoteThem(EngineKind kind) throws IOException {
    Files.writeString(folder.resolve("names.sql"), "SELECT CAST(name AS INT) FROM patients");

    assertThatThrownBy(() -> grader(kind).grade(task("names"), SLOW))
        .isInstanceOf(InputException.class)
        .message()
        .contains("slow_query", "private rows")
        .doesNotContain(MARKS);
  }

  @Test
  void aPackMayShowItsRows() throws IOException {
    String pack =
        "{task_id: x, schema_file: schema.sql, data: {patients: {csv: patients.csv}},"
            + " slow_query: SELECT name FROM patients%s}";
    Path closed = Files.writeString(folder.resolve("closed.yaml"), pack.formatted(""));
    Path open = Files.writeString(folder.resolve("open.yaml"), pack.formatted(", show_rows: true"));

    assertThat(TaskLibrary.load(closed).task("x", 0).sampleData()).doesNotContain(MARKS);
    assertThat(TaskLibrary.load(open).task("x", 0).sampleData()).contains(MARKS);
  }

  @Test
  void theDigestFollowsEveryRow() throws IOException {
    String before = TaskLibrary.load(folder).loadedRowsDigest("names");
    assertThat(TaskLibrary.load(folder).loadedRowsDigest("names")).isEqualTo(before);

    writePatients(11);

    assertThat(TaskLibrary.load(folder).loadedRowsDigest("names")).isNotEqualTo(before);
  }
}
