package dev.queryarena.advisor.validation;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import dev.queryarena.advisor.live.LiveSession;
import dev.queryarena.advisor.live.Subject;
import dev.queryarena.advisor.plan.Figures;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.graders.consistency.Check;
import dev.queryarena.graders.consistency.Check.Status;
import dev.queryarena.graders.consistency.ConsistencyChecks;
import dev.queryarena.graders.consistency.QueryBlock;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.analysis.Facts;
import dev.queryarena.sql.model.Exists;
import dev.queryarena.sql.model.Relation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Looks for likely mistakes in a query, and tests the engine on its predicates. */
public final class Validator {
  /** These queries are the advisor's idea, not the user's, so they get less time. */
  private static final Duration CHECK_TIMEOUT = Duration.ofSeconds(10);

  private static final String CONSISTENCY = "engine consistency";
  private static final String MISTAKES = "likely mistakes";

  private final LiveSession session;
  private final Subject subject;
  private int queriesExecuted;

  private Validator(LiveSession session, Subject subject) {
    this.session = session;
    this.subject = subject;
  }

  public static Validation validate(LiveSession session, Subject subject) {
    return new Validator(session, subject).validate();
  }

  private Validation validate() {
    Stopwatch clock = Stopwatch.createStarted();
    List<Issue> issues = new ArrayList<>(subject.model().map(this::mistakes).orElse(List.of()));
    Check mistakes =
        subject.whyUnread().map(why -> Check.notChecked(MISTAKES, why)).orElse(summary(issues));
    List<Check> checks =
        subject
            .whyNotCompared(session.guards())
            .map(why -> List.of(Check.notChecked(CONSISTENCY, why)))
            .orElseGet(
                () ->
                    ConsistencyChecks.run(subject.query(), subject.catalog().schema(), this::run));
    checks.stream()
        .filter(check -> check.status() == Status.FAILED)
        .map(Validator::inconsistency)
        .forEach(issues::add);
    return new Validation(
        issues.isEmpty(),
        "TLP, NoREC and rules for likely mistakes",
        (double) clock.elapsed().toMillis(),
        queriesExecuted,
        consistency(checks),
        mistakes,
        List.copyOf(issues),
        new Validation.Metadata(checks));
  }

  private List<Issue> mistakes(Relation model) {
    List<Issue> issues = new ArrayList<>();
    Facts facts = Facts.of(model);
    List<Relation> onlyTested = model.all(Exists.class).stream().map(Exists::query).toList();
    for (QueryBlock block : QueryBlock.of(model)) {
      Probe probe =
          new Probe(block, facts, query -> run(Query.of(query, subject.catalog().schema())));
      issues.addAll(new PredicateMistakes(probe, subject).find());
      issues.addAll(new JoinMistakes(probe, subject.catalog()).find());
      issues.addAll(new ForeignKeyMistakes(probe).find());
      if (!onlyTested.contains(block.select())) {
        LimitMistake.find(probe).ifPresent(issues::add);
      }
    }
    return issues.stream().distinct().toList();
  }

  private Outcome run(Query query) {
    Optional<String> obstacle = subject.whyNotRun(session.guards());
    if (obstacle.isPresent()) {
      return new QueryFailure(QueryFailure.Kind.REFUSED, obstacle.get());
    }
    queriesExecuted++;
    return session.rows(
        subject.catalog().forServer(query),
        Comparators.min(CHECK_TIMEOUT, session.guards().statementTimeout()));
  }

  private static Check summary(List<Issue> mistakes) {
    return mistakes.isEmpty()
        ? new Check(MISTAKES, Status.PASSED, "no rule found one", List.of())
        : new Check(MISTAKES, Status.FAILED, Figures.count(mistakes.size(), "finding"), List.of());
  }

  private static Check consistency(List<Check> checks) {
    Status status = checks.stream().map(Check::status).max(Comparator.naturalOrder()).orElseThrow();
    List<Check> deciding = checks.stream().filter(check -> check.status() == status).toList();
    if (status == Status.NOT_CHECKED) {
      return Check.notChecked(
          CONSISTENCY, deciding.stream().map(Check::reason).distinct().collect(joining("; ")));
    }
    String reason =
        "%s, in %d of %s. These test PostgreSQL, not whether the query means what you intend"
            .formatted(
                deciding.stream().map(Check::name).distinct().collect(joining(" and ")),
                deciding.size(),
                Figures.count(checks.size(), "check"));
    return new Check(CONSISTENCY, status, reason, List.of());
  }

  private static Issue inconsistency(Check check) {
    return new Issue(
        Issue.Type.ENGINE_INCONSISTENCY,
        check.name() + " failed: " + check.reason(),
        Issue.Severity.ERROR,
        "These should agree:\n" + String.join(";\n", check.statements()) + ";",
        "The query is not at fault. Look for a corrupt index (amcheck, REINDEX), or report a bug.");
  }
}
