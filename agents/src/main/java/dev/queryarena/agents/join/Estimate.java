package dev.queryarena.agents.join;

import com.google.common.base.Suppliers;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.datasets.join.JoinSplit;
import dev.queryarena.env.join.Cardinalities;
import dev.queryarena.env.join.JoinQuery;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;

/** The built-in sources of the cardinalities that a planner works on. */
public enum Estimate {
  TRUE(Sight.TRUE_CARDINALITIES),
  INDEPENDENCE(Sight.BASE_STATISTICS),
  LEARNED(Sight.TRAINED_ON_TEXT);

  private static final int RECENT_QUERIES = 16;

  private final Sight sight;

  Estimate(Sight sight) {
    this.sight = sight;
  }

  public Sight sight() {
    return sight;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The learned source fits itself to the dataset's training split when it is first asked. */
  public Function<JoinQuery, Cardinalities> on(JoinDataset dataset) {
    return switch (this) {
      case TRUE -> JoinQuery::sizes;
      case INDEPENDENCE -> blind(IndependenceEstimator::new);
      case LEARNED -> blind(() -> LearnedEstimator.fit(dataset.queries(JoinSplit.TRAIN)));
    };
  }

  /** The learned source as it would be had training never seen the template of the query. */
  static Function<JoinQuery, Cardinalities> fromOtherTemplates(JoinDataset dataset) {
    // Queries come template by template.
    LoadingCache<String, Estimator> latest =
        CacheBuilder.newBuilder()
            .maximumSize(1)
            .build(
                CacheLoader.from(
                    template ->
                        LearnedEstimator.fit(
                            dataset.queries(JoinSplit.TRAIN).stream()
                                .filter(query -> !dataset.template(query).equals(template))
                                .toList())));
    return query -> latest.getUnchecked(dataset.template(query)).estimate(query.statistics());
  }

  private static Function<JoinQuery, Cardinalities> blind(Supplier<Estimator> factory) {
    Supplier<Estimator> estimator = Suppliers.memoize(factory::get);
    // Several planners in a row tend to ask about the same query.
    LoadingCache<JoinQuery, Cardinalities> recent =
        CacheBuilder.newBuilder()
            .maximumSize(RECENT_QUERIES)
            .build(CacheLoader.from(query -> estimator.get().estimate(query.statistics())));
    return recent::getUnchecked;
  }
}
