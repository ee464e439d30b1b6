package dev.queryarena.agents.join;

import static java.util.stream.Collectors.groupingBy;

import dev.queryarena.agents.join.TableValues.Known;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How the values that two relations' filters keep raise or lower the rows of a sub-join. It learns,
 * say, that of 113 kinds of information only five are ever joined with a rating.
 */
final class ValueLifts {
  /** A sub-join that was expected to have so many rows counts for half. */
  private static final double FEW_ROWS = 5;

  /** The filters of the two relations. */
  record Pair(Known first, Known second) {
    Known side(int side) {
      return side == 0 ? first : second;
    }

    List<String> forms() {
      return List.of(first.filter().form(), second.filter().form());
    }
  }

  /** A sub-join in training, and the rows that its parts led one to expect. */
  record Example(Pair filters, double rows, double expected) {
    double weight() {
      return expected / (expected + FEW_ROWS);
    }

    double weightedLift() {
      return rows / (expected + FEW_ROWS);
    }
  }

  private final double mean;
  private final Mixture[] overall;

  /** A filter on one side may change which values of the other matter. */
  private final Map<List<String>, Mixture[]> byForms = new HashMap<>();

  ValueLifts(TableValues first, TableValues second, List<Example> examples) {
    double lifts = examples.stream().mapToDouble(Example::weightedLift).sum();
    mean = lifts == 0 ? 1 : lifts / examples.stream().mapToDouble(Example::weight).sum();
    overall = fit(new Mixture[] {first.uniform(count -> 1), second.uniform(count -> 1)}, examples);
    examples.stream()
        .collect(groupingBy(example -> example.filters().forms()))
        .forEach((forms, alike) -> byForms.put(forms, fit(overall, alike)));
  }

  private Mixture[] fit(Mixture[] start, List<Example> examples) {
    Mixture[] sides = start.clone();
    sides[0] = fitSide(0, sides, examples);
    sides[1] = fitSide(1, sides, examples);
    return sides;
  }

  private Mixture fitSide(int side, Mixture[] sides, List<Example> examples) {
    int other = 1 - side;
    return sides[side].fit(
        examples.stream()
            .map(
                each ->
                    new Mixture.Example(
                        each.filters().side(side).kept(),
                        each.weightedLift(),
                        each.weight()
                            * mean
                            * sides[other].predict(each.filters().side(other).kept())))
            .toList(),
        /* caution= */ 1);
  }

  double lift(Pair filters) {
    Mixture[] sides = byForms.getOrDefault(filters.forms(), overall);
    return mean
        * sides[0].predict(filters.first().kept())
        * sides[1].predict(filters.second().kept());
  }
}
