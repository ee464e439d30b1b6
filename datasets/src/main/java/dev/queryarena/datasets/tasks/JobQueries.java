package dev.queryarena.datasets.tasks;

import java.util.Map;

/** The Join Order Benchmark's texts. A service, as the join datasets depend on this package. */
public interface JobQueries {
  /** In their order, under the benchmark's own names: 1a, 1b and so on. */
  Map<String, String> byName();
}
