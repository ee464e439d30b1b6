package dev.queryarena.engine;

/** Clean-ups that must also happen on Ctrl-C. */
public final class AtExit {
  private static volatile Runnable first = () -> {};

  private AtExit() {}

  /**
   * Runs this at exit, and keeps every engine open until it has returned. It is called from several
   * threads, so it must be safe to repeat and must block until its work is done.
   */
  public static void first(Runnable finishWork) {
    first = finishWork;
    register(() -> {});
  }

  /** Whether the process is ending. The engines are then stopped under whoever still uses them. */
  public static boolean hasBegun() {
    try {
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
      return false;
    } catch (IllegalStateException exiting) {
      return true;
    }
  }

  /** Returns the way to cancel it. */
  public static Runnable register(Runnable cleanUp) {
    Runnable inOrder =
        () -> {
          try {
            first.run();
          } finally {
            cleanUp.run();
          }
        };
    Thread hook = new Thread(inOrder, "queryarena-clean-up");
    Runtime.getRuntime().addShutdownHook(hook);
    return () -> {
      try {
        Runtime.getRuntime().removeShutdownHook(hook);
      } catch (IllegalStateException exiting) {
        // The hook is running already, and every clean-up here can be done twice.
      }
    };
  }
}
