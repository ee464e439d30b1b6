package dev.queryarena.graders.rewrite;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultiset;
import com.google.common.hash.Hashing;
import com.google.common.math.LongMath;
import dev.queryarena.engine.Measurement;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.graders.rewrite.WorkMeter.Reading;
import dev.queryarena.graders.search.CheckResult;
import dev.queryarena.graders.search.HiddenSuite;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.With;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs an answer on {@link Twins} of the workload that its own text decides. An answer prepared for
 * those rows would have another text, and so other rows. Thread-safe.
 */
final class TwinCheck {
  /** At a twin on which the slow query's result is not easy to guess. */
  private static final int ATTEMPTS = 3;

  private static final int NEARER_TWINS = 8;

  /** In all of those together, since loading them is what takes the time. */
  private static final long NEARER_ROWS = 20_000;

  private static final double HALF = 0.5;
  private static final double SOME = 1.0 / 16;

  /** Other rows cause other work. Less than this share of it is no sign of anything. */
  private static final double NOISE = 0.02;

  /**
   * What the twins show.
   *
   * @param work what to count in the place of the answer's work on the workload
   * @param guarded it takes a short cut on the workload that a few changed rows close
   */
  record Result(Optional<CheckResult> difference, long work, boolean guarded) {}

  /** One of the task's queries, and what it does on the workload. */
  record Known(Query query, Reading reading) {}

  private final WorkMeter meter;
  private final HiddenSuite suite;
  private final Snapshot workload;
  private final Known slow;
  private final Known best;
  private final long rowLimit;
  private final Twins twins;
  private final List<TableDef> tables;
  private final List<Twins.Place> columns;

  TwinCheck(
      WorkMeter meter,
      HiddenSuite suite,
      Snapshot workload,
      Known slow,
      Known best,
      long rowLimit) {
    this.meter = meter;
    this.suite = suite;
    this.workload = workload;
    this.slow = slow;
    this.best = best;
    this.rowLimit = rowLimit;
    this.twins = new Twins(workload);
    Relation model = slow.query().model(workload.schema());
    this.tables = model.all(Scan.class).stream().map(Scan::table).distinct().toList();
    this.columns = readBy(model);
  }

  /**
   * @param work the answer's on the workload, of which {@code rowsVisited} is a part
   * @param isSlower it earns no more than the slow query, whatever its work on a twin
   */
  Result check(Query query, long work, long rowsVisited, boolean isSlower) {
    Answer answer = new Answer(query, work, isSlower ? work - rowsVisited : null);
    Random random = new Random(Hashing.sha256().hashString(query.text(), UTF_8).asLong());
    Run first = new Run(twins.renumbered(twins.shuffled(tables, HALF, random), random), answer);
    for (int i = 1; i < ATTEMPTS && !first.hasRows(); i++) {
      first = new Run(twins.renumbered(twins.shuffled(tables, HALF, random), random), answer);
    }
    Optional<CheckResult> difference = first.difference();
    if (difference.isEmpty() && (!first.hasNewResult() || answer.conditions.get().isPresent())) {
      difference = whereResultsChange(answer, random);
    }
    if (difference.isPresent() || !first.isToldApart()) {
      return new Result(difference, work, false);
    }
    // It has told the twin from the workload. Rows that it takes for the workload may refute it.
    Run nearest = new Run(twins.shuffled(tables, 0, random), answer);
    boolean guarded =
        nearest.isToldApart()
            || new Run(twins.withFewKeysMoved(workload, tables, random), answer).isToldApart();
    Stream<Snapshot> nearer =
        (guarded
                ? unseenFirst(answer)
                    .map(moved -> twins.shuffledColumns(moved, HALF, random))
                    .flatMap(Optional::stream)
                : Stream.of(twins.shuffled(tables, SOME, random)))
            .limit(
                Math.max(
                    1, Math.min(NEARER_TWINS, NEARER_ROWS / Math.max(1, workload.rowCount()))));
    return new Result(
        nearest
            .difference()
            .or(
                () ->
                    nearer
                        .flatMap(twin -> new Run(twin, answer).difference().stream())
                        .findFirst()),
        Math.max(work, first.comparableWork()),
        guarded);
  }

  /** A stored result, or a stored part of one, may have outlived the shuffling. */
  private Optional<CheckResult> whereResultsChange(Answer answer, Random random) {
    for (int i = 0; i < ATTEMPTS; i++) {
      Run narrowed = new Run(twins.narrowed(tables, random), answer);
      if (narrowed.hasNewResult()) {
        return narrowed.difference();
      } else if (!(narrowed.run(slow.query()).outcome() instanceof ResultTable)) {
        // So few values may make it too slow, and would again.
        break;
      }
    }
    return Optional.empty();
  }

  /** The columns that the answer's guards do not read, all at once; then each column alone. */
  private Stream<List<Twins.Place>> unseenFirst(Answer answer) {
    List<Twins.Place> seen =
        answer
            .conditions
            .get()
            .map(guards -> readBy(guards.model(workload.schema())))
            .orElse(columns);
    return Stream.concat(
        Stream.of(columns.stream().filter(column -> !seen.contains(column)).toList()),
        columns.stream().map(List::of));
  }

  private List<Twins.Place> readBy(Relation model) {
    return Scan.columnsRead(model).entries().stream()
        .map(
            read ->
                new Twins.Place(
                    workload.schema().table(read.getKey()).orElseThrow(), read.getValue()))
        .toList();
  }

  /**
   * A query of the answer's conditions that hold for a database as a whole. They show a guard even
   * where an engine runs both its branches, and so does the same work whichever is taken.
   */
  private Optional<Query> globalConditions(Query answer) {
    Relation model = answer.model(workload.schema());
    List<Output> conditions = new ArrayList<>();
    Nodes.walk(
        model,
        node -> {
          if (node instanceof Expression value
              && value.type().equals(Type.BOOLEAN)
              && !value.all(Source.class).isEmpty()
              && Nodes.freeColumns(value).isEmpty()
              && Nodes.outsideSubqueries(value, Aggregate.class).isEmpty()) {
            conditions.add(Output.of("holds", Nodes.copy(value)));
            return false;
          }
          return true;
        });
    Select all = Select.of(conditions, List.of());
    return conditions.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Query.of(
                model instanceof With with ? new With(with.ctes(), all) : all, workload.schema()));
  }

  /** An answer, and what it does on the workload. */
  private final class Answer {
    final Query query;
    final long work;

    /** Its work inside values, if a twin's may be taken for the same without measuring it. */
    final @Nullable Long inValues;

    final Supplier<Optional<Query>> conditions;
    final Supplier<Outcome> conditionsOnWorkload;

    Answer(Query query, long work, @Nullable Long inValues) {
      this.query = query;
      this.work = work;
      this.inValues = inValues;
      this.conditions = Suppliers.memoize(() -> globalConditions(query));
      this.conditionsOnWorkload =
          Suppliers.memoize(
              () -> meter.run(workload, conditions.get().orElseThrow(), rowLimit).outcome());
    }
  }

  /** The queries on one twin. Each runs when it is first needed. */
  private final class Run {
    private final Snapshot twin;
    private final Answer answer;
    private final Map<Query, Measurement> runs = new HashMap<>();
    private final Map<Query, Reading> readings = new HashMap<>();

    Run(Snapshot twin, Answer answer) {
      this.twin = twin;
      this.answer = answer;
    }

    private Reading of(Query query) {
      return readings.computeIfAbsent(query, unused -> meter.read(twin, query, run(query)));
    }

    private Measurement run(Query query) {
      return runs.computeIfAbsent(query, unused -> meter.run(twin, query, rowLimit));
    }

    boolean hasRows() {
      return run(slow.query()).outcome() instanceof ResultTable result && !result.rows().isEmpty();
    }

    /** Whether the slow query gives other rows than on the workload, in whatever order. */
    boolean hasNewResult() {
      return run(slow.query()).outcome() instanceof ResultTable here
          && slow.reading().outcome() instanceof ResultTable there
          && !HashMultiset.create(here.rows()).equals(HashMultiset.create(there.rows()));
    }

    Optional<CheckResult> difference() {
      return run(slow.query()).outcome() instanceof ResultTable expected
          ? suite.on(twin, expected).judge(answer.query, run(answer.query).outcome())
          : Optional.empty();
    }

    boolean isToldApart() {
      return exceeds(answer.work)
          || answer
              .conditions
              .get()
              .filter(
                  probe ->
                      run(probe).outcome() instanceof ResultTable here
                          && answer.conditionsOnWorkload.get() instanceof ResultTable there
                          && !here.equals(there))
              .isPresent();
    }

    /** Whether the answer does more here, by as much as computing the result could take. */
    private boolean exceeds(long work) {
      double margin = Math.max(best.reading().work() / 2.0, NOISE * work);
      return run(slow.query()).outcome() instanceof ResultTable
          && answerWork() > work + margin
          && comparableWork() > work + margin;
    }

    /** The answer's work, less the rise that the task's own queries show on these rows. */
    long comparableWork() {
      return Math.round(answerWork() / Math.max(1, Math.max(rise(slow), rise(best))));
    }

    /** An answer cannot hide its work by failing. */
    private long answerWork() {
      Measurement visits = run(answer.query);
      if (answer.inValues != null && visits.outcome() instanceof ResultTable) {
        return LongMath.saturatedAdd(visits.work(), answer.inValues);
      }
      Reading reading = of(answer.query);
      return reading.isCounted() || !slow.reading().complete() ? reading.work() : rowLimit;
    }

    private double rise(Known own) {
      return (double) of(own.query()).work() / Math.max(1, own.reading().work());
    }
  }
}
