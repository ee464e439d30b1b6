package dev.queryarena.advisor;

import static dev.queryarena.advisor.plan.Figures.cost;
import static dev.queryarena.advisor.plan.Figures.count;
import static dev.queryarena.advisor.plan.Figures.time;

import dev.queryarena.advisor.Action.Evidence;
import dev.queryarena.advisor.Action.Source;
import dev.queryarena.advisor.Action.Status;
import dev.queryarena.advisor.QueryAdvice.Feedback;
import dev.queryarena.advisor.QueryAdvice.Metrics;
import dev.queryarena.advisor.QueryAdvice.Verdict;
import dev.queryarena.advisor.index.Candidates;
import dev.queryarena.advisor.index.IndexSpec;
import dev.queryarena.advisor.live.LiveTable;
import dev.queryarena.advisor.live.QueryRun;
import dev.queryarena.advisor.plan.Analysis;
import dev.queryarena.advisor.plan.Bottleneck;
import dev.queryarena.sql.print.SqlPrinter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Turns the loop's final state into advice. */
final class Conclusion {
  private final Tuning tuning;
  private final AdvisorSettings settings;
  private final TuningLoop.Outcome outcome;

  Conclusion(Tuning tuning, TuningLoop.Outcome outcome) {
    this.tuning = tuning;
    this.settings = tuning.settings;
    this.outcome = outcome;
  }

  Advice advice(List<Advice.Skipped> skipped, Duration elapsed) {
    return new Advice(
        tuning.queries.stream().map(this::advice).toList(),
        Stream.of(
                tuning.analyzes.values(),
                tuning.indexes.values(),
                analyzesAfter(tuning.indexes.keySet()))
            .flatMap(Collection::stream)
            .toList(),
        List.copyOf(skipped),
        List.copyOf(tuning.failures),
        notes(),
        (double) elapsed.toMillis());
  }

  private QueryAdvice advice(TunedQuery query) {
    boolean success = query.meetsGoal(settings);
    String reason = reason(query, success);
    Analysis initial = Analysis.of(query.initial.plan(), settings.thresholds());
    Analysis last = Analysis.of(query.current.plan(), settings.thresholds());
    List<Action> rejected = new ArrayList<>(query.rejected);
    tuning.lostIndexes.entrySet().stream()
        .filter(lost -> query.candidates.contains(lost.getKey()))
        .forEach(lost -> rejected.add(lost.getValue()));
    return new QueryAdvice(
        query.name(),
        query.original.text(),
        success,
        reason,
        query.subject.text(),
        actions(query, success, reason),
        rejected,
        outcome.iterations(),
        new Metrics(
            query.initial.cost(),
            query.current.cost(),
            query.initial.timeMs(),
            query.current.timeMs(),
            query.initial.timedOut(),
            query.current.timedOut(),
            query.current.notRun()),
        query.validation,
        query.agreement,
        query.proved,
        initial,
        query.current.equals(query.initial) ? null : last,
        new Feedback(
            verdict(query, success),
            reason,
            last.bottlenecks().stream().findFirst().map(Bottleneck::suggestion).orElse(null),
            last.optimizationPriority(),
            query.explanation));
  }

  private List<Action> actions(TunedQuery query, boolean success, String reason) {
    List<Action> actions = new ArrayList<>();
    tuning.analyzes.entrySet().stream()
        .filter(analyze -> query.reads(analyze.getKey()))
        .forEach(analyze -> actions.add(analyze.getValue()));
    tuning.indexes.entrySet().stream()
        .filter(index -> query.indexes.contains(index.getKey()))
        .forEach(index -> actions.add(index.getValue()));
    actions.addAll(analyzesAfter(query.indexes));
    Optional.ofNullable(query.rewrite).ifPresent(actions::add);
    actions.add(
        new Action(
            success ? Action.Type.DONE : Action.Type.FAILED,
            Status.FINAL,
            query.current.timeMs() == null ? Evidence.ESTIMATED : Evidence.MEASURED,
            Source.RULES,
            reason,
            null,
            null,
            null,
            null));
    return actions;
  }

  private String reason(TunedQuery query, boolean success) {
    QueryRun now = query.current;
    Double ms = now.timeMs();
    String timing = ms == null ? "not measured" : (now.timedOut() ? "over " : "") + time(ms);
    String figures =
        "estimated cost %s (goal %s), time %s (goal %s)"
            .formatted(
                cost(now.cost()), cost(settings.maxCost()), timing, time(settings.maxTimeMs()));
    if (success) {
      return (ms == null ? "The goal is met by estimate: " : "The goal is met: ") + figures + ".";
    }
    String stop = outcome.stop();
    if (query.indexes.stream().anyMatch(tuning::isUntested)) {
      stop = "the advice could not be tested";
    }
    return "The goal is not met, and " + stop + ": " + figures + ".";
  }

  private List<Action> analyzesAfter(Collection<IndexSpec> indexes) {
    return StatisticsStep.after(indexes, settings.apply() ? Status.APPLIED : Status.RECOMMENDED);
  }

  private static Verdict verdict(TunedQuery query, boolean success) {
    if (query.modelError != null) {
      return Verdict.ERROR;
    }
    if (!success) {
      return Verdict.FAIL;
    }
    return query.validation == null || query.validation.passed() ? Verdict.PASS : Verdict.WARNING;
  }

  private List<String> notes() {
    Set<String> notes = new LinkedHashSet<>(tuning.notes);
    for (IndexSpec index : tuning.indexes.keySet()) {
      notes.addAll(notesOn(index));
    }
    for (TunedQuery query : tuning.queries) {
      if (!query.indexes.isEmpty() && query.current.isSlowerThan(query.initial)) {
        notes.add(query.name() + " measured slower with the indexes that its plan now uses.");
      }
      if (query.indexes.isEmpty() && !query.meetsGoal(settings)) {
        Candidates.keyWithParameter(query.subject)
            .map(SqlPrinter::print)
            .ifPresent(
                key ->
                    notes.add(
                        "%s filters by %s, which an index can hold only with its values: give them with --query and --param."
                            .formatted(query.name(), key)));
      }
      if (query.modelError != null) {
        notes.add("The model failed: " + query.modelError);
      }
    }
    return List.copyOf(notes);
  }

  private List<String> notesOn(IndexSpec index) {
    List<String> notes = new ArrayList<>();
    LiveTable table = index.table();
    if (tuning.isUntested(index)) {
      notes.add(
          tuning.canTestIndexes()
              ? "HypoPG cannot test every kind of index; --allow-build can."
              : "To test indexes, run CREATE EXTENSION hypopg, or pass --allow-build.");
    }
    if (table.partitioned() && !settings.apply()) {
      notes.add(
          table.name()
              + " is partitioned, so its CREATE INDEX blocks writers; --apply builds each"
              + " partition's index concurrently.");
    }
    if (table.rewrittenRows() > table.rows()) {
      notes.add(
          "%s has had %s updated or deleted; every new index makes such writes dearer."
              .formatted(table.name(), count((double) table.rewrittenRows(), "row")));
    }
    for (LiveTable.Index existing : table.indexes()) {
      if (!existing.valid()) {
        notes.add(existing.name() + " is invalid: it serves no query, so drop or rebuild it.");
      } else if (index.supersedes(existing)) {
        notes.add(index.name() + " does the work of " + existing.name() + ", which could then go.");
      }
    }
    return notes;
  }
}
