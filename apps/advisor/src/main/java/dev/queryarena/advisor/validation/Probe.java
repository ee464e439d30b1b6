package dev.queryarena.advisor.validation;

import dev.queryarena.advisor.sql.JoinGraph;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.sql.Query;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Asks the data about one block. Where it cannot answer, a finding goes without evidence. */
record Probe(WrittenBlock block, Function<Query, Outcome> runner) {
  JoinGraph graph() {
    return new JoinGraph(block.select(), block.bindings());
  }

  Optional<List<List<@Nullable Object>>> rows(String sql) {
    return runner.apply(block.standalone(sql)) instanceof ResultTable result
        ? Optional.of(result.rows())
        : Optional.empty();
  }

  Optional<Long> count(String sql) {
    return rows(sql).map(rows -> rows.get(0).get(0)).map(count -> ((Number) count).longValue());
  }

  /** The rows of the block's FROM clause that meet the conditions. */
  Optional<Long> countWhere(List<?> conditions) {
    return block.isCorrelated() ? Optional.empty() : count(block.selecting("count(*)", conditions));
  }
}
