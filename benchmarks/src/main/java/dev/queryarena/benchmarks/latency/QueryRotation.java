package dev.queryarena.benchmarks.latency;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a fork of {@link LatencyBenchmark} is told: how to reach the data, and what to run on it.
 */
record QueryRotation(List<Site> sites, List<Turn> turns) {
  /**
   * A database.
   *
   * @param url PostgreSQL's, with its secret; null for a new H2 database in the fork
   * @param setUp statements to run on it first
   */
  record Site(@Nullable String url, List<String> setUp) {}

  /**
   * A query.
   *
   * @param site its database's position
   * @param executions in one operation: 1, unless a slowdown is being planted
   */
  record Turn(int site, String label, String sql, int executions) {}
}
