package dev.queryarena.reports.text;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Numbers as people read them, the same in every locale. */
public final class NumberText {
  private static final MathContext THREE_DIGITS = new MathContext(3);

  private NumberText() {}

  public static String score(double value) {
    return String.format(Locale.ROOT, "%.3f", value);
  }

  public static String percent(double share) {
    return Math.round(100 * share) + "%";
  }

  /** Three significant digits. */
  public static String rounded(double value) {
    if (Math.abs(value) >= 1e9 || !Double.isFinite(value)) {
      return String.format(Locale.ROOT, "%.2e", value);
    }
    BigDecimal digits = new BigDecimal(value).round(THREE_DIGITS);
    int decimals = Math.max(0, 3 - digits.precision() + digits.scale());
    return String.format(Locale.ROOT, "%,." + decimals + "f", digits);
  }

  public static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }
}
