package dev.queryarena.engine.postgres;

import com.google.common.collect.Lists;
import dev.queryarena.InputException;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.Database;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.syntax.SqlText;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Indexed tables in a scratch schema, filled by COPY. */
final class PostgresDatabase implements Database {
  private final PostgresScratch scratch;
  private final Schema schema;
  private final Connection connection;
  private final String name;

  PostgresDatabase(PostgresScratch scratch, Schema schema) {
    this.scratch = scratch;
    this.schema = schema;
    List<String> ddl = new PostgresDdl(schema).indexedTables();
    name = scratch.newSchemaName(schema);
    connection = scratch.connectUnpooled(name);
    PostgresLink link = scratch.ownerLink();
    try {
      scratch.create(link, name, ddl);
    } catch (SQLException e) {
      Jdbc.closeQuietly(connection);
      throw PostgresFailures.fault(e);
    } catch (RuntimeException e) {
      Jdbc.closeQuietly(connection);
      throw e;
    } finally {
      link.disconnect();
    }
  }

  @Override
  public void insert(TableDef table, Iterable<List<@Nullable Object>> rows) {
    try {
      BulkLoad.copy(connection, table, rows, false);
    } catch (SQLException e) {
      throw PostgresFailures.isFault(e)
          ? PostgresFailures.fault(e)
          : new InputException(
              "a row does not fit " + table.name() + ": " + PostgresFailures.message(e), e);
    }
  }

  @Override
  public void analyze() {
    try {
      BulkLoad.vacuum(connection, name, schema.tables());
      for (TableDef table : schema.tables()) {
        String count = "SELECT count(*) FROM " + name + "." + SqlText.identifier(table.name());
        long rows = Long.parseLong(Jdbc.text(connection, count));
        List<String> script = new ArrayList<>(List.of("BEGIN"));
        script.addAll(
            BulkLoad.analysis(
                name, table, rows, Lists.transform(table.columns(), ColumnDef::name)));
        script.add("COMMIT");
        Jdbc.execute(connection, script);
      }
    } catch (SQLException e) {
      throw PostgresFailures.fault(e);
    }
  }

  @Override
  public Outcome query(Query query, Duration timeout) {
    try {
      return Jdbc.query(connection, text(query), timeout);
    } catch (SQLException e) {
      if (PostgresFailures.isCancelled(e)) {
        return QueryFailure.outOfTime();
      }
      if (PostgresFailures.isFault(e)) {
        throw PostgresFailures.fault(e);
      }
      return PostgresFailures.of(e);
    }
  }

  @Override
  public String text(Query query) {
    return query.engineText(schema);
  }

  @Override
  public Optional<ConnectionUrl> url() {
    return Optional.of(scratch.urlOf(name));
  }

  @Override
  public Connection connection() {
    return connection;
  }

  @Override
  public void close() {
    try (connection) {
      connection.setAutoCommit(true);
      Jdbc.execute(connection, "DROP SCHEMA " + name + " CASCADE");
    } catch (SQLException e) {
      // The engine drops whatever is left when it closes.
    }
  }
}
