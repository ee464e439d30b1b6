package dev.queryarena.agents.join;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The filters that training has seen on one table, the values that they name, and how many of the
 * table's rows have each value, as far as the filters' selectivities tell.
 */
final class TableValues {
  /**
   * A filter with the values that it keeps.
   *
   * @param number its place among the filters seen, or -1
   * @param kept for each column, each value's share of the rows that the filter keeps
   */
  record Known(Filter filter, int number, List<Mixture.Sum> kept) {}

  /** A value needs so many different filters that name it to get weights of its own. */
  private static final int LEAST_FILTERS = 3;

  private final Map<String, List<Object>> valuesByColumn = new TreeMap<>();
  private final Map<Filter, Known> seen = new LinkedHashMap<>();
  private final List<Filter> distinct;
  private final Mixture frequencies;

  TableValues(List<Filter> training) {
    distinct = training.stream().distinct().toList();
    Multiset<Map.Entry<String, Object>> named = LinkedHashMultiset.create();
    distinct.forEach(
        filter ->
            filter.atoms().forEach(atom -> named.add(Map.entry(atom.column(), atom.constant()))));
    named.forEachEntry(
        (value, count) -> {
          if (count >= LEAST_FILTERS && !value.getKey().isEmpty()) {
            valuesByColumn
                .computeIfAbsent(
                    value.getKey(), column -> new ArrayList<>(List.of(Filter.OTHER_VALUE)))
                .add(value.getValue());
          }
        });
    List<Mixture.Example> examples = new ArrayList<>();
    Map<Filter, List<Mixture.Sum>> passing = new LinkedHashMap<>();
    for (Filter filter : distinct) {
      passing.put(filter, passing(filter));
      if (filter.selectivity() > 0 && passing.get(filter).size() == filter.tests().size()) {
        examples.add(new Mixture.Example(passing.get(filter), 1, 1 / filter.selectivity()));
      }
    }
    frequencies = uniform(count -> 1.0 / count).fit(examples, 0);
    passing.forEach(
        (filter, sums) -> seen.put(filter, new Known(filter, seen.size(), shares(sums))));
  }

  /** Gives all values of a column the same weight, which may depend on how many they are. */
  Mixture uniform(IntToDoubleFunction weightOfCount) {
    return new Mixture(
        valuesByColumn.values().stream()
            .map(
                values ->
                    values.stream()
                        .mapToDouble(value -> weightOfCount.applyAsDouble(values.size()))
                        .toArray())
            .toArray(double[][]::new));
  }

  /** The filters seen, by their numbers. */
  List<Filter> filters() {
    return distinct;
  }

  Known known(Filter filter) {
    Known known = seen.get(filter);
    return known != null ? known : new Known(filter, -1, shares(passing(filter)));
  }

  private List<Mixture.Sum> passing(Filter filter) {
    List<Mixture.Sum> sums = new ArrayList<>();
    int column = 0;
    for (Map.Entry<String, List<Object>> entry : valuesByColumn.entrySet()) {
      Predicate<Object> test = filter.tests().get(entry.getKey());
      if (test != null) {
        List<Object> values = entry.getValue();
        int[] kept =
            IntStream.range(0, values.size()).filter(i -> test.test(values.get(i))).toArray();
        if (kept.length > 0) {
          sums.add(
              new Mixture.Sum(column, kept, Arrays.stream(kept).mapToDouble(i -> 1).toArray()));
        }
      }
      column++;
    }
    return sums;
  }

  private List<Mixture.Sum> shares(List<Mixture.Sum> sums) {
    return sums.stream().map(frequencies::shares).toList();
  }
}
