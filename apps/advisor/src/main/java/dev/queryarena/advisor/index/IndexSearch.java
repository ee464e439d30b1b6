package dev.queryarena.advisor.index;

import static dev.queryarena.advisor.plan.Figures.cost;
import static java.util.stream.Collectors.joining;

import dev.queryarena.advisor.live.DatabaseFailure;
import dev.queryarena.advisor.live.Subject;
import dev.queryarena.advisor.plan.Figures;
import dev.queryarena.advisor.plan.Plan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Adds to a lab's indexes, greedily, those that lower the workload's estimated cost the most.
 *
 * <p>An index seldom gains from another's presence, so an earlier score bounds a later one, and
 * only the leader is tried again after each choice.
 */
public final class IndexSearch {
  /** An index that some query costs this many times more without is worth slowing another. */
  public static final double VITAL = 10;

  /** An index must save some query this part of its cost. */
  private static final double MIN_GAIN = 0.1;

  /** Or this part, if it copies columns or begins like another: there is no end of such indexes. */
  private static final double MIN_GAIN_OF_A_LUXURY = 0.5;

  private static final int FEW_INCLUDED = 2;

  /**
   * A query to serve.
   *
   * @param observed its plan without new indexes, as it ran if it did
   * @param goalCost once it has gained an index and is this cheap, it justifies no more
   */
  public record Target(
      String name, double weight, Subject subject, Plan observed, double goalCost) {}

  /** What a candidate would do to the queries whose plans use it. */
  private record Trial(
      List<IndexSpec> indexes,
      double score,
      int round,
      Map<Standing, Forecast> forecasts,
      boolean harms) {}

  /** Where a target stands with the indexes chosen so far. */
  private final class Standing {
    final Target target;
    final Forecast first;
    Forecast now;
    boolean satisfied;

    Standing(Target target) {
      this.target = target;
      this.first = forecast();
      this.now = first;
      update(first);
    }

    Forecast forecast() {
      return Forecast.of(lab, target);
    }

    void update(Forecast forecast) {
      now = forecast;
      satisfied |=
          !now.indexes().isEmpty() && now.plan().cost() <= target.goalCost() && !isHarmed();
    }

    boolean isHarmed() {
      return first.saves(MIN_GAIN, now);
    }

    boolean isHarmedBy(Forecast next) {
      return first.saves(MIN_GAIN, next) && next.cost() > now.cost();
    }

    boolean isCuredBy(Forecast next) {
      return isHarmed() && !first.saves(MIN_GAIN, next);
    }
  }

  private final IndexLab lab;
  private final SizeBudget budget;
  private final List<Standing> standings = new ArrayList<>();
  private final List<IndexSpec> chosen;
  private final Map<IndexSpec, String> reasons = new LinkedHashMap<>();
  private final Map<IndexSpec, String> losers = new LinkedHashMap<>();
  private final Set<IndexSpec> hopeless = new HashSet<>();
  private int round;

  public IndexSearch(IndexLab lab, List<Target> targets, long budgetBytes) {
    this.lab = lab;
    this.budget = new SizeBudget(lab, budgetBytes);
    this.chosen = new ArrayList<>(lab.present());
    targets.forEach(target -> standings.add(new Standing(target)));
  }

  /** Leaves the chosen indexes in the lab. */
  public void extend(List<List<IndexSpec>> candidates, BooleanSupplier outOfTime) {
    PriorityQueue<Trial> queue =
        new PriorityQueue<>(
            Comparator.comparing(Trial::harms)
                .thenComparing(trial -> -trial.score())
                .thenComparing(trial -> trial.indexes().toString().length()));
    for (List<IndexSpec> candidate : candidates) {
      if (!outOfTime.getAsBoolean()) {
        tryOut(candidate).ifPresentOrElse(queue::add, () -> hopeless.addAll(candidate));
      }
    }
    while (!queue.isEmpty()) {
      Trial leader = queue.remove();
      List<List<IndexSpec>> again = List.of(leader.indexes());
      if (leader.round() == round) {
        Trial best = bestOfItsKind(leader, queue);
        // One that lost earlier may undo the harm.
        again =
            leader.harms()
                ? onTableOf(leader.indexes().get(0), candidates)
                : best.equals(leader) ? List.of() : again;
        choose(best);
      }
      for (List<IndexSpec> candidate : again) {
        if (!outOfTime.getAsBoolean()) {
          tryOut(candidate).ifPresent(queue::add);
        }
      }
    }
    lab.use(chosen);
    chosen.forEach(losers::remove);
  }

  /**
   * Indexes that all save nearly the whole cost are ranked by their size. Where one leaves each
   * query far less to do than the leader does, that one is worth its size.
   */
  private Trial bestOfItsKind(Trial leader, PriorityQueue<Trial> queue) {
    Trial best = leader;
    for (Trial rival : queue.stream().sorted(queue.comparator()).toList()) {
      if (!budget.isSet() && outclasses(rival, best)) {
        Trial fresh = rival.round() == round ? rival : tryOut(rival.indexes()).orElse(best);
        best = !fresh.harms() && outclasses(fresh, best) ? fresh : best;
      }
    }
    return best;
  }

  private static boolean outclasses(Trial rival, Trial leader) {
    IndexSpec index = rival.indexes().get(0);
    return index.isOn(leader.indexes().get(0).table())
        && index.included().size() <= FEW_INCLUDED
        && leader.forecasts().entrySet().stream()
            .allMatch(
                led -> {
                  Forecast other = rival.forecasts().get(led.getKey());
                  return other != null
                      && (index.included().isEmpty()
                          ? other.outclasses(led.getValue())
                          : other.saves(2 / 3.0, led.getValue()));
                });
  }

  /** Drops the indexes that later choices left with little or nothing to do. */
  public void prune() {
    for (IndexSpec index : List.copyOf(chosen)) {
      List<Standing> users =
          standings.stream().filter(s -> s.now.indexes().contains(index)).toList();
      if (!users.isEmpty() && !lab.isFree() && !hasTwin(index)) {
        continue;
      }
      lab.use(chosen.stream().filter(other -> !other.equals(index)).toList());
      Map<Standing, Forecast> without = new LinkedHashMap<>();
      users.forEach(user -> without.put(user, user.forecast()));
      if (without.entrySet().stream()
          .noneMatch(e -> e.getKey().now.saves(MIN_GAIN, e.getValue()))) {
        chosen.remove(index);
        without.forEach(Standing::update);
        losers.put(index, "the other indexes leave it too little to do");
      }
      lab.use(chosen);
    }
  }

  /** Why each index was chosen by this search. */
  public Map<IndexSpec, String> reasons() {
    reasons.keySet().retainAll(chosen);
    return reasons;
  }

  /** Why each of the other candidates lost. */
  public Map<IndexSpec, String> losers() {
    return losers;
  }

  /** The losers that gained too little even before they had rivals. */
  public Set<IndexSpec> hopeless() {
    return hopeless;
  }

  /** The names of the queries that are likely to be slower for another's sake. */
  public List<String> harmed() {
    return standings.stream().filter(Standing::isHarmed).map(s -> s.target.name()).toList();
  }

  private Optional<Trial> tryOut(List<IndexSpec> candidate) {
    if (chosen.containsAll(candidate)) {
      return Optional.empty();
    }
    List<Standing> affected =
        standings.stream()
            .filter(s -> s.target.subject().tables().stream().anyMatch(candidate.get(0)::isOn))
            .toList();
    if (affected.stream().allMatch(standing -> standing.satisfied)) {
      return lose(candidate, "another index meets the goal, with a better gain for its size");
    }
    Optional<String> obstacle = place(candidate).or(() -> budget.exceededBy(candidate));
    if (obstacle.isPresent()) {
      return lose(candidate, obstacle.get());
    }
    Map<Standing, Forecast> forecasts = new LinkedHashMap<>();
    double saved = 0;
    for (Standing standing : affected) {
      Forecast next = standing.forecast();
      if (next.indexes().stream().anyMatch(candidate::contains)) {
        forecasts.put(standing, next);
        saved += standing.target.weight() * (standing.now.cost() - next.cost());
      }
    }
    boolean harms =
        forecasts.entrySet().stream().anyMatch(e -> e.getKey().isHarmedBy(e.getValue()));
    Trial trial = new Trial(candidate, saved / budget.price(candidate), round, forecasts, harms);
    Optional<String> objection = objection(trial);
    return objection.isPresent() ? lose(candidate, objection.get()) : Optional.of(trial);
  }

  private Optional<String> place(List<IndexSpec> candidate) {
    try {
      lab.use(Stream.concat(chosen.stream(), candidate.stream()).distinct().toList());
      return Optional.empty();
    } catch (DatabaseFailure e) {
      if (e.kind() == DatabaseFailure.Kind.PERMISSION_DENIED
          || e.kind() == DatabaseFailure.Kind.LOCK_CONFLICT) {
        throw e;
      }
      return Optional.of("it cannot be built: " + e.getMessage());
    }
  }

  private Optional<String> objection(Trial trial) {
    String context = chosen.isEmpty() ? "" : "beside the chosen indexes, ";
    double needed =
        trial.indexes().stream().anyMatch(this::isLuxury) ? MIN_GAIN_OF_A_LUXURY : MIN_GAIN;
    if (trial.forecasts().isEmpty()) {
      return Optional.of(context + "the planner does not use it");
    } else if (trial.harms() && !helps(trial, 1 - 1 / VITAL)) {
      return Optional.of("it would lead the planner to a plan that is likely to be slower");
    } else if (trial.forecasts().entrySet().stream()
        .anyMatch(e -> e.getKey().isCuredBy(e.getValue()))) {
      return Optional.empty();
    } else if (!helps(trial, needed)) {
      return Optional.of(context + "it saves no query " + Figures.percent(needed) + " of its cost");
    }
    return helps(trial, 1 - 1 / VITAL) ? Optional.empty() : budget.outgrownBy(trial.indexes());
  }

  private static boolean helps(Trial trial, double share) {
    return trial.forecasts().entrySet().stream()
        .anyMatch(e -> !e.getKey().satisfied && e.getValue().saves(share, e.getKey().now));
  }

  private void choose(Trial trial) {
    String effect =
        trial.forecasts().entrySet().stream()
            .filter(entry -> entry.getValue().saves(0, entry.getKey().now))
            .map(entry -> effect(entry.getKey(), entry.getValue().plan()))
            .collect(joining(", "));
    for (IndexSpec index : trial.indexes()) {
      if (!chosen.contains(index)) {
        chosen.add(index);
        reasons.put(index, "Lowers the estimated cost " + effect + ".");
      }
    }
    trial.forecasts().forEach(Standing::update);
    round++;
  }

  private String effect(Standing standing, Plan next) {
    return "%sfrom %s to %s"
        .formatted(
            standings.size() > 1 ? "of " + standing.target.name() + " " : "",
            cost(standing.now.plan().cost()),
            cost(next.cost()));
  }

  private boolean isLuxury(IndexSpec index) {
    return !index.included().isEmpty()
        || hasTwin(index)
        || index.table().indexes().stream()
            .anyMatch(existing -> existing.valid() && beginAlike(index, existing.keys()));
  }

  private boolean hasTwin(IndexSpec index) {
    return chosen.stream()
        .filter(other -> !other.equals(index) && index.isOn(other.table()))
        .anyMatch(other -> beginAlike(index, other.keys()));
  }

  private static boolean beginAlike(IndexSpec index, List<String> keys) {
    return index.keys().get(0).equals(keys.get(0));
  }

  private static List<List<IndexSpec>> onTableOf(
      IndexSpec index, List<List<IndexSpec>> candidates) {
    return candidates.stream().filter(candidate -> index.isOn(candidate.get(0).table())).toList();
  }

  private Optional<Trial> lose(List<IndexSpec> candidate, String reason) {
    candidate.forEach(index -> losers.put(index, reason));
    return Optional.empty();
  }
}
