package dev.queryarena.advisor;

import static java.util.Objects.requireNonNull;

import dev.queryarena.advisor.Action.Evidence;
import dev.queryarena.advisor.Action.Status;
import dev.queryarena.advisor.index.AppliedIndexes;
import dev.queryarena.advisor.index.IndexLab;
import dev.queryarena.advisor.index.IndexSpec;
import dev.queryarena.advisor.live.DatabaseFailure;
import dev.queryarena.advisor.live.QueryRun;
import dev.queryarena.advisor.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Brings every query's observation up to date with the advice. */
final class MeasureStep {
  private static final String HYPOTHETICAL =
      "the indexes are hypothetical; --allow-build or --apply would time them";

  private final Tuning tuning;

  MeasureStep(Tuning tuning) {
    this.tuning = tuning;
  }

  void refresh() {
    tuning.unlessBuildsFail(
        () -> {
          if (tuning.mayBuild()) {
            measureInTrial();
          } else if (tuning.canTestIndexes()) {
            estimate();
          }
          return true;
        });
  }

  /** Builds the advised indexes for good, and takes back those that no plan turns out to use. */
  void apply() {
    try (IndexLab lab = new AppliedIndexes(tuning.database)) {
      for (IndexSpec index : List.copyOf(tuning.indexes.keySet())) {
        tuning.settings.progress().accept("Running " + index.ddl());
        try {
          lab.use(Stream.concat(lab.present().stream(), Stream.of(index)).toList());
        } catch (DatabaseFailure e) {
          tuning.failures.add(index.ddl() + " failed: " + e.explanation());
          tuning.ban(index, "the build failed: " + e.explanation());
        }
      }
      lab.close();
      StatisticsStep.after(tuning.indexes.keySet(), Status.APPLIED).forEach(this::analyze);
      dropUnused(lab);
      tuning.queries.forEach(query -> measure(lab, query, true));
      record(lab, Status.APPLIED);
    }
  }

  private void analyze(Action analyze) {
    try {
      tuning.database.commit(requireNonNull(analyze.ddl()));
    } catch (DatabaseFailure e) {
      tuning.failures.add(analyze.ddl() + " failed: " + e.explanation());
    }
  }

  private void estimate() {
    try (IndexLab lab = tuning.openEstimatingLab(tuning.queries)) {
      for (TunedQuery query : tuning.queries) {
        Plan plan = lab.session().estimate(query.subject.query());
        List<IndexSpec> used = lab.usedBy(plan);
        query.current =
            used.isEmpty()
                ? query.unaided
                : QueryRun.estimated(lab.withAdvisedNames(plan), HYPOTHETICAL);
        query.indexes =
            Stream.concat(used.stream(), query.indexes.stream().filter(tuning::isUntested))
                .distinct()
                .toList();
      }
      dropOrphans();
    }
  }

  /** A rewrite may have left an index without a user. */
  private void dropOrphans() {
    for (IndexSpec index : List.copyOf(tuning.indexes.keySet())) {
      if (tuning.queries.stream().noneMatch(query -> query.indexes.contains(index))) {
        tuning.turnDown(
            index, tuning.sourceOf(index), Evidence.ESTIMATED, "no plan uses it any more");
      }
    }
  }

  private void measureInTrial() {
    tuning.settings.progress().accept("Measuring with the indexes built");
    try (IndexLab lab = tuning.openBuildingLab(tuning.queries)) {
      for (TunedQuery query : tuning.queries) {
        measure(lab, query, false);
        if (query.current.isSlowerThan(query.unaided)) {
          new Regression(tuning, lab, query).cure();
        }
      }
      dropUnused(lab);
      tuning.queries.forEach(query -> measure(lab, query, false));
      record(lab, Status.RECOMMENDED);
    }
  }

  private void dropUnused(IndexLab lab) {
    List<IndexSpec> unused = new ArrayList<>(lab.present());
    for (TunedQuery query : tuning.queries) {
      unused.removeAll(lab.usedBy(lab.session().estimate(query.subject.query())));
    }
    lab.use(lab.present().stream().filter(index -> !unused.contains(index)).toList());
    unused.forEach(index -> tuning.ban(index, "once it was built, no plan used it"));
  }

  private void measure(IndexLab lab, TunedQuery query, boolean afresh) {
    Plan plan = lab.session().estimate(query.subject.query());
    List<IndexSpec> used = lab.usedBy(plan);
    boolean known =
        query.current.timeMs() != null
            && used.equals(query.indexes)
            && plan.cost() == query.current.cost();
    if (used.isEmpty()) {
      query.current = query.unaided;
    } else if (afresh || !known) {
      query.current = QueryRun.of(lab.session(), query.subject);
    }
    query.indexes = used;
  }

  private void record(IndexLab lab, Status status) {
    for (IndexSpec index : lab.present()) {
      boolean timed =
          tuning.queries.stream()
              .anyMatch(query -> query.indexes.contains(index) && query.current.timeMs() != null);
      Evidence evidence = timed ? Evidence.MEASURED : Evidence.ESTIMATED;
      tuning.indexes.computeIfPresent(
          index, (key, action) -> action.with(status, evidence, lab.bytes(index)));
    }
  }
}
