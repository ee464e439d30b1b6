package dev.queryarena.advisor;

import static dev.queryarena.advisor.plan.Figures.time;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.queryarena.advisor.index.IndexLab;
import dev.queryarena.advisor.index.IndexSearch;
import dev.queryarena.advisor.index.IndexSpec;
import dev.queryarena.advisor.live.QueryRun;
import java.util.ArrayList;
import java.util.List;

/** Finds the indexes that lured the planner into a slower plan for one query, and bans them. */
final class Regression {
  private final Tuning tuning;
  private final IndexLab lab;
  private final TunedQuery query;

  Regression(Tuning tuning, IndexLab lab, TunedQuery query) {
    this.tuning = tuning;
    this.lab = lab;
    this.query = query;
  }

  /** Times are compared back to back, since the server's load may have changed since the first. */
  void cure() {
    List<IndexSpec> all = lab.present();
    List<Double> costs = costs();
    QueryRun slow = query.current.timedOut() ? query.current : observe();
    QueryRun latest = slow;
    List<IndexSpec> removed = new ArrayList<>();
    while (latest.isSlowerThan(query.unaided) && removeOne(latest, costs, removed)) {
      latest = observe();
    }
    query.current = slow;
    if (slow.isSlowerThan(latest)) {
      String reason =
          "with it, %s took %s instead of %s"
              .formatted(
                  query.name(),
                  time(requireNonNull(slow.timeMs())),
                  time(requireNonNull(latest.timeMs())));
      removed.forEach(index -> tuning.ban(index, reason));
    } else {
      lab.use(all);
    }
  }

  /** The later an index was chosen, the less it gained, so the latest goes first. */
  private boolean removeOne(QueryRun observation, List<Double> costs, List<IndexSpec> removed) {
    List<IndexSpec> present = lab.present();
    for (IndexSpec suspect : Lists.reverse(lab.usedBy(observation.plan()))) {
      lab.use(present.stream().filter(index -> !index.equals(suspect)).toList());
      if (!isAnotherRuined(costs)) {
        return removed.add(suspect);
      }
    }
    lab.use(present);
    return false;
  }

  private boolean isAnotherRuined(List<Double> before) {
    List<Double> after = costs();
    for (int i = 0; i < after.size(); i++) {
      if (tuning.queries.get(i) != query && after.get(i) > IndexSearch.VITAL * before.get(i)) {
        return true;
      }
    }
    return false;
  }

  private List<Double> costs() {
    return tuning.queries.stream()
        .map(q -> lab.session().estimate(q.subject.query()).cost())
        .toList();
  }

  private QueryRun observe() {
    return QueryRun.of(lab.session(), query.subject);
  }
}
