package dev.queryarena.graders.prove;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A term or a formula, as {@link Logic}, {@link Algebra} and {@link Folds} build them.
 *
 * <p>Formulas have two values. NULL is a value like any other, equal to itself and greater than the
 * rest. Values that SQL's {@code =} does not tell apart, such as 1.0 and 1.00, are one value.
 */
final class Expr implements Comparable<Expr> {
  enum Kind {
    CONSTANT,
    FIELD,
    /** A function of which nothing is known but what its {@link Symbol} says. */
    APPLY,
    TUPLE,
    IF,
    PLUS,
    TIMES,
    AND,
    NOT,
    SAME,
    LESS,
    /** Binds rows in a condition, a key and a tuple of values. It is a closed {@link Summand}. */
    BRANCH,
    /** Whether its one branch has a row. This and the kinds below are the folds. */
    EXISTS,
    /** The sum of its branches' values, none of which is NULL; 0 if there are none. */
    TOTAL,
    /** The least of its branches' values, none of which is NULL; NULL if there are none. */
    MIN,
    MAX,
    /** Any other function of a bag. */
    FOLD
  }

  /** A column of a row. Those past the table's own hold the forms of its values. */
  record Slot(RowVariable row, int column) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Slot that && column == that.column && row.equals(that.row);
    }

    @Override
    public int hashCode() {
      return row.hashCode() * 127 + column;
    }
  }

  /** The rows that a branch binds. */
  record Bound(int height, List<RowVariable> rows) {}

  /** Past this many nodes, counting each use of a shared one, no proof would be found in time. */
  private static final int LARGEST = 200_000;

  static final Expr NULL = new Expr(Kind.CONSTANT, '?', List.of());
  static final Expr TRUE = new Expr(Kind.CONSTANT, true, List.of());
  static final Expr FALSE = new Expr(Kind.CONSTANT, false, List.of());
  static final Expr ZERO = of(0);
  static final Expr ONE = of(1);

  final Kind kind;
  final Object head;
  final List<Expr> parts;
  final int size;

  /** The height of its highest binder; 0 if it has no fold. */
  final int height;

  /** The height of the highest binder around it whose rows it uses; 0 if it stands on its own. */
  final int dangling;

  /** The number of its newest free row; 0 if it has none. */
  final int newest;

  /** A bit for each column and constant in it, whatever the rows. Like terms have like bits. */
  final long looks;

  /** A bit for each term and row in it, which rules out most that are not. */
  private final long contents;

  private final int hash;
  private @Nullable List<Expr> ports;
  private @Nullable Set<RowVariable> rows;

  @SuppressWarnings("EnumOrdinal") // Its own hash code differs from run to run.
  Expr(Kind kind, Object head, List<Expr> parts) {
    this.kind = kind;
    this.head = head;
    this.parts = parts;
    int hash = mixed(kind.ordinal() * 31 + head.hashCode());
    int size = 1;
    int height = 0;
    int dangling = 0;
    int newest = 0;
    long looks = kind == Kind.CONSTANT ? 1L << hash : 0;
    long contents = 0;
    for (Expr part : parts) {
      hash = mixed(hash * 31 + part.hash);
      size += part.size;
      height = Math.max(height, part.height);
      dangling = Math.max(dangling, part.dangling);
      newest = Math.max(newest, part.newest);
      looks |= part.looks;
      contents |= part.contents;
      if (size > LARGEST) {
        throw new Unprovable("too large");
      }
    }
    if (head instanceof Slot slot) {
      dangling = slot.row().height();
      newest = dangling == 0 ? slot.row().number() : 0;
      looks = 1L << mixed(slot.row().table().hashCode() + slot.column());
    } else if (head instanceof Bound bound) {
      height = Math.max(height, bound.height());
      dangling = dangling > bound.height() ? dangling : 0;
    }
    this.hash = hash;
    this.size = size;
    this.height = height;
    this.dangling = dangling;
    this.newest = newest;
    this.looks = looks;
    this.contents = contents | 1L << hash;
  }

  static Expr node(Kind kind, List<Expr> parts) {
    return new Expr(kind, "", parts);
  }

  static Expr of(long number) {
    return of(BigDecimal.valueOf(number));
  }

  static Expr of(BigDecimal number) {
    return new Expr(Kind.CONSTANT, number.stripTrailingZeros(), List.of());
  }

  static Expr of(boolean truth) {
    return truth ? TRUE : FALSE;
  }

  /** Different texts are unequal. Their order is the collation's, and so is not known. */
  static Expr of(String text) {
    return new Expr(Kind.CONSTANT, text, List.of());
  }

  Expr part(int index) {
    return parts.get(index);
  }

  boolean is(Kind other) {
    return kind == other;
  }

  boolean isFold() {
    return kind.compareTo(Kind.EXISTS) >= 0;
  }

  boolean hasFold() {
    return height > 0;
  }

  @Nullable BigDecimal number() {
    return head instanceof BigDecimal number ? number : null;
  }

  /** A guess at how unlike two branches are. */
  int distance(Expr other) {
    return Long.bitCount(looks ^ other.looks)
        + 4 * Long.bitCount(part(2).looks ^ other.part(2).looks)
        + Long.bitCount(part(1).looks ^ other.part(1).looks);
  }

  boolean contains(Expr other) {
    if ((contents & other.contents) != other.contents || size < other.size) {
      return false;
    }
    for (Expr part : parts) {
      if (part.contains(other)) {
        return true;
      }
    }
    return equals(other);
  }

  /** The rows that it uses and does not bind, in the order of their first use. */
  Set<RowVariable> rows() {
    if (rows == null) {
      Set<RowVariable> found = new LinkedHashSet<>();
      collectRows(dangling, found);
      rows = Collections.unmodifiableSet(found);
    }
    return rows;
  }

  private void collectRows(int ofHeight, Set<RowVariable> rows) {
    if (ofHeight == 0 ? newest > 0 : dangling >= ofHeight) {
      if (head instanceof Slot slot) {
        rows.add(slot.row());
      }
      parts.forEach(part -> part.collectRows(ofHeight, rows));
    }
  }

  /** Its terms that pass a test, parents first, without looking inside folds. */
  List<Expr> surface(Predicate<Expr> test) {
    Set<Expr> found = new LinkedHashSet<>();
    collectSurface(test, found);
    return new ArrayList<>(found);
  }

  private void collectSurface(Predicate<Expr> test, Set<Expr> found) {
    if (test.test(this)) {
      found.add(this);
    }
    if (!isFold()) {
      parts.forEach(part -> part.collectSurface(test, found));
    }
  }

  /** The largest terms inside a fold that have free rows and none of those that it binds. */
  List<Expr> ports() {
    if (ports == null) {
      Set<Expr> found = new LinkedHashSet<>();
      parts.forEach(part -> part.collectPorts(found));
      ports = List.copyOf(found);
    }
    return ports;
  }

  private void collectPorts(Set<Expr> found) {
    if (newest > 0 && dangling == 0 && kind != Kind.BRANCH) {
      found.add(this);
    } else if (newest > 0) {
      parts.forEach(part -> part.collectPorts(found));
    }
  }

  /** It with each part replaced, and simplified again if any has changed. */
  @SuppressWarnings("ReferenceEquality")
  Expr map(UnaryOperator<Expr> function) {
    List<Expr> mapped = new ArrayList<>(parts.size());
    boolean changed = false;
    for (Expr part : parts) {
      Expr other = function.apply(part);
      changed |= other != part;
      mapped.add(other);
    }
    return changed ? Logic.rebuild(this, mapped) : this;
  }

  /** Simpler terms come first: constants, then those without folds, then those of older rows. */
  @Override
  public int compareTo(Expr other) {
    int order = Boolean.compare(!is(Kind.CONSTANT), !other.is(Kind.CONSTANT));
    order = order != 0 ? order : Boolean.compare(hasFold(), other.hasFold());
    order = order != 0 ? order : Integer.compare(newest, other.newest);
    order = order != 0 ? order : Integer.compare(size, other.size);
    return order != 0 ? order : Integer.compare(hash, other.hash);
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Expr that
            && hash == that.hash
            && kind == that.kind
            && head.equals(that.head)
            && parts.equals(that.parts));
  }

  /** The same in every run, so that proofs repeat. */
  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    if (head instanceof Slot slot) {
      return slot.row() + "." + slot.column();
    }
    return parts.isEmpty() ? head.toString() : kind + "" + head + parts;
  }

  private static int mixed(int bits) {
    int spread = bits * 0x9E3779B1;
    return spread ^ (spread >>> 15);
  }
}
