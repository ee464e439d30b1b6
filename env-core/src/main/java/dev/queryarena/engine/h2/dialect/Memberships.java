package dev.queryarena.engine.h2.dialect;

import com.google.common.collect.Sets;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.function.Routine.Notation;
import dev.queryarena.sql.model.ArrayTest;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Case;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.FunctionScan;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Quantified;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.With;
import dev.queryarena.sql.value.ArrayText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The part of {@link Lowering} for IN, ANY and ALL. */
final class Memberships {
  /** The name of a construct: a column, the value that it stands for, and an expression over it. */
  static final String LET = "let";

  private final Set<Expression> filters = Sets.newIdentityHashSet();

  /** What was equal stays so, as GROUP BY and DISTINCT need it to. */
  private final Map<ArrayTest, Expression> lowered = new HashMap<>();

  /** There, NULL is as good as FALSE. */
  void noteFilter(Expression condition) {
    filters.addAll(Expressions.conjuncts(condition));
  }

  Expression lower(Expression original, UnaryOperator<Node> children) {
    Expression node = (Expression) children.apply(original);
    if (node instanceof Quantified test) {
      return test.operands().size() == 1 || (test.isIn() && filters.contains(original))
          ? quantified(test)
          : rowTest(test);
    }
    return node instanceof ArrayTest test
        ? lowered.computeIfAbsent(test, Memberships::arrayTest)
        : node;
  }

  /** Whether each column that it reads is one that a {@link #LET} inside it names. */
  static boolean readsOnlyItsOwnNames(Expression lowered) {
    return lowered.all(Call.class).stream()
        .filter(call -> call.is(LET))
        .map(call -> call.argument(0))
        .toList()
        .containsAll(Nodes.freeColumns(lowered));
  }

  /** Both sides get the conversions that PostgreSQL's operator implies. */
  private static Expression quantified(Quantified test) {
    List<Expression> operands = new ArrayList<>();
    List<Expression> values = new ArrayList<>();
    List<Column> columns = test.query().columns();
    for (int i = 0; i < columns.size(); i++) {
      Call pair = Expressions.call(test.symbol(), test.operands().get(i), columns.get(i));
      if (!Expressions.isComparison(pair) || !H2Types.hasKey(pair.argument(0).type())) {
        return rowByRow(test);
      }
      List<Expression> sides = H2Types.compared(pair.arguments());
      operands.add(sides.get(0));
      values.add(sides.get(1));
    }
    Relation query = Lowering.computing(values, test.query());
    // H2 makes the query itself distinct, which is at odds with DISTINCT ON and with sort keys.
    if (query instanceof With
        || (query instanceof Select select
            && !(select.distinctOn().isEmpty()
                && (select.order().isEmpty() || !select.limit().isNone())))) {
      query = Select.allOf(new Derived(query, ""));
    }
    return new Quantified(operands, test.symbol(), test.all(), query);
  }

  /** H2 gives up on a row at the sight of a NULL, though its other fields may decide. */
  private static Expression rowTest(Quantified test) {
    // Its test is the quicker, but using both at each level would double the text.
    return test.query().all(Quantified.class).stream()
            .anyMatch(inner -> inner.operands().size() > 1)
        ? rowByRow(test)
        : Expressions.coalesce(quantified(test), rowByRow(test));
  }

  private static Expression rowByRow(Quantified test) {
    return let(
        test.operands(),
        operands -> {
          Quantified each = new Quantified(operands, test.symbol(), test.all(), test.query());
          return holds(each.test(), test.all(), new Derived(test.query(), ""));
        });
  }

  /** Whether a condition holds for all of a source's rows, or else for any. */
  private static Expression holds(Expression condition, boolean all, Source rows) {
    Select truths = Select.of(List.of(Output.of("holds", condition)), List.of(rows));
    return new Quantified(List.of(Literal.TRUE), "=", all, truths);
  }

  private static Expression arrayTest(ArrayTest test) {
    List<Expression> members = members(test.array());
    if (!members.isEmpty()) {
      List<Expression> tests =
          members.stream()
              .<Expression>map(
                  member -> Expressions.call(test.operator(), List.of(test.operand(), member)))
              .toList();
      return test.all() ? Expressions.and(tests) : Expressions.or(tests);
    }
    Column member = new Column("member", ColumnType.of(test.array().type().element()));
    return let(
        List.of(test.operand(), test.array()),
        operands -> {
          Expression array = operands.get(1);
          Source each =
              new FunctionScan(
                  List.of(Expressions.call("unnest", array)), false, "", List.of(member));
          Call condition = Expressions.call(test.operator(), List.of(operands.get(0), member));
          return Expressions.caseOf(
              List.of(
                  new Case.When(
                      new Is(array, Is.Test.NOT_NULL), holds(condition, test.all(), each))),
              Literal.nullOf(Type.BOOLEAN));
        });
  }

  /** None unless they are written out. */
  private static List<Expression> members(Expression array) {
    Type type = array.type().element();
    if (array instanceof Cast cast
        && cast.operand().type().isArray()
        && !cast.sizedType().isSized()) {
      return members(cast.operand()).stream().map(one -> Conversions.convert(one, type)).toList();
    } else if (array instanceof Literal literal && literal.value() instanceof String text) {
      return ArrayText.parse(text).stream()
          .map(one -> Conversions.convert(Literal.untyped(one), type))
          .toList();
    }
    return array instanceof Call call
            && call.routine().notation() == Notation.ARRAY
            && !call.routine().parameters().contains(array.type())
        ? call.arguments()
        : List.of();
  }

  /**
   * An expression over values that are each computed once, and in this place: an aggregate would
   * mean something else in a subquery.
   */
  private static Expression let(
      List<Expression> values, Function<List<Expression>, Expression> over) {
    List<Expression> names =
        values.stream()
            .map(
                value ->
                    value instanceof Column || value instanceof Literal
                        ? value
                        : new Column("value", value.sizedType()))
            .toList();
    Expression result = over.apply(names);
    for (int i = 0; i < values.size(); i++) {
      if (!names.get(i).equals(values.get(i))) {
        List<Expression> parts = List.of(names.get(i), values.get(i), result);
        result =
            new Call(
                Routine.syntactic(LET, Notation.CONSTRUCT, Expressions.types(parts), result.type()),
                parts);
      }
    }
    return result;
  }
}
