package dev.queryarena.graders.search.generate;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.queryarena.graders.search.generate.Goal.Priority;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.And;
import dev.queryarena.sql.model.ArrayOf;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Case;
import dev.queryarena.sql.model.Exists;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Not;
import dev.queryarena.sql.model.Or;
import dev.queryarena.sql.model.Subquery;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns a query's expressions into quantities of the planted rows, and its conditions into goals.
 * It sets the conditions around the aim so that the aim alone decides.
 */
@SuppressWarnings("ReferenceEquality") // A spot in a query is one very node.
final class ConditionSteering {
  /** One subtree may stand in many places. */
  private static final int MAX_NODES = 100_000;

  private final DraftDatabase draft;
  private final RandomChoices random;
  private final QuerySurvey survey;
  private final RowPlanter planter;
  private final @Nullable Aim aim;
  private final Set<Node> path;
  private final IdentityHashMap<Expression, Quantity> defined = new IdentityHashMap<>();

  /** For the subquery around the aim, its value on the row that the aim filters out. */
  private final IdentityHashMap<Expression, Quantity> leftOut = new IdentityHashMap<>();

  private boolean suspended;
  private int nodes;

  ConditionSteering(
      DraftDatabase draft, QuerySurvey survey, RowPlanter planter, @Nullable Aim aim) {
    this.draft = draft;
    this.random = draft.random;
    this.survey = survey;
    this.planter = planter;
    this.aim = aim;
    this.path = aim == null ? Set.of() : aim.target().path().nodes();
  }

  /** Gives a column, an aggregate or a window function its value. */
  void define(Expression leaf, Quantity value) {
    defined.put(leaf, value);
  }

  /** A recursion meets the aim in only one of its rounds. */
  void suspendAim(boolean suspend) {
    suspended = suspend;
  }

  boolean leadsToAim(Node node) {
    return !suspended && path.contains(node);
  }

  /** The choice that leads to the aim, or else any. */
  <T extends Node> T choose(List<T> choices) {
    return choices.stream()
        .filter(this::leadsToAim)
        .findFirst()
        .orElseGet(() -> random.pick(choices));
  }

  /** Adds the goals under which the condition is true, or false. */
  void want(Expression condition, boolean truth) {
    if (++nodes > MAX_NODES) {
      return;
    }
    if (condition instanceof Exists exists) {
      exists(exists, truth);
    } else if (condition instanceof Not not) {
      want(not.operand(), !truth);
    } else if (condition instanceof Is is && is.test() == Is.Test.TRUE) {
      want(is.operand(), truth);
    } else if (condition instanceof And and) {
      junction(and, and.operands(), truth);
    } else if (condition instanceof Or or) {
      junction(or, or.operands(), truth);
    } else if (isAim(condition)) {
      meetAim(bindOperands(condition));
    } else if (QuerySurvey.isAtom(condition)) {
      draft.require(bindOperands(condition), truth, Priority.PATH, random.chance(0.15));
      turnByLeftOut(condition, truth);
    }
  }

  List<Quantity> bind(List<? extends Expression> expressions) {
    List<Quantity> bound = new ArrayList<>(expressions.size());
    expressions.forEach(expression -> bound.add(bind(expression)));
    return bound;
  }

  /** The expression over variables. Conditions inside it get a goal only now and then. */
  Quantity bind(Expression node) {
    if (node instanceof Literal literal) {
      return Known.of(literal);
    } else if (node instanceof Subquery subquery) {
      Quantity value = subquery(subquery);
      define(subquery, value);
      return value;
    } else if (!Operation.isComputed(node) || ++nodes > MAX_NODES) {
      return defined.getOrDefault(node, Known.NOTHING);
    }
    for (Expression hidden : survey.hiddenConditions(node)) {
      if (leadsToAim(hidden) || random.chance(0.1)) {
        bind(hidden);
      }
    }
    Quantity bound = bindOperands(node);
    if (isAim(node)) {
      meetAim(bound);
    } else if (leadsToAim(node)
        && (node instanceof Case || node instanceof And || node instanceof Or)) {
      clearTheWay(node, bound.operands());
    } else if (QuerySurvey.isAtom(node) && random.chance(0.6)) {
      draft.require(bound, random.chance(0.7), Priority.WISH, random.chance(0.3));
    }
    return bound;
  }

  private Quantity subquery(Subquery subquery) {
    if (subquery instanceof Exists exists) {
      boolean truth = isAim(exists) ? mode().truth : random.nextBoolean();
      exists(exists, truth);
      return new Known(Type.BOOLEAN, truth);
    }
    // The rows that the aim counts may be this subquery's, and a size gets only one database.
    boolean aimCounts = aim != null && !aim.target().thresholds().isEmpty();
    boolean findsRow = leadsToAim(subquery) || aimCounts || random.chance(0.88);
    Quantity value = findsRow ? planter.plant(subquery.query(), true).get(0) : Known.NULL;
    if (subquery instanceof ArrayOf) {
      return Known.NOTHING;
    } else if (!leadsToAim(subquery) || aimCounts || mode().truth || random.chance(0.25)) {
      return value;
    }
    // The aimed row is filtered out, so the value comes from another, which it should outdo.
    suspended = true;
    Quantity kept = planter.plant(subquery.query(), true).get(0);
    suspended = false;
    List<String> names = Lists.transform(value.find(Operation.class), Operation::name);
    if (names.contains("sum") || names.contains("avg")) {
      leftOut.put(subquery, value);
    } else {
      Quantity outdoes = Operation.of(names.contains("max") ? ">" : "<", value, kept);
      draft.require(outdoes, true, Priority.PATH, false);
    }
    return kept;
  }

  /** A row that a subquery leaves out of its total should be enough to turn the test of it. */
  private void turnByLeftOut(Expression condition, boolean truth) {
    if (!leftOut.isEmpty() && leadsToAim(condition)) {
      Quantity withLeftOut =
          Operation.of(
              condition,
              leaf -> leftOut.getOrDefault(leaf, defined.getOrDefault(leaf, Known.NOTHING)));
      draft.require(withLeftOut, !truth, Priority.PATH, false);
      leftOut.clear();
    }
  }

  private void exists(Exists exists, boolean wanted) {
    boolean truth = isAim(exists) ? mode().truth : (wanted || leadsToAim(exists));
    if (truth || (isAim(exists) ? mode().tight : random.chance(0.4))) {
      planter.plant(exists.query(), truth);
    }
  }

  private void junction(Expression node, List<Expression> parts, boolean truth) {
    boolean neutral = node instanceof And;
    if (!neutral && truth && !leadsToAim(node) && parts.stream().allMatch(this::isListedValue)) {
      // Left to the solver, so that the copies of a row can take other members.
      draft.require(withoutGoals(node), true, Priority.PATH, false);
      return;
    }
    Expression decisive = leadsToAim(node) || truth != neutral ? choose(parts) : null;
    // Now and then two branches of an OR hold at once, which a UNION ALL would count twice.
    boolean overlaps =
        !neutral
            && truth
            && random.chance(!leadsToAim(node) ? 0.3 : mode() == Aim.Mode.IS_NULL ? 0.6 : 0.15);
    for (Expression part : parts) {
      if (part == decisive || (overlaps && !isListedValue(part))) {
        want(part, truth);
      } else if (decisive != null && !neutral && part instanceof And && !hasSubquery(part)) {
        // Branches often share conditions, and the solver can tell which one is free to fail.
        draft.require(withoutGoals(part), false, Priority.PATH, false);
      } else {
        want(part, neutral);
      }
    }
  }

  /** Sets the other conditions of a CASE, AND or OR so that the aim's branch matters. */
  private void clearTheWay(Expression node, List<Quantity> bound) {
    int aimed = Iterables.indexOf(Operation.operandsOf(node), this::leadsToAim);
    for (int i = 0; i < bound.size(); i++) {
      if (!(node instanceof Case) && i != aimed) {
        draft.require(bound.get(i), node instanceof And, Priority.PATH, false);
      } else if (i % 2 == 0 && i < aimed) {
        draft.require(Operation.isTrue(bound.get(i)), i == aimed - 1, Priority.PATH, false);
      }
    }
  }

  private void meetAim(Quantity condition) {
    List<Variable> nullable = new ArrayList<>(Variable.in(List.of(condition)));
    nullable.removeIf(variable -> !variable.nullable);
    if (mode() == Aim.Mode.IS_NULL && !nullable.isEmpty()) {
      draft.require(Operation.isNull(random.pick(nullable)), true, Priority.AIM, false);
      return;
    }
    draft.require(condition, mode().truth, Priority.AIM, mode().tight);
    if (!mode().tight
        && condition instanceof Operation atom
        && atom.isComparison()
        && atom.holds(1) != atom.holds(-1)) {
      // The boundary has modes of its own, and there "<=" cannot be told from "=".
      draft.require(Operation.of("<>", atom.at(0), atom.at(1)), true, Priority.PATH, false);
    }
  }

  private Quantity bindOperands(Expression node) {
    return Operation.isComputed(node)
        ? Operation.of(node, bind(Operation.operandsOf(node)))
        : Known.NOTHING;
  }

  private Quantity withoutGoals(Expression node) {
    return Operation.isComputed(node) && ++nodes <= MAX_NODES
        ? Operation.of(node, Operation.operandsOf(node).stream().map(this::withoutGoals).toList())
        : bind(node);
  }

  private boolean isAim(Expression node) {
    return aim != null && !suspended && aim.target().path().node() == node;
  }

  private Aim.Mode mode() {
    return aim == null ? Aim.Mode.HOLDS : aim.mode();
  }

  private boolean hasSubquery(Expression node) {
    return node instanceof Subquery
        || ++nodes > MAX_NODES
        || Operation.operandsOf(node).stream().anyMatch(this::hasSubquery);
  }

  private boolean isListedValue(Expression node) {
    return node instanceof Call call
        && call.is("=")
        && call.argument(1) instanceof Literal
        && !hasSubquery(call.argument(0));
  }
}
