package dev.queryarena.graders.prove;

import static dev.queryarena.graders.prove.Expr.FALSE;
import static dev.queryarena.graders.prove.Expr.NULL;
import static dev.queryarena.graders.prove.Logic.not;
import static dev.queryarena.graders.prove.Logic.tuple;

import com.microsoft.z3.ArithExpr;
import com.microsoft.z3.BoolExpr;
import com.microsoft.z3.Context;
import com.microsoft.z3.Params;
import com.microsoft.z3.Solver;
import com.microsoft.z3.Status;
import dev.queryarena.graders.prove.Expr.Kind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Hands Z3 the comparisons that tie several terms together. Z3 takes long to load, so an attempt
 * first runs with a solver that only notes whether it would have had anything to ask.
 *
 * <p>Terms become rationals, which hold any finite order. Only a term that is certainly a finite
 * integer takes part in arithmetic.
 */
final class ArithmeticSolver implements AutoCloseable {
  /** In Z3's own units of work, so that answers repeat. */
  private static final int RESOURCE_LIMIT = 50_000;

  private static final int STEPS_PER_QUESTION = 1_000;

  private final boolean live;
  private boolean wanted;
  private @Nullable Z3 z3;

  ArithmeticSolver(boolean live) {
    this.live = live;
  }

  boolean wasWanted() {
    return wanted;
  }

  /** Whether the known comparisons contradict each other. Only those of the subjects can be new. */
  boolean refutes(Knowledge known, Set<Expr> subjects) {
    List<Expr> facts = entangled(known);
    if (tuple(facts).surface(subjects::contains).isEmpty()) {
      return false;
    }
    wanted = true;
    if (!live) {
      return false;
    }
    known.premises.spend(STEPS_PER_QUESTION);
    z3 = z3 == null ? new Z3() : z3;
    return z3.refutes(facts, known);
  }

  @Override
  public void close() {
    if (z3 != null) {
      z3.context.close();
    }
  }

  /**
   * The comparisons that are left once each is dropped that some unknown could meet on its own;
   * none if each of them has just one unknown.
   */
  private static List<Expr> entangled(Knowledge known) {
    Map<Expr, List<Expr>> unknowns = new LinkedHashMap<>();
    known.rewrites.forEach(
        (term, value) -> {
          boolean compares =
              term.is(Kind.LESS) || (term.is(Kind.SAME) && !term.part(1).equals(NULL));
          if (compares
              ? value.is(Kind.CONSTANT)
              : isLinear(term, known) || isLinear(value, known)) {
            Expr atom = compares ? term : Expr.node(Kind.SAME, List.of(term, value));
            List<Expr> found = new ArrayList<>();
            atom.parts.forEach(side -> collectUnknowns(side, known, found));
            unknowns.put(compares && value.equals(FALSE) ? not(atom) : atom, found);
          }
        });
    while (unknowns.keySet().stream().anyMatch(fact -> ties(fact, known))) {
      Map<Expr, Integer> uses = new HashMap<>();
      unknowns.values().forEach(all -> all.forEach(each -> uses.merge(each, 1, Integer::sum)));
      if (!unknowns
          .values()
          .removeIf(all -> all.stream().anyMatch(u -> uses.getOrDefault(u, 0) == 1))) {
        return List.copyOf(unknowns.keySet());
      }
    }
    return List.of();
  }

  private static boolean ties(Expr fact, Knowledge known) {
    Expr atom = fact.is(Kind.NOT) ? fact.part(0) : fact;
    return atom.parts.stream().anyMatch(side -> isLinear(side, known))
        || (atom.is(Kind.LESS) && atom.parts.stream().noneMatch(side -> side.is(Kind.CONSTANT)));
  }

  private static void collectUnknowns(Expr term, Knowledge known, List<Expr> found) {
    if (isLinear(term, known)) {
      term.parts.forEach(part -> collectUnknowns(part, known, found));
    } else if (term.number() == null) {
      found.add(term);
    }
  }

  private static boolean isLinear(Expr term, Knowledge known) {
    return (term.is(Kind.PLUS)
            || (term.is(Kind.TIMES) && term.parts.size() == 2 && term.part(0).number() != null))
        && isInteger(term, known);
  }

  private static boolean isInteger(Expr term, Knowledge known) {
    return Algebra.isWhole(term) && known.haveValues(List.of(term));
  }

  /** A class of its own, so that nothing of Z3 loads until it is needed. */
  @SuppressWarnings({"unchecked", "rawtypes"}) // Z3's methods take generic arrays.
  private static final class Z3 {
    final Context context = new Context();
    final Solver solver = context.mkSimpleSolver();

    /** Z3 frees what Java has collected, and its search would then depend on when that was. */
    final List<Object> kept = new ArrayList<>();

    Z3() {
      Params params = context.mkParams();
      params.add("rlimit", RESOURCE_LIMIT);
      solver.setParameters(params);
    }

    boolean refutes(List<Expr> facts, Knowledge known) {
      Map<Expr, ArithExpr> terms = new HashMap<>();
      solver.push();
      for (Expr fact : facts) {
        Expr atom = fact.is(Kind.NOT) ? fact.part(0) : fact;
        ArithExpr left = encode(atom.part(0), known, terms);
        ArithExpr right = encode(atom.part(1), known, terms);
        BoolExpr test = atom.is(Kind.LESS) ? context.mkLt(left, right) : context.mkEq(left, right);
        solver.add(keep(fact.is(Kind.NOT) ? context.mkNot(keep(test)) : test));
      }
      boolean refuted = solver.check() == Status.UNSATISFIABLE;
      solver.pop();
      return refuted;
    }

    private ArithExpr encode(Expr term, Knowledge known, Map<Expr, ArithExpr> terms) {
      BigDecimal number = term.number();
      if (number != null) {
        String digits = number.toPlainString();
        return keep(number.scale() <= 0 ? context.mkInt(digits) : context.mkReal(digits));
      } else if (isLinear(term, known)) {
        ArithExpr[] parts =
            term.parts.stream().map(part -> encode(part, known, terms)).toArray(ArithExpr[]::new);
        return keep(term.is(Kind.PLUS) ? context.mkAdd(parts) : context.mkMul(parts));
      }
      String name = "x" + terms.size();
      return terms.computeIfAbsent(
          term,
          t -> keep(isInteger(t, known) ? context.mkIntConst(name) : context.mkRealConst(name)));
    }

    private <T> T keep(T made) {
      kept.add(made);
      return made;
    }
  }
}
