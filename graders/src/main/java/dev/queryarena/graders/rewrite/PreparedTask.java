package dev.queryarena.graders.rewrite;

import com.google.common.base.Suppliers;
import dev.queryarena.InputException;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.engine.Limits;
import dev.queryarena.engine.Measurement;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.graders.prove.Proof;
import dev.queryarena.graders.prove.Prover;
import dev.queryarena.graders.rewrite.Efficiency.Cost;
import dev.queryarena.graders.rewrite.RewriteGrader.Depth;
import dev.queryarena.graders.rewrite.TwinCheck.Known;
import dev.queryarena.graders.rewrite.WorkMeter.Reading;
import dev.queryarena.graders.search.CheckResult;
import dev.queryarena.graders.search.HiddenSuite;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryGate;
import dev.queryarena.sql.QueryRejected;
import dev.queryarena.sql.analysis.Effects;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One task on one engine, with its hidden suite and the work to beat. */
final class PreparedTask {
  /** What a task's own queries may visit. */
  private static final long TASK_WORK_LIMIT = 50_000_000;

  /** A submission may be this many times slower than the slow query and still be correct. */
  private static final long SLOWDOWN_LIMIT = 10;

  private static final String WORKLOAD_ALONE =
      "No difference found. Only the workload meets the slow query's conditions, so the evidence is"
          + " that and a shuffled copy of it. This is not a proof.";

  private final RewriteTask task;
  private final Depth depth;
  private final Snapshot workload;
  private final Query slow;
  private final boolean readsClock;
  private final HiddenSuite suite;
  private final HiddenSuite.Workload known;
  private final boolean suiteIsEvidence;
  private final WorkMeter meter;
  private final boolean valuesAreMeasured;
  private final Efficiency efficiency;
  private final long rowLimit;
  private final Grade unchanged;
  private final QuickProofs proofs;
  private final Novelty novelty;
  private final TwinCheck twinCheck;

  /** The reference is null if there is none, or none that the engine runs. */
  private PreparedTask(
      Engine engine,
      RewriteTask task,
      Depth depth,
      WorkMeter meter,
      Known slow,
      @Nullable Known reference) {
    this.task = task;
    this.depth = depth;
    this.workload = task.workload().get();
    this.slow = slow.query();
    Schema schema = workload.schema();
    this.readsClock = Effects.readsClock(slow.query().model(schema));
    this.meter = meter;
    this.valuesAreMeasured = slow.reading().complete();
    long slowWork = slow.reading().work();
    Known best =
        reference == null || (task.alreadyGood() && reference.reading().work() > slowWork)
            ? slow
            : reference;
    this.efficiency =
        new Efficiency(cost(slow), reference == null && !task.alreadyGood() ? null : cost(best));
    this.rowLimit =
        Math.max(
            Limits.SMALL_DATABASE_WORK + SLOWDOWN_LIMIT * Math.min(slowWork, TASK_WORK_LIMIT),
            slowWork + 1);
    this.unchanged =
        Grades.correct(
            "",
            efficiency,
            efficiency.slow(),
            Style.findings(new WrittenQuery(slow.query(), schema)));
    this.suite =
        new HiddenSuite(
            engine, schema, slow.query(), Stream.ofNullable(reference).map(Known::query).toList());
    this.known = suite.on(workload, (ResultTable) slow.reading().outcome());
    this.suiteIsEvidence = suite.refutesConstantAnswer();
    this.proofs =
        new QuickProofs(schema, slow.query(), reference == null ? null : reference.query());
    this.novelty = new Novelty(slow.query().model(schema), best.query().model(schema));
    this.twinCheck = new TwinCheck(meter, suite, workload, slow, best, rowLimit);
  }

  /** Returns the way to grade a submission. */
  static Function<String, Grade> prepare(Engine engine, RewriteTask task, Depth depth) {
    Snapshot workload = task.workload().get();
    List<Query> own = new ArrayList<>(List.of(admit(task, "slow_query", task.slowQuery())));
    if (task.referenceQuery() != null) {
      own.add(admit(task, "reference_query", task.referenceQuery()));
    }
    WorkMeter meter = new WorkMeter(engine, workload, own);
    Function<Query, Known> run =
        query -> new Known(query, meter.measure(workload, query, TASK_WORK_LIMIT));
    Known slow = run.apply(own.get(0));
    if (isBeyond(engine, task, "slow_query", slow)) {
      Grade unsupported =
          Grades.taskUnsupported(task.disclosable((QueryFailure) slow.reading().outcome()));
      return submission -> unsupported;
    }
    Optional<Known> reference =
        own.stream()
            .skip(1)
            .map(run)
            .filter(known -> !isBeyond(engine, task, "reference_query", known))
            .findFirst();
    PreparedTask prepared =
        new PreparedTask(engine, task, depth, meter, slow, reference.orElse(null));
    return prepared.hasEvidence() ? prepared::grade : submission -> Grades.noEvidence();
  }

  private boolean hasEvidence() {
    return suiteIsEvidence || known.refutesConstantAnswer();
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
  private static boolean isBeyond(Engine engine, RewriteTask task, String field, Known own) {
    if (!(own.reading().outcome() instanceof QueryFailure failure)) {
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

  private Cost cost(Known own) {
    WrittenQuery written = new WrittenQuery(own.query(), workload.schema());
    return new Cost(own.reading().work(), AntiPatterns.findings(written));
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
    Supplier<Optional<Proof>> thorough =
        Suppliers.memoize(
            () -> deep ? Prover.THOROUGH.prove(workload.schema(), slow, query) : Optional.empty());
    BooleanSupplier isProved =
        Suppliers.memoize(
                () -> thorough.get().filter(Proof::isComplete).isPresent() || proofs.prove(query))
            ::get;
    HiddenSuite.Examination exam = suite.examine(query, isProved);
    // The workload is loaded already, and shows most of what larger databases would.
    CheckResult check = deep ? exam.finishDeeply() : exam.soFar();
    Grade grade =
        failing(check).orElseGet(() -> gradeOnWorkload(query, written, evidence(check), isProved));
    if (grade.verdict() != Verdict.CORRECT) {
      return grade;
    } else if (thorough.get().isPresent()) {
      return grade.provedBy(thorough.get().get().summary());
    } else if (isProved.getAsBoolean()) {
      // Naming the constraints that a proof needs would take several more proofs.
      return grade.provedBy("Proved equivalent to the slow query.");
    }
    return deep ? grade : failing(exam.finish()).orElse(grade);
  }

  private static Optional<Grade> failing(CheckResult check) {
    if (check instanceof CheckResult.Different different) {
      return Optional.of(Grades.wrong(different));
    }
    if (check instanceof CheckResult.Undecided undecided) {
      return Optional.of(Grades.undecided(undecided));
    }
    if (check instanceof CheckResult.Failed failed) {
      if (!failed.original()) {
        return Optional.of(Grades.failed(failed.failure()));
      }
      // Rows on which the original raises an error say nothing, and the workload still may.
      if (failed.failure().isLasting()) {
        return Optional.of(Grades.taskFails(failed.failure()));
      }
    }
    return Optional.empty();
  }

  private String evidence(CheckResult check) {
    return suiteIsEvidence && check instanceof CheckResult.NoDifference same
        ? same.summary()
        : WORKLOAD_ALONE;
  }

  private Grade gradeOnWorkload(
      Query query, WrittenQuery written, String evidence, BooleanSupplier isProved) {
    Measurement run = meter.run(workload, query, rowLimit);
    if (run.outcome() instanceof QueryFailure failure && failure.isLasting()) {
      return Grades.failed(task.disclosable(failure));
    }
    // Work counts only if it gave the right result: a query could behave on small databases alone.
    Optional<CheckResult> difference = known.judge(query, run.outcome());
    if (difference.isPresent()) {
      return differing(query, difference.get());
    }
    if (run.outcome() instanceof QueryFailure failure) {
      return Grades.failed(task.disclosable(failure));
    }
    // An answer cannot hide work in values by making it impossible to measure.
    Reading reading = meter.read(workload, query, run);
    long work = reading.complete() || !valuesAreMeasured ? reading.work() : rowLimit;
    TwinCheck.Result counted =
        needsTwin(query, written, isProved)
            ? twinCheck.check(query, work, run.work(), efficiency.isSlower(work))
            : new TwinCheck.Result(Optional.empty(), work, false);
    if (counted.difference().isPresent()) {
      return differing(query, counted.difference().get());
    }
    Cost cost = new Cost(counted.work(), AntiPatterns.findings(written));
    Grade grade = Grades.correct(evidence, efficiency, cost, Style.findings(written));
    if (counted.guarded()) {
      return Grades.guarded(grade, unchanged);
    }
    return efficiency.isSlower(cost.work()) ? Grades.slower(grade, unchanged) : grade;
  }

  /**
   * Loading a twin takes longer than all the rest of a fast grade. A proof holds on every database,
   * so what is proved has no stored result for one of them.
   */
  private boolean needsTwin(Query query, WrittenQuery written, BooleanSupplier isProved) {
    return !query.equals(slow)
        && (depth == Depth.DEEP
            || ((!suiteIsEvidence || novelty.isIn(written.bound.root()))
                && !isProved.getAsBoolean()));
  }

  private Grade differing(Query query, CheckResult found) {
    if (found instanceof CheckResult.Different different) {
      return task.hasPrivateRows() ? wrongOnPrivateRows(query, different) : Grades.wrong(different);
    }
    return Grades.undecided((CheckResult.Undecided) found);
  }

  /** Looks for the same mistake on rows that may be shown. The score does not depend on it. */
  private Grade wrongOnPrivateRows(Query query, CheckResult.Different found) {
    Snapshot rows = task.shownData().get();
    Optional<CheckResult.Different> shown =
        Optional.of(meter.run(rows, slow, TASK_WORK_LIMIT).outcome())
            .filter(ResultTable.class::isInstance)
            .map(expected -> suite.on(rows, (ResultTable) expected))
            .flatMap(other -> other.judge(query, meter.run(rows, query, rowLimit).outcome()))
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
}
