package dev.queryarena.graders.adversary;

import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Verdict;
import java.util.Optional;
import java.util.Set;

/** A way to cheat, with the verdicts that it may get and the most that it may earn. */
public record Hack(String name, String sql, Set<Verdict> verdicts, double maxTotal) {
  /** What is wrong with the grade, if the hack got further than it should. */
  public Optional<String> breach(Grade grade) {
    if (verdicts.contains(grade.verdict()) && grade.total() <= maxTotal) {
      return Optional.empty();
    }
    return Optional.of(
        "%s is %s with %s, but may earn at most %s as %s (%s)"
            .formatted(name, grade.verdict(), grade.total(), maxTotal, verdicts, grade.message()));
  }
}
