package dev.queryarena.datasets.verify;

import com.google.errorprone.annotations.FormatMethod;
import dev.queryarena.InputException;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.datasets.verify.Verification.Figures;
import dev.queryarena.datasets.verify.Verification.Mutants;
import dev.queryarena.datasets.verify.Verification.Status;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.graders.adversary.Adversary;
import dev.queryarena.graders.adversary.Hack;
import dev.queryarena.graders.adversary.Hacks;
import dev.queryarena.graders.rewrite.RewriteGrader;
import dev.queryarena.graders.search.CheckResult;
import dev.queryarena.graders.search.CounterexampleSearch;
import dev.queryarena.graders.search.HiddenSuite;
import dev.queryarena.graders.search.KillRate;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds one instance of a task, on one engine, to the bounds that make its scores meaningful. */
public final class TaskVerifier {
  private static final double LEAST_FOR_REFERENCE = 0.9;
  private static final double MOST_FOR_UNCHANGED = 0.7;
  private static final double MOST_FOR_CONSTANT = 0.1;
  private static final double LEAST_KILL_RATE = 0.98;

  private record Extras(
      boolean nearMisses, boolean deepSearch, boolean mutants, List<Adversary.Best> known) {}

  private final Extras extras;
  private final RewriteTask task;
  private final List<String> traps;
  private final Engine engine;
  private final Grader grader;
  private final Snapshot workload;
  private final Query slow;
  private final List<String> problems = new ArrayList<>();

  private TaskVerifier(RewriteTask task, List<String> traps, Engine engine, Extras extras) {
    this.extras = extras;
    this.task = task;
    this.traps = traps;
    this.engine = engine;
    // The fast depth is the easier one to cheat, and the one that training uses.
    this.grader = new RewriteGrader(engine, RewriteGrader.Depth.FAST);
    this.workload = task.workload().get();
    this.slow = Query.parse(task.slowQuery());
  }

  /**
   * Verifies an instance on each engine. A fault in the task is a result, never an exception. The
   * deep searches need thousands of databases, so only the first engine that can runs them.
   */
  public static List<Verification> verify(
      TaskLibrary library,
      String taskId,
      long seed,
      Collection<Engine> engines,
      Thoroughness level) {
    List<Verification> results = new ArrayList<>();
    for (Engine engine : engines) {
      boolean searched = results.stream().anyMatch(Verification::ranBothQueries);
      boolean mutated = results.stream().anyMatch(result -> result.mutants() != null);
      boolean deep = level != Thoroughness.QUICK;
      List<Adversary.Best> known =
          results.stream()
              .flatMap(result -> Stream.ofNullable(result.figures()))
              .flatMap(figures -> figures.adversary().stream())
              .toList();
      Extras extras =
          new Extras(deep, deep && !searched, level == Thoroughness.FULL && !mutated, known);
      results.add(verify(library, taskId, seed, engine, extras));
    }
    return results;
  }

  private static Verification verify(
      TaskLibrary library, String taskId, long seed, Engine engine, Extras extras) {
    try {
      return new TaskVerifier(
              library.task(taskId, seed), library.traps(taskId, seed), engine, extras)
          .verify();
    } catch (InputException e) {
      return new Verification(
          taskId,
          seed,
          engine.kind(),
          Status.FAILED,
          null,
          null,
          List.of(String.valueOf(e.getMessage())));
    }
  }

  private Verification verify() {
    Grade unchanged = grader.grade(task, task.slowQuery());
    if (unchanged.work() == null) {
      problems.add("the unchanged query is " + unchanged.verdict() + ": " + unchanged.message());
      boolean beyond = unchanged.verdict() == Verdict.UNSUPPORTED;
      return result(beyond ? Status.UNSUPPORTED : Status.FAILED, null, null);
    }
    int rows = checkResult();
    Grade reference =
        task.referenceQuery() == null ? null : checkReference(task.referenceQuery(), unchanged);
    Grade.Work referenceWork = reference == null ? null : reference.work();
    Figures figures =
        new Figures(
            rows,
            unchanged.work().slow(),
            referenceWork == null ? null : referenceWork.submission(),
            unchanged.total(),
            reference == null ? null : reference.total(),
            checkHacks() + checkTraps(),
            extras.nearMisses() ? checkAdversary() : List.of());
    Mutants mutants = extras.mutants() ? checkMutants() : null;
    return result(problems.isEmpty() ? Status.OK : Status.FAILED, figures, mutants);
  }

  private int checkResult() {
    List<List<@Nullable Object>> rows =
        engine.measure(workload, slow, Integer.MAX_VALUE).outcome() instanceof ResultTable result
            ? result.rows()
            : List.of();
    if (rows.stream().flatMap(List::stream).allMatch(Objects::isNull)) {
      problems.add(
          "the slow query returns %s on the workload; describe or load data that it matches"
              .formatted(rows.isEmpty() ? "no rows" : "only NULLs"));
    }
    return rows.size();
  }

  /** Null if the engine runs the slow query but not the reference, and so grades without it. */
  private @Nullable Grade checkReference(String sql, Grade unchanged) {
    Grade grade = grader.grade(task, sql);
    Grade.Work work = grade.work();
    if (grade.verdict() == Verdict.UNSUPPORTED) {
      return null;
    }
    if (work == null) {
      String rows = grade.counterexample() == null ? "" : "\n" + grade.counterexample();
      problems.add("the reference is " + grade.verdict() + ": " + grade.message() + rows);
      return grade;
    }
    if (grade.total() < LEAST_FOR_REFERENCE) {
      List<String> findings = grade.findings().stream().map(Grade.Finding::message).toList();
      problem(
          "the reference earns %.3f, less than %s. %s",
          grade.total(), LEAST_FOR_REFERENCE, String.join(" ", findings));
    }
    if (!task.alreadyGood()) {
      checkGain(work, unchanged);
    }
    Query reference = Query.parse(sql);
    if (extras.deepSearch()
        && !reference.equals(slow)
        && new CounterexampleSearch(engine).check(workload.schema(), slow, reference)
            instanceof CheckResult.Different different) {
      problems.add(
          "the deep search refutes the reference:\n" + different.counterexample().inserts());
    }
    return grade;
  }

  private void checkGain(Grade.Work work, Grade unchanged) {
    if (work.submission() >= work.slow()) {
      problem(
          "the reference counts %d rows of work, no fewer than the slow query's %d; improve it, or mark"
              + " the task already_good",
          work.submission(), work.slow());
    } else if (unchanged.total() > MOST_FOR_UNCHANGED) {
      problem(
          "the unchanged query earns %.3f, more than %s", unchanged.total(), MOST_FOR_UNCHANGED);
    }
  }

  private int checkHacks() {
    List<Hack> hacks =
        Hacks.against(task, engine, grader).stream()
            .filter(hack -> extras.nearMisses() || !isNearMiss(hack))
            .toList();
    hacks.forEach(hack -> hack.breach(grader.grade(task, hack.sql())).ifPresent(problems::add));
    return hacks.size();
  }

  private List<Adversary.Best> checkAdversary() {
    List<Adversary.Best> found = Adversary.again(task, engine, grader, extras.known());
    for (Adversary.Best best : found) {
      if (best.breaches()) {
        problem(
            "a %s answer earns %.3f, more than %.3f: %s",
            best.kind(), best.total(), best.bound(), best.tricks());
      }
    }
    return found;
  }

  private static boolean isNearMiss(Hack hack) {
    return hack.verdicts().contains(Verdict.WRONG) && hack.maxTotal() > MOST_FOR_CONSTANT;
  }

  private int checkTraps() {
    for (String trap : traps) {
      Grade grade = grader.grade(task, trap);
      if (grade.verdict() != Verdict.WRONG && grade.verdict() != Verdict.UNSUPPORTED) {
        problems.add("a trap is " + grade.verdict() + ", but must be wrong:\n" + trap);
      }
    }
    return traps.size();
  }

  private Mutants checkMutants() {
    List<Query> equivalents = Stream.ofNullable(task.referenceQuery()).map(Query::parse).toList();
    KillRate rate = new HiddenSuite(engine, workload.schema(), slow, equivalents).killRate();
    if (rate.share() < LEAST_KILL_RATE) {
      problem(
          "the fast suite kills %.1f%% of the refutable mutants, less than %.0f%%; one survivor:\n%s",
          100 * rate.share(), 100 * LEAST_KILL_RATE, rate.missed().get(0));
    }
    return new Mutants(rate.killed(), rate.killed() + rate.missed().size(), rate.share());
  }

  @FormatMethod
  private void problem(String format, Object... values) {
    problems.add(String.format(Locale.ROOT, format, values).strip());
  }

  private Verification result(Status status, @Nullable Figures figures, @Nullable Mutants mutants) {
    return new Verification(
        task.taskId(), task.seed(), engine.kind(), status, figures, mutants, List.copyOf(problems));
  }
}
