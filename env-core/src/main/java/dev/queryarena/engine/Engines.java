package dev.queryarena.engine;

import java.util.Optional;
import java.util.ServiceLoader;

/** Starts engines. Close what you start: an engine owns processes and scratch tables. */
public final class Engines {
  /** How an engine's package offers it, as a service, so that this package depends on none. */
  public interface Provider {
    EngineKind kind();

    /** Starts the engine on the server given, or on one of its own. */
    Engine start(Optional<ConnectionUrl> server);
  }

  private Engines() {}

  /** H2 in memory. Untrusted queries run in child processes that can be killed. */
  public static Engine h2() {
    return provider(EngineKind.H2).start(Optional.empty());
  }

  /** A PostgreSQL server of its own. */
  public static Engine postgres() {
    return provider(EngineKind.POSTGRES).start(Optional.empty());
  }

  /** An existing PostgreSQL server, in scratch schemas that are removed on closing or exit. */
  public static Engine postgres(ConnectionUrl server) {
    return provider(EngineKind.POSTGRES).start(Optional.of(server));
  }

  private static Provider provider(EngineKind kind) {
    for (Provider provider : ServiceLoader.load(Provider.class, Engines.class.getClassLoader())) {
      if (provider.kind() == kind) {
        return provider;
      }
    }
    throw new IllegalStateException(
        "no provider of " + kind + ": a jar that bundles QueryArena must keep META-INF/services");
  }
}
