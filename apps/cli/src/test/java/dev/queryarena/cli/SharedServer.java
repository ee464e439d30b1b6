package dev.queryarena.cli;

import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.Engines;
import dev.queryarena.testing.Shared;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** The tests' one PostgreSQL, in the part of a user's own server. */
public final class SharedServer {
  private SharedServer() {}

  /** The superuser's login to a new database. */
  public static ConnectionUrl createDatabase(String name) throws SQLException {
    ConnectionUrl server = Shared.postgres(Engines::postgres).url().orElseThrow();
    try (Connection connection = server.connect();
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE " + name);
    }
    return server.withDatabase(name);
  }
}
