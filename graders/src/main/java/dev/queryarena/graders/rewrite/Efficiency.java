package dev.queryarena.graders.rewrite;

import dev.queryarena.env.rewrite.Grade.Finding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns counted work and anti-patterns into a score for one task on one engine.
 *
 * @param best the best known query; null if there is none, and the slow query itself if that is
 *     already good
 */
record Efficiency(Cost slow, @Nullable Cost best) {
  /** What matching the best known query earns. Halving its work earns the rest. */
  static final double MATCHING_BEST = 0.9;

  /** Below this ratio of work, the engine's planner has done most of the rewrite by itself. */
  private static final double CLEAR_GAIN = 1.25;

  /** One query's work and anti-patterns. */
  record Cost(long work, List<Finding> patterns) {
    double rows() {
      return Math.max(1, work);
    }
  }

  /** The anti-patterns that count: those which the best known query shows can be avoided. */
  List<Finding> avoidable(Cost submission) {
    List<Finding> excused = best == null ? List.of() : best.patterns();
    return submission.patterns().stream().filter(pattern -> !excused.contains(pattern)).toList();
  }

  /** Whether it does more work than the slow query, and than a reference that is slower still. */
  boolean isSlower(long work) {
    return work > Math.max(slow.work(), best == null ? 0 : best.work());
  }

  double score(Cost submission) {
    double unpenalised = Math.max(0, 1 - Flaw.penalty(avoidable(submission)));
    if (best == null) {
      return Math.max(0, 1 - submission.rows() / slow.rows()) * unpenalised;
    }
    double gain = slow.rows() / best.rows();
    double patternsToRemove = Flaw.penalty(avoidable(slow));
    double beyondBest = Math.min(best.rows(), slow.rows()) / submission.rows();
    double bonus = (1 - MATCHING_BEST) * clamp(Math.log(beyondBest) / Math.log(2));
    if (gain >= CLEAR_GAIN || (gain > 1 && patternsToRemove == 0)) {
      double progress = clamp(Math.log(slow.rows() / submission.rows()) / Math.log(gain));
      return (MATCHING_BEST * progress + bonus) * unpenalised;
    }
    double parity = clamp(Math.max(slow.rows(), best.rows()) / submission.rows());
    if (patternsToRemove == 0) {
      return (MATCHING_BEST * parity + bonus) * unpenalised;
    }
    double removed = clamp(1 - Flaw.penalty(avoidable(submission)) / patternsToRemove);
    return MATCHING_BEST * removed * parity + bonus;
  }

  long bestWork() {
    return best == null ? slow.work() : Math.min(slow.work(), best.work());
  }

  private static double clamp(double share) {
    return Math.max(0, Math.min(1, share));
  }
}
