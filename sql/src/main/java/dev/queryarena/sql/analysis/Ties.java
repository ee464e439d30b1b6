package dev.queryarena.sql.analysis;

import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.ArrayOf;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Frame;
import dev.queryarena.sql.model.Limit;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.Window;
import dev.queryarena.sql.model.WindowCall;
import dev.queryarena.sql.model.With;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Where tied rows leave an engine a choice that shows in the result. When in doubt, they do. */
public final class Ties {
  private Ties() {}

  /** Whether the same database always gives the same rows, in whatever order. */
  public static boolean isDeterministic(Node root, Facts facts) {
    return root.all(Select.class).stream()
            .noneMatch(
                select ->
                    atLimit(select, facts)
                        || atDistinctOn(select, facts)
                        || select.windowCalls().stream()
                            .anyMatch(call -> inWindow(select, call, facts))
                        || select.aggregates().stream()
                            .anyMatch(call -> inAggregate(select, call, facts)))
        && root.all(ArrayOf.class).stream()
            .allMatch(array -> isTotallyOrdered(array.query(), facts));
  }

  /** Whether rows that its ORDER BY leaves tied look alike. */
  public static boolean isTotallyOrdered(Relation query, Facts facts) {
    if (query instanceof With with) {
      return isTotallyOrdered(with.body(), facts);
    }
    return query instanceof Select select
        ? facts.determines(select, values(select.order()), select.values())
        : facts.maxRows(query) <= 1;
  }

  /** Whether its LIMIT or OFFSET may cut through rows that tie and differ. */
  public static boolean atLimit(Select select, Facts facts) {
    Limit limit = select.limit();
    boolean cuts =
        limit.offset() != null
            || (limit.count() != null
                && !limit.withTies()
                && RowBounds.limit(select) > 0
                && (RowBounds.limit(select) == Long.MAX_VALUE
                    || facts.maxRows(select.withLimit(Limit.NONE)) > RowBounds.limit(select)));
    return cuts && !isTotallyOrdered(select.withLimit(Limit.NONE), facts);
  }

  /** Whether rows that differ may tie for the first place under one key of DISTINCT ON. */
  public static boolean atDistinctOn(Select select, Facts facts) {
    return !select.distinctOn().isEmpty()
        && !facts.determines(
            ungathered(select),
            Stream.concat(select.distinctOn().stream(), values(select.order()).stream()).toList(),
            select.values());
  }

  /** Whether one of the SELECT's window functions reads an order that may have ties. */
  public static boolean inWindow(Select select, WindowCall call, Facts facts) {
    Window window = call.window();
    Frame frame = window.frame();
    boolean framed = call.routine().has(Trait.AGGREGATE);
    boolean byRows =
        frame.unit() == Frame.Unit.ROWS
            && !(frame.start() == Frame.Edge.UNBOUNDED_PRECEDING
                && frame.end() == Frame.Edge.UNBOUNDED_FOLLOWING);
    return (call.routine().has(Trait.ORDER_SENSITIVE) || (framed && byRows))
        && !facts.isUniqueOn(
            ungathered(select),
            Stream.concat(window.partition().stream(), values(window.order()).stream()).toList());
  }

  /** Whether one of the SELECT's aggregates lists values that its ORDER BY may leave tied. */
  public static boolean inAggregate(Select select, Aggregate call, Facts facts) {
    if (!call.routine().has(Trait.ORDER_SENSITIVE)) {
      return false;
    }
    List<Expression> given = new ArrayList<>(values(call.order()));
    select.groupKeys().stream()
        .filter(key -> select.groupingSets().stream().allMatch(set -> set.contains(key)))
        .forEach(given::add);
    return !call.arguments().stream()
        .allMatch(facts.given(JoinedRows.of(select), given, List.of())::fixes);
  }

  /** The rows before DISTINCT and LIMIT. */
  private static Select ungathered(Select select) {
    return select.withDistinct(false, List.of()).withLimit(Limit.NONE);
  }

  private static List<Expression> values(List<SortKey> keys) {
    return keys.stream().map(SortKey::value).toList();
  }
}
