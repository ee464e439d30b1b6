package dev.queryarena.sql;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.analysis.Effects;
import dev.queryarena.sql.analysis.Facts;
import dev.queryarena.sql.analysis.Ties;
import dev.queryarena.sql.bind.Binder;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.print.SqlPrinter;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.testing.Shared;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** A real PostgreSQL with a schema's tables, against which the binder and printer are held. */
final class Reference implements AutoCloseable {
  private static final AtomicInteger OPENED = new AtomicInteger();

  private final Connection connection;
  private final Statement statement;
  final Schema schema;

  Reference(String ddl, String rows) throws SQLException {
    Engine engine = Shared.postgres(Engines::postgres);
    schema = SchemaReader.read(ddl);
    connection = engine.url().orElseThrow().connect();
    statement = connection.createStatement();
    statement.setEscapeProcessing(false);
    // All of it is rolled back in the end.
    statement.execute(
        """
        BEGIN; CREATE SCHEMA %1$s; SET LOCAL search_path = %1$s, public; SET LOCAL TimeZone = UTC;
        SET LOCAL statement_timeout = '20s'; %2$s; %3$s; SAVEPOINT loaded"""
            .formatted("reference_" + OPENED.incrementAndGet(), ddl, rows));
  }

  /** The rows, each as a text. */
  List<String> rows(String query) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (ResultSet result = statement.executeQuery(query)) {
      while (result.next()) {
        List<String> cells = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          cells.add(result.getString(i));
        }
        rows.add(cells.toString());
      }
    } catch (SQLException e) {
      statement.execute("ROLLBACK TO loaded");
      throw e;
    }
    return rows;
  }

  /** The types of a query's columns, without planning or running it. */
  String types(String query) throws SQLException {
    try {
      statement.execute("PREPARE probe AS " + query);
    } catch (SQLException e) {
      statement.execute("ROLLBACK TO loaded");
      throw e;
    }
    List<String> types =
        rows(
            """
        SELECT CASE WHEN typtype = 'c' THEN 'record' WHEN typcategory = 'A' THEN
          (SELECT CASE typtype WHEN 'c' THEN 'record' ELSE typname END FROM pg_type WHERE oid = t.typelem) || '[]' ELSE typname END
        FROM pg_prepared_statements, unnest(result_types) WITH ORDINALITY r(oid, n) JOIN pg_type t USING (oid)
        WHERE name = 'probe' ORDER BY n""");
    statement.execute("DEALLOCATE probe");
    return types.toString();
  }

  /** How the model disagrees with PostgreSQL on a query. A refusal is no disagreement. */
  Optional<String> disagreement(String query) throws SQLException {
    Relation model;
    try {
      model = Binder.bind(query, schema).root();
    } catch (SqlError e) {
      return e.isRefused() || rejection(query).isPresent()
          ? Optional.empty()
          : Optional.of("valid, yet " + e.describe(query));
    }
    Optional<String> rejection = rejection(query);
    if (rejection.isPresent()) {
      return rejection.map(message -> "bound, yet " + message);
    }
    String bound =
        model.columns().stream().map(column -> List.of(column.type().name())).toList().toString();
    return bound.equals(types(query))
        ? printingFault(query, model)
        : Optional.of("typed " + bound + ", not " + types(query));
  }

  private Optional<String> printingFault(String query, Relation model) throws SQLException {
    String printed = SqlPrinter.print(model);
    Optional<String> fault = rejection(printed);
    if (fault.isEmpty() && !types(printed).equals(types(query))) {
      fault = Optional.of("other types");
    } else if (fault.isEmpty()
        && Ties.isDeterministic(model, Facts.of(model))
        && !Effects.readsClock(model)) {
      Optional<List<String>> expected = sortedRows(query);
      Optional<List<String>> actual = sortedRows(printed);
      // Which errors a query meets depends on its plan.
      fault =
          expected.isEmpty() || actual.isEmpty() || expected.equals(actual)
              ? Optional.empty()
              : Optional.of(actual + " for " + expected);
    }
    return fault.map(message -> "printed as " + printed + "\n" + message);
  }

  Optional<List<String>> sortedRows(String query) {
    try {
      return Optional.of(rows(query).stream().sorted().toList());
    } catch (SQLException e) {
      return Optional.empty();
    }
  }

  Optional<String> rejection(String query) {
    try {
      types(query);
      return Optional.empty();
    } catch (SQLException e) {
      return Optional.of(e.getMessage());
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
