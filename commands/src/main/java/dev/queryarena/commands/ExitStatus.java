package dev.queryarena.commands;

/** What every command's exit status means. */
public final class ExitStatus {
  public static final int OK = 0;

  /** A difference, a regression or a failed validation. */
  public static final int FINDING = 1;

  public static final int BAD_INPUT = 2;

  /** A fault of the machine, a database server or the harness. */
  public static final int FAULT = 3;

  private ExitStatus() {}
}
