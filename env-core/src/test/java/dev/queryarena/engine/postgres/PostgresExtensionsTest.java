package dev.queryarena.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.queryarena.InputException;
import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import dev.queryarena.testing.Shared;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PostgresExtensionsTest {
  @Test
  void aUsersDatabaseGetsNoExtensionButItsOwnIsUsed() throws SQLException {
    ConnectionUrl server = Shared.postgres(Engines::postgres).url().orElseThrow();
    try (Connection connection = server.connect()) {
      Jdbc.execute(connection, "CREATE DATABASE without_citext");
    }
    ConnectionUrl own = server.withDatabase("without_citext");
    Snapshot rows =
        new Snapshot(
            SchemaReader.read("CREATE TABLE t (name citext)"),
            Map.of("t", List.of(List.of("Ann"))));
    List<Query> query = List.of(Query.parse("SELECT 1 FROM t WHERE name = 'ANN'"));

    try (Engine engine = Engines.postgres(own);
        Connection connection = own.connect()) {
      assertThatThrownBy(() -> engine.replay(rows, query))
          .isInstanceOf(InputException.class)
          .hasMessageContaining("CREATE EXTENSION citext");

      Jdbc.execute(connection, "CREATE EXTENSION citext");
      assertThat(((ResultTable) engine.replay(rows, query).get(0)).rows()).hasSize(1);
    }
  }
}
