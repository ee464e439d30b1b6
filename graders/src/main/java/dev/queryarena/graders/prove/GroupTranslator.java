package dev.queryarena.graders.prove;

import static dev.queryarena.graders.prove.Expr.FALSE;
import static dev.queryarena.graders.prove.Expr.NULL;
import static dev.queryarena.graders.prove.Expr.ONE;
import static dev.queryarena.graders.prove.Expr.TRUE;
import static dev.queryarena.graders.prove.Logic.and;
import static dev.queryarena.graders.prove.Logic.choose;
import static dev.queryarena.graders.prove.Logic.less;
import static dev.queryarena.graders.prove.Logic.not;
import static dev.queryarena.graders.prove.Logic.same;
import static dev.queryarena.graders.prove.Logic.tuple;

import com.google.common.collect.Lists;
import dev.queryarena.graders.prove.Expr.Kind;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.analysis.Effects;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Frame;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.Window;
import dev.queryarena.sql.model.WindowCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Translates aggregates, with GROUP BY or with OVER. Each becomes a fold over a copy of the rows,
 * which is just what a correlated subquery becomes.
 */
final class GroupTranslator {
  private GroupTranslator() {}

  /** The groups, each stood for by any of its rows. */
  static Stage group(Select select, Stage input) {
    List<Expression> keys = select.groupKeys();
    boolean plain = select.groupingSets().size() == 1;
    if (!plain
        && keys.stream()
            .anyMatch(
                key -> !(key instanceof Column) && keys.containsAll(Nodes.freeColumns(key)))) {
      throw new Unprovable("a grouping key that is made of others");
    }
    List<Aggregate> aggregates = select.aggregates().stream().distinct().toList();
    List<Call> groupings =
        select.results().stream()
            .flatMap(result -> Nodes.outsideSubqueries(result, Call.class).stream())
            .filter(call -> call.is("grouping"))
            .toList();
    List<Summand> keyed = Summand.distinct(input.select(keys));
    Premises premises = input.outer().premises();
    List<List<Summand>> members =
        aggregates.stream()
            .map(each -> Summand.copy(members(each, keys, input), premises))
            .toList();

    List<Summand> groups = new ArrayList<>();
    for (int tag = 0; tag < select.groupingSets().size(); tag++) {
      List<Expression> set = select.groupingSets().get(tag);
      List<Integer> places =
          IntStream.range(0, keys.size()).filter(i -> set.contains(keys.get(i))).boxed().toList();
      Function<Summand, Expr> keyOf = row -> tuple(places.stream().map(row::term).toList());
      for (int i = 0; i < (set.isEmpty() ? 1 : keyed.size()); i++) {
        Summand group = set.isEmpty() ? Summand.UNIT : keyed.get(i);
        List<Meaning> values = new ArrayList<>();
        if (plain && !set.isEmpty()) {
          // The binder lets other columns be used only where a primary key is grouped.
          values.addAll(input.bag().get(i).values());
        }
        for (int k = 0; k < keys.size(); k++) {
          values.add(places.contains(k) ? group.values().get(k) : Meaning.plain(NULL));
        }
        Expr key = keyOf.apply(group);
        for (int a = 0; a < aggregates.size(); a++) {
          List<Summand> own = Summand.filter(members.get(a), row -> same(keyOf.apply(row), key));
          values.add(
              aggregate(
                  aggregates.get(a),
                  dropping(keys.size(), own),
                  input.outer().where(group.condition())));
        }
        groupings.forEach(call -> values.add(grouping(call, set)));
        Summand row = group.withKey(key).withValues(values);
        groups.add(plain ? row : row.tagged(tag));
      }
    }
    List<Expression> names = new ArrayList<>(plain && !keys.isEmpty() ? input.names() : List.of());
    Stream.of(keys, aggregates, groupings).forEach(names::addAll);
    return new Stage(names, groups, input.outer());
  }

  /** The rows, with the value of one more window function. */
  static Stage window(WindowCall call, Stage stage) {
    Window window = call.window();
    Frame frame = window.frame();
    BagOrder order = new BagOrder(window.partition().size(), window.order());
    List<Expression> sorting = BagOrder.columns(window.partition(), window.order());
    List<Summand> rows = stage.select(sorting);
    Valuation at = stage.outer();
    Premises premises = at.premises();
    boolean counts = call.is("rank") || call.is("dense_rank") || call.is("row_number");
    boolean whole = frame.end() == Frame.Edge.UNBOUNDED_FOLLOWING;
    boolean running = frame.end() == Frame.Edge.CURRENT_ROW;
    boolean folds =
        call.routine().has(Trait.AGGREGATE)
            && !call.routine().has(Trait.ORDER_SENSITIVE)
            && frame.start() == Frame.Edge.UNBOUNDED_PRECEDING
            && frame.exclusion() == Frame.Exclusion.NO_OTHERS
            && (whole || running);
    boolean byRows = frame.unit() == Frame.Unit.ROWS && !(folds && whole);
    Function<Summand, Expr> luck =
        call.routine().has(Trait.ORDER_SENSITIVE) || (byRows && !counts)
            ? order.tieBreaker(rows, call, at)
            : row -> FALSE;
    Aggregate aggregate =
        new Aggregate(call.routine(), call.arguments(), false, List.of(), call.filter());
    List<Summand> peers =
        Summand.copy(
            folds
                ? members(aggregate, sorting, stage)
                : counts ? rows : operands(call, sorting, stage),
            premises);

    List<Meaning> values = new ArrayList<>();
    for (Summand row : rows) {
      List<Summand> partition = Summand.filter(peers, peer -> order.together(peer, row));
      if (counts) {
        List<Summand> earlier = order.earlier(row, peers, luck);
        if (call.is("dense_rank")) {
          earlier = earlier.stream().map(peer -> peer.withKey(order.keysOf(peer))).toList();
        }
        values.add(Meaning.plain(Algebra.plus(ONE, Folds.count(earlier))));
      } else if (folds) {
        Function<Summand, Expr> inFrame =
            peer ->
                whole
                    ? TRUE
                    : not(order.before(row, peer, less(luck.apply(row), luck.apply(peer))));
        values.add(
            aggregate(
                aggregate,
                dropping(order.width(), Summand.filter(partition, inFrame)),
                at.where(row.condition())));
      } else {
        // Whatever the function is, it sees only its partition, the order, and which row it is at.
        List<Summand> seen = new ArrayList<>();
        for (Summand peer : partition) {
          List<Expr> terms = peer.terms().subList(order.partition(), peer.values().size());
          Expr here = choose(same(peer.key(), row.key()), TRUE, FALSE);
          seen.add(peer.withTerms(Summand.concat(terms, List.of(here, luck.apply(peer)))));
        }
        String name =
            List.of(order.directions(), frame.unit(), frame.start(), frame.end(), frame.exclusion())
                + ScalarTranslator.name(call.routine())
                + Expressions.types(
                    Summand.concat(
                        Lists.transform(window.order(), SortKey::value), offsets(frame)));
        boolean fails =
            Effects.failsOnItsOperands(call)
                || !offsets(frame).stream().allMatch(GroupTranslator::isSize);
        at.risks().hasLooseEnds |= call.type().isFloat() || !offsets(frame).isEmpty();
        values.add(opaque(name, seen, call, fails, at.where(row.condition())));
      }
    }
    return stage.plus(call, values);
  }

  private static boolean isSize(Expression offset) {
    return offset instanceof Literal literal && literal.value() instanceof Long size && size >= 0;
  }

  private static List<Expression> offsets(Frame frame) {
    return Stream.of(frame.startOffset(), frame.endOffset()).filter(Objects::nonNull).toList();
  }

  /** Each row's leading columns, and then all else that an unknown window function may read. */
  private static List<Summand> operands(WindowCall call, List<Expression> leading, Stage stage) {
    List<Expression> read = new ArrayList<>(call.arguments());
    read.add(call.filter());
    read.addAll(offsets(call.window().frame()));
    return withOperands(stage, leading, read);
  }

  /** The rows that pass the FILTER, with the leading columns and then what is aggregated. */
  private static List<Summand> members(Aggregate aggregate, List<Expression> leading, Stage input) {
    Stage passing =
        aggregate.filter().equals(Literal.TRUE)
            ? input
            : input.where(row -> ConditionTranslator.holds(aggregate.filter(), input.at(row)));
    if (isInterpreted(aggregate)) {
      return passing.select(Summand.concat(leading, aggregate.arguments()));
    } else if (aggregate.routine().has(Trait.WITHIN_GROUP)
        && !aggregate.arguments().stream().allMatch(Literal.class::isInstance)) {
      throw new Unprovable("an argument of WITHIN GROUP that is no constant");
    }
    List<Expression> sorting = BagOrder.columns(List.of(), aggregate.order());
    boolean values = aggregate.routine().has(Trait.WITHIN_GROUP);
    return withOperands(
        passing,
        Summand.concat(leading, sorting),
        values ? Summand.concat(aggregate.arguments(), sorting) : aggregate.arguments());
  }

  private static List<Summand> withOperands(
      Stage stage, List<Expression> leading, List<Expression> read) {
    List<Summand> selected = stage.select(leading);
    List<Summand> rows = new ArrayList<>();
    for (Summand row : stage.bag()) {
      Expr operands = tuple(ScalarTranslator.operands(read, stage.at(row)));
      rows.add(selected.get(rows.size()).followedBy(List.of(new Meaning(operands, null))));
    }
    return rows;
  }

  private static boolean isInterpreted(Aggregate aggregate) {
    boolean adds = aggregate.is("sum") || aggregate.is("avg");
    return aggregate.order().isEmpty()
        && (aggregate.is("count")
            || extreme(aggregate) != null
            || (adds && Encoding.isExactNumber(aggregate.type())));
  }

  private static @Nullable Kind extreme(Aggregate aggregate) {
    if (aggregate.is("min") || aggregate.is("bool_and") || aggregate.is("every")) {
      return Kind.MIN;
    }
    return aggregate.is("max") || aggregate.is("bool_or") ? Kind.MAX : null;
  }

  private static Meaning aggregate(Aggregate aggregate, List<Summand> rows, Valuation at) {
    Premises premises = at.premises();
    if (!isInterpreted(aggregate)) {
      return unknownAggregate(aggregate, rows, at);
    }
    List<Summand> members = rows.stream().map(Summand::pinned).toList();
    List<Summand> present =
        Summand.filter(members, row -> and(Lists.transform(row.terms(), Logic::notNull)));
    Kind extreme = extreme(aggregate);
    if (extreme != null) {
      return new Meaning(
          Folds.extreme(extreme, members, premises),
          Meaning.commonForm(Lists.transform(members, row -> row.values().get(0))));
    }
    List<Summand> bag = aggregate.distinct() ? Summand.distinct(present) : present;
    if (aggregate.is("count")) {
      return Meaning.plain(Folds.count(bag));
    }
    // A sum has as many digits as its longest term.
    Expr form = Meaning.commonForm(Lists.transform(bag, row -> row.values().get(0)));
    if (form == null && bag.stream().allMatch(row -> row.values().get(0).form() != null)) {
      List<Summand> forms =
          Lists.transform(bag, row -> row.withTerms(List.of(row.values().get(0).knownForm())));
      form = Folds.extreme(Kind.MAX, forms, premises);
    }
    Meaning sum = new Meaning(choose(Folds.exists(bag), Folds.total(bag, premises), NULL), form);
    return aggregate.is("sum")
        ? sum
        : ScalarTranslator.divide(sum, Meaning.plain(Folds.count(bag)));
  }

  private static Meaning unknownAggregate(
      Aggregate aggregate, List<Summand> members, Valuation at) {
    BagOrder order = new BagOrder(0, aggregate.order());
    List<Summand> bag = members;
    if (aggregate.distinct()) {
      if (!aggregate.arguments().stream()
          .allMatch(each -> Encoding.fixedForm(each.sizedType()) != null)) {
        throw new Unprovable("it matters which of some equal values the engine picks");
      }
      bag = Summand.distinct(members);
    }
    if (aggregate.routine().has(Trait.ORDER_SENSITIVE)) {
      BiFunction<Summand, Summand, Expr> differ =
          (one, other) ->
              and(
                  order.tied(one, other),
                  not(same(one.term(order.width()), other.term(order.width()))));
      at.choosesIf(aggregate, Folds.anyTwo(bag, differ, at.premises()));
    }
    at.risks().hasLooseEnds |= aggregate.type().isFloat() || aggregate.type().equals(Type.INTERVAL);
    String name = ScalarTranslator.name(aggregate.routine()) + order.directions();
    if (aggregate.routine().has(Trait.WITHIN_GROUP)) {
      name += aggregate.arguments();
    }
    return opaque(name, bag, aggregate, Effects.failsOnItsOperands(aggregate), at);
  }

  private static Meaning opaque(
      String name, List<Summand> bag, Expression call, boolean fails, Valuation at) {
    Expr fold = Folds.opaque(name, bag);
    if (fails) {
      at.failsIf(same(Folds.opaque("failure of " + name, bag), TRUE));
    }
    Expr form = Encoding.fixedForm(ColumnType.of(call.type()));
    return new Meaning(fold, form != null ? form : Folds.opaque("form of " + name, bag));
  }

  private static Meaning grouping(Call call, List<Expression> set) {
    long bits = 0;
    for (Expression key : call.arguments()) {
      bits = 2 * bits + (set.contains(key) ? 0 : 1);
    }
    return Meaning.plain(Expr.of(bits));
  }

  static List<Summand> dropping(int leading, List<Summand> bag) {
    return bag.stream()
        .map(row -> row.withValues(row.values().subList(leading, row.values().size())))
        .toList();
  }
}
