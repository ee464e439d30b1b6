package dev.queryarena.graders.prove;

import static dev.queryarena.graders.prove.Expr.FALSE;
import static dev.queryarena.graders.prove.Expr.NULL;
import static dev.queryarena.graders.prove.Expr.TRUE;
import static dev.queryarena.graders.prove.Logic.and;
import static dev.queryarena.graders.prove.Logic.choose;
import static dev.queryarena.graders.prove.Logic.isNull;
import static dev.queryarena.graders.prove.Logic.less;
import static dev.queryarena.graders.prove.Logic.not;
import static dev.queryarena.graders.prove.Logic.notNull;
import static dev.queryarena.graders.prove.Logic.or;
import static dev.queryarena.graders.prove.Logic.same;

import com.google.common.collect.Lists;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.function.Routine.Notation;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.And;
import dev.queryarena.sql.model.ArrayTest;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Condition;
import dev.queryarena.sql.model.DistinctFrom;
import dev.queryarena.sql.model.Exists;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.InList;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Not;
import dev.queryarena.sql.model.Or;
import dev.queryarena.sql.model.Quantified;
import dev.queryarena.sql.model.RowComparison;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Translates conditions, which have three values, to pairs of formulas. */
final class ConditionTranslator {
  /** When a condition is true, and when it is false. It is NULL where neither holds. */
  record Truth(Expr yes, Expr no) {
    static Truth of(Expr yes) {
      return new Truth(yes, not(yes));
    }

    static Truth ofValue(Expr value) {
      return new Truth(same(value, TRUE), same(value, FALSE));
    }

    static Truth all(List<Truth> truths) {
      return new Truth(
          and(Lists.transform(truths, Truth::yes)), or(Lists.transform(truths, Truth::no)));
    }

    static Truth any(List<Truth> truths) {
      return all(Lists.transform(truths, Truth::negated)).negated();
    }

    Truth negated() {
      return new Truth(no, yes);
    }

    Expr value() {
      return choose(yes, TRUE, no.equals(not(yes)) ? FALSE : choose(no, FALSE, NULL));
    }
  }

  private ConditionTranslator() {}

  static Expr holds(Expression condition, Valuation at) {
    return truth(condition, at).yes();
  }

  /** A planner may test a filter before any other, so the row's own are only beside it. */
  static Expr keeps(Expression filter, List<Expression> names, Summand row, Valuation at) {
    int before = at.risks().failures.size();
    Expr holds = holds(filter, at.with(names, row));
    at.risks().standBeside(before, row.condition());
    return holds;
  }

  /** Whether it has a translation here that says more than that it is a value. */
  static boolean interprets(Expression expression) {
    return expression instanceof Condition
        || (expression instanceof Call call
            && (call.is("!~~") || call.is("!~~*") || isComparison(call)));
  }

  static Truth truth(Expression condition, Valuation at) {
    at.premises().spend(1);
    if (!interprets(condition) || at.find(condition) != null) {
      return Truth.ofValue(term(condition, at));
    } else if (condition instanceof And and) {
      return Truth.all(operands(and.operands(), Truth::yes, at));
    } else if (condition instanceof Or or) {
      return Truth.any(operands(or.operands(), Truth::no, at));
    } else if (condition instanceof Not not) {
      return truth(not.operand(), at).negated();
    } else if (condition instanceof Is is) {
      return Truth.of(test(is, at));
    } else if (condition instanceof DistinctFrom test) {
      require(test.left(), test.right());
      return Truth.of(not(same(term(test.left(), at), term(test.right(), at))));
    } else if (condition instanceof InList in) {
      return in(in, at);
    } else if (condition instanceof RowComparison rows) {
      return truth(rows.expanded(), at);
    } else if (condition instanceof Exists exists) {
      return Truth.of(Folds.exists(RelationTranslator.bagForExistence(exists.query(), at)));
    } else if (condition instanceof Quantified test) {
      return quantified(test, at);
    } else if (condition instanceof ArrayTest test) {
      return arrayTest(test, at);
    }
    Call call = (Call) condition;
    String name = call.routine().name();
    return isComparison(call)
        ? compare(name, term(call.argument(0), at), term(call.argument(1), at))
        : truth(Expressions.call(name.substring(1), call.arguments()), at).negated();
  }

  static Truth compare(String symbol, Expr left, Expr right) {
    Expr holds =
        switch (symbol) {
          case "=" -> same(left, right);
          case "<>" -> not(same(left, right));
          case "<" -> less(left, right);
          case ">=" -> not(less(left, right));
          case ">" -> less(right, left);
          case "<=" -> not(less(right, left));
          default -> throw new Unprovable("the comparison " + symbol);
        };
    Expr known = and(notNull(left), notNull(right));
    return new Truth(and(known, holds), and(known, not(holds)));
  }

  /** Those that cannot fail are what shields those that can, in the plans that usually run. */
  private static List<Truth> operands(
      List<Expression> operands, Function<Truth, Expr> goesOn, Valuation at) {
    List<Risks.Risk> failures = at.risks().failures;
    int first = failures.size();
    List<Truth> truths = new ArrayList<>();
    List<Expr> shields = new ArrayList<>();
    for (Expression operand : operands) {
      int before = failures.size();
      Truth truth = truth(operand, at);
      truths.add(truth);
      shields.add(failures.size() == before ? goesOn.apply(truth) : TRUE);
    }
    if (failures.size() > first) {
      at.risks().standBeside(first, and(shields));
    }
    return truths;
  }

  private static boolean isComparison(Call call) {
    return Expressions.isComparison(call)
        && Encoding.comparable(call.argument(0).type(), call.argument(1).type());
  }

  private static Expr test(Is is, Valuation at) {
    if (is.operand().type().isOpaque()) {
      // A composite value may be neither NULL nor NOT NULL.
      return same(Symbol.opaque("is " + is.test()).of(term(is.operand(), at)), TRUE);
    }
    return switch (is.test()) {
      case NULL -> isNull(term(is.operand(), at));
      case NOT_NULL -> notNull(term(is.operand(), at));
      case TRUE -> holds(is.operand(), at);
      case NOT_TRUE -> not(holds(is.operand(), at));
      case FALSE -> truth(is.operand(), at).no();
      case NOT_FALSE -> not(truth(is.operand(), at).no());
    };
  }

  private static Truth in(InList in, Valuation at) {
    Expr operand = term(in.operand(), at);
    List<Expr> matches = new ArrayList<>();
    List<Expr> misses = new ArrayList<>();
    for (Expression each : in.values()) {
      Truth equal;
      if (Encoding.comparable(in.operand().type(), each.type())) {
        Expr value = term(each, at);
        Expr same = same(operand, value);
        equal = new Truth(and(notNull(value), same), and(notNull(value), not(same)));
      } else {
        equal = truth(Expressions.call("=", in.operand(), each), at);
      }
      matches.add(equal.yes());
      misses.add(equal.no());
    }
    return new Truth(and(notNull(operand), or(matches)), and(notNull(operand), and(misses)));
  }

  private static Truth quantified(Quantified test, Valuation at) {
    Expression comparison = test.test();
    List<Summand> decisive = new ArrayList<>();
    List<Summand> doubtful = new ArrayList<>();
    for (Summand row : RelationTranslator.bag(test.query(), at)) {
      Truth truth = truth(comparison, at.with(test.query().columns(), row));
      truth = test.all() ? truth.negated() : truth;
      decisive.add(row.where(truth.yes()));
      doubtful.add(row.where(not(truth.no())));
    }
    Truth any = new Truth(Folds.exists(decisive), not(Folds.exists(doubtful)));
    return test.all() ? any.negated() : any;
  }

  private static Truth arrayTest(ArrayTest test, Valuation at) {
    Routine operator = test.operator();
    if (operator.has(Trait.USER_DEFINED)) {
      throw new Unprovable("an operator that is not known");
    } else if (test.array() instanceof Call array
        && array.routine().notation() == Notation.ARRAY
        && array.arguments().stream().noneMatch(element -> element.type().isArray())) {
      List<Truth> each =
          array.arguments().stream()
              .map(element -> truth(new Call(operator, List.of(test.operand(), element)), at))
              .toList();
      return test.all() ? Truth.all(each) : Truth.any(each);
    }
    Symbol symbol =
        new Symbol(ScalarTranslator.name(operator) + test.all(), false, false, Type.BOOLEAN, null);
    return Truth.ofValue(
        ScalarTranslator.applied(symbol, test, List.of(test.operand(), test.array()), at).term());
  }

  static void require(Expression one, Expression other) {
    if (!Encoding.comparable(one.type(), other.type())) {
      throw new Unprovable("a comparison of " + one.type() + " and " + other.type());
    }
  }

  private static Expr term(Expression expression, Valuation at) {
    return ScalarTranslator.value(expression, at).term();
  }
}
