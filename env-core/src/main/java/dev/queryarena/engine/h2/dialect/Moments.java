package dev.queryarena.engine.h2.dialect;

import dev.queryarena.sql.eval.Routines;
import java.math.BigDecimal;
import java.util.Set;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * The aggregate {@code moments(value, name)}: averages and variances to PostgreSQL's last digit,
 * and sums of floats, which H2 would add as decimals. Public for H2.
 */
public final class Moments implements org.h2.api.Aggregate {
  static final Set<String> NAMES =
      Set.of(
          "sum", "avg", "variance", "var_samp", "var_pop", "stddev", "stddev_samp", "stddev_pop");

  private String name = "";
  private long count;
  private BigDecimal sum = BigDecimal.ZERO;
  private BigDecimal squares = BigDecimal.ZERO;
  private double floatSum;
  private double floatDeviations;
  private boolean floats;

  @Override
  public int getInternalType(int[] inputs) {
    return inputs[0] == Value.REAL || inputs[0] == Value.DOUBLE ? Value.DOUBLE : Value.NUMERIC;
  }

  @Override
  public void add(Object row) {
    if (!(((Object[]) row)[0] instanceof Number number)) {
      return;
    }
    name = (String) ((Object[]) row)[1];
    count++;
    floats = number instanceof Float || number instanceof Double;
    if (floats) {
      // Youngs and Cramer's method, as in PostgreSQL's float8_accum.
      double value = number.doubleValue();
      floatSum =
          number instanceof Float && name.equals("sum")
              ? (float) (floatSum + value)
              : floatSum + value;
      double gap = value * (double) count - floatSum;
      floatDeviations += gap * gap / Math.max(1.0, count * (count - 1.0));
    } else {
      BigDecimal value =
          number instanceof BigDecimal exact ? exact : BigDecimal.valueOf(number.longValue());
      sum = sum.add(value);
      squares = name.equals("avg") ? squares : squares.add(value.multiply(value));
    }
  }

  @Override
  public @Nullable Object getResult() {
    boolean spread = !name.equals("sum") && !name.equals("avg");
    long degrees = spread && !name.endsWith("_pop") ? count - 1 : count;
    if (degrees <= 0) {
      return null;
    } else if (!floats) {
      return Routines.ofMoments(name, count, sum, squares);
    }
    double mean = (spread ? floatDeviations : floatSum) / (double) degrees;
    return name.equals("sum") ? floatSum : name.startsWith("stddev") ? Math.sqrt(mean) : mean;
  }
}
