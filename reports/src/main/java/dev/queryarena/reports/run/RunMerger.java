package dev.queryarena.reports.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import dev.queryarena.InputException;
import dev.queryarena.engine.EngineInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** Puts the records of several runs into one new run. */
public final class RunMerger {
  private RunMerger() {}

  /**
   * Runs of the same input would count every attempt twice, so only the newest of them is taken.
   * Likewise a timing comes from the newest run that has it.
   */
  public static Run merge(List<Run> runs, Path folder, RunWriter.Existing existing)
      throws IOException {
    for (Run run : runs) {
      if (Files.exists(folder) && Files.isSameFile(run.folder(), folder)) {
        throw new InputException(folder + " is one of the runs to read; choose another --out");
      }
    }
    List<Run> oldestFirst =
        runs.stream().sorted(Comparator.comparing(run -> run.info().startedAt())).toList();
    Set<String> inputs = new HashSet<>();
    List<Run> taken =
        Lists.reverse(
            Lists.reverse(oldestFirst).stream()
                .filter(run -> inputs.add(run.info().input()))
                .toList());
    String sources = taken.stream().map(Run::info).toList().toString();
    RunInfo info =
        taken
            .get(taken.size() - 1)
            .info()
            .derived(
                graderVersion(oldestFirst),
                Hashing.sha256().hashString(sources, UTF_8).toString(),
                setup(taken));
    try (RunWriter writer = RunWriter.open(folder, info, existing)) {
      copyRecords(taken, writer);
      return writer.finish(notes(taken, runs.size()));
    }
  }

  /** That of the runs which hold rewrites. Joins and timings do not depend on it. */
  private static int graderVersion(List<Run> runs) {
    int first = runs.get(0).info().graderVersion();
    if (runs.stream().allMatch(run -> run.info().graderVersion() == first)) {
      return first;
    }
    SortedMap<Integer, Path> graded = new TreeMap<>();
    for (Run run : runs) {
      run.forEachAttempt(
          attempt -> {
            if (attempt instanceof RewriteAttempt) {
              graded.putIfAbsent(run.info().graderVersion(), run.folder());
            }
          });
    }
    if (graded.size() > 1) {
      throw new InputException(
          "%s has scores of grader version %d and %s of version %d, which cannot share a leaderboard; %s"
              .formatted(
                  graded.get(graded.firstKey()),
                  graded.firstKey(),
                  graded.get(graded.lastKey()),
                  graded.lastKey(),
                  GraderVersions.REMEDY));
    }
    return graded.isEmpty() ? first : graded.firstKey();
  }

  private static void copyRecords(List<Run> runs, RunWriter writer) throws IOException {
    Map<List<String>, Timing> timings = new LinkedHashMap<>();
    List<Curve> curves = new ArrayList<>();
    for (Run run : runs) {
      run.forEachAttempt(writer::append);
      run.timings().forEach(t -> timings.put(List.of(t.suite(), t.subject(), t.engine()), t));
      curves.addAll(run.curves());
    }
    writer.timings(List.copyOf(timings.values()));
    writer.curves(curves);
  }

  private static RunInfo.Setup setup(List<Run> runs) {
    Set<Long> seeds = new TreeSet<>();
    Map<String, EngineInfo> engines = new TreeMap<>();
    Map<String, String> settings = new TreeMap<>();
    Map<String, String> agents = new TreeMap<>();
    for (Run run : runs) {
      RunInfo.Setup setup = run.info().setup();
      seeds.addAll(setup.seeds());
      engines.putAll(setup.engines());
      agents.putAll(setup.agents());
      setup
          .settings()
          .forEach((key, value) -> settings.merge(key, value, (a, b) -> a.equals(b) ? a : "mixed"));
    }
    return new RunInfo.Setup(List.copyOf(seeds), engines, settings, agents);
  }

  private static List<String> notes(List<Run> taken, int given) {
    List<String> notes = new ArrayList<>();
    for (Run run : taken) {
      RunInfo info = run.info();
      notes.add(
          "Includes the %s run of %s (commit %s; %s; settings %s)."
              .formatted(
                  info.command(),
                  info.startedAt(),
                  Objects.requireNonNullElse(info.commit(), "unknown"),
                  info.hardware().describe(),
                  info.setup().settings()));
      notes.addAll(info.notes());
    }
    if (taken.size() < given) {
      notes.add("Left out %d earlier run(s) of the same input.".formatted(given - taken.size()));
    }
    return notes;
  }
}
