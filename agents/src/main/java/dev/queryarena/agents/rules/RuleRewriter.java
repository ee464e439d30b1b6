package dev.queryarena.agents.rules;

import static dev.queryarena.agents.rules.edit.Edits.concat;

import dev.queryarena.agents.rules.edit.EditedQuery;
import dev.queryarena.agents.rules.edit.RewriteRule;
import dev.queryarena.agents.rules.filter.FilterRules;
import dev.queryarena.agents.rules.join.JoinTableRules;
import dev.queryarena.agents.rules.nesting.NestingRules;
import dev.queryarena.agents.rules.subquery.SubqueryRules;
import dev.queryarena.agents.rules.union.UnionRules;
import dev.queryarena.agents.rules.window.WindowRules;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryGate;
import dev.queryarena.sql.QueryRejected;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.print.SqlPrinter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Proposes rewrites of a query. The rules are sound by the schema's constraints, but nothing here
 * runs a query: whether a candidate is faster, and a second opinion on its result, are the
 * caller's.
 */
public final class RuleRewriter {
  /** Every rule, in the order in which they are tried. docs/agents.md lists them. */
  static final List<RewriteRule> RULES =
      Stream.of(
              NestingRules.ALL,
              FilterRules.ALL,
              WindowRules.ALL,
              JoinTableRules.ALL,
              SubqueryRules.ALL,
              UnionRules.ALL)
          .flatMap(List::stream)
          .toList();

  private static final List<RewriteRule> CLEANUPS =
      RULES.stream().filter(rule -> !rule.isChoice()).toList();
  private static final int MAX_CANDIDATES = 24;
  private static final int MAX_SOURCES = 200;
  private static final int MAX_NODES = 5_000;

  /**
   * Each edit costs as many as the query has nodes. That ends the search on a large query, and
   * would end it if two rules ever undid each other.
   */
  private long nodesLeft = 100_000;

  /** A query, and the rules that led to it in the order of their first use. */
  record Candidate(EditedQuery query, List<String> rules) {}

  private RuleRewriter() {}

  /** Up to 24 different rewrites, the most rewritten first; none if no rule applies. */
  public static List<Rewrite> candidates(Query query, Schema schema) {
    return explore(query, schema).stream()
        .filter(rewrite -> !rewrite.rules().isEmpty())
        .sorted(Comparator.comparingInt(rewrite -> -rewrite.rules().size()))
        .toList();
  }

  /** What the rule of that name does, in a sentence. */
  public static String explain(String ruleName) {
    return rule(ruleName).summary();
  }

  static RewriteRule rule(String name) {
    return RULES.stream()
        .filter(rule -> rule.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("no rule is named " + name));
  }

  /** The query laid out afresh, then its rewrites, those with the fewest choices in them first. */
  static List<Rewrite> explore(Query query, Schema schema) {
    if (!mayRun(query.text(), schema)) {
      return List.of();
    }
    Map<String, Rewrite> distinct = new LinkedHashMap<>();
    for (Candidate candidate : explore(query.model(schema))) {
      String sql = SqlPrinter.print(Presentation.of(candidate.query().root()), schema.origins());
      distinct.putIfAbsent(sql, new Rewrite(sql, candidate.rules()));
    }
    // A rewrite can be longer or deeper than a query may be.
    return distinct.values().stream().filter(rewrite -> mayRun(rewrite.sql(), schema)).toList();
  }

  static List<Candidate> explore(Relation query) {
    return query.all(Source.class).size() <= MAX_SOURCES
            && query.all(Node.class).size() <= MAX_NODES
            && EditedQuery.groupsPlainly(query)
        ? new RuleRewriter().search(new Candidate(new EditedQuery(query), List.of()))
        : List.of();
  }

  /** Applies cleanups wherever it can, and combines choices breadth first. */
  private List<Candidate> search(Candidate original) {
    List<Candidate> found = new ArrayList<>(List.of(exhaust(original, CLEANUPS)));
    for (int next = 0; next < found.size(); next++) {
      Candidate from = found.get(next);
      for (RewriteRule rule : RULES) {
        if (rule.isChoice()
            && found.size() < MAX_CANDIDATES
            && Collections.disjoint(rule.undoes(), from.rules())) {
          apply(rule, from)
              .map(chosen -> exhaust(chosen, concat(CLEANUPS, List.of(rule))))
              .filter(
                  fresh ->
                      found.stream()
                          .noneMatch(
                              known -> Nodes.alike(known.query().root(), fresh.query().root())))
              .ifPresent(found::add);
        }
      }
    }
    return concat(List.of(original), found);
  }

  private Candidate exhaust(Candidate start, List<RewriteRule> rules) {
    Candidate candidate = start;
    for (int next = 0; next < rules.size(); ) {
      Optional<Candidate> edited = apply(rules.get(next), candidate);
      candidate = edited.orElse(candidate);
      next = edited.isPresent() ? 0 : next + 1;
    }
    return candidate;
  }

  private Optional<Candidate> apply(RewriteRule rule, Candidate from) {
    Optional<Relation> edited = nodesLeft > 0 ? rule.edit().apply(from.query()) : Optional.empty();
    edited.ifPresent(query -> nodesLeft -= query.all(Node.class).size());
    List<String> rules = concat(from.rules(), List.of(rule.name())).stream().distinct().toList();
    return edited.map(query -> new Candidate(new EditedQuery(query), rules));
  }

  private static boolean mayRun(String sql, Schema schema) {
    try {
      QueryGate.admit(sql, schema);
      return true;
    } catch (QueryRejected e) {
      return false;
    }
  }
}
