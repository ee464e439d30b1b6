package dev.queryarena.reports.regression;

import static java.util.stream.Collectors.toSet;

import dev.queryarena.reports.regression.Baseline.Game;
import dev.queryarena.reports.regression.Baseline.Scores;
import dev.queryarena.reports.regression.ComparisonLine.Measure;
import dev.queryarena.reports.regression.ComparisonLine.Outcome;
import dev.queryarena.reports.text.NumberText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Scores repeat exactly, so every change counts, and so does a score that has gone missing. */
final class ScoreChecks {
  private static final double ROUNDING = 2e-9;

  private ScoreChecks() {}

  static List<ComparisonLine> of(List<Scores> baseline, List<Scores> run) {
    Set<String> arenasPlayed = run.stream().map(Scores::arena).collect(toSet());
    Map<List<String>, Scores> unmatched = new LinkedHashMap<>();
    run.forEach(scores -> unmatched.put(key(scores), scores));
    List<ComparisonLine> checks = new ArrayList<>();
    for (Scores before : baseline) {
      Scores after = unmatched.remove(key(before));
      int size = before.values().size();
      if (after != null) {
        checks.addAll(compare(before, after));
      } else if (arenasPlayed.contains(before.arena())) {
        checks.add(summary(Outcome.REGRESSION, before, size, "missing from the run"));
      } else {
        checks.add(notComparable(before, "the run has nothing on " + before.arena()));
      }
    }
    unmatched.values().forEach(s -> checks.add(summary(Outcome.NEW, s, s.values().size(), "")));
    return checks;
  }

  static ComparisonLine notComparable(Scores scores, String reason) {
    return summary(Outcome.NOT_COMPARABLE, scores, scores.values().size(), reason);
  }

  private static List<ComparisonLine> compare(Scores before, Scores after) {
    List<ComparisonLine> checks = new ArrayList<>();
    String subject = subject(before);
    String measure = before.game() == Game.REWRITE ? "total" : "cost multiple";
    before
        .values()
        .forEach(
            (item, old) -> {
              Double now = after.values().get(item);
              if (now == null) {
                checks.add(
                    new ComparisonLine(
                        Outcome.REGRESSION,
                        Measure.SCORE,
                        subject,
                        item,
                        old,
                        null,
                        "missing from the run"));
              } else if (Math.abs(now - old) > ROUNDING * Math.max(1, old)) {
                boolean better = (now > old) == (before.game() == Game.REWRITE);
                Outcome outcome = better ? Outcome.IMPROVEMENT : Outcome.REGRESSION;
                checks.add(
                    new ComparisonLine(outcome, Measure.SCORE, subject, item, old, now, measure));
              }
            });
    int unchanged = before.values().size() - checks.size();
    if (unchanged > 0) {
      checks.add(summary(Outcome.UNCHANGED, before, unchanged, ""));
    }
    long added =
        after.values().keySet().stream().filter(item -> !before.values().containsKey(item)).count();
    if (added > 0) {
      checks.add(summary(Outcome.NEW, before, added, ""));
    }
    return checks;
  }

  private static ComparisonLine summary(Outcome outcome, Scores scores, long count, String detail) {
    return new ComparisonLine(
        outcome,
        Measure.SCORE,
        subject(scores),
        NumberText.count(count, "score"),
        null,
        null,
        detail);
  }

  private static List<String> key(Scores scores) {
    return List.of(scores.arena(), scores.agent());
  }

  private static String subject(Scores scores) {
    return scores.agent() + " on " + scores.arena();
  }
}
