package dev.queryarena.advisor;

import dev.queryarena.advisor.index.IndexSpec;
import dev.queryarena.advisor.live.LiveTable;
import dev.queryarena.advisor.live.QueryRun;
import dev.queryarena.advisor.live.Subject;
import dev.queryarena.advisor.rewrite.LiveAgreement;
import dev.queryarena.advisor.validation.Validation;
import dev.queryarena.advisor.workload.Workload;
import dev.queryarena.graders.consistency.Check;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where one query stands in the loop. */
final class TunedQuery {
  final Workload.Entry entry;
  final Subject original;
  final @Nullable Validation validation;
  final QueryRun initial;

  final Set<IndexSpec> candidates = new HashSet<>();
  final List<Action> rejected = new ArrayList<>();

  /** The original, or the best rewrite so far. */
  Subject subject;

  /** The subject on the database as it stands, without the advised indexes. */
  QueryRun unaided;

  /** The subject with the advised indexes. */
  QueryRun current;

  /** The advised indexes that its plan uses, or that were advised for it without a test. */
  List<IndexSpec> indexes = List.of();

  boolean triedRules;
  @Nullable Action rewrite;
  Check agreement = Check.notChecked(LiveAgreement.NAME, "no rewrite is offered");
  boolean proved;
  @Nullable String explanation;

  /** Why the model's last reply was none. */
  @Nullable String modelError;

  TunedQuery(
      Workload.Entry entry, Subject original, @Nullable Validation validation, QueryRun initial) {
    this.entry = entry;
    this.original = original;
    this.validation = validation;
    this.initial = initial;
    this.subject = original;
    this.unaided = initial;
    this.current = initial;
  }

  String name() {
    return entry.name();
  }

  boolean meetsGoal(AdvisorSettings settings) {
    Double ms = current.timeMs();
    return current.cost() <= settings.maxCost()
        && !current.timedOut()
        && (ms == null || ms <= settings.maxTimeMs());
  }

  boolean reads(LiveTable table) {
    return original.tables().stream()
        .anyMatch(own -> own.qualifiedName().equals(table.qualifiedName()));
  }
}
