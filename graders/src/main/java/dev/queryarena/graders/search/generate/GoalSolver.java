package dev.queryarena.graders.search.generate;

import com.google.common.collect.Iterables;
import dev.queryarena.graders.search.generate.Goal.Priority;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives a draft's variables values that meet most of its goals, by local search: take a goal that
 * is not met, and make the change that meets it and breaks the least (as in WalkSAT). What it
 * cannot meet it leaves, since any database is worth a try.
 */
final class GoalSolver {
  private static final int ROUNDS = 4;
  private static final int STEPS_PER_GOAL = 3;
  private static final int VARIABLES_PER_STEP = 3;
  private static final int FRUITLESS_STEPS = 60;
  private static final int SCAN_DISTANCE = 1_500;
  private static final int MAX_GOALS_IN_SCAN = 12;
  private static final int MAX_EQUATIONS = 2;

  /**
   * Operations that may be computed to weigh moves. Hundreds of rows under one aggregate make each
   * move cost as much as the whole draft, and a submission can ask for that.
   */
  private static final long EFFORT = 10_000_000;

  private static final Set<String> PERIODIC =
      Set.of("%", "mod", "&", "date_part", "extract", "to_char", "md5");

  private final DraftDatabase draft;
  private final RandomChoices random;
  private final ValuePool pool;
  private long effortLeft = EFFORT;
  private int fruitless;
  private boolean scanning = true;
  private int equationsLeft = MAX_EQUATIONS;

  GoalSolver(DraftDatabase draft, ValuePool pool) {
    this.draft = draft;
    this.random = draft.random;
    this.pool = pool;
  }

  void solve() {
    draft.variables.stream().filter(v -> v.root() == v).forEach(v -> v.set(pool.draw(v)));
    List<Goal> goals = new ArrayList<>();
    for (Goal goal : draft.goals) {
      var variables = Variable.in(List.of(goal.condition()));
      variables.forEach(variable -> variable.goals.add(goal));
      if (!variables.isEmpty()) {
        goals.add(goal);
        effortLeft += 100L * goal.condition().size();
      }
    }
    goals.sort(Comparator.comparing(Goal::priority).reversed());
    boolean changed = true;
    for (int round = 0; round < ROUNDS && changed; round++) {
      changed = false;
      for (Goal goal : goals) {
        for (int step = 0; step < STEPS_PER_GOAL && isWorthAStep(goal, round); step++) {
          boolean moved = step(goal, goal.condition(), goal.truth());
          fruitless += moved ? 0 : 1;
          changed |= moved;
        }
      }
    }
    for (int i = goals.size() - 1; i >= 0; i--) {
      tighten(goals.get(i));
    }
    goals.stream().filter(goal -> goal.priority() == Priority.AIM).forEach(this::tryNonFinite);
  }

  /**
   * What no finite value does, such as a year below 0, an infinite one may. An engine will tell.
   */
  private void tryNonFinite(Goal goal) {
    Set<Variable> variables = Variable.in(List.of(goal.condition()));
    if (variables.size() == 1 && !goal.isMet()) {
      Variable only = variables.iterator().next();
      List<?> values = StockValues.nonFinite(only.domain);
      if (!values.isEmpty() && only.goals.size() == 1) {
        only.set(random.pick(values));
      }
    }
  }

  /** The weight of the variable's goals that are not met. */
  static int burden(Variable variable) {
    return burden(variable, Integer.MAX_VALUE);
  }

  static int burden(Variable variable, int largestGoal) {
    int weight = 0;
    for (Goal goal : variable.goals) {
      weight += goal.condition().size() > largestGoal || goal.isMet() ? 0 : goal.priority().weight;
    }
    return weight;
  }

  private boolean isWorthAStep(Goal goal, int round) {
    return ((fruitless < FRUITLESS_STEPS && effortLeft > 0)
            || goal.priority() == Priority.CONSTRAINT)
        && (round == 0 || goal.priority() != Priority.WISH)
        && !goal.isMet();
  }

  /** Goes down to one atom that stands in the goal's way, and changes it. */
  private boolean step(Goal goal, Quantity condition, boolean truth) {
    if (!(condition instanceof Operation call)) {
      return false;
    }
    if (call.is("not") || call.is("istrue")) {
      return step(goal, call.at(0), truth != call.is("not"));
    }
    if (call.isJunction()) {
      List<Quantity> unmet = call.operands().stream().filter(c -> !Goal.isMet(c, truth)).toList();
      return !unmet.isEmpty() && step(goal, random.pick(unmet), truth);
    }
    List<Variable> variables = leastBound(call);
    if (!call.is("isnull") || !truth) {
      fillNulls(call, variables);
    }
    return Goal.isMet(call, truth)
        || take(call, truth, proposals(call, variables, false), 0)
        || turnBranch(goal, call)
        || creep(call, truth, variables)
        || scan(variables)
        || (call.is(truth ? "=" : "<>") && equate(goal, call));
  }

  private void tighten(Goal goal) {
    if (goal.tight()
        && effortLeft > 0
        && goal.condition() instanceof Operation atom
        && atom.isAtom()
        && goal.isMet()) {
      List<Move> moves = proposals(atom, leastBound(atom), true);
      take(atom, goal.truth(), moves, Priority.PATH.weight - 1);
      if (goal.priority() == Priority.AIM
          && atom.isComparison()
          && atom.holds(0) == goal.truth()
          && !Goal.isMet(Operation.of("=", atom.at(0), atom.at(1)), true)) {
        equate(goal, atom);
      }
    }
  }

  /** The last resort for arithmetic over several variables, and a costly one. */
  private boolean equate(Goal goal, Operation comparison) {
    List<Variable> variables = leastBound(comparison);
    variables.removeIf(
        variable -> !variable.domain.isOrdered() || variable.pinned || variable.value() == null);
    boolean hasArithmetic = comparison.operands().stream().anyMatch(Operation.class::isInstance);
    return goal.priority() != Priority.WISH
        && hasArithmetic
        && variables.size() > 1
        && variables.size() <= MAX_GOALS_IN_SCAN
        && equationsLeft-- > 0
        && Equations.solve(comparison, variables.get(0), variables.get(1), random);
  }

  private List<Variable> leastBound(Operation atom) {
    List<Variable> variables = random.shuffled(Variable.in(List.of(atom)));
    // Changing a variable that many copies share means testing them all.
    variables.sort(Comparator.comparing(variable -> variable.goals.size() > MAX_GOALS_IN_SCAN));
    return variables;
  }

  private void fillNulls(Operation atom, List<Variable> variables) {
    for (Variable variable : variables) {
      if (variable.value() == null
          && (atom.is("isnull") || atom.value() == null)
          && variable.goals.stream().noneMatch(goal -> needsNull(goal, variable))) {
        variable.set(pool.drawValue(variable));
      }
    }
  }

  private static boolean needsNull(Goal goal, Variable variable) {
    return goal.truth()
        && goal.priority() != Priority.WISH
        && goal.condition() instanceof Operation test
        && test.is("isnull")
        && test.at(0) instanceof Variable tested
        && tested.root() == variable;
  }

  private List<Move> proposals(Operation atom, List<Variable> variables, boolean tight) {
    List<Move> stock = new ArrayList<>();
    List<Move> exact = new ArrayList<>();
    for (Variable variable : variables.subList(0, Math.min(variables.size(), VARIABLES_PER_STEP))) {
      if (variable.domain.isOrdered() && !atom.is("isnull")) {
        for (BigDecimal edge : new AxisMoves(atom, variable).edges(random)) {
          offer(exact, variable, variable.domain.at(edge));
          int units = random.oneOf(1, -1) * random.oneOf(1, 1, 2, 3, 5, 10, 30, 100, 1000);
          BigDecimal distance = variable.domain.unit().multiply(BigDecimal.valueOf(units));
          offer(stock, variable, variable.domain.at(edge.add(distance)));
        }
      }
      BigDecimal present =
          variable.domain.isOrdered() ? variable.domain.position(variable.value()) : null;
      if (present != null && !(atom.at(0) instanceof Variable)) {
        // Off the round values, which a rounding or truncation leaves as they are.
        BigDecimal nudge =
            variable.domain.step().multiply(BigDecimal.valueOf(random.nextInt(1, 100)));
        offer(stock, variable, variable.domain.at(present.add(nudge)));
      }
      offer(stock, variable, pool.drawValue(variable));
      offer(stock, variable, pool.invent(variable));
      // Another goal may allow only the values that it lists.
      for (Goal goal : Iterables.limit(variable.goals, VARIABLES_PER_STEP)) {
        List<Known> listed =
            goal.condition() instanceof Operation call && call.isAtom()
                ? List.of()
                : goal.condition().find(Known.class);
        for (int i = 0; i < Math.min(listed.size(), VARIABLES_PER_STEP); i++) {
          offer(stock, variable, variable.domain.fit(random.pick(listed).value()));
        }
      }
      if (variable.nullable) {
        stock.add(Move.of(variable, null));
      }
    }
    if (!atom.isComparison() || variables.stream().anyMatch(v -> !v.domain.isOrdered())) {
      exact.addAll(random.shuffled(new TextMoves(random).propose(atom)));
    } else if (atom.is("=") || atom.is("<>")) {
      exact = random.shuffled(exact);
    }
    if (tight) {
      return exact;
    }
    List<Move> moves = random.shuffled(stock);
    moves.addAll(random.chance(0.2) ? 0 : moves.size(), exact);
    return moves;
  }

  private static void offer(List<Move> moves, Variable variable, @Nullable Object value) {
    if (value != null) {
      moves.add(Move.of(variable, value));
    }
  }

  /** Makes the first move that breaks nothing, or else the best within the tolerated damage. */
  private boolean take(Operation atom, boolean truth, List<Move> moves, int tolerated) {
    Move best = null;
    int least = tolerated + 1;
    for (Move move : moves) {
      effortLeft -= atom.size();
      move.swap();
      boolean works = Objects.equals(atom.value(), truth);
      int after = works ? move.variables.stream().mapToInt(GoalSolver::burden).sum() : 0;
      for (Variable variable : works ? move.variables : List.<Variable>of()) {
        effortLeft -= variable.goals.stream().mapToLong(goal -> goal.condition().size()).sum();
      }
      if (works && after == 0) {
        return true;
      }
      move.swap();
      int damage =
          works ? after - move.variables.stream().mapToInt(GoalSolver::burden).sum() : least;
      if (damage < least) {
        best = move;
        least = damage;
      }
    }
    if (best != null) {
      best.swap();
    }
    return best != null;
  }

  /** Switches a CASE inside the atom to another branch. */
  private boolean turnBranch(Goal goal, Operation atom) {
    List<Operation> inner = new ArrayList<>(atom.find(Operation.class));
    inner.removeIf(call -> call.equals(atom) || !call.isAtom());
    if (inner.isEmpty()) {
      return false;
    }
    Operation branch = random.pick(inner);
    boolean opposite = !Objects.equals(branch.value(), true);
    List<Move> moves = proposals(branch, leastBound(branch), false);
    return take(
        branch, opposite, moves, goal.priority() == Priority.WISH ? 0 : Priority.PATH.weight - 1);
  }

  /** Pushes one small value after another to its limit, until a single one can close the gap. */
  private boolean creep(Operation atom, boolean truth, List<Variable> variables) {
    boolean moved = false;
    for (Variable variable : variables) {
      if (!atom.isComparison()
          || variables.size() == 1
          || effortLeft <= 0
          || !variable.domain.isOrdered()) {
        return moved;
      }
      Object end = new AxisMoves(atom, variable).closestEnd();
      if (end != null) {
        if (take(atom, truth, proposals(atom, List.of(variable), true), 0)) {
          return true;
        }
        int before = burden(variable);
        Move move = Move.of(variable, end);
        move.swap();
        if (burden(variable) > before) {
          move.swap();
        } else {
          moved = true;
        }
      } else if (!moved) {
        return false;
      }
    }
    return moved;
  }

  /** Tries one value after another, for goals that meet rarely: a 29 February, or a hash. */
  private boolean scan(List<Variable> variables) {
    Variable variable = variables.isEmpty() ? null : variables.get(0);
    if (variable == null
        || variable.value() == null
        || !scanning
        || variable.goals.size() > MAX_GOALS_IN_SCAN
        || variable.goals.stream().noneMatch(goal -> isPeriodic(goal.condition()))) {
      return false;
    }
    Domain domain = variable.domain;
    Object present = variable.value();
    BigDecimal start = domain.isOrdered() ? domain.position(present) : null;
    BigDecimal stride = domain.strides().get(0);
    int first = random.nextInt(SCAN_DISTANCE);
    for (int i = 2; i < (draft.patient ? 2 * SCAN_DISTANCE : SCAN_DISTANCE / 16); i++) {
      long steps = i % 2 == 0 ? i / 2 : -(i / 2);
      variable.set(
          start == null
              ? domain.fit(domain.numbered(first + i))
              : domain.at(start.add(stride.multiply(BigDecimal.valueOf(steps)))));
      if (variable.value() != null
          && variable.goals.stream().allMatch(g -> g.priority() == Priority.WISH || g.isMet())) {
        return true;
      }
    }
    variable.set(present);
    scanning = false;
    return false;
  }

  /** Whether it may turn again and again as a variable grows. */
  static boolean isPeriodic(Quantity quantity) {
    return quantity.find(Operation.class).stream().anyMatch(call -> PERIODIC.contains(call.name()));
  }
}
