package dev.queryarena.engine.postgres;

import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.engine.Engines;
import java.util.Optional;

/** Offers PostgreSQL to {@link Engines}. */
public final class PostgresProvider implements Engines.Provider {
  @Override
  public EngineKind kind() {
    return EngineKind.POSTGRES;
  }

  @Override
  public Engine start(Optional<ConnectionUrl> server) {
    return server.map(PostgresEngine::existing).orElseGet(PostgresEngine::embedded);
  }
}
