package dev.queryarena.graders.compare;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Pairs off the rows of two multisets, whole and by column position. */
final class RowMatcher {
  /** Sorted rows that are equal within the tolerance lie this close to one another. */
  private static final int LOOK_AHEAD = 256;

  private final List<Likeness> columns;

  RowMatcher(List<Likeness> columns) {
    this.columns = columns;
  }

  /** The rows of {@code rows} that find no partner in {@code others}. */
  List<List<@Nullable Object>> without(
      List<List<@Nullable Object>> rows, List<List<@Nullable Object>> others) {
    Map<List<@Nullable Object>, Integer> partners = new LinkedHashMap<>();
    others.forEach(row -> partners.merge(canonical(row), 1, Integer::sum));
    List<List<@Nullable Object>> unmatched = new ArrayList<>();
    for (List<@Nullable Object> row : rows) {
      List<@Nullable Object> key = canonical(row);
      Integer count = partners.get(key);
      if (count == null || count == 0) {
        unmatched.add(row);
      } else {
        partners.put(key, count - 1);
      }
    }
    boolean exact = columns.stream().allMatch(Likeness::isExact);
    return exact || unmatched.isEmpty() ? unmatched : withoutClose(unmatched, partners);
  }

  private List<List<@Nullable Object>> withoutClose(
      List<List<@Nullable Object>> rows, Map<List<@Nullable Object>, Integer> partners) {
    Comparator<List<@Nullable Object>> byNumbers = Comparator.comparingDouble(this::weight);
    Map<List<@Nullable Object>, List<List<@Nullable Object>>> buckets = new HashMap<>();
    partners.forEach(
        (row, count) -> {
          for (int i = 0; i < count; i++) {
            buckets.computeIfAbsent(exactPart(row), key -> new ArrayList<>()).add(row);
          }
        });
    // Descending, so that the nearest partner is cheap to remove from the end.
    buckets.values().forEach(bucket -> bucket.sort(byNumbers.reversed()));
    List<List<@Nullable Object>> unmatched = new ArrayList<>();
    for (List<@Nullable Object> row : rows.stream().sorted(byNumbers).toList()) {
      List<@Nullable Object> key = canonical(row);
      List<List<@Nullable Object>> bucket = buckets.get(exactPart(key));
      if (bucket == null || !removeClose(bucket, key)) {
        unmatched.add(row);
      }
    }
    return unmatched;
  }

  private boolean removeClose(List<List<@Nullable Object>> descending, List<@Nullable Object> row) {
    double weight = weight(row);
    int low = 0;
    int high = descending.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (weight(descending.get(middle)) > weight) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    for (int i = Math.min(descending.size() - 1, low + LOOK_AHEAD);
        i >= Math.max(0, low - LOOK_AHEAD);
        i--) {
      if (isClose(descending.get(i), row)) {
        descending.remove(i);
        return true;
      }
    }
    return false;
  }

  /** Both rows are canonical. */
  boolean isClose(List<@Nullable Object> row, List<@Nullable Object> other) {
    for (int i = 0; i < columns.size(); i++) {
      if (!columns.get(i).accepts(row.get(i), other.get(i))) {
        return false;
      }
    }
    return true;
  }

  /** A blend of the row's inexact numbers, in which close rows come out close. */
  private double weight(List<@Nullable Object> row) {
    double sum = 0;
    for (int i = 0; i < columns.size(); i++) {
      if (!columns.get(i).isExact() && row.get(i) instanceof Number number) {
        sum += number.doubleValue() * Math.sqrt(i + 2.0);
      }
    }
    return Double.isFinite(sum) ? sum : 0;
  }

  private List<@Nullable Object> exactPart(List<@Nullable Object> row) {
    List<@Nullable Object> part = new ArrayList<>(row);
    for (int i = 0; i < columns.size(); i++) {
      part.set(i, columns.get(i).exactPart(part.get(i)));
    }
    return part;
  }

  List<@Nullable Object> canonical(List<@Nullable Object> row) {
    List<@Nullable Object> values = new ArrayList<>(row.size());
    row.forEach(value -> values.add(columns.get(values.size()).canonical(value)));
    return values;
  }
}
