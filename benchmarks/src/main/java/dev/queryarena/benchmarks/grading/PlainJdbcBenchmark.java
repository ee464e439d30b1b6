package dev.queryarena.benchmarks.grading;

import com.google.common.collect.HashMultiset;
import dev.queryarena.engine.Database;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.ResultTables;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.graders.search.HiddenSuite;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.syntax.SqlText;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * The obvious grader on H2, to set {@link GraderBenchmark} against: load each hidden database and
 * run both queries on it. It keeps its tables and connection, and has no gate, sandbox, work count
 * or rules.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.Throughput)
@OutputTimeUnit(TimeUnit.SECONDS)
public class PlainJdbcBenchmark {
  /** A real grade compares results on the workload too, which is by far the largest database. */
  @Param({"true", "false"})
  public boolean withWorkload;

  private final SubmissionStream submissions = SubmissionStream.starter();
  private final Map<String, List<Snapshot>> hiddenByTask = new HashMap<>();
  private Database database;

  @Setup
  public void createTables() {
    Schema shop = submissions.tasks().get(0).workload().get().schema();
    try (Engine engine = Engines.h2()) {
      for (RewriteTask task : submissions.tasks()) {
        List<Query> reference = List.of(Query.parse(Objects.requireNonNull(task.referenceQuery())));
        List<Snapshot> hidden =
            new ArrayList<>(
                new HiddenSuite(engine, shop, Query.parse(task.slowQuery()), reference)
                    .databases());
        if (withWorkload) {
          hidden.add(task.workload().get());
        }
        hiddenByTask.put(task.taskId(), hidden);
      }
      database = engine.open(shop);
    }
  }

  @Benchmark
  public boolean grade() throws SQLException {
    SubmissionStream.Answer next = submissions.next();
    boolean same = true;
    try (Statement statement = database.connection().createStatement()) {
      for (Snapshot hidden : Objects.requireNonNull(hiddenByTask.get(next.task().taskId()))) {
        for (TableDef table : hidden.schema().tables()) {
          statement.execute("TRUNCATE TABLE " + SqlText.identifier(table.name()));
          database.insert(table, hidden.rows(table));
        }
        same &= rows(statement, next.task().slowQuery()).equals(rows(statement, next.sql()));
      }
    }
    return same;
  }

  private static HashMultiset<?> rows(Statement statement, String sql) throws SQLException {
    try (ResultSet results = statement.executeQuery(sql)) {
      return HashMultiset.create(ResultTables.read(results).rows());
    }
  }

  @TearDown
  public void dropTables() {
    database.close();
  }
}
