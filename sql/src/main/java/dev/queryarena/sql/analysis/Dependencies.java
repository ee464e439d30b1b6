package dev.queryarena.sql.analysis;

import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Join;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Not;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.Subquery;
import dev.queryarena.sql.model.WindowCall;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Functional dependencies: what two joined rows must share once they agree on some values, where
 * NULLs agree. They follow from keys and equalities. Constants and outer columns are always shared.
 */
public final class Dependencies {
  private final Facts facts;
  private final JoinedRows rows;
  private final Set<Column> local = new HashSet<>();

  /** Values that are equal in both rows, which 1.0 and 1.00 are without being the same. */
  private final Set<Expression> equal = new HashSet<>();

  private final Set<Column> same = new HashSet<>();
  private final List<Source> fixed = new ArrayList<>();

  Dependencies(
      Facts facts,
      JoinedRows rows,
      Collection<? extends Expression> values,
      Collection<Source> sources) {
    this.facts = facts;
    this.rows = rows;
    rows.leaves().forEach(leaf -> local.addAll(leaf.columns()));
    values.forEach(this::learn);
    sources.forEach(this::fix);
    List<Source> open = new ArrayList<>(rows.leaves());
    List<Join> lookups = rows.outerJoins();
    int known = -1;
    while (known < equal.size() + fixed.size()) {
      known = equal.size() + fixed.size();
      rows.conditions().forEach(this::learnFrom);
      open.removeAll(fixed);
      open.stream().filter(this::hasFixedKey).forEach(this::fix);
      lookups = lookups.stream().filter(join -> !fixesLookup(join)).toList();
    }
  }

  /** Whether the two rows are one. */
  public boolean fixesRow() {
    return fixed.size() == rows.leaves().size();
  }

  /** Each after those that fix it. */
  public List<Source> fixedSources() {
    return List.copyOf(fixed);
  }

  /** Whether both have the same row of the source, or both have none. */
  public boolean fixes(Source leaf) {
    return fixed.contains(leaf);
  }

  /** Whether the value is equal in both. */
  public boolean fixes(Expression value) {
    return equal.contains(value)
        || isSame(value)
        || (value instanceof Cast cast
            && Equality.keepsApart(cast)
            && Equality.keepsTogether(cast)
            && fixes(cast.operand()));
  }

  private boolean isSame(Expression value) {
    if (value instanceof Column column && (same.contains(column) || !local.contains(column))) {
      return true;
    } else if (equal.contains(value) && Equality.isIdentity(value.sizedType())) {
      return true;
    } else if (value instanceof Column
        || value instanceof Aggregate
        || value instanceof WindowCall
        || (value instanceof Call call && (call.routine().has(Trait.SET) || call.is("grouping")))) {
      return false;
    } else if (value instanceof Subquery) {
      // An aggregate in it may be one of these rows', and is then no function of one row.
      return value.all(Aggregate.class).stream()
              .map(Nodes::freeColumns)
              .noneMatch(read -> !read.isEmpty() && local.containsAll(read))
          && readsOnlySame(value);
    }
    return Nodes.children(value).stream()
        .map(Expression.class::cast)
        .allMatch(Expressions.isComparison(value) ? this::fixes : this::isSame);
  }

  private boolean readsOnlySame(Node node) {
    return Nodes.freeColumns(node).stream().allMatch(this::isSame);
  }

  private void learn(Expression value) {
    equal.add(value);
    if (value instanceof Cast cast && Equality.keepsApart(cast)) {
      learn(cast.operand());
    }
  }

  private void fix(Source leaf) {
    if (!fixes(leaf)) {
      fixed.add(leaf);
      same.addAll(leaf.columns());
    }
  }

  private void learnFrom(Expression condition) {
    equal.add(condition instanceof Not not ? not.operand() : condition);
    if (condition instanceof Is is && is.test() == Is.Test.NULL) {
      learn(is.operand());
    }
    for (Equality equality : Equality.readings(condition)) {
      if (fixes(equality.right())) {
        learn(equality.left());
      }
    }
  }

  private boolean hasFixedKey(Source leaf) {
    List<Column> given = leaf.columns().stream().filter(this::fixes).toList();
    Predicate<Column> notNull = column -> facts.neverNull(rows, column);
    // A row of NULLs must not be mistaken for the lack of a partner.
    return (!rows.isPadded(leaf)
            || given.stream()
                .anyMatch(column -> facts.neverNullIn(leaf, column) || notNull.test(column)))
        && facts.isKey(leaf, given, notNull)
        && readsOnlySame(leaf);
  }

  /**
   * Fixes the optional side of an outer join that finds at most one row. True once that is settled.
   */
  private boolean fixesLookup(Join join) {
    if (join.kind() == Join.Kind.FULL) {
      return true;
    }
    Source optional = join.kind() == Join.Kind.LEFT ? join.right() : join.left();
    List<Source> kept = (join.kind() == Join.Kind.LEFT ? join.left() : join.right()).leaves();
    boolean padded = kept.stream().allMatch(rows::isPadded);
    Set<Column> own = Set.copyOf(optional.columns());
    if ((padded && !fixed.containsAll(kept))
        || !readsOnlySame(optional)
        || !Nodes.freeColumns(join.condition()).stream()
            .allMatch(column -> own.contains(column) || isSame(column))) {
      return false;
    }
    if (facts
        .given(JoinedRows.of(List.of(optional), join.condition()), List.of(), List.of())
        .fixesRow()) {
      optional.leaves().forEach(this::fix);
    }
    return true;
  }
}
