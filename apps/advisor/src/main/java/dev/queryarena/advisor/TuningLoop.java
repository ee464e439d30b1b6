package dev.queryarena.advisor;

import dev.queryarena.advisor.rewrite.PrivateSearch;
import dev.queryarena.agents.llm.LanguageModel;
import java.util.List;

/** Observes, acts and measures, until the goal, a plateau or a limit. */
final class TuningLoop {
  /** Why it stopped, for the queries that have not met the goal. */
  record Outcome(int iterations, String stop) {}

  private final Tuning tuning;
  private final IndexStep indexes;
  private final RewriteStep rewrites;
  private final MeasureStep measurements;
  private final List<Consultation> consultations;

  TuningLoop(Tuning tuning, PrivateSearch search) {
    this.tuning = tuning;
    this.indexes = new IndexStep(tuning);
    this.rewrites = new RewriteStep(tuning, search);
    this.measurements = new MeasureStep(tuning);
    LanguageModel model = tuning.settings.model();
    this.consultations =
        model == null
            ? List.of()
            : tuning.queries.stream()
                .map(query -> new Consultation(tuning, query, model, indexes, rewrites))
                .toList();
  }

  Outcome run() {
    new StatisticsStep(tuning).run();
    Outcome outcome = iterate();
    if (tuning.settings.apply()) {
      measurements.apply();
    }
    return outcome;
  }

  /** There is always one round: a query within the goal today may still scan a whole table. */
  private Outcome iterate() {
    List<Object> searched = List.of();
    for (int iteration = 1; ; iteration++) {
      tuning.settings.progress().accept("Iteration " + iteration);
      List<Object> before = tuning.fingerprint();
      if (!before.equals(searched)) {
        indexes.searchByRules();
        searched = tuning.fingerprint();
        measureIfChangedSince(before);
        act(rewrites::tryRules);
      }
      for (Consultation consultation : consultations) {
        if (consultation.isOpen() && !tuning.outOfTime()) {
          act(consultation::takeTurn);
        }
      }
      boolean settled = searched.equals(tuning.fingerprint());
      if (tuning.queries.stream().allMatch(query -> query.meetsGoal(tuning.settings))) {
        return new Outcome(iteration, "the goal is met");
      } else if (tuning.outOfTime()) {
        return new Outcome(iteration, "the time limit was reached");
      } else if (settled && consultations.stream().noneMatch(Consultation::isOpen)) {
        return new Outcome(iteration, "nothing more that was tried helps");
      } else if (iteration == tuning.settings.maxIterations()) {
        return new Outcome(iteration, "the iteration limit was reached");
      }
    }
  }

  private void act(Runnable step) {
    List<Object> before = tuning.fingerprint();
    step.run();
    measureIfChangedSince(before);
  }

  private void measureIfChangedSince(List<Object> before) {
    if (!before.equals(tuning.fingerprint())) {
      measurements.refresh();
    }
  }
}
