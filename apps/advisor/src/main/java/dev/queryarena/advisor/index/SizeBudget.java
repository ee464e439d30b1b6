package dev.queryarena.advisor.index;

import dev.queryarena.advisor.live.LiveTable;
import dev.queryarena.advisor.plan.Figures;
import java.util.List;
import java.util.Optional;

/**
 * What size counts for in a search. A candidate is judged while it is in the lab.
 *
 * @param limitBytes for all the lab's indexes; {@code Long.MAX_VALUE} if the user set none
 */
record SizeBudget(IndexLab lab, long limitBytes) {
  /** Without a limit, a table's new indexes may take the table's own size, or this. */
  private static final long LEAST_ROOM_BYTES = 16 << 20;

  Optional<String> exceededBy(List<IndexSpec> candidate) {
    return bytes(lab.present()) <= limitBytes
        ? Optional.empty()
        : Optional.of(
            "at " + Figures.size((double) bytes(candidate)) + ", it is over the size budget");
  }

  /** A table's first new index may have any size. */
  Optional<String> outgrownBy(List<IndexSpec> candidate) {
    LiveTable table = candidate.get(0).table();
    List<IndexSpec> onTable = lab.present().stream().filter(index -> index.isOn(table)).toList();
    return isSet()
            || candidate.containsAll(onTable)
            || bytes(onTable) <= Math.max(LEAST_ROOM_BYTES, table.bytes())
        ? Optional.empty()
        : Optional.of("the new indexes would outgrow their table; --size-budget allows that");
  }

  /** What a gain is divided by. Size weighs more on a table whose rows are often rewritten. */
  double price(List<IndexSpec> candidate) {
    if (isSet()) {
      return Math.max(1, (double) bytes(candidate));
    }
    IndexSpec index = candidate.get(0);
    double churn = Math.min(1, index.table().rewrittenRows() / Math.max(1, index.table().rows()));
    double relativeSize = (double) bytes(candidate) / Math.max(1, index.table().bytes());
    int extraColumns = index.keys().size() + index.included().size() - 1;
    return 1 + (2 * relativeSize + 0.02 * extraColumns) * (1 + 4 * churn);
  }

  boolean isSet() {
    return limitBytes < Long.MAX_VALUE;
  }

  private long bytes(List<IndexSpec> indexes) {
    return indexes.stream().mapToLong(lab::bytes).sum();
  }
}
