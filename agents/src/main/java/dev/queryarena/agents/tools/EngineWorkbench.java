package dev.queryarena.agents.tools;

import static dev.queryarena.env.rewrite.TextTable.cut;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.queryarena.datasets.generate.QueryFootprint;
import dev.queryarena.datasets.pairs.PairResult;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Limits;
import dev.queryarena.engine.Measurement;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.env.rewrite.RewriteTool;
import dev.queryarena.env.rewrite.TaskProfile;
import dev.queryarena.env.rewrite.TaskProfile.TableSize;
import dev.queryarena.env.rewrite.TextTable;
import dev.queryarena.env.rewrite.ToolOutput;
import dev.queryarena.env.rewrite.Workbench;
import dev.queryarena.graders.search.CheckResult;
import dev.queryarena.graders.search.CounterexampleSearch;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryGate;
import dev.queryarena.sql.QueryRejected;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;

/**
 * The plans and tools of a library's tasks on one engine, which it does not close. It reads a
 * task's schema, slow query, sample and shown rows, and nothing else. docs/episodes.md states its
 * limits.
 */
public final class EngineWorkbench implements Workbench {
  private static final int TEXT_CHARACTERS = 6000;
  private static final int LINE_CHARACTERS = 240;
  private static final int CELL_CHARACTERS = 100;
  private static final int MOST_TABLES = 24;
  private static final int MOST_INDEXES = 12;
  private static final int PROFILES_KEPT = 4096;

  /** As in grading: the rows that a slow query may visit, and how much slower another may be. */
  private static final long SLOW_QUERY_WORK = 50_000_000;

  private static final long SLOWDOWN = 10;

  /** Many seeds give one variant. */
  private record Variant(String slowQuery, Supplier<Snapshot> shownData) {
    static Variant of(RewriteTask task) {
      return new Variant(task.slowQuery(), task.shownData());
    }
  }

  private record Profiled(TaskProfile profile, long work) {}

  private final Supplier<Engine> engine;
  private final TaskLibrary library;
  private final Cache<Variant, Profiled> profiles =
      CacheBuilder.newBuilder().maximumSize(PROFILES_KEPT).build();

  public EngineWorkbench(Engine engine, TaskLibrary library) {
    this(() -> engine, library);
  }

  /** For an engine that starts when it is first needed. */
  public EngineWorkbench(Supplier<Engine> engine, TaskLibrary library) {
    this.engine = engine;
    this.library = library;
  }

  /** Whether {@link #profile} would answer without running anything. */
  public boolean hasProfiled(RewriteTask task) {
    return profiles.getIfPresent(Variant.of(task)) != null;
  }

  @Override
  public TaskProfile profile(RewriteTask task) {
    return profiled(task).profile();
  }

  private Profiled profiled(RewriteTask task) {
    try {
      return profiles.get(Variant.of(task), () -> runSlowQuery(task));
    } catch (ExecutionException | UncheckedExecutionException e) {
      Throwables.throwIfUnchecked(e.getCause() == null ? e : e.getCause());
      throw new IllegalStateException(e);
    }
  }

  private Profiled runSlowQuery(RewriteTask task) {
    Snapshot rows = task.shownData().get();
    Query slow = QueryGate.admit(task.slowQuery(), rows.schema());
    Measurement run = engine.get().analyze(rows, slow, SLOW_QUERY_WORK);
    ToolOutput plan = plan(run);
    List<TableSize> tables =
        QueryFootprint.of(slow, rows.schema()).tables().stream()
            .limit(MOST_TABLES)
            .map(table -> new TableSize(table.name(), rows.rows(table).size(), indexes(table)))
            .toList();
    return new Profiled(
        new TaskProfile(fitted((plan.failed() ? "No plan: " : "") + plan.output()), tables),
        Math.min(run.work(), SLOW_QUERY_WORK));
  }

  private static List<String> indexes(TableDef table) {
    List<String> indexes = new ArrayList<>();
    if (!table.primaryKey().isEmpty()) {
      indexes.add("primary key " + list(table.primaryKey()));
    }
    table.uniqueKeys().forEach(key -> indexes.add("unique " + list(key)));
    for (TableDef.Index index : table.indexes()) {
      indexes.add(
          (index.unique() ? "unique " : "index ")
              + list(index.keys())
              + (index.predicate().isEmpty() ? "" : " where " + index.predicate()));
    }
    return indexes.stream().limit(MOST_INDEXES).map(text -> cut(text, CELL_CHARACTERS)).toList();
  }

  private static String list(List<String> keys) {
    return "(" + String.join(", ", keys) + ")";
  }

  @Override
  public ToolOutput use(RewriteTool tool, RewriteTask task, String sql) {
    ToolOutput whole;
    try {
      Schema schema = task.shownData().get().schema();
      Query query = QueryGate.admit(sql, schema);
      whole =
          switch (tool) {
            case EXPLAIN -> explain(task, query);
            case RUN_ON_SAMPLE -> runOnSample(task, query);
            case CHECK -> check(schema, Query.parse(task.slowQuery()), query);
          };
    } catch (QueryRejected rejected) {
      whole = ToolOutput.failure(String.valueOf(rejected.getMessage()));
    }
    return new ToolOutput(fitted(whole.output()), whole.failed(), null);
  }

  private ToolOutput explain(RewriteTask task, Query query) {
    long workLimit = Limits.SMALL_DATABASE_WORK + SLOWDOWN * profiled(task).work();
    return plan(engine.get().analyze(task.shownData().get(), query, workLimit));
  }

  private static ToolOutput plan(Measurement run) {
    if (run.outcome() instanceof QueryFailure failure) {
      // An engine's words can quote a value, as those for a failed cast do.
      boolean mayQuote = !failure.isLasting();
      return ToolOutput.failure(
          mayQuote
              ? "the query fails on the task's rows, with SQLSTATE " + failure.sqlState()
              : failure.message());
    }
    return ToolOutput.of(
        ((ResultTable) run.outcome())
            .rows().stream()
                .map(row -> cut(String.valueOf(row.get(0)), LINE_CHARACTERS))
                .collect(joining("\n", "Rows visited: " + run.work() + "\n", "")));
  }

  private ToolOutput runOnSample(RewriteTask task, Query query) {
    Snapshot sample = library.sample(task.taskId(), task.seed());
    Outcome outcome = engine.get().run(List.of(sample), List.of(query)).get(0).get(0);
    if (outcome instanceof QueryFailure failure) {
      return ToolOutput.failure(failure.message());
    }
    ResultTable result = (ResultTable) outcome;
    List<String> columns = result.columns().stream().map(ResultTable.Column::name).toList();
    TextTable table = TextTable.of("On the sample it returns", columns, result.rows());
    return ToolOutput.of(table.narrowed(CELL_CHARACTERS).draw());
  }

  private ToolOutput check(Schema schema, Query slow, Query query) {
    CheckResult found = new CounterexampleSearch(engine.get()).check(schema, slow, query);
    String text = PairResult.of("", engine.get().kind(), schema, found).describe();
    return found instanceof CheckResult.Failed ? ToolOutput.failure(text) : ToolOutput.of(text);
  }

  private static String fitted(String text) {
    return cut(text, TEXT_CHARACTERS);
  }
}
