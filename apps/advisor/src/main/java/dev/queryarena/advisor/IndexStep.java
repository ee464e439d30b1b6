package dev.queryarena.advisor;

import dev.queryarena.advisor.Action.Evidence;
import dev.queryarena.advisor.Action.Source;
import dev.queryarena.advisor.index.Candidates;
import dev.queryarena.advisor.index.IndexLab;
import dev.queryarena.advisor.index.IndexSearch;
import dev.queryarena.advisor.index.IndexSpec;
import dev.queryarena.advisor.plan.Figures;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Chooses indexes with the best test that is to hand, and says so where there is none. */
final class IndexStep {
  /** A query that tested indexes make this many times cheaper gets no untested one. */
  private static final double CURED = 3;

  private final Tuning tuning;

  /** Not worth a second real build. */
  private final Set<IndexSpec> hopeless = new HashSet<>();

  IndexStep(Tuning tuning) {
    this.tuning = tuning;
  }

  void searchByRules() {
    Set<List<IndexSpec>> candidates = new LinkedHashSet<>();
    for (TunedQuery query : tuning.queries) {
      List<List<IndexSpec>> own = Candidates.of(query.subject);
      own.forEach(query.candidates::addAll);
      candidates.addAll(own);
    }
    List<List<IndexSpec>> untestable = test(List.copyOf(candidates), Source.RULES);
    for (TunedQuery query : untestable.isEmpty() ? List.<TunedQuery>of() : tuning.queries) {
      for (IndexSpec index :
          Candidates.likeliest(query.subject, query.unaided.plan(), tuning.canTestIndexes())) {
        if (!tuning.canTestIndexes()
            || (untestable.stream().anyMatch(all -> all.contains(index)) && !isCured(query))) {
          adviseUntested(index, query, Source.RULES);
        }
      }
    }
  }

  /** Whether the indexes that could be tested leave the query little to gain. */
  private boolean isCured(TunedQuery query) {
    try (IndexLab lab = tuning.openEstimatingLab(List.of(query))) {
      return CURED * lab.session().estimate(query.subject.query()).cost() < query.unaided.cost();
    }
  }

  /** Returns what became of it, in words. */
  String consider(IndexSpec index, TunedQuery query) {
    query.candidates.add(index);
    if (Candidates.notServed(List.of(index)).isEmpty()) {
      tuning.turnDown(index, Source.MODEL, Evidence.UNTESTED, "an existing index serves it");
    } else if (!tuning.indexes.containsKey(index)
        && !test(List.of(List.of(index)), Source.MODEL).isEmpty()) {
      adviseUntested(index, query, Source.MODEL);
    }
    Action advised = tuning.indexes.get(index);
    Action lost = tuning.lostIndexes.get(index);
    if (advised != null) {
      return "Advised. " + advised.reasoning();
    }
    return "Rejected: " + (lost == null ? "there was no time to test it" : lost.reasoning());
  }

  /** Returns the candidates that there is no way to test. */
  private List<List<IndexSpec>> test(List<List<IndexSpec>> candidates, Source source) {
    return tuning.unlessBuildsFail(
        () -> {
          List<List<IndexSpec>> left = new ArrayList<>(candidates);
          left.removeIf(candidate -> candidate.stream().anyMatch(tuning.banned::contains));
          if (tuning.canTestIndexes() && !left.isEmpty()) {
            try (IndexLab lab = tuning.openEstimatingLab(tuning.queries)) {
              search(lab, left, source);
            }
          }
          if (tuning.mayBuild() && !left.isEmpty()) {
            try (IndexLab lab = tuning.openBuildingLab(tuning.queries)) {
              search(lab, left, source);
            }
          }
          return left;
        });
  }

  /** Takes the candidates that the lab supports out of the list. */
  private void search(IndexLab lab, List<List<IndexSpec>> candidates, Source source) {
    List<List<IndexSpec>> supported =
        candidates.stream()
            .filter(candidate -> candidate.stream().allMatch(lab::supports))
            .toList();
    candidates.removeAll(supported);
    List<List<IndexSpec>> worthTrying =
        supported.stream().filter(c -> lab.isFree() || !hopeless.containsAll(c)).toList();
    tuning.settings.progress().accept("Trying " + Figures.count(worthTrying.size(), "candidate"));
    IndexSearch search = new IndexSearch(lab, targets(), tuning.budgetIn(lab));
    search.extend(worthTrying, tuning::outOfTime);
    search.prune();
    hopeless.addAll(search.hopeless());
    if (!tuning.mayBuild()) {
      search
          .harmed()
          .forEach(
              name ->
                  tuning.notes.add(
                      name
                          + " may get slower with an index that another query needs; --allow-build would tell."));
    }
    search
        .reasons()
        .forEach(
            (index, why) ->
                tuning.advise(index, source, Evidence.ESTIMATED, why, lab.bytes(index)));
    search
        .losers()
        .forEach((index, why) -> tuning.turnDown(index, source, Evidence.ESTIMATED, why));
  }

  private List<IndexSearch.Target> targets() {
    return tuning.queries.stream().map(query -> tuning.target(query, query.subject)).toList();
  }

  private void adviseUntested(IndexSpec index, TunedQuery query, Source source) {
    if (tuning.banned.contains(index)) {
      return;
    }

    if (!tuning.indexes.containsKey(index)) {
      if (!tuning.hasRoomFor(index)) {
        tuning.turnDown(
            index, source, Evidence.UNTESTED, "it would likely be over the size budget");
        return;
      }
      String reason =
          source == Source.RULES
              ? "It matches what the query needs of a table that the plan reads whole."
              : "Nothing has shown that the planner would use it.";
      tuning.advise(index, source, Evidence.UNTESTED, reason, 0);
    }
    query.indexes = Stream.concat(query.indexes.stream(), Stream.of(index)).distinct().toList();
  }
}
