package dev.queryarena.graders.prove;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The constants that a term lies between. An end is null where none is known. */
record TermBounds(
    @Nullable BigDecimal low, boolean aboveLow, @Nullable BigDecimal high, boolean belowHigh) {
  static final TermBounds ALL = new TermBounds(null, false, null, false);

  boolean isBelow(BigDecimal number, boolean strictly) {
    return high != null && high.compareTo(number) < (belowHigh || !strictly ? 1 : 0);
  }

  boolean isAbove(BigDecimal number, boolean strictly) {
    return low != null && number.compareTo(low) < (aboveLow || !strictly ? 1 : 0);
  }

  /** What the month of a moment within these bounds comes to, if they lie in one year. */
  @Nullable Symbol month() {
    return low == null || high == null
        ? null
        : Encoding.monthBetween(low, belowHigh ? high : high.add(BigDecimal.ONE));
  }
}
