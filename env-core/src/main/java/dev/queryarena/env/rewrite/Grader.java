package dev.queryarena.env.rewrite;

/** Scores rewrites. The same task and SQL always give the same grade. Thread-safe. */
public interface Grader {
  /**
   * Stored with every score. It rises with each release in which an answer can get another grade,
   * and scores of different versions cannot be compared.
   */
  int VERSION = 3;

  /**
   * Grades any text, be it a query or a model's whole reply, which {@link Replies} reads. What is
   * wrong with a submission is a verdict, never an exception.
   *
   * @throws dev.queryarena.HarnessFault if the engine fails
   * @throws dev.queryarena.InputException if the task itself is faulty
   */
  Grade grade(RewriteTask task, String submission);
}
