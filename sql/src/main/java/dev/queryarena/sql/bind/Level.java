package dev.queryarena.sql.bind;

import dev.queryarena.sql.syntax.Term.Over;
import java.util.Map;

/** One SELECT while it is being bound. Its subqueries look at it too. */
final class Level {
  final int depth;
  Clause clause = Clause.FROM;
  Map<String, Over> windows = Map.of();
  boolean aggregated;

  Level(int depth) {
    this.depth = depth;
  }
}
