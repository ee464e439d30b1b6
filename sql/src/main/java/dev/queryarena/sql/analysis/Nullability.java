package dev.queryarena.sql.analysis;

import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.function.Routine.Notation;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.And;
import dev.queryarena.sql.model.ArrayOf;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Case;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.DistinctFrom;
import dev.queryarena.sql.model.Exists;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.FunctionScan;
import dev.queryarena.sql.model.InList;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Not;
import dev.queryarena.sql.model.Or;
import dev.queryarena.sql.model.Quantified;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.RowComparison;
import dev.queryarena.sql.model.Scalar;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.Values;
import dev.queryarena.sql.model.WindowCall;
import dev.queryarena.sql.model.With;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Where NULLs cannot be. */
final class Nullability {
  private final Facts facts;
  private final IdentityHashMap<Relation, Map<Integer, Boolean>> known = new IdentityHashMap<>();

  Nullability(Facts facts) {
    this.facts = facts;
  }

  boolean inRelation(Relation query, int position) {
    Map<Integer, Boolean> columns = known.computeIfAbsent(query, unused -> new HashMap<>());
    Boolean answer = columns.get(position);
    if (answer == null) {
      answer = compute(query, position);
      columns.put(position, answer);
    }
    return answer;
  }

  boolean inSource(Source leaf, Column column) {
    int position = leaf.columns().indexOf(column);
    if (leaf instanceof Scan scan) {
      ColumnDef declared = scan.table().columns().get(position);
      return !declared.nullable() || scan.table().primaryKey().contains(declared.name());
    } else if (leaf instanceof FunctionScan scan) {
      return Keys.isCounter(scan, column);
    }
    return facts.body(leaf).filter(body -> inRelation(body, position)).isPresent();
  }

  boolean inResult(Select select, Expression value) {
    JoinedRows rows = JoinedRows.of(select);
    List<List<Expression>> sets = select.groupingSets();
    List<Expression> optionalKeys =
        select.groupKeys().stream()
            .filter(key -> !sets.stream().allMatch(set -> set.contains(key)))
            .toList();
    // Without a key, there is a group even if there is no row.
    boolean groupsHaveRows = select.isGrouped() && sets.stream().noneMatch(List::isEmpty);
    return holds(
        value,
        part -> {
          if (part instanceof Aggregate aggregate) {
            return aggregate.routine().has(Trait.NEVER_NULL)
                || (groupsHaveRows
                    && aggregate.routine().has(Trait.NULL_ONLY_FROM_NULL)
                    && aggregate.filter().equals(Literal.TRUE)
                    && select.aggregates().contains(aggregate)
                    && aggregate.arguments().stream().allMatch(argument -> inRows(rows, argument)));
          }
          return (optionalKeys.isEmpty()
                  || part.all(Expression.class).stream().noneMatch(optionalKeys::contains))
              && isGiven(rows, part);
        },
        optionalKeys);
  }

  boolean inRows(JoinedRows rows, Expression value) {
    return holds(value, part -> isGiven(rows, part), List.of());
  }

  private boolean compute(Relation query, int position) {
    if (query instanceof Select select) {
      Expression value = select.outputs().get(position).value();
      return inResult(select, value) || Strictness.rejects(select.having(), value::equals);
    } else if (query instanceof With with) {
      return inRelation(with.body(), position);
    } else if (query instanceof Values values) {
      return values.rows().stream()
          .allMatch(row -> holds(row.get(position), part -> false, List.of()));
    }
    SetOperation set = (SetOperation) query;
    return switch (set.operator()) {
      case UNION -> inRelation(set.left(), position) && inRelation(set.right(), position);
      case INTERSECT -> inRelation(set.left(), position) || inRelation(set.right(), position);
      case EXCEPT -> inRelation(set.left(), position);
    };
  }

  /** Whether the rows' conditions or sources rule a NULL out. */
  private boolean isGiven(JoinedRows rows, Expression value) {
    if (rows.conditions().stream()
        .anyMatch(condition -> Strictness.rejects(condition, value::equals))) {
      return true;
    }
    if (!(value instanceof Column column)) {
      return false;
    }
    // For an outer column, no condition counts: the subquery may be part of it.
    JoinedRows own =
        rows.sourceOf(column).isPresent()
            ? rows
            : facts
                .owner(column)
                .filter(outer -> outer.groupingSets().size() <= 1)
                .map(outer -> JoinedRows.of(outer.from(), Literal.TRUE))
                .orElse(rows);
    return own.sourceOf(column)
        .filter(
            leaf ->
                inSource(leaf, column)
                    && (!own.isPadded(leaf)
                        || rows.conditions().stream()
                            .anyMatch(
                                condition ->
                                    Strictness.rejects(condition, leaf.columns()::contains))))
        .isPresent();
  }

  /** {@code nullable} are NULL at times whatever their parts are, as keys of grouping sets. */
  private boolean holds(
      Expression value, Predicate<Expression> isGiven, List<Expression> nullable) {
    Predicate<Expression> part = inner -> holds(inner, isGiven, nullable);
    if (nullable.contains(value)) {
      return false;
    } else if (value instanceof Literal literal) {
      return !literal.isNull();
    } else if (value instanceof Is
        || value instanceof DistinctFrom
        || value instanceof Exists
        || value instanceof ArrayOf
        || isGiven.test(value)) {
      return true;
    } else if (value instanceof Call call) {
      Routine routine = call.routine();
      if (call.is("coalesce") || call.is("greatest") || call.is("least")) {
        return call.arguments().stream().anyMatch(part);
      }
      return routine.has(Trait.NEVER_NULL)
          || call.is("grouping")
          || routine.notation() == Notation.KEYWORD
          || routine.notation() == Notation.ARRAY
          || (routine.has(Trait.NULL_ONLY_FROM_NULL) && call.arguments().stream().allMatch(part));
    } else if (value instanceof Cast cast) {
      // JSON's null becomes SQL's, and so does the time of an infinite timestamp.
      return !cast.operand().type().equals(Type.JSONB)
          && cast.type().kind() != ColumnType.Kind.TIME
          && part.test(cast.operand());
    } else if (value instanceof Case choice) {
      return choice.results().stream().allMatch(part);
    } else if (value instanceof WindowCall call) {
      return call.routine().has(Trait.NEVER_NULL);
    } else if (value instanceof Scalar scalar) {
      return facts.neverEmpty(scalar.query()) && inRelation(scalar.query(), 0);
    } else if (value instanceof Quantified test) {
      return Expressions.isComparison(test.test())
          && part.test(test.operands().get(0))
          && inRelation(test.query(), 0);
    }
    return (value instanceof And
            || value instanceof Or
            || value instanceof Not
            || value instanceof InList
            || value instanceof RowComparison)
        && Nodes.children(value).stream().map(Expression.class::cast).allMatch(part);
  }
}
