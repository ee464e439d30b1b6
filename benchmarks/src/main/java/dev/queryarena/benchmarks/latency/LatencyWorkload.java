package dev.queryarena.benchmarks.latency;

import dev.queryarena.engine.Engine;
import dev.queryarena.engine.ReadableDatabase;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** What a latency suite times: sets of queries, each on its own data, made when its turn comes. */
public final class LatencyWorkload {
  /** {@code queries} is called for each engine, once the tables are loaded there. */
  record QuerySet(
      TimedTables tables, BiFunction<Engine, ReadableDatabase, List<TimedQuery>> queries) {}

  private final String suite;
  private final List<Supplier<QuerySet>> sets;

  LatencyWorkload(String suite, List<Supplier<QuerySet>> sets) {
    this.suite = suite;
    this.sets = sets;
  }

  /** The title of its timings. */
  public String suite() {
    return suite;
  }

  List<Supplier<QuerySet>> sets() {
    return sets;
  }
}
