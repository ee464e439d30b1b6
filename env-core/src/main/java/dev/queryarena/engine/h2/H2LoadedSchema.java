package dev.queryarena.engine.h2;

import dev.queryarena.engine.Limits;
import dev.queryarena.engine.Measurement;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.QueryFailure.Kind;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.engine.ResultTables;
import dev.queryarena.engine.h2.H2Message.Mode;
import dev.queryarena.engine.h2.dialect.PostgresRoutines;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.sql.syntax.SqlText;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.h2.api.ErrorCode;
import org.h2.command.CommandContainer;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.message.DbException;
import org.jspecify.annotations.Nullable;

/** One schema inside the worker: as swappable tables and, for replays, as ordinary ones. */
final class H2LoadedSchema {
  private static int databasesOpened;

  private final List<String> tableNames;
  private final List<String> ordinaryDdl;
  private final List<String> views;
  private final List<String> violationQueries;
  private final Logins swapped;
  private final List<SwapTable> tables = new ArrayList<>();
  private @Nullable Logins ordinary;

  private record Logins(Connection owner, JdbcConnection reader) {
    SessionLocal session() {
      return (SessionLocal) reader.getSession();
    }
  }

  H2LoadedSchema(
      List<String> tableNames,
      List<String> swapDdl,
      List<String> ordinaryDdl,
      List<String> views,
      List<String> violationQueries)
      throws SQLException {
    this.tableNames = tableNames;
    this.ordinaryDdl = ordinaryDdl;
    this.views = views;
    this.violationQueries = violationQueries;
    swapped = open(swapDdl, views);
    SessionLocal session = swapped.session();
    for (String name : tableNames) {
      tables.add((SwapTable) session.getDatabase().getMainSchema().getTableOrView(session, name));
    }
  }

  /** Loads H2's classes while the parent is still busy with its own start. */
  static void warmUp() {
    try {
      Logins scratch = open(List.of("CREATE TABLE t (n INT PRIMARY KEY, s VARCHAR(9))"), List.of());
      Jdbc.execute(scratch.reader(), "SELECT s, COUNT(*) FROM t WHERE n > 1 GROUP BY s ORDER BY 2");
      close(scratch);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Logins open(List<String> tables, List<String> views) throws SQLException {
    String url = "jdbc:h2:mem:schema" + ++databasesOpened;
    Connection owner =
        new JdbcConnection(
            url + ";DB_CLOSE_ON_EXIT=FALSE;" + H2Database.OPTIONS, null, "owner", "", false);
    Jdbc.execute(owner, PostgresRoutines.DEFINITIONS);
    Jdbc.execute(owner, tables);
    for (String view : views) {
      try {
        Jdbc.execute(owner, view);
      } catch (SQLException beyondH2) {
        // A printed query has its views written out.
      }
    }
    Jdbc.execute(owner, "CREATE USER reader PASSWORD ''; GRANT SELECT ON SCHEMA public TO reader");
    JdbcConnection reader =
        new JdbcConnection(url + ";" + H2Database.SESSION_OPTIONS, null, "reader", "", false);
    // The clock holds still for a transaction.
    reader.setAutoCommit(false);
    // The first look at a result's columns would run a query for this, and count it as work.
    reader.getCatalog();
    return new Logins(owner, reader);
  }

  int tableCount() {
    return tableNames.size();
  }

  /** Takes each table's rows in turn, so that a large snapshot is never held twice over. */
  SwapContents convert(Supplier<List<List<@Nullable Object>>> nextTable) {
    return new SwapContents(tables, nextTable, swapped.session());
  }

  /** Fills the ordinary tables. Returns the broken constraint, if any. */
  @Nullable QueryFailure insert(List<List<List<@Nullable Object>>> rowsByTable, long workLimit)
      throws SQLException {
    if (ordinary == null) {
      ordinary = open(ordinaryDdl, views);
    }
    try {
      for (int i = 0; i < tableNames.size(); i++) {
        String table = SqlText.identifier(tableNames.get(i));
        Jdbc.execute(ordinary.owner(), "TRUNCATE TABLE " + table);
        int width = tables.get(i).getColumns().length;
        H2Database.insert(ordinary.owner(), table, width, rowsByTable.get(i));
      }
    } catch (SQLException e) {
      return new QueryFailure(Kind.BAD_DATA, H2Failures.message(e));
    }
    for (String sql : violationQueries) {
      try (Runner runner = runner(Mode.REPLAY, sql, workLimit)) {
        Outcome violations = runner.run(null).outcome();
        if (violations instanceof QueryFailure failure && failure.isLasting()) {
          throw new SQLException("a constraint is beyond it: " + failure.message());
        }
        if (!(violations instanceof ResultTable found && found.rows().isEmpty())) {
          return new QueryFailure(Kind.BAD_DATA, "rows break a constraint; see " + sql);
        }
      }
    }
    return null;
  }

  Runner runner(Mode mode, String sql, long workLimit) {
    return new Runner(mode, sql, workLimit);
  }

  void endTransaction() throws SQLException {
    swapped.reader().rollback();
    if (ordinary != null) {
      ordinary.reader().rollback();
    }
  }

  void close() {
    close(swapped);
    if (ordinary != null) {
      close(ordinary);
    }
  }

  private static void close(Logins logins) {
    Jdbc.closeQuietly(logins.reader());
    Jdbc.closeQuietly(logins.owner());
  }

  /** One query, planned once and run on any number of snapshots. */
  final class Runner implements AutoCloseable {
    private final Mode mode;
    private final String sql;
    private final long workLimit;
    private final Logins logins;
    private @Nullable PreparedStatement statement;
    private @Nullable List<ResultTable.Column> columns;

    private Runner(Mode mode, String sql, long workLimit) {
      this.mode = mode;
      this.sql = mode == Mode.EXPLAIN ? "EXPLAIN " + sql : sql;
      this.workLimit = workLimit;
      this.logins = mode == Mode.REPLAY ? Objects.requireNonNull(ordinary) : swapped;
    }

    /** Without contents, runs on the ordinary tables. */
    Measurement run(@Nullable SwapContents contents) {
      if (contents != null) {
        if (contents.badData() != null) {
          return new Measurement(contents.badData(), 0);
        }
        // One plan serves all small databases, so it must not depend on which came first.
        contents.swapInto(tables, mode != Mode.RUN, logins.session());
      }
      H2Determinism.reseed(logins.session());
      H2WorkCounter.start(workLimit);
      Outcome outcome;
      try {
        outcome = execute();
      } catch (SQLException e) {
        if (e.getErrorCode() == ErrorCode.OUT_OF_MEMORY
            || e.getCause() instanceof OutOfMemoryError) {
          throw new OutOfMemoryError();
        }
        outcome =
            e.getCause() instanceof StackOverflowError
                ? new QueryFailure(Kind.TIMEOUT, "the query needs more stack than it may have")
                : H2Failures.of(e);
        // A statement that stopped halfway may keep rows of this snapshot.
        close();
      }
      return new Measurement(outcome, H2WorkCounter.stop());
    }

    private Outcome execute() throws SQLException {
      if (statement == null) {
        logins.session().clearViewIndexCache();
        if (holdsSeveralStatements()) {
          return QueryFailure.notOneQuery();
        }
        statement = logins.reader().prepareStatement(sql);
        statement.setMaxRows(Limits.RESULT_ROWS + 1);
      }
      try (ResultSet results = statement.executeQuery()) {
        if (columns == null) {
          columns = ResultTables.columns(results.getMetaData());
        }
        ResultTable table = ResultTables.read(results, columns);
        return mode == Mode.EXPLAIN ? lineByLine(table) : table;
      }
    }

    /** H2 would run them all. Asking it means planning twice, which needs a semicolon first. */
    private boolean holdsSeveralStatements() throws SQLException {
      try {
        return sql.indexOf(';') >= 0
            && !(logins.session().prepareLocal(sql) instanceof CommandContainer);
      } catch (DbException e) {
        throw e.getSQLException();
      }
    }

    private ResultTable lineByLine(ResultTable plan) {
      return new ResultTable(
          plan.columns(),
          String.valueOf(plan.rows().get(0).get(0))
              .lines()
              .map(line -> Arrays.<@Nullable Object>asList(line))
              .toList());
    }

    @Override
    public void close() {
      statement = null;
    }
  }
}
