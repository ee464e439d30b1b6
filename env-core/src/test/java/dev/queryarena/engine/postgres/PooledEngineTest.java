package dev.queryarena.engine.postgres;

import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineContract;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.testing.PgBouncer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;

/** The whole contract, through PgBouncer in transaction mode. */
@Tag("slow")
class PooledEngineTest extends EngineContract {
  private PostgresServer server;
  private PgBouncer pooler;

  @Override
  protected Engine start() {
    server = PostgresServer.embedded();
    try (Connection admin = server.url().connect()) {
      Jdbc.execute(admin, "CREATE ROLE guest LOGIN SUPERUSER PASSWORD 'pw'");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    pooler = PgBouncer.inFrontOf(server.url().toString(), "guest", "pw", 3);
    return Engines.postgres(ConnectionUrl.parse(pooler.url("postgres")));
  }

  /** Timing is refused here, as {@link ExistingServerTest} shows. */
  @Override
  protected void anOpenDatabaseAnswersPlainQueries() {}

  @AfterAll
  @Override
  protected void closeEngine() throws IOException {
    if (pooler != null) {
      super.closeEngine();
      pooler.close();
    }
    server.close();
  }
}
