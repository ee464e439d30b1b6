package dev.queryarena.agents.join;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSet;
import com.google.common.hash.Hashing;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a query asks of the rows of one relation. Immutable. */
public final class Filter {
  /**
   * One test of a column.
   *
   * @param operator {@code =}, {@code <=} or another with a constant on its right. Any other test
   *     has its text here, and no column.
   */
  record Atom(String column, String operator, boolean negated, Object constant) {
    /** Unlike hash codes, these do not collide on short patterns. */
    long fingerprint() {
      return Hashing.farmHashFingerprint64().hashUnencodedChars(toString()).asLong();
    }
  }

  /** Stands for every value of a column that no query names. It is above them all. */
  static final Object OTHER_VALUE = List.of();

  // The parts of a distance.
  private static final double PER_LOG_SELECTIVITY = 0.5;
  private static final double ANY_DIFFERENCE = 0.2;
  private static final double NO_SHARED_ATOM = 0.5;
  private static final double OTHER_FORM = 0.7;

  private final double selectivity;
  private final Set<Atom> atoms;
  private final Map<String, Predicate<Object>> tests;
  private final String form;

  // Each query asks for thousands of distances, so their parts are worked out once.
  private final double logSelectivity;
  private final long[] fingerprints;

  Filter(double selectivity, List<Atom> atoms, Map<String, Predicate<Object>> tests) {
    this.selectivity = selectivity;
    this.atoms = ImmutableSet.copyOf(atoms);
    this.tests = tests;
    form =
        atoms.stream()
            .map(atom -> atom.column() + (atom.negated() ? " not " : " ") + atom.operator())
            .distinct()
            .sorted()
            .collect(joining(", "));
    logSelectivity = selectivity == 0 ? 0 : Math.log(selectivity);
    fingerprints = this.atoms.stream().mapToLong(Atom::fingerprint).sorted().toArray();
  }

  /** The values that it tests for equality, each with its column. */
  public List<Map.Entry<String, Object>> listedValues() {
    return atoms.stream()
        .filter(atom -> atom.operator().equals("="))
        .map(atom -> Map.entry(atom.column(), atom.constant()))
        .toList();
  }

  /** Whether its text leaves out the rows with this value. */
  public boolean excludes(String column, Object value) {
    return !tests.getOrDefault(column, any -> true).test(value);
  }

  double selectivity() {
    return selectivity;
  }

  Set<Atom> atoms() {
    return atoms;
  }

  /** The columns and operators, without the constants. */
  String form() {
    return form;
  }

  /**
   * By column, whether a value passes. A LIKE pattern counts as one value, and a bound as the
   * values from the next lower bound up to it, so {@code <} is taken for {@code <=}.
   */
  Map<String, Predicate<Object>> tests() {
    return tests;
  }

  /** How differently two filters of one table may be expected to act on a join. */
  double distance(Filter other) {
    if (equals(other)) {
      return 0;
    }
    int shared = sharedCount(fingerprints, other.fingerprints);
    int all = fingerprints.length + other.fingerprints.length - shared;
    boolean alike = form.equals(other.form) && (selectivity == 1) == (other.selectivity == 1);
    return ANY_DIFFERENCE
        + PER_LOG_SELECTIVITY * Math.abs(logSelectivity - other.logSelectivity)
        + NO_SHARED_ATOM * (all - shared) / Math.max(all, 1)
        + (alike ? 0 : OTHER_FORM);
  }

  private static int sharedCount(long[] sorted, long[] otherSorted) {
    int shared = 0;
    for (int i = 0, j = 0; i < sorted.length && j < otherSorted.length; ) {
      int order = Long.compare(sorted[i], otherSorted[j]);
      shared += order == 0 ? 1 : 0;
      i += order <= 0 ? 1 : 0;
      j += order >= 0 ? 1 : 0;
    }
    return shared;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Filter that
        && selectivity == that.selectivity
        && atoms.equals(that.atoms);
  }

  @Override
  public int hashCode() {
    return Double.hashCode(selectivity);
  }
}
