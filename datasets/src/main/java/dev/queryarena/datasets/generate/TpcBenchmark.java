package dev.queryarena.datasets.generate;

import dev.queryarena.InputException;
import dev.queryarena.schema.TableDef;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A benchmark of the TPC, whose rows can be made one at a time at any scale factor. */
public enum TpcBenchmark {
  TPCH("TPC-H", TpchData.SMALLEST_SCALE),
  TPCDS("TPC-DS", TpcdsData.SMALLEST_SCALE);

  /** Above it, keys outgrow the schemas' integers. */
  private static final double LARGEST_SCALE = 300;

  /** What the rows take on the heap at scale factor 1, with room for an engine to load them. */
  private static final long BYTES_AT_SCALE_ONE = 6L << 30;

  private final String title;
  private final double smallestScale;

  TpcBenchmark(String title, double smallestScale) {
    this.title = title;
    this.smallestScale = smallestScale;
  }

  /** Returns the scale factor, or refuses one that cannot be generated. */
  public double check(double factor) {
    if (!(factor >= smallestScale && factor <= LARGEST_SCALE)) {
      throw new InputException(
          "the %s scale factor must be at least %s and at most %.0f, not %s"
              .formatted(title, smallestScale, LARGEST_SCALE, factor));
    }
    return factor;
  }

  /** Also refuses a scale factor whose rows do not fit the heap. */
  public double checkInMemory(double factor) {
    // TPC-DS has two million rows at any scale, and ten times as many at 1.
    double needed = (this == TPCH ? factor : 0.25 + 1.5 * factor) * BYTES_AT_SCALE_ONE;
    if (needed > Runtime.getRuntime().maxMemory()) {
      throw new InputException(
          "%s at scale factor %s needs a larger heap to be held in memory, as H2 holds it; set JAVA_OPTS=-Xmx%dg, or time on PostgreSQL alone"
              .formatted(title, factor, (long) Math.ceil(needed * 1.2 / (1 << 30))));
    }
    return check(factor);
  }

  /** Each table's rows, made as they are read. A table that the benchmark lacks has none. */
  public Function<TableDef, Iterable<List<@Nullable Object>>> rows(double factor) {
    return this == TPCH
        ? new TpchData(check(factor))::rows
        : table -> TpcdsData.rows(table, check(factor));
  }

  public String describe(double factor) {
    return title + " at scale " + BigDecimal.valueOf(factor).stripTrailingZeros().toPlainString();
  }
}
