package dev.queryarena.commands;

import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineInfo;
import dev.queryarena.engine.EngineKind;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The engines of one run, under the names that its records give them. */
public final class OpenEngines implements AutoCloseable {
  private final Map<String, Engine> engines = new LinkedHashMap<>();

  public static OpenEngines of(EngineOptions options, List<EngineKind> kinds) {
    OpenEngines open = new OpenEngines();
    kinds.forEach(kind -> open.add(kind.toString(), () -> options.open(kind)));
    return open;
  }

  /** If the engine does not start, the others are closed too. */
  public void add(String name, Supplier<Engine> start) {
    try {
      engines.put(name, start.get());
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  public Map<String, Engine> byName() {
    return Collections.unmodifiableMap(engines);
  }

  public Map<String, EngineInfo> infos() {
    Map<String, EngineInfo> infos = new LinkedHashMap<>();
    engines.forEach((name, engine) -> infos.put(name, engine.info()));
    return infos;
  }

  @Override
  public void close() {
    engines.values().forEach(Engine::close);
  }
}
