package dev.queryarena.datasets.tasks;

import java.util.Locale;

/** A part of a library. Every variant of a task is in the same one. */
public enum Split {
  TRAIN,
  VALIDATION,
  TEST,
  /** The queries of TPC-H. This and the rest are played only when asked for by name. */
  TPCH,
  TPCDS,
  /** The queries of the Join Order Benchmark. */
  JOB,
  /** Tasks whose gain the rule rewriter does not find. */
  CHALLENGE;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
