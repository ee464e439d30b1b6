package dev.queryarena.sql.analysis;

import static com.google.common.math.LongMath.saturatedAdd;
import static com.google.common.math.LongMath.saturatedMultiply;

import com.google.common.math.LongMath;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Join;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import dev.queryarena.sql.model.SetOperation.Operator;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.Values;
import dev.queryarena.sql.model.With;
import java.util.IdentityHashMap;
import java.util.List;

/** How many rows a relation can have. */
final class RowBounds {
  private static final long UNBOUNDED = Long.MAX_VALUE;

  private final Facts facts;
  private final IdentityHashMap<Relation, Long> known = new IdentityHashMap<>();

  RowBounds(Facts facts) {
    this.facts = facts;
  }

  /** The most rows that its LIMIT lets through, if that is a constant. */
  static long limit(Select select) {
    return select.limit().count() instanceof Literal count
            && count.value() instanceof Long rows
            && !select.limit().withTies()
        ? Math.max(rows, 0)
        : UNBOUNDED;
  }

  long most(Relation query) {
    Long bound = known.get(query);
    if (bound == null) {
      bound = compute(query);
      known.put(query, bound);
    }
    return bound;
  }

  long most(Source source) {
    if (source instanceof Join join) {
      long left = most(join.left());
      long right = most(join.right());
      long pairs = saturatedMultiply(left, right);
      return switch (join.kind()) {
        case INNER -> pairs;
        case LEFT -> Math.max(pairs, left);
        case RIGHT -> Math.max(pairs, right);
        case FULL -> Math.max(pairs, saturatedAdd(left, right));
      };
    }
    return facts
        .body(source)
        .map(this::most)
        .orElseGet(() -> facts.isKey(source, List.of(), column -> false) ? 1 : UNBOUNDED);
  }

  boolean neverEmpty(Relation query) {
    if (query instanceof With with) {
      return neverEmpty(with.body());
    } else if (query instanceof SetOperation set) {
      return set.operator() == Operator.UNION
          && (neverEmpty(set.left()) || neverEmpty(set.right()));
    }
    return !(query instanceof Select select)
        || (select.having().equals(Literal.TRUE)
            && select.limit().isNone()
            && !select.expandsRows()
            && (select.groupingSets().contains(List.<Expression>of())
                || (select.from().isEmpty() && select.where().equals(Literal.TRUE))));
  }

  private long compute(Relation query) {
    if (query instanceof With with) {
      return most(with.body());
    } else if (query instanceof Values values) {
      return values.rows().size();
    } else if (query instanceof SetOperation set) {
      return switch (set.operator()) {
        case UNION -> saturatedAdd(most(set.left()), most(set.right()));
        case INTERSECT -> Math.min(most(set.left()), most(set.right()));
        case EXCEPT -> most(set.left());
      };
    }
    Select select = (Select) query;
    long rows = select.from().stream().mapToLong(this::most).reduce(1, LongMath::saturatedMultiply);
    long groups =
        select.isGrouped()
            ? select.groupingSets().stream()
                .mapToLong(keys -> keys.isEmpty() ? 1 : Math.min(rows, combinations(keys)))
                .reduce(0, LongMath::saturatedAdd)
            : rows;
    long bound =
        Math.min(
            select.expandsRows() ? UNBOUNDED : groups,
            select.distinct() ? combinations(select.values()) : UNBOUNDED);
    return Math.min(Math.min(bound, limit(select)), facts.isKey(select, List.of()) ? 1 : UNBOUNDED);
  }

  /** How many distinct rows the values can make, counting NULL as a value. */
  private static long combinations(List<Expression> values) {
    return values.stream()
        .mapToLong(
            value ->
                value instanceof Literal
                    ? 1
                    : value.type().equals(Type.BOOLEAN)
                        ? 3
                        : value.type().kind() == ColumnType.Kind.ENUM
                            ? value.type().labels().size() + 1
                            : UNBOUNDED)
        .reduce(1, LongMath::saturatedMultiply);
  }
}
