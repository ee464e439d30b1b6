package dev.queryarena.reports.run;

import dev.queryarena.io.StoredFormat;

/** The version of the grader in stored files. */
public final class GraderVersions {
  /** What to do about scores of an earlier version. */
  public static final String REMEDY =
      "grade the answers again with `queryarena replay`, which also reads a run's results.jsonl";

  private GraderVersions() {}

  /** A format that holds scores. Its first version had no field for the grader's, which was 1. */
  public static StoredFormat format(String name) {
    return new StoredFormat(
        name, 2, file -> file.putIfAbsent("grader_version", file.numberNode(1)));
  }
}
