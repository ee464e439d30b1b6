package dev.queryarena.agents.rules.window;

import static dev.queryarena.agents.rules.edit.Conditions.common;
import static dev.queryarena.agents.rules.edit.Conditions.minus;
import static dev.queryarena.agents.rules.edit.Edits.concat;
import static dev.queryarena.sql.model.Expressions.conjuncts;
import static dev.queryarena.sql.model.Expressions.disjuncts;

import dev.queryarena.agents.rules.edit.Conditions;
import dev.queryarena.agents.rules.edit.Correlation;
import dev.queryarena.agents.rules.edit.FlatSelect;
import dev.queryarena.agents.rules.edit.JoinedTable;
import dev.queryarena.agents.rules.edit.Totals;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.analysis.Comparison;
import dev.queryarena.sql.analysis.Equality;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Frame;
import dev.queryarena.sql.model.Frame.Edge;
import dev.queryarena.sql.model.Frame.Exclusion;
import dev.queryarena.sql.model.Frame.Unit;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.Window;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a subquery picks from the table of the outer row, described as a window. Every
 * expression here reads the outer row.
 *
 * @param nullSafePartition further keys of the partition, in which NULL matches NULL
 * @param reach how far before the outer row the picked rows begin; null for all the way
 * @param filters the conditions that do not involve the outer row
 */
record WindowRows(
    FlatSelect block,
    JoinedTable table,
    List<Expression> partition,
    List<Expression> nullSafePartition,
    RowOrder order,
    @Nullable Expression reach,
    List<Expression> filters) {
  static Optional<WindowRows> of(
      FlatSelect block,
      JoinedTable table,
      List<Expression> conditions,
      Map<Column, Column> toOuter) {
    List<Expression> filters = new ArrayList<>();
    List<Expression> partition = new ArrayList<>();
    List<Expression> nullSafe = new ArrayList<>();
    List<Expression> others = new ArrayList<>();
    RowOrder order = RowOrder.NONE;
    for (Expression condition : conditions) {
      Optional<Expression> key = partitionKey(block, condition, toOuter);
      Optional<Comparison> sameOrNull = RowOrder.mirrored(nullSafeReadings(condition), toOuter);
      Optional<RowOrder> before = RowOrder.of(condition, toOuter);
      if (toOuter.keySet().containsAll(Nodes.freeColumns(condition))) {
        filters.add(Nodes.replace(condition, toOuter));
      } else if (key.isPresent()) {
        partition.add(key.get());
      } else if (sameOrNull.isPresent()) {
        nullSafe.add(sameOrNull.get().right());
      } else if (before.isPresent() && order.keys().isEmpty()) {
        order = before.get();
      } else {
        others.add(condition);
      }
    }
    Expression reach =
        others.size() == 1 ? reach(order, others.get(0), toOuter).orElse(null) : null;
    WindowRows rows = new WindowRows(block, table, partition, nullSafe, order, reach, filters);
    // Several keys compare like a sort order only if none is NULL.
    return (others.isEmpty() || reach != null)
            && (order.keys().size() <= 1
                || order.values().stream().allMatch(rows.scanned()::neverNull))
            && !block.canFail(concat(rows.keys(), concat(nullSafe, filters)))
        ? Optional.of(rows)
        : Optional.empty();
  }

  /** The outer side may also be something that the outer SELECT equates with the key. */
  private static Optional<Expression> partitionKey(
      FlatSelect block, Expression condition, Map<Column, Column> toOuter) {
    return Correlation.link(condition, List.copyOf(toOuter.keySet()))
        .map(link -> link.withLeft(Nodes.replace(link.left(), toOuter)))
        .filter(
            link ->
                link.left().equals(link.right())
                    || Comparison.equalities(block.where()).contains(link))
        .map(Comparison::left);
  }

  /** The {@code a = b} of a condition that holds where that does, and also where both are NULL. */
  private static List<Comparison> nullSafeReadings(Expression condition) {
    List<Expression> choices = disjuncts(condition);
    if (choices.size() == 2) {
      return Comparison.equalities(choices.subList(0, 1)).stream()
          .filter(
              test ->
                  Conditions.same(
                      conjuncts(choices.get(1)),
                      List.of(Conditions.isNull(test.left()), Conditions.isNull(test.right()))))
          .toList();
    }
    return Equality.readings(condition).stream()
        .filter(Equality::nullSafe)
        .map(equality -> new Comparison(equality.left(), "=", equality.right()))
        .toList();
  }

  /** The n of {@code inner.x >= outer.x - n}, as a RANGE frame takes it. */
  private static Optional<Expression> reach(
      RowOrder order, Expression condition, Map<Column, Column> toOuter) {
    if (order.strict() || order.keys().size() != 1 || order.keys().get(0).descending()) {
      return Optional.empty();
    }
    Expression key = order.values().get(0);
    for (Comparison limit : Comparison.readings(condition)) {
      if (limit.holds(1)
          && !limit.holds(-1)
          && limit.right() instanceof Call start
          && start.is("-")
          && start.arguments().size() == 2
          && start.argument(0).equals(key)
          && start.argument(1) instanceof Literal distance
          && RowOrder.mirrored(List.of(limit.withRight(key)), toOuter).isPresent()) {
        return offset(key.type(), distance, limit.holds(0));
      }
    }
    return Optional.empty();
  }

  private static Optional<Expression> offset(Type type, Literal distance, boolean inclusive) {
    // An infinite date is not after itself less some days, yet every frame holds its own row.
    if (distance.value() instanceof Long steps
        && (type.isInteger() || (inclusive && type.equals(Type.DATE)))) {
      long whole = inclusive ? steps : steps - 1;
      return whole < 0 || whole > Integer.MAX_VALUE
          ? Optional.empty()
          : Optional.of(
              type.isInteger()
                  ? Literal.of(whole)
                  : Conversions.convert(Literal.untyped(whole + " days"), Type.INTERVAL));
    }
    // A frame cannot reach back by a negative amount.
    boolean isDistance =
        type.equals(Type.NUMERIC)
            ? distance.value() instanceof BigDecimal amount && amount.signum() >= 0
            : distance.type().equals(Type.INTERVAL)
                && Totals.hasExtremes(type)
                && String.valueOf(distance.value()).matches("\\d+ [a-z]+");
    return inclusive && isDistance ? Optional.of(distance) : Optional.empty();
  }

  /** The filters that the outer row has passed too, and that can therefore precede the window. */
  List<Expression> sharedFilters() {
    return common(filters, block.where());
  }

  List<Expression> ownFilters() {
    return minus(filters, block.where());
  }

  boolean dependOnRow() {
    return !keys().isEmpty() || !nullSafePartition.isEmpty();
  }

  /** The values of the outer row that pick the rows, and pick none if they are NULL. */
  List<Expression> keys() {
    return concat(partition, order.values());
  }

  /** Whether no two rows that the window sees tie on the keys. */
  boolean haveNoTies() {
    return scanned()
        .andWhere(keys().stream().map(Conditions::isNotNull).toList())
        .given(concat(keys(), nullSafePartition))
        .fixesRow();
  }

  Window window(Frame frame) {
    // Where there are no NULLs, they may as well sort where they need no mention.
    return window(
        order.keys().stream()
            .map(
                key ->
                    new SortKey(
                        key.value(),
                        key.descending(),
                        key.descending() && scanned().neverNull(key.value())))
            .toList(),
        frame);
  }

  Window window(List<SortKey> keys, Frame frame) {
    return new Window(concat(partition, nullSafePartition), keys, frame);
  }

  /** The frame that holds just the picked rows. */
  Frame frame() {
    if (reach != null) {
      return new Frame(
          Unit.RANGE, Edge.PRECEDING, reach, Edge.CURRENT_ROW, null, Exclusion.NO_OTHERS);
    }
    Literal one = new Literal(Type.BIGINT, 1L);
    return order.strict()
        ? new Frame(
            Unit.GROUPS, Edge.UNBOUNDED_PRECEDING, null, Edge.PRECEDING, one, Exclusion.NO_OTHERS)
        : Frame.DEFAULT;
  }

  private FlatSelect scanned() {
    return block.rowsOf(List.of(table), sharedFilters());
  }
}
