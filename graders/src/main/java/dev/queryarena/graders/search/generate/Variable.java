package dev.queryarena.graders.search.generate;

import dev.queryarena.schema.Type;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The value of one or more cells. Variables that must be equal are united, and from then on only
 * their {@link #root} counts.
 */
final class Variable implements Quantity {
  /** Counts up, so a smaller number means an older variable. */
  final int id;

  final TableColumn place;
  final List<Goal> goals = new ArrayList<>(2);

  /** The operations that keep a value computed from this one. */
  final List<Operation> readers = new ArrayList<>(0);

  private final Type type;
  Domain domain;
  boolean nullable;

  /** Some query or constraint looks at it. */
  boolean read;

  /** It must equal a constant, so its copies cannot differ. */
  boolean pinned;

  private Variable parent = this;
  private @Nullable Object value;

  Variable(int id, TableColumn place, Domain domain, boolean nullable, boolean read) {
    this.id = id;
    this.place = place;
    this.type = domain.type().type();
    this.domain = domain;
    this.nullable = nullable;
    this.read = read;
  }

  /** The roots of the variables in the quantities, in order of appearance. */
  static Set<Variable> in(List<? extends Quantity> quantities) {
    Set<Variable> roots = new LinkedHashSet<>();
    quantities.forEach(quantity -> addRoots(quantity, roots));
    return roots;
  }

  private static void addRoots(Quantity quantity, Set<Variable> roots) {
    if (quantity instanceof Variable variable) {
      roots.add(variable.root());
    } else if (quantity instanceof Operation operation) {
      operation.operands().forEach(operand -> addRoots(operand, roots));
    }
  }

  Variable root() {
    while (parent.parent != parent) {
      parent = parent.parent;
    }
    return parent;
  }

  /** Nothing reads it, so it stays NULL. */
  boolean isBlank() {
    return nullable && !read;
  }

  boolean canUnite(Variable other) {
    return domain.hasClassOf(other.domain);
  }

  void unite(Variable other) {
    Variable older = root().id < other.root().id ? root() : other.root();
    Variable younger = older == root() ? other.root() : root();
    if (younger != older) {
      younger.readers.forEach(Operation::forget);
      older.readers.addAll(younger.readers);
    }
    younger.parent = older;
    older.domain = older.domain.and(younger.domain);
    older.nullable &= younger.nullable;
    older.read |= younger.read;
    older.pinned |= younger.pinned;
  }

  @Override
  public @Nullable Object value() {
    return root().value;
  }

  @Override
  public Type type() {
    return type;
  }

  @Override
  public Quantity replace(Function<Variable, Quantity> replacement) {
    return replacement.apply(this);
  }

  void set(@Nullable Object newValue) {
    Variable root = root();
    root.value = newValue;
    root.readers.forEach(Operation::forget);
  }
}
