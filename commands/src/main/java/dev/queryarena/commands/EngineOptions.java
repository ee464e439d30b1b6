package dev.queryarena.commands;

import dev.queryarena.InputException;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.engine.Engines;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose engines. */
public final class EngineOptions {
  @Option(
      names = "--engine",
      paramLabel = "h2|postgres",
      description = "The engine to use; may be repeated.")
  private List<EngineKind> chosen = new ArrayList<>();

  @Option(
      names = "--db-connection",
      paramLabel = "URL",
      description =
          "An existing PostgreSQL, named as for psql, in place of the embedded one."
              + " Its scratch schemas are removed afterwards.")
  private @Nullable String connection;

  /** The engines named, or else the defaults; PostgreSQL if those would leave a server unused. */
  public List<EngineKind> kinds(EngineKind... defaults) {
    List<EngineKind> kinds =
        chosen.isEmpty() ? List.of(defaults) : chosen.stream().distinct().toList();
    if (server().isEmpty() || kinds.contains(EngineKind.POSTGRES)) {
      return kinds;
    }
    if (chosen.isEmpty()) {
      return List.of(EngineKind.POSTGRES);
    }
    throw new InputException("--db-connection names a PostgreSQL server; add --engine postgres");
  }

  public Optional<ConnectionUrl> server() {
    return Optional.ofNullable(connection).map(ConnectionUrl::parse);
  }

  public Engine open(EngineKind kind) {
    return switch (kind) {
      case H2 -> Engines.h2();
      case POSTGRES -> server().map(Engines::postgres).orElseGet(Engines::postgres);
    };
  }
}
