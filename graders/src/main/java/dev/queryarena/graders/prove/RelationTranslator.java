package dev.queryarena.graders.prove;

import static dev.queryarena.graders.prove.Expr.FALSE;
import static dev.queryarena.graders.prove.Expr.NULL;
import static dev.queryarena.graders.prove.Expr.TRUE;
import static dev.queryarena.graders.prove.Logic.and;
import static dev.queryarena.graders.prove.Logic.less;
import static dev.queryarena.graders.prove.Logic.not;
import static dev.queryarena.graders.prove.Logic.same;
import static dev.queryarena.graders.prove.Logic.tuple;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.queryarena.sql.function.Routine.Notation;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Cte;
import dev.queryarena.sql.model.CteScan;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Join;
import dev.queryarena.sql.model.Limit;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.Subquery;
import dev.queryarena.sql.model.Values;
import dev.queryarena.sql.model.WindowCall;
import dev.queryarena.sql.model.With;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Translates queries to bags. The rows of each result are new, so any two can be joined. */
final class RelationTranslator {
  private RelationTranslator() {}

  static List<Summand> bag(Relation query, Valuation at) {
    if (query instanceof With with) {
      return bag(with.body(), within(with, at));
    } else if (query instanceof SetOperation operation) {
      return setOperation(operation, at);
    } else if (query instanceof Values values) {
      List<Summand> rows = new ArrayList<>();
      for (List<Expression> row : values.rows()) {
        rows.add(unit(at).select(row).get(0).tagged(rows.size()));
      }
      return rows;
    }
    Select select = (Select) query;
    at.risks().hasInnerOrder |= !select.order().isEmpty();
    List<Summand> rows = unlimited(select, at);
    return GroupTranslator.dropping(select.order().size(), limited(select, rows, at));
  }

  /** A bag that has a row if the query has. */
  static List<Summand> bagForExistence(Relation query, Valuation at) {
    return query instanceof Select select && keepsFirstRow(select.limit(), at)
        ? unlimited(select, at)
        : bag(query, at);
  }

  static boolean keepsFirstRow(Limit limit, Valuation at) {
    return bound(limit.offset(), 0, at) == 0 && bound(limit.count(), 1, at) > 0;
  }

  /** The place of the body. An entry is translated once, when it is first read. */
  static Valuation within(With with, Valuation at) {
    Valuation inner = at;
    for (Cte cte : with.ctes()) {
      Valuation before = inner;
      Supplier<List<Summand>> rows =
          cte.recursive()
              ? () -> standIn(new With(List.of(cte), allOf(cte)), before)
              : () -> bagOrStandIn(cte.query(), before);
      inner = inner.withEntry(cte.id(), Suppliers.memoize(rows::get));
    }
    return inner;
  }

  /** The rows before LIMIT, with the sort keys ahead of the outputs. */
  static List<Summand> unlimited(Select select, Valuation at) {
    Stage stage = unit(at);
    List<Expression> filters = Expressions.conjuncts(select.where());
    for (Source source : select.from()) {
      stage = join(Join.Kind.INNER, stage, source, Literal.TRUE, filters);
    }
    stage = stage.where(select.where());
    if (select.isGrouped()) {
      stage = GroupTranslator.group(select, stage);
    }
    stage = stage.where(select.having());
    for (WindowCall call : select.windowCalls().stream().distinct().toList()) {
      stage = GroupTranslator.window(call, stage);
    }
    List<Expression> values =
        Summand.concat(BagOrder.columns(List.of(), select.order()), select.values());
    if (select.distinctOn().isEmpty()) {
      return Summand.merged(
          select.distinct() ? Summand.distinct(stage.select(values)) : stage.select(values));
    }
    List<SortKey> rest =
        select.order().stream().filter(key -> !select.distinctOn().contains(key.value())).toList();
    BagOrder order = new BagOrder(select.distinctOn().size(), rest);
    List<Summand> rows =
        stage.select(Summand.concat(BagOrder.columns(select.distinctOn(), rest), values));
    List<Summand> peers = Summand.copy(rows, at.premises());
    Function<Summand, Expr> luck = order.tieBreaker(rows, select.distinctOn().get(0), at);
    return GroupTranslator.dropping(
        order.width(),
        Summand.filter(rows, row -> not(Folds.exists(order.earlier(row, peers, luck)))));
  }

  /** A row is kept according to how many come before it. */
  static List<Summand> limited(Select select, List<Summand> rows, Valuation at) {
    Limit limit = select.limit();
    long offset = bound(limit.offset(), 0, at);
    long count = bound(limit.count(), Long.MAX_VALUE, at);
    if (offset < 0 || count < 0 || (limit.withTies() && offset > 0)) {
      throw new Unprovable("a LIMIT or OFFSET that is no plain number");
    } else if (offset == 0 && count == Long.MAX_VALUE) {
      return rows;
    }
    BagOrder order = new BagOrder(0, select.order());
    List<Summand> peers = Summand.copy(rows, at.premises());
    Function<Summand, Expr> luck =
        limit.withTies() ? row -> FALSE : order.tieBreaker(rows, select, at);
    Expr end = Algebra.plus(Expr.of(offset), Expr.of(count));
    return new Stage(List.of(), rows, at)
        .where(
            row -> {
              Expr place = Folds.count(order.earlier(row, peers, luck));
              return and(
                  not(less(place, Expr.of(offset))),
                  count == Long.MAX_VALUE ? TRUE : less(place, end));
            })
        .bag();
  }

  /** The value of a LIMIT or OFFSET; -1 if it is no constant. */
  static long bound(@Nullable Expression written, long ifNone, Valuation at) {
    Expr value = written == null ? NULL : ScalarTranslator.value(written, at).term();
    BigDecimal number = value.number();
    return value.equals(NULL) ? ifNone : number == null ? -1 : number.longValueExact();
  }

  private static Stage unit(Valuation at) {
    return new Stage(List.of(), List.of(Summand.UNIT), at);
  }

  /**
   * @param filters conditions that each row must later meet, whatever it is joined to. They weed
   *     out the cases of a UNION before joins multiply them.
   */
  private static Stage source(Source source, List<Expression> filters, Valuation at) {
    if (source instanceof Join join) {
      Stage left = source(join.left(), join.kind().keepsRight() ? List.of() : filters, at);
      return join(join.kind(), left, join.right(), join.condition(), filters);
    }
    List<Summand> bag;
    if (source instanceof Scan scan) {
      bag = List.of(at.premises().table(scan.table()).scan());
    } else if (source instanceof Derived derived) {
      bag = bagOrStandIn(derived.query(), at);
    } else if (source instanceof CteScan scan && at.entries().containsKey(scan.cte())) {
      bag = Summand.copy(requireNonNull(at.entries().get(scan.cte())).get(), at.premises());
    } else {
      bag = standIn(Select.allOf(source), at);
    }
    Stage stage = new Stage(List.copyOf(source.columns()), bag, at);
    for (Expression filter : bag.size() > 1 ? filters : List.<Expression>of()) {
      if (filter.all(Subquery.class).isEmpty()
          && source.columns().containsAll(Nodes.freeColumns(filter))) {
        stage = stage.where(filter);
      }
    }
    return stage;
  }

  private static Stage join(
      Join.Kind kind, Stage left, Source source, Expression on, List<Expression> filters) {
    Valuation at = left.outer();
    List<Expression> names = Summand.concat(left.names(), source.columns());
    List<Expression> early =
        Summand.concat(
            kind.keepsLeft() ? List.of() : filters,
            kind.keepsRight() ? List.of() : Expressions.conjuncts(on));
    boolean lateral =
        !(source instanceof Scan) && !Collections.disjoint(Nodes.freeColumns(source), left.names());
    List<Summand> right = lateral ? List.of() : source(source, early, at).bag();
    BiFunction<Summand, Summand, Expr> match =
        (one, other) -> ConditionTranslator.keeps(on, names, one.times(other), at);

    List<List<Summand>> partners = new ArrayList<>();
    for (Summand row : left.bag()) {
      List<Summand> others =
          lateral ? source(source, early, at.with(left.names(), row)).bag() : right;
      partners.add(
          on.equals(Literal.TRUE)
              ? others
              : new Stage(List.of(), others, at).where(other -> match.apply(row, other)).bag());
    }
    List<Summand> joined = new ArrayList<>();
    List<Meaning> nulls = Collections.nCopies(source.columns().size(), Meaning.plain(NULL));
    boolean lookup =
        kind == Join.Kind.LEFT
            && partners.stream()
                .allMatch(bag -> Containment.hasOneRowAtMost(new Reasoner(at.premises()), bag));
    for (int i = 0; i < partners.size(); i++) {
      Summand row = left.bag().get(i);
      List<Summand> own = partners.get(i);
      if (lookup) {
        // It neither adds nor drops a row, so each of its columns is as good as a subquery.
        joined.add(
            row.followedBy(
                IntStream.range(0, nulls.size())
                    .mapToObj(c -> ScalarTranslator.only(own, c, at.premises()))
                    .toList()));
        continue;
      }
      own.forEach(
          other ->
              joined.add(kind == Join.Kind.INNER ? row.times(other) : row.times(other).tagged(0)));
      if (kind.keepsLeft()) {
        joined.add(row.where(not(Folds.exists(own))).followedBy(nulls).tagged(1));
      }
    }
    for (Summand other : kind.keepsRight() ? right : List.<Summand>of()) {
      Expr alone = not(Folds.exists(Summand.filter(left.bag(), row -> match.apply(row, other))));
      List<Meaning> values =
          Summand.concat(
              Collections.nCopies(left.names().size(), Meaning.plain(NULL)), other.values());
      joined.add(other.where(alone).withValues(values).tagged(2));
    }
    if (lateral && kind.keepsRight()) {
      throw new Unprovable("a lateral join that keeps its right side");
    }
    return new Stage(names, joined, at).where(row -> TRUE);
  }

  private static List<Summand> setOperation(SetOperation operation, Valuation at) {
    List<Summand> left = converted(operation.left(), operation.columns(), at);
    List<Summand> right = converted(operation.right(), operation.columns(), at);
    if (operation.operator() == SetOperation.Operator.UNION) {
      List<Summand> both =
          Summand.concat(
              Lists.transform(left, row -> row.tagged(0)),
              Lists.transform(right, row -> row.tagged(1)));
      return operation.all() ? both : Summand.distinct(both);
    } else if (operation.all()) {
      throw new Unprovable(operation.operator() + " ALL");
    }
    boolean keepsShared = operation.operator() == SetOperation.Operator.INTERSECT;
    // Of equal rows, either side's may be the one that is returned.
    List<Summand> distinct = Summand.distinct(Summand.concat(left, right)).subList(0, left.size());
    return new Stage(List.of(), distinct, at)
        .where(
            row -> {
              Expr shared =
                  Folds.exists(
                      Summand.filter(right, other -> same(tuple(other.terms()), row.key())));
              return keepsShared ? shared : not(shared);
            })
        .bag();
  }

  private static List<Summand> converted(Relation side, List<Column> columns, Valuation at) {
    List<Column> own = side.columns();
    List<Expression> values =
        IntStream.range(0, own.size())
            .mapToObj(i -> Conversions.convert(own.get(i), columns.get(i).type()))
            .toList();
    return new Stage(List.copyOf(own), bag(side, at), at).select(values);
  }

  private static List<Summand> bagOrStandIn(Relation query, Valuation at) {
    try {
      return bag(query, at);
    } catch (Unprovable opaque) {
      return standIn(query, at);
    }
  }

  /** A query that stands on its own is equal to one that is written alike, failures and all. */
  static List<Summand> standIn(Relation query, Valuation at) {
    List<Cte.Id> own =
        query.all(With.class).stream().flatMap(with -> with.ctes().stream()).map(Cte::id).toList();
    if (!Nodes.freeColumns(query).isEmpty()
        || !query.all(CteScan.class).stream().allMatch(scan -> own.contains(scan.cte()))
        || query.all(Call.class).stream()
            .anyMatch(call -> call.routine().notation() == Notation.COLLATE)) {
      throw new Unprovable("a subquery that can neither be read nor set apart");
    }
    BaseTable table = at.premises().standIn(query);
    Expr anything = same(Symbol.opaque("what " + table + " does").of(), TRUE);
    at.failsIf(anything);
    at.choosesIf(query, anything);
    return List.of(table.scan());
  }

  private static Select allOf(Cte cte) {
    return Select.allOf(
        new CteScan(cte.id(), "", cte.query().columns().stream().map(Column::fresh).toList()));
  }
}
