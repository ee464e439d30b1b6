package dev.queryarena.advisor;

import static dev.queryarena.advisor.plan.Figures.cost;
import static dev.queryarena.advisor.plan.Figures.time;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import dev.queryarena.InputException;
import dev.queryarena.advisor.Action.Evidence;
import dev.queryarena.advisor.Action.Source;
import dev.queryarena.advisor.Action.Status;
import dev.queryarena.advisor.index.Candidates;
import dev.queryarena.advisor.index.IndexLab;
import dev.queryarena.advisor.index.IndexSearch;
import dev.queryarena.advisor.index.IndexSpec;
import dev.queryarena.advisor.live.DatabaseFailure;
import dev.queryarena.advisor.live.LiveCatalog;
import dev.queryarena.advisor.live.LiveSession;
import dev.queryarena.advisor.live.QueryRun;
import dev.queryarena.advisor.live.Subject;
import dev.queryarena.advisor.plan.Plan;
import dev.queryarena.advisor.rewrite.IndexableForms;
import dev.queryarena.advisor.rewrite.LiveAgreement;
import dev.queryarena.advisor.rewrite.LocalSettings;
import dev.queryarena.advisor.rewrite.PrivateSearch;
import dev.queryarena.agents.rules.Rewrite;
import dev.queryarena.agents.rules.RuleRewriter;
import dev.queryarena.graders.consistency.Check;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryGate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Offers a rewrite only if it is faster, survives the counterexample search, and agrees with the
 * original on the live data. Until it has survived the search, the user's server only plans it.
 */
final class RewriteStep {
  private static final int RULE_REWRITES_PLANNED = 8;

  /** Checking one takes seconds, and runs both queries on the user's server. */
  private static final int RULE_REWRITES_CHECKED = 2;

  /** The part of the time, or of the estimated cost, that may be left. */
  private static final double ENOUGH_FASTER = 0.8;

  /** The same, where only an estimate can show the gain. */
  private static final double ENOUGH_CHEAPER = 0.5;

  /** Estimates can be wrong, so a rewrite that looks up to this much dearer is still timed. */
  private static final double WORTH_TIMING = 2;

  /**
   * A rewrite to try.
   *
   * @param identity it is one of the {@link IndexableForms}, and holds on every database
   */
  private record Attempt(
      TunedQuery query, String sql, String description, Source source, boolean identity) {}

  /**
   * What the planner makes of a rewrite.
   *
   * @param indexes the advised ones that its plan uses, with any new ones that it calls for
   * @param untested new ones that it calls for, and that nothing here can test
   */
  private record Estimate(
      Subject subject, Plan plan, List<IndexSpec> indexes, List<IndexSpec> untested) {}

  private final Tuning tuning;
  private final PrivateSearch search;

  RewriteStep(Tuning tuning, PrivateSearch search) {
    this.tuning = tuning;
    this.search = search;
  }

  void tryRules() {
    for (TunedQuery query : tuning.queries) {
      boolean settled = !query.indexes.isEmpty() && query.meetsGoal(tuning.settings);
      if (query.triedRules || settled || tuning.outOfTime()) {
        continue;
      } else if (uncheckable(query).isPresent()) {
        IndexableForms.of(query.original).ifPresent(form -> mention(query, form));
        continue;
      }
      List<Map.Entry<Attempt, Estimate>> planned = planRuleRewrites(query);
      planned.sort(
          Comparator.comparingDouble(
              entry -> entry.getValue().untested().isEmpty() ? entry.getValue().plan().cost() : 0));
      for (Map.Entry<Attempt, Estimate> next : Iterables.limit(planned, RULE_REWRITES_CHECKED)) {
        if (query.rewrite == null && !tuning.outOfTime()) {
          attempt(next.getKey(), next::getValue);
        }
      }
    }
  }

  private List<Map.Entry<Attempt, Estimate>> planRuleRewrites(TunedQuery query) {
    query.triedRules = true;
    LiveCatalog catalog = query.original.catalog();
    List<Attempt> attempts = new ArrayList<>();
    IndexableForms.of(query.original)
        .ifPresent(
            form ->
                attempts.add(
                    new Attempt(query, form.sql(), form.explanation() + " ", Source.RULES, true)));
    for (Rewrite rewrite :
        Iterables.limit(
            RuleRewriter.candidates(query.original.query(), catalog.schema()),
            RULE_REWRITES_PLANNED)) {
      String rules = rewrite.rules().stream().map(RuleRewriter::explain).collect(joining(" "));
      String sql = catalog.forServer(Query.trusted(rewrite.sql())).text();
      attempts.add(new Attempt(query, sql, rules + " ", Source.RULES, false));
    }
    List<Map.Entry<Attempt, Estimate>> planned = new ArrayList<>();
    for (Attempt attempt : attempts) {
      try {
        planned.add(Map.entry(attempt, estimate(attempt)));
      } catch (InputException | DatabaseFailure e) {
        refuse(attempt, e);
      }
    }
    return planned;
  }

  /** For a statement whose rewrite cannot be checked, and so is not offered. */
  private void mention(TunedQuery query, IndexableForms.Form form) {
    query.triedRules = true;
    try {
      Subject rewrite;
      try (LiveSession session = tuning.database.read()) {
        rewrite = Subject.of(session, form.sql(), List.of());
      }
      Estimate estimate = tuning.unlessBuildsFail(() -> estimate(query, rewrite));
      String indexes =
          Stream.concat(estimate.indexes().stream(), estimate.untested().stream())
              .filter(index -> !tuning.indexes.containsKey(index))
              .map(index -> " It would need: " + index.ddl() + ";")
              .collect(joining());
      if (query.indexes.isEmpty() || !indexes.isEmpty()) {
        tuning.notes.add(
            "%s could use an index if it filtered by %s. %s%s"
                .formatted(
                    query.name(),
                    String.join(" and by ", form.filters()),
                    form.explanation(),
                    indexes));
      }
    } catch (InputException | DatabaseFailure e) {
      refuse(new Attempt(query, form.sql(), "", Source.RULES, true), e);
    }
  }

  /** Returns what became of a model's rewrite, in words that quote none of the user's rows. */
  String consider(TunedQuery query, String sql) {
    Attempt attempt = new Attempt(query, sql, "", Source.MODEL, false);
    return uncheckable(query)
        .map(reason -> reject(attempt, "no rewrite can be checked, because " + reason))
        .orElseGet(() -> attempt(attempt, () -> estimate(attempt)));
  }

  private Optional<String> uncheckable(TunedQuery query) {
    boolean finishes = query.initial.timeMs() != null && !query.initial.timedOut();
    return query
        .original
        .whyNotCompared(tuning.settings.guards())
        .or(
            () ->
                finishes || (tuning.mayBuild() && !query.indexes.isEmpty())
                    ? Optional.empty()
                    : Optional.of("the original does not finish within the limits"));
  }

  private String attempt(Attempt attempt, Supplier<Estimate> planner) {
    try {
      Estimate estimate = planner.get();
      if (!isPromising(attempt.query(), estimate)) {
        return reject(attempt, "it gains too little: " + costChange(attempt.query(), estimate));
      }
      tuning.settings.progress().accept("Checking a rewrite of " + attempt.query().name());
      boolean mayProve;
      try (LiveSession session = tuning.database.read()) {
        mayProve = LocalSettings.allowProofs(session, attempt.query().original);
      }
      PrivateSearch.Searched found =
          search.check(attempt.query().original, estimate.subject().query(), mayProve);
      Check searched = found.check();
      if (searched.status() == Check.Status.FAILED
          || (searched.status() != Check.Status.PASSED && !attempt.identity())) {
        return reject(attempt, searched);
      }
      try (LiveSession session = tuning.database.read()) {
        Optional<Check> objection =
            LocalSettings.objection(session, attempt.query().original, estimate.subject());
        if (objection.isPresent()) {
          return reject(attempt, objection.get());
        }
      }
      return tuning.unlessBuildsFail(() -> checkLive(attempt, estimate, found));
    } catch (InputException | DatabaseFailure e) {
      return refuse(attempt, e);
    }
  }

  private String refuse(Attempt attempt, RuntimeException cause) {
    return reject(attempt, "it was refused: " + cause.getMessage());
  }

  private Subject admit(Attempt attempt) {
    Subject original = attempt.query().original;
    try (LiveSession session = tuning.database.read()) {
      // A model may call none of the user's functions.
      Schema allowed =
          attempt.source() == Source.MODEL
              ? original.catalog().portableSchema()
              : original.catalog().schema();
      // A rewrite that the server rejects must fail here, where no trial build can be blamed.
      Subject subject =
          Subject.of(session, QueryGate.admit(attempt.sql(), allowed).text(), List.of());
      if (!subject.tables().stream().allMatch(attempt.query()::reads)) {
        throw new InputException("it reads a table that the original does not");
      }
      Optional<String> obstacle = subject.whyNotCompared(session.guards());
      if (obstacle.isPresent()) {
        throw new InputException(obstacle.get());
      }
      return subject;
    }
  }

  private Estimate estimate(Attempt attempt) {
    Subject subject = admit(attempt);
    Estimate estimate = tuning.unlessBuildsFail(() -> estimate(attempt.query(), subject));
    // Only a rewrite that was made for an index is worth offering on the strength of an untested
    // one.
    return attempt.identity()
        ? estimate
        : new Estimate(subject, estimate.plan(), estimate.indexes(), List.of());
  }

  /** A rewrite may pay off only through an index that the original could not have used. */
  private Estimate estimate(TunedQuery query, Subject rewrite) {
    if (!tuning.canTestIndexes()) {
      try (LiveSession session = tuning.database.read()) {
        Plan plan = session.estimate(rewrite.query());
        return new Estimate(rewrite, plan, List.of(), untested(query, rewrite, plan));
      }
    }
    try (IndexLab lab = tuning.openEstimatingLab(List.of(query))) {
      List<List<IndexSpec>> fresh = new ArrayList<>(Candidates.of(rewrite));
      fresh.removeAll(Candidates.of(query.subject));
      fresh.removeIf(c -> c.stream().anyMatch(i -> tuning.banned.contains(i) || !lab.supports(i)));
      new IndexSearch(lab, List.of(tuning.target(query, rewrite)), tuning.budgetIn(lab))
          .extend(fresh, tuning::outOfTime);
      Plan plan = lab.session().estimate(rewrite.query());
      List<IndexSpec> untested = tuning.mayBuild() ? List.of() : untested(query, rewrite, plan);
      return new Estimate(
          rewrite,
          plan,
          lab.usedBy(plan),
          untested.stream().filter(index -> !lab.supports(index)).toList());
    }
  }

  private List<IndexSpec> untested(TunedQuery query, Subject rewrite, Plan plan) {
    List<IndexSpec> likely =
        new ArrayList<>(Candidates.likeliest(rewrite, plan, tuning.canTestIndexes()));
    Candidates.of(query.subject).forEach(likely::removeAll);
    likely.removeIf(index -> tuning.banned.contains(index) || !tuning.hasRoomFor(index));
    return likely;
  }

  private boolean isPromising(TunedQuery query, Estimate estimate) {
    double ratio = estimate.plan().cost() / query.current.cost();
    boolean slowToday =
        query.current.timeMs() != null && query.current.timeMs() > tuning.settings.maxTimeMs();
    if (!canBeTimed(query, estimate)) {
      return ratio <= ENOUGH_CHEAPER || !estimate.untested().isEmpty();
    }
    return ratio <= ENOUGH_FASTER || (slowToday && ratio != 1 && ratio <= WORTH_TIMING);
  }

  private boolean canBeTimed(TunedQuery query, Estimate estimate) {
    return estimate.untested().isEmpty()
        && (tuning.mayBuild()
            || !tuning.canTestIndexes()
            || (query.indexes.isEmpty() && estimate.indexes().isEmpty()));
  }

  private String checkLive(Attempt attempt, Estimate estimate, PrivateSearch.Searched searched) {
    TunedQuery query = attempt.query();
    Timed timed;
    if (tuning.mayBuild()) {
      try (IndexLab lab = tuning.openBuildingLab(List.of(query))) {
        lab.use(
            Stream.concat(lab.present().stream(), estimate.indexes().stream()).distinct().toList());
        timed = Timed.of(lab.session(), query, estimate.subject());
      }
    } else {
      try (LiveSession session = tuning.database.read()) {
        timed = Timed.of(session, query, estimate.subject());
      }
    }
    QueryRun before = timed.before();
    QueryRun after = timed.after();
    if (before == null || after == null || before.timeMs() == null || after.timeMs() == null) {
      reject(attempt, timed.agreement());
      return "Rejected: it was not shown to agree with the original on the live data.";
    }
    String times = "from %s to %s".formatted(time(before.timeMs()), time(after.timeMs()));
    boolean measured = canBeTimed(query, estimate);
    boolean tested = estimate.untested().isEmpty();
    if (measured
        ? after.timeMs() > ENOUGH_FASTER * before.timeMs()
        : !attempt.identity() && after.isSlowerThan(before)) {
      return reject(attempt, "it gains too little: the time went " + times);
    }
    String effect =
        measured
            ? "The time falls " + times
            : tested
                ? "With the indexes, " + costChange(query, estimate)
                : "It gains only with the new index";
    accept(
        attempt,
        estimate,
        measured ? Evidence.MEASURED : tested ? Evidence.ESTIMATED : Evidence.UNTESTED,
        effect,
        after);
    String both =
        searched.proved()
            ? searched.check().reason() + " Besides, " + timed.agreement().reason()
            : timed.agreement().reason() + ". " + searched.check().reason();
    query.proved = searched.proved();
    query.agreement = new Check(LiveAgreement.NAME, Check.Status.PASSED, both, List.of());
    return "Advised. " + effect + ".";
  }

  /** The two are timed, back to back, only if they agree. */
  private record Timed(Check agreement, @Nullable QueryRun before, @Nullable QueryRun after) {
    static Timed of(LiveSession session, TunedQuery query, Subject rewrite) {
      Check agreement = LiveAgreement.check(session, query.original, rewrite.query());
      if (agreement.status() != Check.Status.PASSED) {
        return new Timed(agreement, null, null);
      }
      QueryRun before = QueryRun.of(session, query.subject);
      QueryRun after = QueryRun.of(session, rewrite);
      if (before.isSlowerThan(after) && before.isCloseTo(after)) {
        // So small a gain may be a change in the server's load.
        before = before.orFaster(QueryRun.of(session, query.subject));
        after = after.orFaster(QueryRun.of(session, rewrite));
      }
      return new Timed(agreement, before, after);
    }
  }

  private void accept(
      Attempt attempt, Estimate estimate, Evidence evidence, String effect, QueryRun after) {
    TunedQuery query = attempt.query();
    query.subject = estimate.subject();
    query.rewrite =
        new Action(
            Action.Type.REWRITE_QUERY,
            Status.RECOMMENDED,
            evidence,
            attempt.source(),
            attempt.description() + effect + ".",
            null,
            null,
            query.subject.text(),
            null);
    query.unaided =
        estimate.untested().isEmpty()
            ? after
            : QueryRun.estimated(
                after.plan(), "its index is untested; --allow-build would time it");
    query.current = query.unaided;
    if (tuning.mayBuild() && !estimate.indexes().isEmpty()) {
      try (LiveSession session = tuning.database.read()) {
        query.unaided = QueryRun.of(session, query.subject);
      }
    }
    for (IndexSpec index : Iterables.concat(estimate.indexes(), estimate.untested())) {
      if (!tuning.indexes.containsKey(index)) {
        String reason = "Serves the rewrite of " + query.name() + ".";
        Evidence basis =
            estimate.untested().contains(index) ? Evidence.UNTESTED : Evidence.ESTIMATED;
        tuning.advise(index, attempt.source(), basis, reason, index.guessedBytes());
      }
    }
    query.indexes = Stream.concat(query.indexes.stream(), estimate.untested().stream()).toList();
  }

  private static String costChange(TunedQuery query, Estimate estimate) {
    return "the estimated cost goes from %s to %s"
        .formatted(cost(query.current.cost()), cost(estimate.plan().cost()));
  }

  private String reject(Attempt attempt, Check check) {
    if (attempt.query().rewrite == null) {
      String reason = "no rewrite is offered; one was turned down, as " + check.reason();
      attempt.query().agreement =
          new Check(check.name(), check.status(), reason.lines().findFirst().orElse(""), List.of());
    }
    return reject(attempt, check.reason());
  }

  private String reject(Attempt attempt, String reason) {
    attempt
        .query()
        .rejected
        .add(
            Action.rejected(
                Action.Type.REWRITE_QUERY, attempt.source(), reason, null, attempt.sql()));
    return "Rejected: " + reason;
  }
}
