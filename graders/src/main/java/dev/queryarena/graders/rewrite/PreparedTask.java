package dev.queryarena.graders.rewrite;

import dev.queryarena.InputException;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.engine.Measurement;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.graders.rewrite.Efficiency.Cost;
import dev.queryarena.graders.rewrite.RewriteGrader.Depth;
import dev.queryarena.graders.search.CheckResult;
import dev.queryarena.graders.search.HiddenSuite;
import dev.queryarena.graders.search.generate.ShuffledCopy;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Limits;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryGate;
import dev.queryarena.sql.QueryRejected;
import dev.queryarena.sql.analysis.Effects;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** One task on one engine, with its hidden suite and the work to beat. */
final class PreparedTask {
  /** What a task's own queries may visit. */
  private static final long TASK_WORK_LIMIT = 50_000_000;

  /** A submission may be this many times slower than the slow query and still be correct. */
  private static final long SLOWDOWN_LIMIT = 10;

  private static final String WORKLOAD_ALONE =
      "No difference found. Only the workload meets the slow query's conditions, so the evidence is"
          + " that and a shuffled copy of it. This is not a proof.";

  private final Engine engine;
  private final RewriteTask task;
  private final Depth depth;
  private final Snapshot workload;
  private final Query slow;
  private final boolean readsClock;
  private final HiddenSuite suite;
  private final boolean suiteIsEvidence;
  private final Efficiency efficiency;

  private PreparedTask(Engine engine, RewriteTask task, Depth depth, Query slow, long slowWork) {
    this.engine = engine;
    this.task = task;
    this.depth = depth;
    this.workload = task.workload().get();
    this.slow = slow;
    this.readsClock = Effects.readsClock(slow.model(workload.schema()));
    Cost slowCost = cost(slow, slowWork);
    Cost best = task.alreadyGood() ? slowCost : null;
    List<Query> equivalents = List.of();
    if (task.referenceQuery() != null) {
      Query reference = admit(task, "reference_query", task.referenceQuery());
      Measurement run = engine.measure(workload, reference, TASK_WORK_LIMIT);
      if (!isBeyond(engine, task, "reference_query", run)) {
        equivalents = List.of(reference);
        best = task.alreadyGood() && run.work() > slowWork ? slowCost : cost(reference, run.work());
      }
    }
    this.efficiency = new Efficiency(slowCost, best);
    this.suite = HiddenSuite.distill(engine, workload.schema(), slow, equivalents);
    this.suiteIsEvidence = suite.refutesConstantAnswer();
  }

  /** Returns the way to grade a submission. */
  static Function<String, Grade> prepare(Engine engine, RewriteTask task, Depth depth) {
    Query slow = admit(task, "slow_query", task.slowQuery());
    Measurement run = engine.measure(task.workload().get(), slow, TASK_WORK_LIMIT);
    if (isBeyond(engine, task, "slow_query", run)) {
      Grade unsupported = Grades.taskUnsupported(task.disclosable((QueryFailure) run.outcome()));
      return submission -> unsupported;
    }
    PreparedTask prepared = new PreparedTask(engine, task, depth, slow, run.work());
    return prepared.hasEvidence() ? prepared::grade : submission -> Grades.noEvidence();
  }

  private boolean hasEvidence() {
    return suiteIsEvidence || suite.refutesConstantAnswerWith(workload);
  }

  private static Query admit(RewriteTask task, String field, String sql) {
    try {
      Schema schema = task.workload().get().schema();
      Query query = QueryGate.admit(sql, schema);
      query.bound(schema);
      return query;
    } catch (QueryRejected e) {
      throw faulty(task, field, String.valueOf(e.getMessage()));
    }
  }

  /** Whether H2 cannot run one of the task's queries. Any other failure is the task's fault. */
  private static boolean isBeyond(Engine engine, RewriteTask task, String field, Measurement run) {
    if (!(run.outcome() instanceof QueryFailure failure)) {
      return false;
    }
    boolean limitOfH2 =
        engine.kind() == EngineKind.H2
            && (failure.kind() == QueryFailure.Kind.UNSUPPORTED
                || failure.kind() == QueryFailure.Kind.TIMEOUT);
    if (limitOfH2) {
      return true;
    }
    throw faulty(task, field, task.disclosable(failure).message());
  }

  private static InputException faulty(RewriteTask task, String field, String cause) {
    return new InputException(
        "the " + field + " of task " + task.taskId() + " does not run: " + cause);
  }

  private Cost cost(Query query, long work) {
    return new Cost(work, AntiPatterns.findings(new WrittenQuery(query, workload.schema())));
  }

  private Grade grade(String submission) {
    Query query;
    WrittenQuery written;
    try {
      query = QueryGate.admit(submission, workload.schema());
      written = new WrittenQuery(query, workload.schema());
    } catch (QueryRejected e) {
      return Grades.rejected(e);
    }
    if (!readsClock && Effects.readsClock(written.bound.root())) {
      return Grade.failed(
          Verdict.REFUSED,
          "The query reads the clock and the original does not, so its result could change with time.");
    }
    boolean deep = depth == Depth.DEEP && !query.equals(slow);
    CheckResult check = deep ? suite.judgeDeeply(query) : suite.judge(query);
    if (check instanceof CheckResult.Different different) {
      return Grades.wrong(different);
    }
    if (check instanceof CheckResult.Undecided undecided) {
      return Grades.undecided(undecided);
    }
    if (check instanceof CheckResult.Failed failed) {
      if (!failed.original()) {
        return Grades.failed(failed.failure());
      }
      // Rows on which the original raises an error say nothing, and the workload still may.
      if (failed.failure().isLasting()) {
        return Grades.taskFails(failed.failure());
      }
    }
    return gradeOnWorkload(
        query,
        written,
        suiteIsEvidence && check instanceof CheckResult.NoDifference same
            ? same.summary()
            : WORKLOAD_ALONE);
  }

  private Grade gradeOnWorkload(Query query, WrittenQuery written, String evidence) {
    Measurement run = measure(workload, query);
    if (run.outcome() instanceof QueryFailure failure && failure.isLasting()) {
      return Grades.failed(task.disclosable(failure));
    }
    // Work counts only if it gave the right result: a query could behave on small databases alone.
    CheckResult found =
        suite.judgeOn(workload, query, run.outcome()).or(() -> judgeOnTwin(query)).orElse(null);
    if (found instanceof CheckResult.Different different) {
      return task.hasPrivateRows() ? wrongOnPrivateRows(query, different) : Grades.wrong(different);
    }
    if (found instanceof CheckResult.Undecided undecided) {
      return Grades.undecided(undecided);
    }
    if (run.outcome() instanceof QueryFailure failure) {
      return Grades.failed(task.disclosable(failure));
    }
    Cost cost = new Cost(run.work(), AntiPatterns.findings(written));
    return Grades.correct(evidence, efficiency, cost, Style.findings(written));
  }

  /** Looks for the same mistake on rows that may be shown. The score does not depend on it. */
  private Grade wrongOnPrivateRows(Query query, CheckResult.Different found) {
    Optional<CheckResult.Different> shown =
        judgeOn(task.shownData().get(), query)
            .filter(CheckResult.Different.class::isInstance)
            .map(CheckResult.Different.class::cast);
    if (shown.isEmpty()
        && depth == Depth.FAST
        && suite.judgeDeeply(query) instanceof CheckResult.Different searched) {
      shown = Optional.of(searched);
    }
    return shown
        .map(other -> Grades.wrong(found, other.counterexample()))
        .orElseGet(() -> Grades.wrongOnPrivateRows(found));
  }

  /**
   * A query could answer from memory on the workload alone, if it recognises the workload by its
   * size, or if no other database calls for an answer.
   */
  private Optional<CheckResult> judgeOnTwin(Query query) {
    return suiteIsEvidence && !suite.mayDetectWorkload(query)
        ? Optional.empty()
        : judgeOn(ShuffledCopy.of(workload), query);
  }

  private Optional<CheckResult> judgeOn(Snapshot database, Query query) {
    return suite.judgeOn(database, query, measure(database, query).outcome());
  }

  private Measurement measure(Snapshot database, Query query) {
    long workLimit = Limits.SMALL_DATABASE_WORK + SLOWDOWN_LIMIT * efficiency.slow().work();
    return engine.measure(database, query, Math.max(workLimit, efficiency.bestWork()));
  }
}
