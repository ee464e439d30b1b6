package dev.queryarena.agents.policy;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.queryarena.agents.join.Filter;
import dev.queryarena.agents.join.FilterReader;
import dev.queryarena.env.join.BaseStatistics;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.env.join.JoinShape;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;

/**
 * An input from a query's text: whether the table that a foreign key refers to is filtered so as to
 * leave out a value. No selectivity shows that, and it can empty the join.
 *
 * @param slot with {@code foreignKey}, the column that refers
 * @param column that of the value, in the table that is referred to
 * @param value a text or a number
 */
public record Cue(int slot, String foreignKey, String column, Object value) {
  /** A value's effect must be so many standard errors, as hundreds of values are tried. */
  private static final double LEAST_EVIDENCE = 4;

  private record Reference(int slot, String foreignKey) {}

  /** A join in training whose keys were filtered, and how far its rows were from uniform. */
  private record Outcome(Filter filter, double logLift) {}

  public Cue {
    requireNonNull(foreignKey, "foreign_key");
    requireNonNull(column, "column");
    value = requireNonNull(value, "value") instanceof Number number ? number.doubleValue() : value;
  }

  /** Up to so many cues, those that tell most about the training queries' two-way joins. */
  static List<Cue> mostTelling(List<JoinQuery> training, int count) {
    ListMultimap<Reference, Outcome> outcomes =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    for (JoinQuery query : training) {
      BaseStatistics statistics = query.statistics();
      keysByForeignKey(statistics)
          .forEach(
              (from, key) -> {
                double uniform = statistics.rows(from.relation()) * statistics.selectivity(key);
                double rows = query.sizes().of((1 << from.relation()) | (1 << key));
                if (statistics.selectivity(key) < 1) {
                  outcomes.put(
                      new Reference(query.graph().slot(from.relation()), from.name()),
                      new Outcome(
                          FilterReader.filters(statistics).get(key),
                          Math.log1p(rows) - Math.log1p(uniform)));
                }
              });
    }
    Map<Cue, Double> evidence = new LinkedHashMap<>();
    outcomes.forEach(
        (from, outcome) ->
            outcome.filter().listedValues().stream()
                .filter(
                    each -> each.getValue() instanceof String || each.getValue() instanceof Double)
                .map(
                    each -> new Cue(from.slot(), from.foreignKey(), each.getKey(), each.getValue()))
                .forEach(
                    cue -> evidence.computeIfAbsent(cue, it -> it.evidence(outcomes.get(from)))));
    return evidence.entrySet().stream()
        .filter(each -> each.getValue() >= LEAST_EVIDENCE)
        .sorted(comparingDouble(each -> -each.getValue()))
        .limit(count)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Student's t between the joins that left the value out and those that kept it. */
  private double evidence(List<Outcome> outcomes) {
    SummaryStatistics without = new SummaryStatistics();
    SummaryStatistics with = new SummaryStatistics();
    outcomes.forEach(
        each -> (each.filter().excludes(column, value) ? without : with).addValue(each.logLift()));
    double variance = (without.getSecondMoment() + with.getSecondMoment()) / (outcomes.size() - 2);
    return Math.abs(without.getMean() - with.getMean())
        / Math.sqrt(variance / (double) without.getN() + variance / (double) with.getN());
  }

  /** For each cue that holds of the query, the two relations of its join; 0 for the others. */
  static int[] edges(List<Cue> cues, BaseStatistics query) {
    int[] edges = new int[cues.size()];
    keysByForeignKey(query)
        .forEach(
            (from, key) -> {
              for (int i = 0; i < edges.length; i++) {
                Cue cue = cues.get(i);
                if (cue.slot == query.graph().slot(from.relation())
                    && cue.foreignKey.equals(from.name())
                    && FilterReader.filters(query).get(key).excludes(cue.column, cue.value)) {
                  edges[i] = (1 << from.relation()) | (1 << key);
                }
              }
            });
    return edges;
  }

  /** For each column that is compared with a key, the relation of that key. */
  private static Map<JoinShape.Column, Integer> keysByForeignKey(BaseStatistics query) {
    Map<JoinShape.Column, Integer> keys = new LinkedHashMap<>();
    for (JoinShape.Condition condition : query.graph().shape().conditions()) {
      if (condition.left().isKey()) {
        keys.put(condition.right(), condition.left().relation());
      } else if (condition.right().isKey()) {
        keys.put(condition.left(), condition.right().relation());
      }
    }
    return keys;
  }
}
