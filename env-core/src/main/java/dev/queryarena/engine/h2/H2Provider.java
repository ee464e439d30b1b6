package dev.queryarena.engine.h2;

import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.engine.Engines;
import java.util.Optional;

/** Offers H2 to {@link Engines}. */
public final class H2Provider implements Engines.Provider {
  @Override
  public EngineKind kind() {
    return EngineKind.H2;
  }

  @Override
  public Engine start(Optional<ConnectionUrl> server) {
    return new H2Engine();
  }
}
