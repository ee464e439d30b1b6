package dev.queryarena.engine.h2;

import java.io.IOException;
import java.util.Set;
import java.util.SplittableRandom;
import org.h2.command.query.QueryOrderBy;
import org.h2.engine.SessionLocal;
import org.h2.util.Permutations;

/** Takes luck and timing out of H2's choices, so that results and counted work repeat. */
final class H2Determinism {
  private H2Determinism() {}

  /** Public to the JVM, since H2's classes call these in place of their namesakes. */
  @SuppressWarnings("EffectivelyPrivate")
  public static final class Steady {
    private Steady() {}

    public static int randomInt(int bound) {
      return new SplittableRandom(bound).nextInt(bound);
    }

    public static long nanoTime() {
      return 0;
    }
  }

  static void install() throws IOException, IllegalAccessException {
    // Random pivots decide which tied rows a LIMIT or OFFSET keeps, and in which order.
    H2Bytecode.redirect(Permutations.class, "Utils", Set.of("randomInt"), Steady.class, 1);
    // The search for a join order ends early on a slow machine. It has a bound of its own too.
    H2Bytecode.redirect(QueryOrderBy.class, "Optimizer", Set.of("nanoTime"), Steady.class, 2);
  }

  /** ANY_VALUE draws from the session's generator. */
  static void reseed(SessionLocal session) {
    session.getRandom().setSeed(0);
  }
}
