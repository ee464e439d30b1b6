package dev.queryarena.datasets.join;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.graders.join.JoinGrader;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What is wrong with one query of a dataset.
 *
 * @param bushy null if the file stores no bushy cost
 * @param repeatsTraining the id of a training query with the same SQL as this held-out one
 */
public record QueryAudit(
    String dataset,
    String queryId,
    StoredCost leftDeep,
    @Nullable StoredCost bushy,
    @JsonUnwrapped CardinalityAnomalies anomalies,
    boolean suspect,
    @Nullable String repeatsTraining) {

  /** How a stored cost compares with the exact optimum without Cartesian products. */
  public enum Standing {
    OPTIMAL,
    /** A cheaper plan exists, so JoinGym's metric can fall below 1. */
    TOO_HIGH,
    /** No plan without products reaches it. */
    TOO_LOW
  }

  /** A cost that a file calls the least, beside the one that is. */
  public record StoredCost(Number stored, Number optimum, Standing standing) {
    static StoredCost of(double stored, double optimum) {
      Standing standing =
          Math.abs(stored - optimum) <= 1e-9 * optimum
              ? Standing.OPTIMAL
              : stored > optimum ? Standing.TOO_HIGH : Standing.TOO_LOW;
      return new StoredCost(RowCounts.number(stored), RowCounts.number(optimum), standing);
    }
  }

  /** One for each query, in the dataset's order. */
  public static List<QueryAudit> of(JoinDataset dataset) {
    Map<String, String> trainingIdBySql =
        dataset.queries(JoinSplit.TRAIN).stream()
            .filter(query -> !query.sql().isEmpty())
            .collect(Collectors.toMap(JoinQuery::sql, JoinQuery::id, (first, later) -> first));
    JoinGrader leftDeep = new JoinGrader(JoinMode.LEFT_DEEP);
    JoinGrader bushy = new JoinGrader(JoinMode.BUSHY);
    Function<JoinQuery, QueryAudit> audit =
        query -> {
          CardinalityAnomalies anomalies = CardinalityAnomalies.of(query);
          OptionalDouble bushyCost = query.stored().bushyCost();
          return new QueryAudit(
              dataset.name(),
              query.id(),
              StoredCost.of(query.stored().leftDeepCost(), leftDeep.optimalCost(query)),
              bushyCost.isPresent()
                  ? StoredCost.of(bushyCost.getAsDouble(), bushy.optimalCost(query))
                  : null,
              anomalies,
              anomalies.suspect(),
              dataset.split(query) == JoinSplit.TRAIN ? null : trainingIdBySql.get(query.sql()));
        };
    return dataset.queries().stream().map(audit).toList();
  }

  /** Whether a stored cost is not the optimum, or a cardinality is impossible. */
  public boolean faulty() {
    return suspect
        || leftDeep.standing() != Standing.OPTIMAL
        || (bushy != null && bushy.standing() != Standing.OPTIMAL);
  }
}
