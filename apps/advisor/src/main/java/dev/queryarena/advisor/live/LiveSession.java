package dev.queryarena.advisor.live;

import dev.queryarena.advisor.plan.Figures;
import dev.queryarena.advisor.plan.Plan;
import dev.queryarena.advisor.plan.PlanReader;
import dev.queryarena.engine.Limits;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.engine.ResultTables;
import dev.queryarena.sql.Query;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.postgresql.core.BaseConnection;
import org.postgresql.jdbc.PgResultSet;

/**
 * A transaction on one snapshot that is always rolled back. Each query runs read-only, under the
 * timeouts, in a savepoint of its own: a failure is a {@link DatabaseFailure}, and the session goes
 * on. Settings are local, and what a rollback would leave is removed before it, so a pooled backend
 * goes back as it came.
 */
public final class LiveSession implements AutoCloseable {
  /** Reads the current row. */
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private interface Work<T> {
    T run() throws SQLException;
  }

  private final LiveDatabase database;
  private final Connection connection;
  private final Guards guards;

  /** Statements that remove what outlives a rollback. */
  private final Set<String> cleanUp = new LinkedHashSet<>();

  LiveSession(LiveDatabase database, String access) {
    this.database = database;
    this.connection = database.connection();
    this.guards = database.guards();
    try {
      connection.setAutoCommit(false);
    } catch (SQLException e) {
      throw DatabaseFailure.of(e);
    }
    try {
      // HypoPG's indexes that another client of a pool has left must not enter a plan.
      database.execute(
          """
          SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, %s; SAVEPOINT start;
          SET LOCAL standard_conforming_strings = on;
          SELECT set_config('hypopg.enabled', 'off', true)
          WHERE current_setting('hypopg.enabled', true) IS NOT NULL;
          %s %s"""
              .formatted(
                  access,
                  database.zoneSetting(),
                  LiveDatabase.timeouts("LOCAL", guards.statementTimeout(), guards.lockTimeout())));
    } catch (DatabaseFailure e) {
      close();
      throw e;
    }
  }

  public Guards guards() {
    return guards;
  }

  /** The plan, without running the query. One with {@code $1} parameters gets its generic plan. */
  public Plan estimate(Query query) {
    return estimate(query, "FORMAT JSON");
  }

  /** With each table's schema, and each column's table. */
  Plan estimateVerbosely(Query query) {
    return estimate(query, "VERBOSE, FORMAT JSON");
  }

  private Plan estimate(Query query, String options) {
    int parameters = new StatementText(query.text()).parameters();
    if (parameters == 0) {
      return explain(options, query.text(), "");
    }
    String name = prepare(query.text());
    try {
      String nulls = String.join(", ", Collections.nCopies(parameters, "NULL"));
      // The null arguments would otherwise prune every partition from the plan.
      return explain(
          options,
          "EXECUTE " + name + "(" + nulls + ")",
          "SET LOCAL plan_cache_mode = force_generic_plan; SET LOCAL enable_partition_pruning = off");
    } finally {
      deallocate(name);
    }
  }

  private String prepare(String sql) {
    String name = database.newStatementName();
    return guarded(
        "",
        () -> {
          execute("PREPARE " + name + " AS " + sql);
          cleanUp.add("DEALLOCATE " + name);
          return name;
        });
  }

  private void deallocate(String name) {
    database.execute("DEALLOCATE " + name);
    cleanUp.remove("DEALLOCATE " + name);
  }

  /** Lets the planner see the indexes that this session makes with HypoPG, until it ends. */
  public void enableHypoPg(String schema) {
    String reset = "SELECT " + schema + ".hypopg_reset()";
    database.execute(reset);
    cleanUp.add(reset);
    database.execute("SET LOCAL hypopg.enabled = on");
  }

  /** Runs the query. Only {@link QueryRun} may, once it has applied the guards. */
  Plan analyze(Query query, boolean timeEachNode) {
    String options = timeEachNode ? "BUFFERS" : "TIMING OFF";
    return explain("ANALYZE, FORMAT JSON, " + options, query.text(), "");
  }

  /** Why a query with this plan may not run, if its cost is the reason. */
  Optional<String> tooCostly(Plan estimate) {
    if (estimate.cost() <= guards.analyzeCostThreshold()) {
      return Optional.empty();
    }
    return Optional.of(
        "its estimated cost, %s, is over the threshold of %s"
            .formatted(
                Figures.cost(estimate.cost()), Figures.count(guards.analyzeCostThreshold())));
  }

  /** The query's rows. One that is too costly, or has too many, is {@code REFUSED}. */
  public Outcome rows(Query query, Duration timeout) {
    try {
      Plan plan = estimate(query);
      int maxRows =
          (int)
              Math.min(
                  Limits.RESULT_ROWS, Limits.RESULT_BYTES / (1 + plan.root().number("Plan Width")));
      Optional<String> tooCostly = tooCostly(plan);
      if (tooCostly.isPresent()) {
        return new QueryFailure(QueryFailure.Kind.REFUSED, tooCostly.get());
      }
      return guarded(
          "SET LOCAL statement_timeout = " + timeout.toMillis(), () -> fetch(query, maxRows));
    } catch (DatabaseFailure e) {
      boolean slow = e.kind() == DatabaseFailure.Kind.TIMEOUT;
      return new QueryFailure(
          slow ? QueryFailure.Kind.TIMEOUT : QueryFailure.Kind.RUNTIME_ERROR,
          slow ? "it took over " + Figures.time((double) timeout.toMillis()) : "" + e.getMessage());
    }
  }

  /** One fetch for all the rows, because the server's timeout starts anew with each. */
  private Outcome fetch(Query query, int maxRows) throws SQLException {
    try (Statement statement = database.statement()) {
      statement.setMaxRows(maxRows + 1);
      try (ResultSet rows = statement.executeQuery(Statements.requireSingle(query.text()))) {
        ResultTable result = ResultTables.read(rows);
        return result.rows().size() <= maxRows
            ? result
            : new QueryFailure(
                QueryFailure.Kind.REFUSED, "it has over " + Figures.count(maxRows, "row"));
      }
    }
  }

  /** The server's own name for each result column's type. No row is computed. */
  public List<String> columnTypes(Query query) {
    String sql = Statements.requireSingle("SELECT * FROM (\n" + query.text() + "\n) AS q LIMIT 0");
    return guarded(
        "",
        () -> {
          try (Statement statement = database.statement();
              ResultSet rows = statement.executeQuery(sql)) {
            List<String> types = new ArrayList<>();
            for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
              // JDBC's metadata would call an integer column with a sequence "serial".
              int oid = rows.unwrap(PgResultSet.class).getColumnOID(i);
              types.add(
                  String.valueOf(
                      connection.unwrap(BaseConnection.class).getTypeInfo().getPGType(oid)));
            }
            return types;
          }
        });
  }

  /** Runs one of the advisor's own queries, with {@code ?} for its arguments. */
  public <T> List<T> lookup(String sql, RowReader<T> reader, Object... arguments) {
    return guarded(
        "",
        () -> {
          try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < arguments.length; i++) {
              statement.setObject(i + 1, arguments[i]);
            }
            try (ResultSet rows = statement.executeQuery()) {
              List<T> read = new ArrayList<>();
              while (rows.next()) {
                read.add(reader.read(rows));
              }
              return read;
            }
          }
        });
  }

  /** The schema of an installed extension, as an identifier. */
  public Optional<String> extensionSchema(String extension) {
    return lookup(
            "SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = ?",
            row -> row.getString(1),
            extension)
        .stream()
        .findFirst();
  }

  /**
   * In a trial session, makes a change that lasts until {@link #undoBuild} or the session's end.
   */
  public void build(String ddl) {
    Statements.requireSingle(ddl);
    database.execute("SAVEPOINT build");
    try {
      database.execute(ddl);
    } catch (DatabaseFailure e) {
      undoBuild();
      throw e;
    }
  }

  /** Undoes the latest build that still stands, and releases its locks. */
  public void undoBuild() {
    database.execute("ROLLBACK TO build; RELEASE build");
  }

  private Plan explain(String options, String statement, String settings) {
    String sql = Statements.requireSingle("EXPLAIN (" + options + ") " + statement);
    return guarded(
        settings,
        () -> {
          try (Statement explain = database.statement();
              ResultSet rows = explain.executeQuery(sql)) {
            rows.next();
            return PlanReader.parse(rows.getString(1), "the server's plan");
          }
        });
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = database.statement()) {
      statement.execute(Statements.requireSingle(sql));
    }
  }

  private <T> T guarded(String settings, Work<T> work) {
    database.execute("SAVEPOINT step; SET LOCAL transaction_read_only = on; " + settings);
    try {
      return work.run();
    } catch (SQLException e) {
      throw DatabaseFailure.of(e);
    } finally {
      if (isOpen()) {
        database.execute("ROLLBACK TO step; RELEASE step");
      }
    }
  }

  private boolean isOpen() {
    try {
      return !connection.isClosed();
    } catch (SQLException e) {
      throw DatabaseFailure.of(e);
    }
  }

  @Override
  public void close() {
    if (!isOpen()) {
      return;
    }
    try {
      if (!cleanUp.isEmpty()) {
        // This works after any failure, lifts the timeouts, and keeps the backend.
        try (Statement statement = database.statement()) {
          statement.execute("ROLLBACK TO start; " + String.join("; ", cleanUp));
        }
        cleanUp.clear();
      }
      connection.rollback();
      connection.setAutoCommit(true);
    } catch (SQLException e) {
      // A pooler ends a backend whose client leaves in the middle of a transaction.
      database.close();
      throw DatabaseFailure.of(e);
    }
  }
}
