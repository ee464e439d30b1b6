package dev.queryarena.engine.h2.dialect;

/** A valid query that H2 cannot run with PostgreSQL's meaning. */
public final class BeyondH2 extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The message names what H2 lacks. */
  BeyondH2(String lacking) {
    super("it lacks " + lacking, null, false, false);
  }

  static void unless(boolean supported, String lacking) {
    if (!supported) {
      throw new BeyondH2(lacking);
    }
  }
}
