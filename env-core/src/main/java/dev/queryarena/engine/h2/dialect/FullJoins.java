package dev.queryarena.engine.h2.dialect;

import com.google.common.collect.Lists;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Case;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Cte;
import dev.queryarena.sql.model.CteScan;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Exists;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Frame;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Join;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Not;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import dev.queryarena.sql.model.SetOperation.Operator;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.Window;
import dev.queryarena.sql.model.With;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The part of {@link Lowering} for FULL JOIN: a left join, and the right rows without a partner.
 */
final class FullJoins {
  private static final String ALIAS = "full";

  private FullJoins() {}

  static Source lower(Join join) {
    Expression condition = join.condition();
    List<Expression> equalities =
        Expressions.conjuncts(condition).stream().filter(part -> pairs(part, join)).toList();
    BeyondH2.unless(
        condition instanceof Literal || !equalities.isEmpty(),
        "a FULL JOIN without an equality of its sides, which PostgreSQL may reject too");
    boolean swap = holdsFullJoin(join.right()) && !holdsFullJoin(join.left());
    Source left = swap ? join.right() : join.left();
    List<Cte> ctes = new ArrayList<>();
    Source right = shared(swap ? join.left() : join.right(), ctes);
    List<Expression> keys =
        right.columns().stream()
            .filter(Nodes.freeColumns(condition)::contains)
            .map(Expression.class::cast)
            .toList();
    Relation rows =
        holdsFullJoin(left)
                && !equalities.isEmpty()
                && Expressions.types(keys).stream().allMatch(H2Types::isOrdered)
            ? inOnePass(join, left, right, equalities.get(0), keys)
            : byLookingUp(join, shared(left, ctes), right);
    return new Derived(new With(ctes, rows), ALIAS);
  }

  private static boolean holdsFullJoin(Source side) {
    return side.all(Derived.class).stream().anyMatch(part -> part.alias().equals(ALIAS));
  }

  private static Relation byLookingUp(Join join, Source left, Source right) {
    Select partners = Select.of(List.of(), List.of(left)).withWhere(join.condition());
    return new SetOperation(
        Operator.UNION,
        true,
        Lowering.passing(join.columns(), new Join(Join.Kind.LEFT, left, right, join.condition())),
        padded(join, right).withWhere(new Not(new Exists(partners))),
        join.columns());
  }

  /**
   * Each look-up would run the earlier joins of a chain anew. So all the right rows are added, and
   * a window drops those whose keys have met the condition in the left join.
   */
  private static Relation inOnePass(
      Join join, Source left, Source right, Expression equality, List<Expression> keys) {
    Expression met =
        Expressions.caseOf(
            List.of(new Case.When(equality, new Is(join.condition(), Is.Test.TRUE))),
            Literal.FALSE);
    Select joined =
        adding(
            Lowering.passing(
                join.columns(), new Join(Join.Kind.LEFT, left, right, join.condition())),
            met);
    Select added = adding(padded(join, right), Literal.nullOf(Type.BOOLEAN));
    List<Column> columns = joined.columns();
    Column paired = columns.get(columns.size() - 1);
    Select marked =
        adding(
            Lowering.passing(
                columns,
                new Derived(new SetOperation(Operator.UNION, true, joined, added, columns), "")),
            Expressions.over(new Window(keys, List.of(), Frame.DEFAULT), "bool_or", paired));
    Column taken = marked.columns().get(columns.size());
    return Lowering.passing(join.columns(), new Derived(marked, ""))
        .withWhere(
            Expressions.or(new Is(paired, Is.Test.NOT_NULL), new Is(taken, Is.Test.NOT_TRUE)));
  }

  private static Select adding(Select select, Expression value) {
    return select.withOutputs(
        Stream.concat(select.outputs().stream(), Stream.of(Output.of("paired", value))).toList());
  }

  /** One side's rows, with NULL for the other's columns. */
  private static Select padded(Join join, Source side) {
    return Select.of(
        join.columns().stream()
            .map(
                column ->
                    new Output(
                        column,
                        side.columns().contains(column) ? column : Literal.nullOf(column.type())))
            .toList(),
        List.of(side));
  }

  /** Whether PostgreSQL can hash or merge on it. */
  private static boolean pairs(Expression condition, Join join) {
    if (!(condition instanceof Call equality && equality.is("="))) {
      return false;
    }
    Function<Source, List<Boolean>> reads =
        side ->
            equality.arguments().stream()
                .map(operand -> !Collections.disjoint(Nodes.freeColumns(operand), side.columns()))
                .toList();
    List<Boolean> left = reads.apply(join.left());
    return !left.get(0).equals(left.get(1))
        && reads.apply(join.right()).equals(Lists.reverse(left));
  }

  /** A source that can be written twice without doubling the text. */
  private static Source shared(Source source, List<Cte> ctes) {
    if (source instanceof Scan || source instanceof CteScan) {
      return source;
    }
    Cte.Id id = new Cte.Id("side");
    Relation rows = source instanceof Derived derived ? derived.query() : Select.allOf(source);
    ctes.add(new Cte(id, rows, false, null));
    return new CteScan(id, source.alias(), source.columns());
  }
}
