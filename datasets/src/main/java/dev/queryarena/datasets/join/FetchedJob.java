package dev.queryarena.datasets.join;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.queryarena.InputException;
import dev.queryarena.datasets.tasks.JobQueries;
import dev.queryarena.env.join.JoinQuery;
import java.util.LinkedHashMap;
import java.util.Map;

/** Offers the queries of JOB that came with JoinGym as rewrite tasks. */
public final class FetchedJob implements JobQueries {
  @Override
  public Map<String, String> byName() {
    if (!JoinDatasets.fetched()) {
      throw new InputException(
          "the queries of JOB have not been fetched yet; run '" + JoinDatasets.FETCH_COMMAND + "'");
    }
    return byName(JoinDatasets.load(JoinDatasets.JOB));
  }

  static Map<String, String> byName(JoinDataset job) {
    Multiset<String> templates = HashMultiset.create();
    Map<String, String> texts = new LinkedHashMap<>();
    for (JoinQuery query : job.queries()) {
      texts.put(
          job.template(query) + (char) ('a' + templates.add(job.template(query), 1)), query.sql());
    }
    return texts;
  }
}
