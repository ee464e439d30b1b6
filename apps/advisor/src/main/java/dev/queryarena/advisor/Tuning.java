package dev.queryarena.advisor;

import com.google.common.base.Preconditions;
import com.google.common.base.Stopwatch;
import dev.queryarena.advisor.Action.Evidence;
import dev.queryarena.advisor.Action.Source;
import dev.queryarena.advisor.Action.Status;
import dev.queryarena.advisor.index.HypotheticalIndexes;
import dev.queryarena.advisor.index.IndexLab;
import dev.queryarena.advisor.index.IndexSearch;
import dev.queryarena.advisor.index.IndexSpec;
import dev.queryarena.advisor.index.TrialBuilds;
import dev.queryarena.advisor.live.DatabaseFailure;
import dev.queryarena.advisor.live.LiveDatabase;
import dev.queryarena.advisor.live.LiveSession;
import dev.queryarena.advisor.live.LiveTable;
import dev.queryarena.advisor.live.Subject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The state that the loop's steps share: the advice so far, and what was turned down. */
final class Tuning {
  final LiveDatabase database;
  final AdvisorSettings settings;
  final List<TunedQuery> queries;
  final Map<LiveTable, Action> analyzes = new LinkedHashMap<>();
  final Map<IndexSpec, Action> indexes = new LinkedHashMap<>();
  final Map<IndexSpec, Action> lostIndexes = new LinkedHashMap<>();
  final List<String> failures = new ArrayList<>();
  final Set<String> notes = new LinkedHashSet<>();

  /** Those that failed when really built, and are never tried again. */
  final Set<IndexSpec> banned = new HashSet<>();

  private final Optional<String> hypoPgSchema;
  private final Stopwatch clock = Stopwatch.createStarted();
  private boolean mayBuild;

  Tuning(LiveDatabase database, AdvisorSettings settings, List<TunedQuery> queries) {
    this.database = database;
    this.settings = settings;
    this.queries = queries;
    this.mayBuild = settings.allowBuild();
    try (LiveSession session = database.read()) {
      this.hypoPgSchema = session.extensionSchema("hypopg");
    }
  }

  boolean outOfTime() {
    Duration limit = settings.timeLimit().multipliedBy(queries.size());
    return clock.elapsed().compareTo(limit) > 0;
  }

  boolean mayBuild() {
    return mayBuild;
  }

  boolean canTestIndexes() {
    return mayBuild || hypoPgSchema.isPresent();
  }

  /**
   * The cheapest way to plan with extra indexes, holding those advised for these queries' tables.
   */
  IndexLab openEstimatingLab(List<TunedQuery> served) {
    return hypoPgSchema
        .map(schema -> stocked(new HypotheticalIndexes(database, schema), served))
        .orElseGet(() -> openBuildingLab(served));
  }

  IndexLab openBuildingLab(List<TunedQuery> served) {
    Preconditions.checkState(mayBuild, "builds were not allowed");
    return stocked(new TrialBuilds(database), served);
  }

  private IndexLab stocked(IndexLab lab, List<TunedQuery> served) {
    try {
      lab.use(
          indexes.keySet().stream()
              .filter(index -> served.stream().anyMatch(query -> query.reads(index.table())))
              .filter(lab::supports)
              .toList());
      return lab;
    } catch (RuntimeException e) {
      lab.close();
      throw e;
    }
  }

  /** Runs a step, and once more without trial builds if the server will not have them. */
  <T> T unlessBuildsFail(Supplier<T> step) {
    try {
      return step.get();
    } catch (DatabaseFailure e) {
      if (!mayBuild) {
        throw e;
      }
      mayBuild = false;
      notes.add("Trial builds were given up: " + e.explanation());
      return step.get();
    }
  }

  void advise(IndexSpec index, Source source, Evidence evidence, String reason, long bytes) {
    lostIndexes.remove(index);
    indexes.put(
        index,
        new Action(
            Action.Type.CREATE_INDEX,
            Status.RECOMMENDED,
            evidence,
            source,
            reason,
            index.ddl(),
            index.undo(),
            null,
            evidence == Evidence.UNTESTED ? null : bytes));
  }

  void turnDown(IndexSpec index, Source source, Evidence evidence, String reason) {
    indexes.remove(index);
    lostIndexes.put(
        index,
        Action.rejected(Action.Type.TEST_INDEX, source, reason, index.ddl(), null)
            .with(Status.REJECTED, evidence, null));
  }

  void ban(IndexSpec index, String reason) {
    turnDown(index, sourceOf(index), Evidence.MEASURED, reason);
    banned.add(index);
  }

  boolean isUntested(IndexSpec index) {
    Action action = indexes.get(index);
    return action != null && action.evidence() == Evidence.UNTESTED;
  }

  Source sourceOf(IndexSpec index) {
    return Optional.ofNullable(indexes.get(index)).map(Action::source).orElse(Source.RULES);
  }

  long bytesOf(IndexSpec index) {
    return Optional.ofNullable(indexes.get(index))
        .map(Action::sizeBytes)
        .orElseGet(index::guessedBytes);
  }

  /** Whether an index that nothing has sized is likely to fit the size budget. */
  boolean hasRoomFor(IndexSpec index) {
    return indexes.keySet().stream().mapToLong(this::bytesOf).sum() + index.guessedBytes()
        <= settings.sizeBudgetBytes();
  }

  /** What the size budget leaves for the lab's indexes, after the advised ones that it lacks. */
  long budgetIn(IndexLab lab) {
    long elsewhere =
        indexes.keySet().stream()
            .filter(index -> !lab.present().contains(index))
            .mapToLong(this::bytesOf)
            .sum();
    return settings.sizeBudgetBytes() == Long.MAX_VALUE
        ? Long.MAX_VALUE
        : settings.sizeBudgetBytes() - elsewhere;
  }

  IndexSearch.Target target(TunedQuery query, Subject subject) {
    return new IndexSearch.Target(
        query.name(), query.entry.weight(), subject, query.unaided.plan(), settings.maxCost());
  }

  /** Changes whenever the advice does. */
  List<Object> fingerprint() {
    return List.of(
        Set.copyOf(indexes.keySet()),
        banned.size(),
        queries.stream().map(query -> query.subject.query()).toList());
  }
}
