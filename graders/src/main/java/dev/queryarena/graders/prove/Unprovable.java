package dev.queryarena.graders.prove;

/** An attempt has met something that it cannot interpret, or has used up its steps. */
final class Unprovable extends RuntimeException {
  private static final long serialVersionUID = 1;

  Unprovable(String reason) {
    super(reason, null, false, false);
  }
}
