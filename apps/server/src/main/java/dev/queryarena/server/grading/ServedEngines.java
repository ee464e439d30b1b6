package dev.queryarena.server.grading;

import com.google.common.base.Suppliers;
import dev.queryarena.InputException;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.graders.rewrite.RewriteGrader;
import dev.queryarena.server.api.Request;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Supplier;

/** The engines that clients may name. The first is the default; the others start on first use. */
final class ServedEngines implements AutoCloseable {
  record Running(Engine engine, Grader grader) {}

  private final List<EngineKind> kinds;
  private final Map<EngineKind, Supplier<Running>> engines = new LinkedHashMap<>();
  private final Queue<Engine> started = new ConcurrentLinkedQueue<>();

  ServedEngines(List<EngineKind> kinds, Function<EngineKind, Engine> open) {
    this.kinds = List.copyOf(kinds);
    for (EngineKind kind : kinds) {
      engines.put(kind, Suppliers.memoize(() -> adopt(open.apply(kind))));
    }
    get(kinds.get(0));
  }

  private Running adopt(Engine engine) {
    started.add(engine);
    return new Running(engine, new RewriteGrader(engine, RewriteGrader.Depth.FAST));
  }

  List<EngineKind> kinds() {
    return kinds;
  }

  Optional<EngineKind> named(Request request) {
    return request.optionalText("engine").map(this::kind);
  }

  private EngineKind kind(String name) {
    return kinds.stream()
        .filter(kind -> kind.toString().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () -> new InputException("this server has no engine '" + name + "'; it has " + kinds));
  }

  Running get(EngineKind kind) {
    return Objects.requireNonNull(engines.get(kind)).get();
  }

  /** Asks every engine, since asking is what makes one replace a server that has died. */
  boolean areAvailable() {
    return started.stream().filter(engine -> !engine.isAvailable()).toList().isEmpty();
  }

  @Override
  public void close() {
    started.forEach(Engine::close);
  }
}
