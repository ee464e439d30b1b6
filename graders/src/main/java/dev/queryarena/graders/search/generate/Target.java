package dev.queryarena.graders.search.generate;

import com.google.common.collect.Sets;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Relation;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A spot in a query where its behaviour changes: a condition, a limit or a window's reach.
 *
 * @param path from the spot up to the query
 * @param signature equal for spots in two queries that test the same columns in the same way
 * @param thresholds the numbers of rows that it turns on
 * @param blended it compares a sum or average, whose boundary takes several values to hit
 */
record Target(
    QuerySurvey survey, Path path, String signature, List<Threshold> thresholds, boolean blended) {
  /** How the signature of a query's outermost LIMIT begins. */
  static final String FINAL_LIMIT = "final limit";

  /** Thresholds above this are costly to cross, so few databases aim at them. */
  static final int COSTLY_THRESHOLD = 60;

  /** Databases for thresholds above this may take a slow query seconds. */
  private static final int LARGE_THRESHOLD = 500;

  /** A node of a model with those above it. */
  record Path(Node node, @Nullable Path parent) {
    Path then(Node child) {
      return new Path(child, this);
    }

    Set<Node> nodes() {
      Set<Node> nodes = Sets.newIdentityHashSet();
      for (Path step = this; step != null; step = step.parent) {
        nodes.add(step.node);
      }
      return nodes;
    }
  }

  /** Rows of one very SELECT or recursion, whose number may matter. */
  record Counted(Relation relation, Unit unit) {
    /** Which of its rows. */
    enum Unit {
      GROUP,
      PARTITION,
      RESULT,
      ROUNDS
    }

    @SuppressWarnings("ReferenceEquality") // Comparing models would take time in their size.
    boolean is(Counted other) {
      return relation == other.relation && unit == other.unit;
    }
  }

  /**
   * A number of rows that matters.
   *
   * @param needed how many it takes to get any result; 0 if few will do
   */
  record Threshold(Counted owner, long at, long needed) {}

  boolean isCostly() {
    return largestThreshold() > COSTLY_THRESHOLD;
  }

  boolean isLarge() {
    return largestThreshold() > LARGE_THRESHOLD;
  }

  boolean isHuge() {
    return largestThreshold() > QuerySurvey.MAX_THRESHOLD;
  }

  boolean isFinalLimit() {
    return signature.startsWith(FINAL_LIMIT);
  }

  long largestThreshold() {
    long largest = 0;
    for (Threshold threshold : thresholds) {
      largest = Math.max(largest, threshold.at());
    }
    return largest;
  }
}
