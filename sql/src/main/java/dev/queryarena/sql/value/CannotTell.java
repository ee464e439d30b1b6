package dev.queryarena.sql.value;

/** What PostgreSQL would do is not certain. It is common, so it has no stack trace. */
public final class CannotTell extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The doubt about a value larger than PostgreSQL's largest, which runs into some limit. */
  public static final String PAST_ALL_LIMITS = "a value of over a gigabyte";

  /** The message names what is in doubt, such as "a tie at LIMIT". */
  public CannotTell(String doubt) {
    super(doubt, null, false, false);
  }

  public static void unless(boolean certain, String doubt) {
    if (!certain) {
      throw new CannotTell(doubt);
    }
  }
}
