package dev.queryarena.datasets.verify;

/** How much of a task is verified. Each level includes those before it. */
public enum Thoroughness {
  /** The result, the scores, the traps, and the hacks other than near misses. */
  QUICK,
  /**
   * The deep search on the reference, the near misses and the adversary, which need large
   * databases.
   */
  DEEP,
  /** The kill rate, which takes a deep search for each mutant that survives. */
  FULL
}
