package dev.queryarena.benchmarks.jmh;

import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.engine.Engines;
import java.io.IOException;

/** Opens an engine for a benchmark that has an {@code engine} parameter. */
public final class ForkEngines {
  private ForkEngines() {}

  /** Under {@code bench}, PostgreSQL is the parent's server; under plain JMH, a new one. */
  public static Engine open(EngineKind kind) throws IOException {
    if (kind == EngineKind.H2) {
      return Engines.h2();
    }
    return ForkHandoff.sent()
        ? Engines.postgres(ConnectionUrl.exactly(ForkHandoff.receive(String.class)))
        : Engines.postgres();
  }
}
