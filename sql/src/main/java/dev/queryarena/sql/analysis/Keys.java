package dev.queryarena.sql.analysis;

import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.FunctionScan;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import dev.queryarena.sql.model.SetOperation.Operator;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.Values;
import dev.queryarena.sql.model.WindowCall;
import dev.queryarena.sql.model.With;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Which values tell a relation's rows apart. */
final class Keys {
  private final Facts facts;
  private final IdentityHashMap<Relation, Map<Set<Column>, Boolean>> known =
      new IdentityHashMap<>();

  Keys(Facts facts) {
    this.facts = facts;
  }

  /** Whether the column numbers the function's rows. */
  static boolean isCounter(FunctionScan scan, Column column) {
    return (scan.ordinality() && column.equals(scan.columns().get(scan.columns().size() - 1)))
        || (scan.functions().size() == 1
            && scan.functions().get(0) instanceof Call call
            && call.is("generate_series")
            && call.type().isNumeric());
  }

  boolean ofRelation(Relation query, Collection<Column> columns) {
    Map<Set<Column>, Boolean> answers = known.computeIfAbsent(query, unused -> new HashMap<>());
    Set<Column> given = Set.copyOf(columns);
    Boolean answer = answers.get(given);
    if (answer == null) {
      answer = compute(query, given);
      answers.put(given, answer);
    }
    return answer;
  }

  boolean ofSource(Source leaf, Collection<Column> columns, Predicate<Column> notNull) {
    if (leaf instanceof Scan scan) {
      // Any number of rows may have a NULL in a unique key.
      return Stream.concat(Stream.of(scan.table().primaryKey()), scan.table().uniqueKeys().stream())
          .anyMatch(
              key ->
                  !key.isEmpty()
                      && key.stream()
                          .map(scan::column)
                          .allMatch(
                              column ->
                                  columns.contains(column)
                                      && (facts.neverNullIn(scan, column)
                                          || notNull.test(column))));
    } else if (leaf instanceof FunctionScan scan) {
      return scan.functions().stream().noneMatch(Expressions::returnsSet)
          || columns.stream().anyMatch(column -> isCounter(scan, column));
    }
    return facts
        .body(leaf)
        .filter(body -> ofRelation(body, translated(columns, leaf.columns(), body.columns())))
        .isPresent();
  }

  boolean ofSelect(Select select, Collection<? extends Expression> values) {
    if (RowBounds.limit(select) <= 1
        || (select.distinct() && determines(select, values, select.values()))) {
      return true;
    } else if (select.expandsRows() || select.groupingSets().size() > 1) {
      return false;
    }
    Dependencies shared = facts.given(JoinedRows.of(select), values, List.of());
    return (select.isGrouped()
            ? select.groupKeys().stream().allMatch(shared::fixes)
            : shared.fixesRow())
        || (!select.distinctOn().isEmpty() && select.distinctOn().stream().allMatch(shared::fixes))
        || values.stream()
            .anyMatch(
                value ->
                    value instanceof WindowCall number
                        && number.is("row_number")
                        && number.window().partition().stream().allMatch(shared::fixes));
  }

  /** Grouping sets put NULLs in the place of keys, which no dependency among rows foresees. */
  boolean determines(
      Select select,
      Collection<? extends Expression> given,
      Collection<? extends Expression> wanted) {
    return given.containsAll(wanted)
        || (select.groupingSets().size() <= 1
            && wanted.stream()
                .allMatch(facts.given(JoinedRows.of(select), given, List.of())::fixes));
  }

  private boolean compute(Relation query, Set<Column> columns) {
    if (query instanceof Select select) {
      return ofSelect(
          select,
          select.outputs().stream()
              .filter(output -> columns.contains(output.column()))
              .map(Output::value)
              .toList());
    } else if (query instanceof With with) {
      return ofRelation(with.body(), columns);
    } else if (query instanceof Values values) {
      List<Integer> positions =
          columns.stream()
              .filter(column -> Equality.isIdentity(column.sizedType()))
              .map(values.columns()::indexOf)
              .toList();
      List<List<Expression>> keys =
          values.rows().stream().map(row -> positions.stream().map(row::get).toList()).toList();
      return keys.size() == 1
          || (keys.stream().flatMap(List::stream).allMatch(Literal.class::isInstance)
              && Set.copyOf(keys).size() == keys.size());
    }
    SetOperation set = (SetOperation) query;
    return (!set.all() && columns.containsAll(set.columns()))
        || (set.operator() != Operator.UNION && isKeyOfSide(set, set.left(), columns))
        || (set.operator() == Operator.INTERSECT && isKeyOfSide(set, set.right(), columns));
  }

  private boolean isKeyOfSide(SetOperation set, Relation side, Set<Column> columns) {
    return Expressions.types(side.columns()).equals(Expressions.types(set.columns()))
        && ofRelation(side, translated(columns, set.columns(), side.columns()));
  }

  private static List<Column> translated(
      Collection<Column> columns, List<Column> from, List<Column> to) {
    return columns.stream().map(column -> to.get(from.indexOf(column))).toList();
  }
}
