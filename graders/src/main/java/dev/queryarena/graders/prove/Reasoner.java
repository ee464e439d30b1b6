package dev.queryarena.graders.prove;

import static dev.queryarena.graders.prove.Expr.FALSE;
import static dev.queryarena.graders.prove.Expr.TRUE;
import static dev.queryarena.graders.prove.Logic.not;
import static dev.queryarena.graders.prove.Logic.or;
import static dev.queryarena.graders.prove.Logic.tuple;

import com.google.common.collect.Lists;
import dev.queryarena.graders.prove.Expr.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Decides what follows from some {@link Knowledge}, by cases. Each answer of true is certain, and
 * each of false says nothing.
 */
final class Reasoner {
  /** How deep the search for a row that must not exist may go into further such searches. */
  private static final int DEEPEST = 2;

  /** How deep comparisons of folds may nest. */
  private static final int MOST_NESTED = 8;

  final Knowledge known;
  private final int nesting;

  /** The rows that must not exist and are being looked for, further out. */
  private final List<Expr> sought;

  private final FoldReasoner folds = new FoldReasoner(this);

  Reasoner(Premises premises) {
    this(new Knowledge(premises), List.of(), 0);
  }

  private Reasoner(Knowledge known, List<Expr> sought, int nesting) {
    this.known = known;
    this.nesting = nesting;
    this.sought = sought;
  }

  Reasoner given(Summand summand) {
    return given(summand.rows(), summand.condition());
  }

  Reasoner given(Expr formula) {
    return given(List.of(), formula);
  }

  Reasoner given(List<RowVariable> rows, Expr formula) {
    Knowledge more = new Knowledge(known);
    more.assume(rows, formula);
    return new Reasoner(more, sought, nesting);
  }

  boolean mayCompare() {
    return nesting < MOST_NESTED;
  }

  /** Spelling folds out is seldom of use inside others, and multiplies the work there. */
  boolean mayExpand() {
    return nesting <= 1;
  }

  /** One with the same knowledge, for the inside of a fold. */
  Reasoner comparing() {
    return new Reasoner(known, sought, nesting + 1);
  }

  /** One that knows nothing, for the inside of a fold. */
  Reasoner comparingAfresh() {
    return new Reasoner(new Knowledge(known.premises), List.of(), nesting + 1);
  }

  /** One with the same knowledge, that compares no folds. */
  Reasoner plain() {
    return new Reasoner(known, sought, MOST_NESTED);
  }

  boolean proves(Expr formula) {
    Expr goal = known.reduce(formula);
    if (known.isImpossible() || goal.equals(TRUE) || known.clauses.contains(goal)) {
      return true;
    } else if (goal.equals(FALSE)) {
      return false;
    } else if (goal.is(Kind.AND)) {
      return goal.parts.stream().allMatch(this::proves);
    } else if (goal.hasFold() && mayCompare() && folds.learnAbout(goal)) {
      return proves(goal);
    }
    return given(not(goal)).refutes(goal, goal.hasFold() && mayCompare(), false);
  }

  /** Whether the assumptions contradict each other, going by what has to do with this formula. */
  boolean refutes(Expr topic) {
    return refutes(topic, true, false);
  }

  /** Takes note of what the assumed folds of newer rows come to, and says whether that was news. */
  boolean simplifyFolds(int oldest) {
    return folds.simplifyAll(oldest) || learnFromForbiddenRows();
  }

  /**
   * @param deep it may reason about folds, which costs much more
   * @param fresh the folds of the topic have not been looked at under these assumptions
   */
  private boolean refutes(Expr topic, boolean deep, boolean fresh) {
    if (known.isImpossible() || (deep && (forbidsItsRows() || findsForbiddenRow()))) {
      return true;
    }
    Set<Expr> subjects = subjects(topic);
    List<Expr> cases = cases(subjects);
    if (cases.isEmpty()) {
      return (fresh && deep && folds.learnAbout(topic) && refutes(topic, true, true))
          || known.premises.arithmetic.refutes(known, subjects);
    }
    Expr clause = or(cases);
    Expr wider = tuple(topic, tuple(cases));
    Reasoner rest = new Reasoner(new Knowledge(known), sought, nesting);
    rest.known.clauses.remove(clause);
    return cases.stream().allMatch(each -> rest.given(each).refutes(wider, deep, true));
  }

  /** The fields and folds that the formula speaks of, as it is written and as it reduces. */
  private Set<Expr> subjects(Expr topic) {
    Set<Expr> subjects = new HashSet<>();
    for (Expr subject : topic.surface(Reasoner::isSubject)) {
      subjects.add(subject);
      subjects.addAll(known.reduce(subject).surface(Reasoner::isSubject));
    }
    return subjects;
  }

  static boolean isSubject(Expr term) {
    return term.isFold() || (term.parts.isEmpty() && !term.is(Kind.CONSTANT));
  }

  /** Formulas of which one must hold: those of the newest clause or choice that may matter. */
  private List<Expr> cases(Set<Expr> subjects) {
    for (Expr clause : Lists.reverse(known.clauses)) {
      if (!clause.surface(subjects::contains).isEmpty()) {
        return Logic.disjuncts(clause);
      }
    }
    for (Map.Entry<Expr, Expr> fact : known.rewrites.entrySet()) {
      Expr both = tuple(fact.getKey(), fact.getValue());
      if (both.size > 5) {
        List<Expr> choices = both.surface(term -> term.is(Kind.IF));
        if (!choices.isEmpty() && !both.surface(subjects::contains).isEmpty()) {
          Expr atom = choices.get(0).part(0);
          while (atom.is(Kind.AND) || atom.is(Kind.NOT)) {
            atom = atom.part(0);
          }
          if (!known.reduce(atom).is(Kind.CONSTANT)) {
            return List.of(atom, not(atom));
          }
        }
      }
    }
    return List.of();
  }

  /** Whether the rows that must not exist leave the known ones no values to have. */
  private boolean forbidsItsRows() {
    if (forbidden().isEmpty() || sought.size() >= DEEPEST) {
      return false;
    }
    Reasoner trial = given(TRUE);
    return trial.learnFromForbiddenRows() && trial.known.isImpossible();
  }

  private boolean findsForbiddenRow() {
    if (sought.size() >= DEEPEST) {
      return false;
    }
    return forbidden().stream().anyMatch(exists -> seek(exists).find(witness -> true));
  }

  /**
   * Where known rows meet all the conditions but one of a row that must not exist, takes note that
   * they fail that one. It says whether that was news.
   */
  boolean learnFromForbiddenRows() {
    List<Expr> unmet = new ArrayList<>();
    for (Expr exists : forbidden()) {
      unmet.addAll(seek(exists).nearMisses());
    }
    known.learn(not(or(unmet)));
    return !unmet.isEmpty();
  }

  private List<Expr> forbidden() {
    List<Expr> forbidden = new ArrayList<>();
    known.rewrites.forEach(
        (term, value) -> {
          if (term.is(Kind.EXISTS) && value.equals(FALSE) && !sought.contains(term)) {
            forbidden.add(term);
          }
        });
    return Lists.reverse(forbidden);
  }

  private WitnessSearch seek(Expr exists) {
    Reasoner seeker = new Reasoner(known, Summand.concat(sought, List.of(exists)), nesting);
    return new WitnessSearch(seeker, exists.part(0), List.of());
  }
}
