package dev.queryarena.advisor.validation;

import static java.util.stream.Collectors.joining;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.analysis.Ties;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Limit;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Select;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A LIMIT or OFFSET that leaves the choice of rows to the plan. */
final class LimitMistake {
  private LimitMistake() {}

  static Optional<Issue> find(Probe probe) {
    Select select = probe.select();
    if (!Ties.atLimit(select, probe.facts())) {
      return Optional.empty();
    }
    String order =
        select.order().stream()
            .map(key -> probe.text(key.value()) + (key.descending() ? " DESC" : ""))
            .collect(joining(", "));
    return Optional.of(
        new Issue(
            Issue.Type.LIMIT_WITHOUT_TOTAL_ORDER,
            (order.isEmpty() ? "There is no ORDER BY" : "Rows can tie under ORDER BY " + order)
                + ", so which of them LIMIT or OFFSET keeps is up to the plan, and an index can change it.",
            Issue.Severity.WARNING,
            tieAtTheCut(probe).orElse(null),
            (order.isEmpty() ? "Order by" : "End ORDER BY with") + " a unique key."));
  }

  /** Fetches the last row that is kept and the first that is not, with their sort keys first. */
  private static Optional<String> tieAtTheCut(Probe probe) {
    Select select = probe.select();
    Expression offset = Objects.requireNonNullElse(select.limit().offset(), Literal.of(0));
    if (!(select.limit().count() instanceof Literal count && count.value() instanceof Long kept)
        || !(offset instanceof Literal start && start.value() instanceof Long skipped)) {
      return Optional.empty();
    }
    long last = kept + skipped;
    int keys = select.order().size();
    List<Output> outputs =
        Stream.concat(
                select.order().stream().map(key -> Output.of("sort_key", key.value())),
                select.outputs().stream())
            .toList();
    Limit cut = new Limit(new Literal(Type.BIGINT, 2L), new Literal(Type.BIGINT, last - 1), false);
    return probe
        .run(select.withOutputs(outputs).withLimit(cut))
        .map(
            rows ->
                rows.size() < 2
                    ? "Today no row comes after the cut."
                    : "Today rows %d and %d, on either side of the cut, %s."
                        .formatted(
                            last,
                            last + 1,
                            rows.get(0).subList(0, keys).equals(rows.get(1).subList(0, keys))
                                ? "tie"
                                : "do not tie"));
  }
}
