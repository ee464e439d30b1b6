package dev.queryarena.sql.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Casts;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.function.Routine.Notation;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.And;
import dev.queryarena.sql.model.ArrayOf;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Case;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Exists;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Or;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Parameter;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scalar;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.WholeRow;
import dev.queryarena.sql.model.WindowCall;
import dev.queryarena.sql.syntax.Name;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.Statement.Sort;
import dev.queryarena.sql.syntax.Term;
import dev.queryarena.sql.syntax.Term.AnyOrAll;
import dev.queryarena.sql.syntax.Term.Choice;
import dev.queryarena.sql.syntax.Term.Constant;
import dev.queryarena.sql.syntax.Term.Construct;
import dev.queryarena.sql.syntax.Term.Conversion;
import dev.queryarena.sql.syntax.Term.Form;
import dev.queryarena.sql.syntax.Term.Invocation;
import dev.queryarena.sql.syntax.Term.Nested;
import dev.queryarena.sql.syntax.Term.Operation;
import dev.queryarena.sql.syntax.Term.Star;
import dev.queryarena.sql.syntax.Term.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Binds expressions. {@link CallBinder} and {@link ConditionBinder} have the larger kinds. */
final class TermBinder {
  private TermBinder() {}

  static Expression bind(Term term, Scope scope) {
    return scope.binding().at(term.at(), () -> dispatch(term, scope));
  }

  static List<Expression> bindAll(List<Term> terms, Scope scope) {
    List<Expression> bound = new ArrayList<>(terms.size());
    for (Term term : terms) {
      bound.add(bind(term, scope));
    }
    return bound;
  }

  /** A condition, which the named construct needs; TRUE if there is none. */
  static Expression condition(@Nullable Term term, Scope scope, String construct) {
    if (term == null) {
      return Literal.TRUE;
    }
    Expression bound = bind(term, scope);
    return scope.binding().at(term.at(), () -> required(Type.BOOLEAN, bound, construct));
  }

  /** The value in a type that a construct needs; any number will do for an integer. */
  static Expression required(Type type, Expression value, String construct) {
    return converted(type, single(value, construct), construct);
  }

  private static Expression converted(Type type, Expression value, String construct) {
    if (!Casts.isImplicit(value.type(), type) && !(type.isInteger() && value.type().isNumeric())) {
      throw SqlError.invalid(
          "argument of %s must be type %s, not type %s".formatted(construct, type, value.type()));
    }
    return Conversions.convert(value, type);
  }

  /** The value, which must not be a set. */
  static Expression single(Expression value, String construct) {
    Nodes.walk(
        value,
        node -> {
          if (node instanceof Call call && call.routine().has(Trait.SET)) {
            throw SqlError.invalid("set-returning functions are not allowed in " + construct);
          }
          // The operands of AND and OR were checked before, and a window's keys may be sets.
          return !(node instanceof And
              || node instanceof Or
              || node instanceof WindowCall
              || node instanceof Relation);
        });
    return value;
  }

  /** A value that rows are sorted or grouped by. */
  static Expression key(Expression value) {
    Expression typed = Conversions.typed(value);
    if (!typed.type().isOrdered()) {
      throw SqlError.invalid(
          "values of type " + typed.type() + " cannot be sorted, grouped or made distinct");
    }
    return typed;
  }

  static List<SortKey> sortKeys(List<Sort> sorts, Function<Term, Expression> bind) {
    return sorts.stream()
        .map(sort -> new SortKey(bind.apply(sort.key()), sort.descending(), sort.nullsFirst()))
        .toList();
  }

  /** The fields of a row that is written out; null for any other term. */
  static @Nullable List<Expression> fields(Term term, Scope scope) {
    if (!(term instanceof Construct row) || (row.form() != Form.ROW && row.form() != Form.LIST)) {
      return null;
    }
    return row.parts().stream()
        .flatMap(part -> outputs(part, scope).stream())
        .map(Output::value)
        .toList();
  }

  /** The outputs that a term makes in a list: one, or several for a star. */
  static List<Output> outputs(Term term, Scope scope) {
    Binding binding = scope.binding();
    if (term instanceof Star star) {
      return binding.at(star.at(), () -> expand(star, scope));
    } else if (term instanceof Construct field
        && field.form() == Form.FIELD
        && field.detail().equals("*")) {
      return binding.at(field.at(), () -> fieldsOf(bind(field.parts().get(0), scope), binding));
    }
    Expression value = bind(term, scope);
    return List.of(Output.of(OutputNames.of(term, binding), value));
  }

  private static List<Output> expand(Star star, Scope scope) {
    if (star.table() == null && scope.ranges().isEmpty()) {
      throw SqlError.invalid("SELECT * with no tables specified is not valid");
    }
    List<Output> outputs = new ArrayList<>();
    for (Range range :
        star.table() == null
            ? scope.ranges().stream().filter(Range::exposed).toList()
            : List.of(scope.range(star.table()).usable())) {
      for (int i = 0; i < range.names().size(); i++) {
        outputs.add(
            Output.of(range.names().get(i), scope.binding().repeated(range.values().get(i), 1)));
      }
    }
    return outputs;
  }

  private static List<Output> fieldsOf(Expression record, Binding binding) {
    if (record instanceof WholeRow row) {
      return row.columns().stream().map(Output::of).toList();
    } else if (!(record instanceof Call call) || call.routine().fields().size() < 2) {
      // On any other value, (x).f is the call f(x).
      throw SqlError.refused("fields may be taken only from a table's row or a function's result");
    } else {
      binding.repeated(record, call.routine().fields().size());
      return call.routine().fields().stream()
          .map(
              field ->
                  Output.of(
                      field.name(),
                      new Call(
                          Routine.syntactic(
                              field.name(),
                              Notation.FIELD,
                              List.of(Type.RECORD),
                              field.type().type(),
                              Trait.STRICT,
                              Trait.TOTAL),
                          List.of(record))))
          .toList();
    }
  }

  private static Expression dispatch(Term term, Scope scope) {
    if (term instanceof Name name) {
      return scope.resolve(name);
    } else if (term instanceof Constant constant) {
      return constant(constant, scope.binding());
    } else if (term instanceof Operation operation) {
      return ConditionBinder.operation(operation, scope);
    } else if (term instanceof Construct construct) {
      return construct(construct, scope);
    } else if (term instanceof Invocation invocation) {
      return CallBinder.bind(invocation, scope);
    } else if (term instanceof Conversion conversion) {
      return cast(
          conversion.operand(), TypeNames.inQuery(conversion.type(), scope.binding()), scope);
    } else if (term instanceof Choice choice) {
      return choice(choice, scope);
    } else if (term instanceof Nested nested) {
      return subquery(nested, scope);
    } else if (term instanceof AnyOrAll comparison) {
      return ConditionBinder.anyOrAll(comparison, scope);
    }
    return scope.range(requireNonNull(((Star) term).table())).whole();
  }

  private static Expression constant(Constant constant, Binding binding) {
    String text = constant.text();
    return switch (constant.kind()) {
      case WORD ->
          text.equals("null")
              ? Literal.untyped(null)
              : new Literal(Type.BOOLEAN, text.equals("true"));
      case NUMBER -> {
        Long whole = Longs.tryParse(text);
        yield whole != null
            ? Literal.of(whole)
            : Conversions.convert(Literal.untyped(text), Type.NUMERIC);
      }
      case BITS -> Conversions.convert(Literal.untyped(text), Type.BIT);
      case PARAMETER -> {
        Integer number = Ints.tryParse(text);
        if (number == null || number == 0) {
          throw SqlError.invalid("there is no parameter $" + text);
        }
        binding.parameters.add(number);
        yield number <= binding.arguments.size()
            ? binding.arguments.get(number - 1)
            : new Parameter(number, binding.parameterTypes.getOrDefault(number, Type.UNKNOWN));
      }
      default -> Literal.untyped(text);
    };
  }

  /** The cast of an array that is written out is a cast of each element, so it may have none. */
  private static Expression cast(Term operand, ColumnType target, Scope scope) {
    if (!(operand instanceof Construct array)
        || array.form() != Form.ARRAY
        || !target.type().isArray()) {
      return Conversions.cast(bind(operand, scope), target);
    }
    List<Expression> members =
        array.parts().stream()
            .map(
                part ->
                    part instanceof Construct inner && inner.form() == Form.ARRAY
                        ? cast(part, target, scope)
                        : bind(part, scope))
            .toList();
    boolean nested = members.stream().anyMatch(member -> member.type().isArray());
    return Conversions.cast(
        Expressions.array(nested ? target.type() : target.type().element(), members), target);
  }

  private static Expression choice(Choice choice, Scope scope) {
    Expression operand =
        choice.operand() == null
            ? null
            : scope
                .binding()
                .repeated(
                    Conversions.typed(bind(choice.operand(), scope)), choice.conditions().size());
    List<Case.When> branches = new ArrayList<>();
    for (int i = 0; i < choice.conditions().size(); i++) {
      Expression test = bind(choice.conditions().get(i), scope);
      branches.add(
          new Case.When(
              required(
                  Type.BOOLEAN,
                  operand == null ? test : Expressions.call("=", operand, test),
                  "CASE/WHEN"),
              single(bind(choice.results().get(i), scope), "CASE")));
    }
    return Expressions.caseOf(
        branches,
        choice.otherwise() == null
            ? Literal.untyped(null)
            : single(bind(choice.otherwise(), scope), "CASE"));
  }

  private static Expression subquery(Nested nested, Scope scope) {
    if (nested.use() == Use.EXISTS) {
      scope.binding().onlyTested.add(nested.query());
      return new Exists(RelationBinder.typed(nested.query(), scope));
    }
    Relation query = RelationBinder.typed(nested.query(), scope);
    if (query.columns().size() != 1) {
      throw SqlError.invalid("subquery must return only one column");
    }
    scope.binding().subqueryNames.put(nested, query.columns().get(0).name());
    return nested.use() == Use.ARRAY ? new ArrayOf(query) : new Scalar(query);
  }

  private static Expression construct(Construct construct, Scope scope) {
    List<Term> terms = construct.parts();
    String name = construct.form().name();
    return switch (construct.form()) {
      case ROW, LIST -> Expressions.row(requireNonNull(fields(construct, scope)));
      case ARRAY -> {
        if (terms.isEmpty()) {
          throw SqlError.invalid("cannot determine type of empty array");
        }
        List<Expression> members = bindAll(terms, scope);
        yield Expressions.array(Expressions.commonType(name, members), members);
      }
      case COALESCE -> single(Expressions.choice("coalesce", bindAll(terms, scope)), name);
      case GREATEST, LEAST ->
          key(Expressions.choice(name.toLowerCase(Locale.ROOT), bindAll(terms, scope)));
      case NULLIF -> {
        if (terms.size() != 2) {
          throw SqlError.invalid("NULLIF takes two arguments");
        }
        yield Expressions.nullIf(bind(terms.get(0), scope), bind(terms.get(1), scope));
      }
      case GROUPING -> CallBinder.grouping(bindAll(terms, scope), scope);
      case CLOCK -> clock(construct.detail(), bindAll(terms, scope));
      case COLLATE -> collate(Conversions.typed(bind(terms.get(0), scope)), construct.detail());
      case FIELD ->
          fieldsOf(bind(terms.get(0), scope), scope.binding()).stream()
              .filter(field -> field.column().name().equals(construct.detail()))
              .findFirst()
              .orElseThrow(() -> SqlError.refused("there is no field " + construct.detail()))
              .value();
      case SUBSCRIPT, SLICE -> subscript(construct.form() == Form.SLICE, bindAll(terms, scope));
      default -> ConditionBinder.construct(construct, scope);
    };
  }

  private static Expression clock(String keyword, List<Expression> digits) {
    Type type =
        switch (keyword) {
          case "current_date" -> Type.DATE;
          case "current_time" -> Type.TIMETZ;
          case "localtime" -> Type.TIME;
          case "localtimestamp" -> Type.TIMESTAMP;
          default -> Type.TIMESTAMPTZ;
        };
    return new Call(
        Routine.syntactic(
            keyword,
            Notation.KEYWORD,
            Expressions.types(digits),
            type,
            Trait.STRICT,
            Trait.STABLE,
            Trait.CLOCK,
            Trait.TOTAL),
        digits);
  }

  private static Expression collate(Expression operand, String collation) {
    Type type = operand.type();
    if (!(type.isArray() ? type.element() : type).isString()) {
      throw SqlError.invalid("collations are not supported by type " + type);
    }
    return new Call(
        Routine.syntactic(
            collation, Notation.COLLATE, List.of(type), type, Trait.STRICT, Trait.TOTAL),
        List.of(operand));
  }

  private static Expression subscript(boolean slice, List<Expression> parts) {
    Type container = parts.get(0).type();
    boolean json = container.equals(Type.JSONB) && !slice;
    if (!json && !container.isArray()) {
      String message = "cannot subscript type " + container;
      throw container.isOpaque()
              || container.category() == Type.Category.GEOMETRY
              || container.equals(Type.NAME)
          ? SqlError.refused(message)
          : SqlError.invalid(message);
    }
    List<Expression> arguments = new ArrayList<>(parts.subList(0, 1));
    for (Expression index : parts.subList(1, parts.size())) {
      boolean byKey =
          json && (index.type().isUnknown() || !Casts.isImplicit(index.type(), Type.INTEGER));
      arguments.add(converted(byKey ? Type.TEXT : Type.INTEGER, index, "a subscript"));
    }
    Type result = json || slice ? container : container.element();
    return new Call(
        Routine.syntactic(
            "[]",
            slice ? Notation.SLICE : Notation.SUBSCRIPT,
            Expressions.types(arguments),
            result,
            Trait.STRICT,
            Trait.TOTAL),
        arguments);
  }
}
