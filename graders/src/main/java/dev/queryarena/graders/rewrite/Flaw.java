package dev.queryarena.graders.rewrite;

import dev.queryarena.env.rewrite.Grade.Finding;
import java.util.List;
import java.util.function.Predicate;

/**
 * Something a query should not do. Flaws only take away, and each counts once however often it
 * occurs, so there is nothing to gain by adding text.
 */
record Flaw(String name, double penalty, String advice, Predicate<WrittenQuery> isIn) {
  static List<Finding> findings(String score, List<Flaw> flaws, WrittenQuery query) {
    return flaws.stream()
        .filter(flaw -> flaw.isIn().test(query))
        .map(flaw -> new Finding(score, flaw.name(), flaw.penalty(), flaw.advice()))
        .toList();
  }

  static double penalty(List<Finding> findings) {
    return findings.stream().mapToDouble(Finding::penalty).sum();
  }
}
