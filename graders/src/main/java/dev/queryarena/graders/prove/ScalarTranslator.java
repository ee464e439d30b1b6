package dev.queryarena.graders.prove;

import static dev.queryarena.graders.prove.Expr.NULL;
import static dev.queryarena.graders.prove.Expr.ONE;
import static dev.queryarena.graders.prove.Expr.TRUE;
import static dev.queryarena.graders.prove.Expr.ZERO;
import static dev.queryarena.graders.prove.Logic.and;
import static dev.queryarena.graders.prove.Logic.choose;
import static dev.queryarena.graders.prove.Logic.isNull;
import static dev.queryarena.graders.prove.Logic.less;
import static dev.queryarena.graders.prove.Logic.not;
import static dev.queryarena.graders.prove.Logic.notNull;
import static dev.queryarena.graders.prove.Logic.or;
import static dev.queryarena.graders.prove.Logic.same;
import static dev.queryarena.graders.prove.Logic.tuple;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.queryarena.graders.prove.Expr.Kind;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.analysis.Effects;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.function.Routine.Notation;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Case;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Parameter;
import dev.queryarena.sql.model.Scalar;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;

/** Translates values. What it does not know becomes a function that is equal only to itself. */
final class ScalarTranslator {
  private static final Symbol DIVIDE = Symbol.plain("/ numeric");
  private static final Symbol DIVIDE_WHOLE = new Symbol("/", true, true, Type.BIGINT, null);
  private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "abs");

  /** On numbers, these give equal results for equal arguments, whatever their forms. */
  private static final Set<String> BLIND_TO_FORMS =
      Set.of("+", "-", "*", "/", "abs", "round", "floor", "ceil", "sign");

  private ScalarTranslator() {}

  static Meaning value(Expression expression, Valuation at) {
    at.premises().spend(1);
    Type type = expression.type();
    if ((type.isArray() ? type.element() : type).equals(Type.RECORD)) {
      throw new Unprovable("a record");
    }
    Meaning known = at.find(expression);
    if (known != null) {
      return known;
    } else if (expression instanceof Literal literal) {
      return ConstantTranslator.of(literal);
    } else if (expression instanceof Parameter parameter) {
      Symbol symbol = Symbol.opaque("$" + parameter.number() + " " + type.name());
      return shaped(symbol.of(), parameter.sizedType());
    } else if (ConditionTranslator.interprets(expression)) {
      return Meaning.plain(ConditionTranslator.truth(expression, at).value());
    } else if (expression instanceof Case choice) {
      return branches(choice, at);
    } else if (expression instanceof Scalar scalar) {
      List<Summand> bag = RelationTranslator.bag(scalar.query(), at);
      if (!Containment.hasOneRowAtMost(new Reasoner(at.premises()), bag)) {
        at.failsIf(Folds.anyTwo(bag, (one, other) -> TRUE, at.premises()));
      }
      return only(bag, 0, at.premises());
    } else if (expression instanceof Call call) {
      return ConstantTranslator.folded(call, at.premises().schema).orElseGet(() -> call(call, at));
    } else if (expression instanceof Cast cast) {
      return ConstantTranslator.folded(cast, at.premises().schema).orElseGet(() -> cast(cast, at));
    }
    throw new Unprovable("an expression of the sort " + expression.getClass().getSimpleName());
  }

  /** A column of a bag that has one row at most. The greatest value is then the only one. */
  static Meaning only(List<Summand> bag, int column, Premises premises) {
    List<Meaning> values = bag.stream().map(row -> row.values().get(column)).toList();
    Function<Function<Meaning, Expr>, Expr> greatest =
        part ->
            Folds.extreme(
                Kind.MAX,
                bag.stream()
                    .map(row -> row.withTerms(List.of(part.apply(row.values().get(column)))))
                    .toList(),
                premises);
    Expr form = Meaning.commonForm(values);
    if (form == null && values.stream().allMatch(value -> value.form() != null)) {
      form = greatest.apply(Meaning::knownForm);
    }
    return new Meaning(greatest.apply(Meaning::term), form);
  }

  /** A quotient of decimals has as many digits as the longer operand, if that is very long. */
  static Meaning divide(Meaning dividend, Meaning divisor) {
    Expr digits = longer(dividend.knownForm(), divisor.knownForm());
    return shaped(
        DIVIDE.of(dividend.term(), divisor.term(), tuple(digits)), ColumnType.of(Type.NUMERIC));
  }

  /** The result of a function whose arguments include every form that it can see. */
  static Meaning shaped(Expr result, ColumnType type) {
    Expr form = Encoding.fixedForm(type);
    if (form == null && !result.equals(NULL)) {
      form =
          new Expr(
              Kind.APPLY, Symbol.plain("form of " + result.head), List.of(tuple(result.parts)));
    }
    return new Meaning(result, form);
  }

  static String name(Routine routine) {
    return List.of(
            routine.name(),
            routine.notation(),
            routine.parameters(),
            routine.result(),
            routine.has(Trait.SPREAD))
        .toString();
  }

  /** The arguments' terms and then, if any has a choice of forms, a tuple of those. */
  static List<Expr> operands(List<Expression> arguments, Valuation at) {
    List<Expr> terms = new ArrayList<>();
    List<Expr> forms = new ArrayList<>();
    for (Expression argument : arguments) {
      Meaning value = value(argument, at);
      terms.add(value.term());
      if (Encoding.fixedForm(ColumnType.of(argument.type())) == null) {
        forms.add(value.term().equals(NULL) ? ZERO : value.knownForm());
      }
    }
    return forms.isEmpty() ? terms : Summand.concat(terms, List.of(tuple(forms)));
  }

  static Meaning applied(Symbol symbol, Expression node, List<Expression> arguments, Valuation at) {
    List<Expr> operands = operands(arguments, at);
    if (Effects.failsOnItsOperands(node)) {
      at.failsIf(same(Symbol.opaque("failure of " + symbol).of(operands), TRUE));
    }
    return shaped(symbol.of(operands), node.sizedType());
  }

  private static Meaning branches(Case choice, Valuation at) {
    List<Expr> conditions = new ArrayList<>();
    List<Meaning> results = new ArrayList<>();
    Valuation rest = at;
    for (Case.When branch : choice.branches()) {
      Expr condition = ConditionTranslator.holds(branch.condition(), rest);
      conditions.add(condition);
      results.add(value(branch.result(), rest.where(condition)));
      rest = rest.where(not(condition));
    }
    Meaning result = value(choice.otherwise(), rest);
    for (int i = results.size() - 1; i >= 0; i--) {
      result = Meaning.of(conditions.get(i), results.get(i), result);
    }
    return result;
  }

  private static Meaning call(Call call, Valuation at) {
    Routine routine = call.routine();
    if (routine.has(Trait.SET)
        || routine.has(Trait.USER_DEFINED)
        || routine.notation() == Notation.COLLATE
        || call.is("grouping")) {
      throw new Unprovable("a call of " + routine.name());
    } else if (routine.notation() == Notation.CONSTRUCT) {
      return construct(call, at);
    } else if (Encoding.isExactNumber(call.type())
        && routine.parameters().stream().allMatch(Encoding::isExactNumber)
        && (call.is("+") || call.is("-") || call.is("*") || call.is("/"))) {
      return arithmetic(call, at);
    }
    Expr known = KnownFunctions.term(call, at);
    if (known != null) {
      return Meaning.plain(known);
    }
    boolean strict = routine.has(Trait.STRICT);
    Symbol symbol =
        new Symbol(
            name(routine),
            strict,
            strict && routine.has(Trait.NULL_ONLY_FROM_NULL),
            call.type(),
            null);
    if (call.is(routine.name())
        && BLIND_TO_FORMS.contains(routine.name())
        && routine.parameters().stream().allMatch(Type::isNumeric)) {
      return numeric(call, symbol, at);
    } else if (call.is(routine.name())
        && ARITHMETIC.contains(routine.name())
        && Effects.failsOnItsOperands(call)
        && isTemporal(call.argument(0).type(), call.type())) {
      at.risks().mayOverflow = true;
      at.risks().hasLooseEnds = true;
      return shaped(symbol.of(operands(call.arguments(), at)), call.sizedType());
    }
    return applied(symbol, call, call.arguments(), at);
  }

  private static boolean isTemporal(Type operand, Type result) {
    return Stream.of(operand, result)
        .anyMatch(type -> type.category() == Type.Category.DATETIME || type.equals(Type.INTERVAL));
  }

  private static Meaning construct(Call call, Valuation at) {
    Meaning result = value(call.argument(0), at);
    for (Expression argument : call.arguments().subList(1, call.arguments().size())) {
      Expr term = result.term();
      Meaning next = value(argument, call.is("coalesce") ? at.where(isNull(term)) : at);
      if (call.is("coalesce")) {
        result = Meaning.of(isNull(term), next, result);
        continue;
      }
      ConditionTranslator.require(call.argument(0), argument);
      if (call.is("nullif")) {
        result = Meaning.of(same(term, next.term()), Meaning.plain(NULL), result);
      } else if (call.is("greatest") || call.is("least")) {
        Expr beaten =
            ConditionTranslator.compare(call.is("least") ? ">" : "<", term, next.term()).yes();
        result =
            new Meaning(
                choose(or(isNull(term), beaten), next.term(), term),
                Meaning.commonForm(List.of(result, next)));
      } else {
        throw new Unprovable("a call of " + call.routine().name());
      }
    }
    return result;
  }

  private static Meaning arithmetic(Call call, Valuation at) {
    boolean binary = call.arguments().size() == 2;
    Meaning left = binary ? value(call.argument(0), at) : Meaning.plain(ZERO);
    Meaning right = value(call.argument(binary ? 1 : 0), at);
    Expr one = left.term();
    Expr other = right.term();
    if (call.is("/")) {
      at.failsIf(and(notNull(one), same(other, ZERO)));
      BigDecimal divisor = other.number();
      if (!call.type().isInteger()) {
        return divide(left, right);
      } else if (divisor != null && divisor.signum() > 0) {
        return Meaning.plain(other.equals(ONE) ? one : Encoding.quotient(divisor).of(one));
      }
      return Meaning.plain(DIVIDE_WHOLE.of(one, other));
    }
    Expr result =
        call.is("*")
            ? Algebra.times(one, other)
            : Algebra.plus(one, call.is("-") ? Algebra.negated(other) : other);
    Overflow.note(result, call.sizedType(), at);
    BinaryOperator<Expr> digits = call.is("*") ? Algebra::plus : ScalarTranslator::longer;
    return new Meaning(
        result,
        left.form() == null || right.form() == null
            ? null
            : digits.apply(left.form(), right.form()));
  }

  private static Expr longer(Expr digits, Expr others) {
    if (digits.equals(ZERO) || others.equals(ZERO)) {
      return digits.equals(ZERO) ? others : digits;
    }
    return digits.compareTo(others) > 0
        ? longer(others, digits)
        : choose(less(digits, others), others, digits);
  }

  /** Rounding, and arithmetic on floats, which obeys no laws. */
  private static Meaning numeric(Call call, Symbol symbol, Valuation at) {
    List<Meaning> values = call.arguments().stream().map(part -> value(part, at)).toList();
    List<Expr> terms = values.stream().map(Meaning::term).toList();
    at.risks().mayOverflow |= !call.type().equals(Type.NUMERIC);
    if (call.is("/")) {
      at.failsIf(and(notNull(terms.get(0)), same(terms.get(1), ZERO)));
    }
    Expr form = null;
    if (!call.type().isFloat()) {
      form =
          call.is("abs")
              ? values.get(0).form()
              : terms.size() == 1 ? ZERO : longerOrZero(terms.get(1));
    } else if (values.stream().allMatch(value -> value.form() != null)) {
      List<Expr> seen = Summand.concat(terms, Lists.transform(values, Meaning::knownForm));
      form = Symbol.plain("form of " + symbol).of(tuple(seen));
    }
    return new Meaning(symbol.of(terms), form);
  }

  private static Expr longerOrZero(Expr digits) {
    return choose(less(digits, ZERO), ZERO, digits);
  }

  private static Meaning cast(Cast cast, Valuation at) {
    ColumnType target = cast.sizedType();
    ColumnType source = cast.operand().sizedType();
    Type from = source.type();
    Type to = target.type();

    if (Encoding.isExactNumber(from) && Encoding.isExactNumber(to)) {
      Meaning value = value(cast.operand(), at);
      if (!Overflow.holds(target, source)) {
        Overflow.note(value.term(), target, at);
      }
      BigDecimal digits = value.form() == null ? null : value.form().number();
      if (to.equals(Type.NUMERIC) && !target.isSized()) {
        return value;
      } else if (to.isInteger()
          ? from.isInteger() || Algebra.isWhole(value.term())
          : digits != null && digits.intValue() <= target.scale()) {
        return new Meaning(value.term(), Encoding.fixedForm(target));
      }
    } else if (from.equals(Type.BOOLEAN) && to.equals(Type.INTEGER)) {
      ConditionTranslator.Truth truth = ConditionTranslator.truth(cast.operand(), at);
      return Meaning.plain(choose(truth.yes(), ONE, choose(truth.no(), ZERO, NULL)));
    } else if (from.isString() && Encoding.isText(to) && fits(source, target)) {
      return Meaning.plain(value(cast.operand(), at).term());
    } else if (Encoding.isLocalMoment(from) && Encoding.isLocalMoment(to) && !target.isSized()) {
      Expr term = value(cast.operand(), at).term();
      boolean cuts = from.equals(Type.TIMESTAMP) && to.equals(Type.DATE);
      return Meaning.plain(cuts ? requireNonNull(Encoding.truncation("day")).of(term) : term);
    }
    // JSON's null becomes NULL in some casts.
    boolean defined = from.category() != Type.Category.OTHER;
    Symbol symbol =
        new Symbol(
            from.name() + " as " + target.sql(),
            !from.isOpaque(),
            defined && !from.isOpaque(),
            to,
            null);
    if (Encoding.isExactNumber(from) && to.isNumeric() && !to.isInteger()) {
      // Rounding a decimal, to digits or to a float, does not look at its form.
      at.risks().mayOverflow |= to.isFloat() && !from.isInteger();
      return shaped(symbol.of(value(cast.operand(), at).term()), target);
    }
    return applied(symbol, cast, List.of(cast.operand()), at);
  }

  /** Whether a cast to text leaves each value of a string type as it is. */
  private static boolean fits(ColumnType source, ColumnType target) {
    return (Encoding.isText(source.type()) || source.type().equals(Type.CHAR))
        && (!target.isSized() || (source.isSized() && source.precision() <= target.precision()));
  }
}
