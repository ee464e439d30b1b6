package dev.queryarena.graders.search.generate;

import dev.queryarena.schema.FunctionDef;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.bind.Binder;
import dev.queryarena.sql.eval.Evaluator;
import dev.queryarena.sql.eval.ValueCasts;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.And;
import dev.queryarena.sql.model.ArrayTest;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Case;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Condition;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Cte;
import dev.queryarena.sql.model.CteScan;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.DistinctFrom;
import dev.queryarena.sql.model.Exists;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.InList;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Join;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Not;
import dev.queryarena.sql.model.Or;
import dev.queryarena.sql.model.Quantified;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.RowComparison;
import dev.queryarena.sql.model.Scalar;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import dev.queryarena.sql.model.Values;
import dev.queryarena.sql.model.WindowCall;
import dev.queryarena.sql.model.With;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.value.CannotTell;
import dev.queryarena.sql.value.SqlFailure;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Writes a model in the few forms that rows are planted for. Constants are computed, and the
 * schema's functions and each use of an entry of WITH are written out. Conditions are made of AND,
 * OR, NOT, IS TRUE, EXISTS and atoms. A WITH remains only as the mark of a recursion, in which a
 * scan of an entry reads the last round.
 */
final class SearchForm {
  /** Entries or functions that each use the last one twice would otherwise unfold without end. */
  private static final int MAX_NODES = 30_000;

  private static final int MAX_BODIES = 60;

  private final Schema schema;
  private final Evaluator evaluator;
  private final Map<Cte.Id, Cte> ctes = new HashMap<>();
  private final Set<Cte.Id> underway = new HashSet<>();
  private int nodes;
  private int bodies;

  private SearchForm(Schema schema) {
    this.schema = schema;
    this.evaluator = evaluator(schema);
  }

  /** One that may steer a search. */
  static Evaluator evaluator(Schema schema) {
    return Evaluator.lenient(
        schema, LocalDateTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.HOURS));
  }

  static Relation of(Relation query, Schema schema) {
    return (Relation) new SearchForm(schema).rewrite(query);
  }

  static Expression of(Expression expression, Schema schema) {
    return (Expression) new SearchForm(schema).rewrite(expression);
  }

  /** The literal that a function of literals comes to, or else the node itself. */
  static Node folded(Node node, Evaluator evaluator, Schema schema) {
    boolean closed =
        node instanceof Scalar scalar
            ? scalar.query() instanceof Select select && select.from().isEmpty()
            : (node instanceof Call || node instanceof Cast)
                && Operation.operandsOf((Expression) node).stream()
                    .allMatch(Literal.class::isInstance);
    if (!closed) {
      return node;
    }
    Expression constant = (Expression) node;
    try {
      Object value =
          evaluator.formula(constant, List.of()).value(Snapshot.empty(schema), List.of());
      return new Literal(constant.type(), ValueCasts.toRow(value, constant.type()));
    } catch (CannotTell | SqlFailure noValue) {
      return node;
    }
  }

  private Node rewrite(Node root) {
    return Nodes.descend(
        root,
        (node, children) -> {
          nodes++;
          if (node instanceof With with) {
            with.ctes().forEach(cte -> ctes.put(cte.id(), cte));
            return rewrite(with.body());
          } else if (node instanceof CteScan scan && !underway.contains(scan.cte())) {
            return new Derived(unfold(scan), scan.alias());
          } else if (node instanceof Call call && call.routine().has(Trait.USER_DEFINED)) {
            return body(call).map(this::rewrite).orElseGet(() -> children.apply(node));
          }
          return simplify(children.apply(node));
        });
  }

  private Relation unfold(CteScan scan) {
    Cte cte = ctes.get(scan.cte());
    if (cte == null || nodes > MAX_NODES) {
      return new Values(List.of(), scan.columns());
    }
    underway.add(cte.id());
    Relation query = (Relation) rewrite(Nodes.copy(cte.query()).withColumns(scan.columns()));
    underway.remove(cte.id());
    return cte.recursive() && query instanceof SetOperation ? new With(List.of(), query) : query;
  }

  private Optional<Expression> body(Call call) {
    for (FunctionDef function : schema.functions()) {
      if (function.name().equals(call.routine().name())
          && function.parameters().equals(call.routine().parameters())
          && function.body() != null
          && nodes <= MAX_NODES
          && ++bodies <= MAX_BODIES) {
        Map<Column, Expression> arguments = new LinkedHashMap<>();
        for (int i = 0; i < call.arguments().size(); i++) {
          Expression argument = call.argument(i);
          arguments.put(
              new Column(function.parameterNames().get(i), argument.sizedType()), argument);
        }
        try {
          List<Column> parameters = List.copyOf(arguments.keySet());
          Expression body = Binder.expression(function.body(), schema, function.name(), parameters);
          return Optional.of(Nodes.replace(Conversions.convert(body, call.type()), arguments));
        } catch (SqlError unreadable) {
          return Optional.empty();
        }
      }
    }
    return Optional.empty();
  }

  /** Its children have the form already. */
  private Node simplify(Node node) {
    if (node instanceof Select select) {
      return select.withWhere(condition(select.where())).withHaving(condition(select.having()));
    } else if (node instanceof Join join) {
      return new Join(join.kind(), join.left(), join.right(), condition(join.condition()));
    } else if (node instanceof Case choice) {
      return new Case(
          choice.branches().stream()
              .map(when -> new Case.When(condition(when.condition()), when.result()))
              .toList(),
          choice.otherwise());
    } else if (node instanceof Aggregate call) {
      List<Expression> arguments = filtered(call.arguments(), call.filter());
      return new Aggregate(call.routine(), arguments, call.distinct(), call.order(), Literal.TRUE);
    } else if (node instanceof WindowCall call) {
      List<Expression> arguments = filtered(call.arguments(), call.filter());
      return new WindowCall(call.routine(), arguments, Literal.TRUE, call.window());
    }
    return node instanceof Condition test ? simplify(test) : folded(node, evaluator, schema);
  }

  private Expression simplify(Condition node) {
    if (node instanceof And and) {
      return Expressions.and(and.operands().stream().map(SearchForm::condition).toList());
    } else if (node instanceof Or or) {
      return Expressions.or(or.operands().stream().map(SearchForm::condition).toList());
    } else if (node instanceof Not not) {
      return Expressions.not(condition(not.operand()));
    } else if (node instanceof Is is) {
      return test(is.operand(), is.test());
    } else if (node instanceof InList in) {
      return Expressions.or(in.values().stream().map(value -> equal(in.operand(), value)).toList());
    } else if (node instanceof RowComparison rows) {
      return rows.expanded();
    } else if (node instanceof DistinctFrom test) {
      Expression bothNull =
          new And(List.of(new Is(test.left(), Is.Test.NULL), new Is(test.right(), Is.Test.NULL)));
      return test(new Or(List.of(equal(test.left(), test.right()), bothNull)), Is.Test.NOT_TRUE);
    } else if (node instanceof Quantified any) {
      Expression holds = any.test() instanceof RowComparison rows ? rows.expanded() : any.test();
      Select witness = Select.of(List.of(), List.of(new Derived(any.query(), "")));
      return any.all()
          ? new Not(new Exists(witness.withWhere(Expressions.not(holds))))
          : new Exists(witness.withWhere(holds));
    }
    return node instanceof ArrayTest test ? byElement(test) : node;
  }

  private static Expression test(Expression operand, Is.Test test) {
    return switch (test) {
      case NULL -> new Is(operand, test);
      case TRUE -> new Is(condition(operand), test);
      case FALSE -> new Is(Expressions.not(condition(operand)), Is.Test.TRUE);
      case NOT_NULL -> new Not(test(operand, Is.Test.NULL));
      case NOT_TRUE -> new Not(test(operand, Is.Test.TRUE));
      case NOT_FALSE -> new Not(test(operand, Is.Test.FALSE));
    };
  }

  private static Expression byElement(ArrayTest test) {
    Type type = test.operator().parameters().get(1);
    List<Expression> elements = new ArrayList<>();
    if (test.array() instanceof Call array && array.is("array")) {
      array.arguments().stream().filter(e -> e.type().equals(type)).forEach(elements::add);
    } else if (test.array() instanceof Literal array
        && Known.of(array).value() instanceof List<?> all) {
      all.forEach(element -> elements.add(new Literal(type, ValueCasts.toRow(element, type))));
    }
    List<Call> tests =
        elements.stream().map(e -> new Call(test.operator(), List.of(test.operand(), e))).toList();
    return tests.isEmpty() ? test : test.all() ? Expressions.and(tests) : Expressions.or(tests);
  }

  /** There is always a first argument, and it is NULL in the rows that the filter leaves out. */
  private static List<Expression> filtered(List<Expression> arguments, Expression filter) {
    List<Expression> all = new ArrayList<>(arguments.isEmpty() ? List.of(Literal.TRUE) : arguments);
    if (!Literal.TRUE.equals(filter)) {
      Case.When kept = new Case.When(condition(filter), all.get(0));
      all.set(0, new Case(List.of(kept), Literal.nullOf(kept.result().type())));
    }
    return all;
  }

  /** A bare column or the like becomes a comparison, which can be aimed at. */
  private static Expression condition(Expression truth) {
    return truth instanceof Condition || truth instanceof Call || truth instanceof Literal
        ? truth
        : equal(truth, Literal.TRUE);
  }

  private static Expression equal(Expression left, Expression right) {
    return Expressions.call("=", left, right);
  }
}
