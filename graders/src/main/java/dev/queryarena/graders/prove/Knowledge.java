package dev.queryarena.graders.prove;

import static dev.queryarena.graders.prove.Expr.FALSE;
import static dev.queryarena.graders.prove.Expr.NULL;
import static dev.queryarena.graders.prove.Expr.TRUE;
import static dev.queryarena.graders.prove.Logic.and;
import static dev.queryarena.graders.prove.Logic.isNull;
import static dev.queryarena.graders.prove.Logic.less;
import static dev.queryarena.graders.prove.Logic.not;
import static dev.queryarena.graders.prove.Logic.notNull;
import static dev.queryarena.graders.prove.Logic.or;
import static dev.queryarena.graders.prove.Logic.same;
import static dev.queryarena.graders.prove.Logic.tuple;

import com.google.common.collect.Lists;
import dev.queryarena.graders.prove.Expr.Kind;
import dev.queryarena.graders.prove.Expr.Slot;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Formulas that are assumed, and what follows from them and the schema without a case split. It
 * holds them as a rewriting of terms to simpler equal ones, and of formulas to TRUE or FALSE.
 */
final class Knowledge {
  final Premises premises;

  /** The rows that are known to exist, without those that were found to be one of the others. */
  final List<RowVariable> rows;

  /** The disjunctions of which no case is known to hold. */
  final List<Expr> clauses;

  /** All that was assumed, and what was said of the rows that were found to exist. */
  final List<Expr> assumed;

  /** Every row that {@link #assumed} has brought in. */
  final List<RowVariable> introduced;

  /** The folds whose definitions have been taken note of. */
  final Set<Expr> spelt;

  final Map<Expr, Expr> rewrites;
  private final Map<Expr, TermBounds> spans;
  private final Map<RowVariable, RowVariable> aliases;
  private final Map<Expr, Expr> reduced = new HashMap<>();
  private final Deque<Runnable> pending = new ArrayDeque<>();
  private boolean impossible;
  private boolean changed;

  Knowledge(Premises premises) {
    this.premises = premises;
    rows = new ArrayList<>();
    clauses = new ArrayList<>();
    assumed = new ArrayList<>();
    introduced = new ArrayList<>();
    spelt = new HashSet<>();
    rewrites = new LinkedHashMap<>();
    spans = new HashMap<>();
    aliases = new HashMap<>();
  }

  Knowledge(Knowledge other) {
    premises = other.premises;
    premises.spend(2 + other.rewrites.size() / 4);
    rows = new ArrayList<>(other.rows);
    clauses = new ArrayList<>(other.clauses);
    assumed = new ArrayList<>(other.assumed);
    introduced = new ArrayList<>(other.introduced);
    spelt = new HashSet<>(other.spelt);
    rewrites = new LinkedHashMap<>(other.rewrites);
    spans = new HashMap<>(other.spans);
    aliases = new HashMap<>(other.aliases);
    impossible = other.impossible;
  }

  boolean isImpossible() {
    return impossible;
  }

  /** Assumes that there are these further rows, and that the formula holds. */
  void assume(List<RowVariable> further, Expr formula) {
    introduce(further, formula);
    settle();
  }

  /** Takes note that two terms, or two formulas, have been shown to be equal. */
  void learn(Expr one, Expr other) {
    pending.add(() -> equate(one, other));
    settle();
  }

  /** Takes note of a formula that follows from what is assumed. */
  void learn(Expr formula) {
    later(formula);
    settle();
  }

  /** The simplest term that is known to be equal. */
  Expr reduce(Expr term) {
    if (term.is(Kind.CONSTANT) || (term.newest == 0 && term.dangling > 0)) {
      return term;
    }
    Expr result = reduced.get(term);
    if (result == null) {
      premises.spend(1);
      RowVariable alias = term.head instanceof Slot slot ? aliases.get(slot.row()) : null;
      Expr rebuilt = term;
      if (alias != null) {
        rebuilt = alias.field(((Slot) term.head).column());
      } else if (!term.isFold()
          || !term.ports().stream().allMatch(port -> reduce(port).equals(port))) {
        rebuilt = term.map(this::reduce);
      }
      result = rebuilt.equals(term) ? lookUp(term) : reduce(rebuilt);
      reduced.put(term, result);
    }
    return result;
  }

  private Expr lookUp(Expr term) {
    Expr known = rewrites.get(term);
    if (known != null) {
      return known;
    } else if (term.is(Kind.LESS)) {
      Expr low = term.part(0);
      Expr high = term.part(1);
      BigDecimal floor = low.number();
      BigDecimal ceiling = high.number();
      if (ceiling != null) {
        return decided(span(low).isBelow(ceiling, true), span(low).isAbove(ceiling, false), term);
      } else if (floor != null) {
        return decided(span(high).isAbove(floor, true), span(high).isBelow(floor, false), term);
      }
      return decided(false, isKnownBelow(high, low), term);
    } else if (term.is(Kind.SAME)) {
      Expr one = term.part(0);
      Expr other = term.part(1);
      BigDecimal number = other.number();
      boolean apart =
          number != null
              ? span(one).isAbove(number, true) || span(one).isBelow(number, true)
              : isKnownBelow(one, other) || isKnownBelow(other, one);
      return decided(false, apart || (other.equals(NULL) && span(one).high() != null), term);
    } else if (Encoding.MONTH.equals(term.head)) {
      Symbol month = span(term.part(0)).month();
      return month == null ? term : reduce(month.of(term.parts));
    }
    return term;
  }

  private static Expr decided(boolean holds, boolean fails, Expr otherwise) {
    return holds ? TRUE : fails ? FALSE : otherwise;
  }

  private boolean isKnownBelow(Expr one, Expr other) {
    return TRUE.equals(rewrites.get(Expr.node(Kind.LESS, List.of(one, other))));
  }

  private TermBounds span(Expr term) {
    return spans.getOrDefault(term, TermBounds.ALL);
  }

  private void introduce(List<RowVariable> further, Expr formula) {
    rows.addAll(further);
    introduced.addAll(further);
    assumed.add(formula);
    changed |= !further.isEmpty();
    later(formula);
    further.forEach(row -> later(row.table().checks(row)));
  }

  private void later(Expr formula) {
    for (Expr part : Logic.conjuncts(formula)) {
      pending.add(() -> take(reduce(part)));
    }
  }

  private void settle() {
    while (!impossible && (changed || !pending.isEmpty())) {
      if (!pending.isEmpty()) {
        pending.remove().run();
        continue;
      }
      changed = false;
      for (Expr clause : List.copyOf(clauses)) {
        if (!reduce(clause).equals(clause)) {
          clauses.remove(clause);
          later(clause);
        }
      }
      mergeRowsWithEqualKeys();
    }
    pending.clear();
  }

  private void take(Expr formula) {
    boolean holds = !formula.is(Kind.NOT);
    Expr atom = holds ? formula : formula.part(0);
    if (atom.is(Kind.CONSTANT)) {
      impossible |= atom.equals(FALSE);
    } else if (atom.is(Kind.AND) && holds) {
      later(atom);
    } else if (atom.is(Kind.AND)) {
      if (!clauses.contains(formula)) {
        clauses.add(formula);
      }
    } else if (atom.is(Kind.SAME) && holds) {
      merge(atom.part(0), atom.part(1));
    } else {
      rewrite(atom, Expr.of(holds));
      if (atom.is(Kind.LESS)) {
        takeOrder(atom.part(0), atom.part(1), holds);
      } else if (atom.is(Kind.SAME)) {
        takeDifference(atom.part(0), atom.part(1));
      } else if (holds) {
        Summand witness = Summand.open(atom.part(0), premises);
        introduce(witness.rows(), witness.condition());
      }
    }
  }

  /** The atom was not decided, so any bound that it gives is tighter than the known one. */
  private void takeOrder(Expr low, Expr high, boolean holds) {
    Expr term = high.number() != null ? low : high;
    BigDecimal number = high.number() != null ? high.number() : low.number();
    if (number == null) {
      if (holds) {
        later(notNull(low));
      } else if (FALSE.equals(rewrites.get(less(/* low= */ high, /* high= */ low)))) {
        later(same(low, high));
      }
      return;
    }
    TermBounds span = span(term);
    boolean upper = (high.number() != null) == holds;
    spans.put(
        term,
        upper
            ? new TermBounds(span.low(), span.aboveLow(), number, holds)
            : new TermBounds(number, holds, span.high(), span.belowHigh()));
    retake(
        stale ->
            stale.contains(term)
                && !stale.surface(part -> turnsOnBounds(part) && part.contains(term)).isEmpty());
    if (!upper && number.signum() > 0 && Folds.isCount(term)) {
      later(Folds.anyRow(term.parts));
    }
    tighten(term);
  }

  private static boolean turnsOnBounds(Expr term) {
    return term.is(Kind.IF) || Encoding.MONTH.equals(term.head);
  }

  private void takeDifference(Expr term, Expr other) {
    if (other.head instanceof Boolean truth && Encoding.isBoolean(term)) {
      later(or(same(term, Expr.of(!truth)), isNull(term)));
    } else if (other.number() != null) {
      if (term.head instanceof Symbol symbol && symbol.stairs() != null) {
        later(not(onStep(term, other)));
      }
      tighten(term);
    }
  }

  /** That a function with stairs has this value, said of its argument. */
  private static Expr onStep(Expr term, Expr value) {
    return and(not(less(term, value)), not(less(value, term)));
  }

  /** Finds a value that the bounds leave as the only one, or moves past one that is excluded. */
  private void tighten(Expr term) {
    BigDecimal low = span(term).low();
    if (low != null && !span(term).aboveLow()) {
      Expr least = Expr.of(low);
      if (reduce(less(least, term)).equals(FALSE)) {
        later(same(term, least));
      } else if (reduce(same(term, least)).equals(FALSE)) {
        later(less(least, term));
      }
    }
  }

  private void merge(Expr term, Expr simpler) {
    if (term.head instanceof Slot one
        && simpler.head instanceof Slot other
        && one.column() == RowVariable.IDENTITY
        && other.column() == RowVariable.IDENTITY
        && one.row().table().equals(other.row().table())) {
      aliases.put(one.row(), other.row());
      rows.remove(one.row());
      retake(stale -> stale.newest >= one.row().number() && stale.rows().contains(one.row()));
      return;
    }
    // What follows from the shape of the term must not be lost with it.
    if (reduce(isNull(term)).equals(FALSE)) {
      later(notNull(simpler));
    } else if (!term.is(Kind.FIELD) && reduce(isNull(simpler)).equals(FALSE)) {
      later(notNull(term));
    }
    BigDecimal number = simpler.number();
    if (number != null && term.head instanceof Symbol symbol && symbol.stairs() != null) {
      later(onStep(term, simpler));
    } else if (number != null && Folds.isCount(term)) {
      later(Folds.anyRow(term.parts));
    }
    rewrite(term, simpler);
  }

  /** The two are equal, and what follows from that has been drawn before or is not needed. */
  private void equate(Expr first, Expr second) {
    Expr one = reduce(first);
    Expr other = reduce(second);
    if (one.equals(other)) {
      return;
    } else if (one.isFold()
        && (other.is(Kind.IF) || other.isFold() || isFormula(other))
        && !other.contains(one)) {
      boolean forward = !other.isFold() || one.compareTo(other) > 0;
      rewrite(forward ? one : other, forward ? other : one);
    } else if (!isFormula(first) && !isFormula(second)) {
      take(reduce(same(one, other)));
    } else if (one.is(Kind.EXISTS) && other.equals(TRUE)) {
      rewrite(one, TRUE);
    } else {
      later(Logic.either(one, other, not(other)));
    }
  }

  private static boolean isFormula(Expr term) {
    return switch (term.kind) {
      case AND, NOT, SAME, LESS, EXISTS -> true;
      default -> false;
    };
  }

  private void rewrite(Expr term, Expr simpler) {
    retake(stale -> stale.contains(term));
    rewrites.put(term, simpler);
  }

  /** Takes back the rewrites that are no longer in their simplest form, to make them anew. */
  private void retake(Predicate<Expr> isStale) {
    premises.spend(1 + rewrites.size() / 8);
    List<Runnable> again = new ArrayList<>();
    rewrites
        .entrySet()
        .removeIf(
            entry -> {
              Expr term = entry.getKey();
              Expr simpler = entry.getValue();
              boolean stale = isStale.test(term) || isStale.test(simpler);
              if (stale) {
                again.add(() -> equate(term, simpler));
              }
              return stale;
            });
    Lists.reverse(again).forEach(pending::addFirst);
    reduced.clear();
    changed = true;
  }

  private void mergeRowsWithEqualKeys() {
    Map<List<Object>, RowVariable> byKey = new HashMap<>();
    for (RowVariable row : rows) {
      for (BaseTable.Link key : row.table().keys) {
        List<Expr> fields = row.fields(key.columns());
        RowVariable other =
            byKey.putIfAbsent(List.of(key.label(), reduce(tuple(List.copyOf(fields)))), row);
        if (other != null
            && other.table().equals(row.table())
            && haveValues(fields)
            && premises.relyOn(key.label())) {
          later(same(row.field(RowVariable.IDENTITY), other.field(RowVariable.IDENTITY)));
        }
      }
    }
  }

  boolean areEqual(List<Expr> ones, List<Expr> others) {
    for (int i = 0; i < ones.size(); i++) {
      if (!reduce(ones.get(i)).equals(reduce(others.get(i)))) {
        return false;
      }
    }
    return true;
  }

  boolean haveValues(List<Expr> terms) {
    return terms.stream().allMatch(term -> reduce(isNull(term)).equals(FALSE));
  }
}
