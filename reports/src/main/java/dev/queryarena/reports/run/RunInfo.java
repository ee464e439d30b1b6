package dev.queryarena.reports.run;

import dev.queryarena.engine.EngineInfo;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.io.StoredFormat;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A run's {@code run.json}: what was asked, and where it ran.
 *
 * @param graderVersion that of the rewrites' grades
 * @param input a digest of all that decides the results; a run resumes only under the same one
 * @param finishedAt null until the run is complete
 * @param notes what a reader must know to interpret the run, a sentence or two each
 */
public record RunInfo(
    String format,
    int formatVersion,
    int graderVersion,
    String command,
    String input,
    Instant startedAt,
    @Nullable Instant finishedAt,
    @Nullable String commit,
    String jvm,
    Machine hardware,
    Setup setup,
    List<String> notes) {

  static final StoredFormat FORMAT = GraderVersions.format("queryarena-run");

  /**
   * What the command chose.
   *
   * @param engines by the name that records give them
   * @param agents what each is, where that is known
   */
  public record Setup(
      List<Long> seeds,
      Map<String, EngineInfo> engines,
      Map<String, String> settings,
      Map<String, String> agents) {
    public static final Setup NONE = new Setup(List.of(), Map.of(), Map.of(), Map.of());
  }

  /** A run that starts here and now. */
  public static RunInfo starting(String command, String input, Setup setup) {
    return new RunInfo(
        FORMAT.name(),
        FORMAT.version(),
        Grader.VERSION,
        command,
        input,
        now(),
        null,
        GitCheckout.commit().orElse(null),
        Machine.jvm(),
        Machine.current(),
        setup,
        List.of());
  }

  public boolean complete() {
    return finishedAt != null;
  }

  /** A run put together from others, which keeps this one's time and place. */
  RunInfo derived(int newGraderVersion, String newInput, Setup newSetup) {
    return new RunInfo(
        format,
        FORMAT.version(),
        newGraderVersion,
        "report",
        newInput,
        startedAt,
        null,
        commit,
        jvm,
        hardware,
        newSetup,
        List.of());
  }

  RunInfo finished(List<String> moreNotes) {
    List<String> all = Stream.concat(notes.stream(), moreNotes.stream()).distinct().toList();
    return new RunInfo(
        format,
        formatVersion,
        graderVersion,
        command,
        input,
        startedAt,
        complete() ? finishedAt : now(),
        commit,
        jvm,
        hardware,
        setup,
        all);
  }

  private static Instant now() {
    return Instant.now().truncatedTo(ChronoUnit.MILLIS);
  }
}
