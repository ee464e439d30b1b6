package dev.queryarena.graders.compare;

import static dev.queryarena.sql.model.Expressions.call;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Limit;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.With;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A variant of a query that shows what its outermost ORDER BY, LIMIT and OFFSET choose from. It
 * returns the sorted rows from the very first until well past the limit. Each is followed by its
 * sort keys, then by the values of OFFSET and LIMIT, which may be any expressions.
 */
final class Ordering {
  /** Rows fetched past a LIMIT to find those that tie with the last. */
  static final int HEADROOM = 10_000;

  /** More rows than any result has, and few enough to add up. */
  private static final Literal ALL = Literal.of(1_000_000_000);

  private Ordering() {}

  /** The query inside any WITH. */
  static Relation body(Relation query) {
    return query instanceof With with ? body(with.body()) : query;
  }

  /** The query with its {@link #body} edited. */
  static Relation withBody(Relation query, UnaryOperator<Relation> edit) {
    return query instanceof With with
        ? new With(with.ctes(), withBody(with.body(), edit))
        : edit.apply(query);
  }

  static Select expose(Select select) {
    Limit limit = select.limit();
    Expression offset = bound(limit.offset(), Literal.of(0));
    Expression count = bound(limit.count(), ALL);
    List<Output> outputs = new ArrayList<>(select.outputs());
    Stream.concat(select.order().stream().map(SortKey::value), Stream.of(offset, count))
        .forEach(value -> outputs.add(Output.of("sorted_" + outputs.size(), value)));
    Expression fetched = call("+", call("+", offset, count), Literal.of(HEADROOM));
    return select
        .withOutputs(outputs)
        .withLimit(limit.count() == null ? Limit.NONE : new Limit(fetched, null, false));
  }

  private static Expression bound(@Nullable Expression written, Literal ifNull) {
    Expression rows =
        written == null
            ? ifNull
            : Expressions.choice("least", List.of(Expressions.coalesce(written, ifNull), ALL));
    return Conversions.convert(rows, Type.BIGINT);
  }
}
