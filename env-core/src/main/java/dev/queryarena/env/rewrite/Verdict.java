package dev.queryarena.env.rewrite;

import java.util.Locale;

/** What became of a submission. Only the first two earn anything. */
public enum Verdict {
  /** No database tried tells it from the slow query. */
  CORRECT,
  /** A counterexample exists. */
  WRONG,
  /** It does not parse or run. */
  INVALID,
  /** It is not one read-only query within the limits. */
  REFUSED,
  /** It used up its budget. */
  TIMEOUT,
  /** It is valid, but this engine cannot run it. */
  UNSUPPORTED,
  /** No database tried could tell whether an answer to the task, or this one, is right. */
  UNGRADED;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
