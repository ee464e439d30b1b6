package dev.queryarena.engine.h2;

import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.Database;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.h2.dialect.PostgresRoutines;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.syntax.SqlText;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.h2.jdbc.JdbcConnection;
import org.jspecify.annotations.Nullable;

/** An ordinary in-memory H2 database in this process. */
final class H2Database implements Database {
  static final String SESSION_OPTIONS =
      "TIME ZONE=UTC;NON_KEYWORDS=DAY,HOUR,KEY,MINUTE,MONTH,SECOND,VALUE,YEAR";

  /**
   * As close to PostgreSQL as H2 comes. Without a query cache, a new statement cannot reuse an old
   * result; switching result reuse off instead would rerun every subquery for each row.
   */
  static final String OPTIONS =
      "MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE;DEFAULT_NULL_ORDERING=HIGH;QUERY_CACHE_SIZE=0;"
          + SESSION_OPTIONS;

  private final Schema schema;
  private final Connection connection;

  H2Database(Schema schema) {
    this.schema = schema;
    H2Ddl ddl = new H2Ddl(schema);
    List<String> script = new ArrayList<>(PostgresRoutines.DEFINITIONS);
    script.addAll(ddl.tables());
    script.addAll(ddl.views());
    try {
      connection = new JdbcConnection("jdbc:h2:mem:;" + OPTIONS, null, "owner", "", false);
    } catch (SQLException e) {
      throw new HarnessFault("H2 did not start: " + H2Failures.message(e), e);
    }
    try {
      Jdbc.execute(connection, script);
    } catch (SQLException e) {
      Jdbc.closeQuietly(connection);
      throw new InputException("H2 cannot create this schema: " + H2Failures.message(e), e);
    }
  }

  @Override
  public void insert(TableDef table, Iterable<List<@Nullable Object>> rows) {
    try {
      insert(connection, SqlText.identifier(table.name()), table.columns().size(), rows);
    } catch (SQLException e) {
      throw new InputException(
          "a row does not fit " + table.name() + ": " + H2Failures.message(e), e);
    }
  }

  static void insert(
      Connection connection, String table, int width, Iterable<List<@Nullable Object>> rows)
      throws SQLException {
    String parameters = String.join(", ", Collections.nCopies(width, "?"));
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO " + table + " VALUES (" + parameters + ")")) {
      for (List<@Nullable Object> row : rows) {
        for (int i = 0; i < width; i++) {
          insert.setObject(i + 1, row.get(i));
        }
        insert.executeUpdate();
      }
    }
  }

  @Override
  public void analyze() {
    try {
      Jdbc.execute(connection, "ANALYZE SAMPLE_SIZE 0");
    } catch (SQLException e) {
      throw new HarnessFault("H2 failed to analyse its tables: " + H2Failures.message(e), e);
    }
  }

  @Override
  public Outcome query(Query query, Duration timeout) {
    H2Query printed = H2Query.of(query, schema);
    if (printed.obstacle() != null) {
      return printed.obstacle();
    }
    try {
      return printed.outcome(Jdbc.query(connection, printed.sql(), timeout));
    } catch (SQLException e) {
      QueryFailure failure = H2Failures.of(e);
      return failure.kind() == QueryFailure.Kind.TIMEOUT
          ? QueryFailure.outOfTime()
          : printed.outcome(failure);
    }
  }

  @Override
  public String text(Query query) {
    return H2Query.of(query, schema).sql();
  }

  @Override
  public Optional<ConnectionUrl> url() {
    return Optional.empty();
  }

  @Override
  public Connection connection() {
    return connection;
  }

  @Override
  public void close() {
    Jdbc.closeQuietly(connection);
  }
}
