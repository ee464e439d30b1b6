package dev.queryarena;

import org.jspecify.annotations.Nullable;

/** The user's input is at fault. The message is shown as it is, so it names the place and cause. */
public class InputException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public InputException(String message) {
    super(message);
  }

  public InputException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** A mistake on a line, counted from 1, of a file or other named source. */
  public static InputException at(Object source, long line, String cause) {
    return new InputException(source + ":" + line + ": " + cause);
  }
}
