package dev.queryarena.agents.join;

import java.util.Arrays;
import java.util.List;

/**
 * A weight for each value of each column of a table. The rows that a filter keeps add up over the
 * values of a column, and columns are taken to be independent, so it predicts a product of sums.
 */
final class Mixture {
  private static final int ROUNDS = 25;
  private static final double SMALLEST_WEIGHT = 1e-12;

  /** Some values of a column, each with its coefficient. */
  static final class Sum {
    final int column;
    final int[] values;
    final double[] coefficients;

    Sum(int column, int[] values, double[] coefficients) {
      this.column = column;
      this.values = values;
      this.coefficients = coefficients;
    }
  }

  /** The prediction, times the exposure, should come to what was observed. */
  record Example(List<Sum> sums, double observed, double exposure) {}

  private final double[][] weights;

  Mixture(double[][] weights) {
    this.weights = weights;
  }

  double predict(List<Sum> sums) {
    double product = 1;
    for (Sum sum : sums) {
      product *= total(sum);
    }
    return product;
  }

  private double total(Sum sum) {
    double[] column = weights[sum.column];
    double total = 0;
    for (int i = 0; i < sum.values.length; i++) {
      total += sum.coefficients[i] * column[sum.values[i]];
    }
    return total;
  }

  /** The same values, each with its share of their weight. */
  Sum shares(Sum sum) {
    double total = total(sum);
    return new Sum(
        sum.column,
        sum.values,
        Arrays.stream(sum.values)
            .mapToDouble(value -> weights[sum.column][value] / total)
            .toArray());
  }

  /**
   * Fits new weights by Richardson and Lucy's multiplicative updates, which keep them positive and
   * drive to nothing those of values that join with no row.
   *
   * @param caution for each unit of misfit, how many examples the present weights count for
   */
  Mixture fit(List<Example> examples, double caution) {
    List<Example> telling = examples.stream().filter(each -> !each.sums().isEmpty()).toList();
    Mixture fitted =
        new Mixture(Arrays.stream(weights).map(double[]::clone).toArray(double[][]::new));
    for (int round = 0; round < ROUNDS; round++) {
      for (int column = 0; column < weights.length; column++) {
        fitted.update(column, telling, weights[column], caution);
      }
    }
    return fitted;
  }

  private void update(int column, List<Example> examples, double[] prior, double caution) {
    double[] credit = new double[prior.length];
    double[] exposure = new double[prior.length];
    int[] uses = new int[prior.length];
    double misfit = 0;
    double count = 0;
    for (Example example : examples) {
      for (Sum sum : example.sums()) {
        if (sum.column == column) {
          double own = total(sum);
          double others = example.exposure();
          for (Sum other : example.sums()) {
            others *= other.column == column ? 1 : total(other);
          }
          double ratio = example.observed() / own;
          for (int i = 0; i < sum.values.length; i++) {
            credit[sum.values[i]] += sum.coefficients[i] * ratio;
            exposure[sum.values[i]] += sum.coefficients[i] * others;
            uses[sum.values[i]]++;
          }
          misfit += Math.abs(example.observed() - own * others);
          count += example.observed() + own * others;
        }
      }
    }
    for (int value = 0; value < prior.length; value++) {
      if (exposure[value] > 0) {
        double fitted = weights[column][value] * credit[value] / exposure[value];
        double doubt = caution * misfit / count;
        weights[column][value] =
            Math.max(
                (uses[value] * fitted + doubt * prior[value]) / (uses[value] + doubt),
                SMALLEST_WEIGHT);
      }
    }
  }
}
