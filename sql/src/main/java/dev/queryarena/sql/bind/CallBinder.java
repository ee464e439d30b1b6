package dev.queryarena.sql.bind;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Streams;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.FunctionDef;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Catalog;
import dev.queryarena.sql.function.Catalog.Resolution;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.function.Routine.Notation;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Case;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.WindowCall;
import dev.queryarena.sql.syntax.Name;
import dev.queryarena.sql.syntax.QueryLimits;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.Statement.Sort;
import dev.queryarena.sql.syntax.Term.Aggregation;
import dev.queryarena.sql.syntax.Term.Constant;
import dev.queryarena.sql.syntax.Term.Construct;
import dev.queryarena.sql.syntax.Term.Form;
import dev.queryarena.sql.syntax.Term.Invocation;
import dev.queryarena.sql.syntax.Term.Over;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Binds calls of functions, aggregates and window functions, and checks where they stand. */
final class CallBinder {
  private static final Set<String> PADDING = Set.of("repeat", "lpad", "rpad");
  private static final Aggregation PLAIN = new Aggregation(false, false, List.of(), false, null);

  private CallBinder() {}

  static Call operator(String symbol, List<Expression> operands, Scope scope) {
    return resolve(symbol, operands, List.of(), false, scope.binding().schema);
  }

  static Expression bind(Invocation invocation, Scope scope) {
    String name = storedName(invocation.name(), scope.binding());
    Aggregation aggregation = requireNonNullElse(invocation.aggregation(), PLAIN);
    List<Expression> arguments = TermBinder.bindAll(invocation.arguments(), scope);
    int direct = arguments.size();
    List<SortKey> order =
        TermBinder.sortKeys(aggregation.order(), key -> TermBinder.bind(key, scope));
    if (aggregation.withinGroup()) {
      order.forEach(key -> arguments.add(key.value()));
    }
    if (!isKnown(name, scope.binding().schema)) {
      return castByName(invocation, name, arguments);
    } else if (PADDING.contains(name)
        && direct > 1
        && arguments.get(1).all(Literal.class).stream()
            .anyMatch(
                count ->
                    count.value() instanceof Number n
                        && n.doubleValue() > QueryLimits.PADDED_LENGTH)) {
      throw SqlError.refused(name + "() may count up to " + QueryLimits.PADDED_LENGTH);
    }
    List<String> names = invocation.argumentNames();
    Schema schema = scope.binding().schema;
    List<Expression> bare = withConstantsUncollated(invocation, aggregation, arguments, scope);
    if (!bare.equals(arguments)) {
      resolve(name, bare, names, invocation.variadic(), schema);
    }
    Call call = resolve(name, arguments, names, invocation.variadic(), schema);
    Routine routine = call.routine();
    Expression filter = TermBinder.condition(aggregation.filter(), scope, "FILTER");
    if (routine.has(Trait.WITHIN_GROUP) != aggregation.withinGroup()) {
      throw SqlError.invalid(
          name
              + (aggregation.withinGroup()
                  ? " cannot have WITHIN GROUP"
                  : " needs WITHIN GROUP with these arguments"));
    } else if (routine.has(Trait.AGGREGATE) && direct == 0 && !aggregation.star()) {
      throw SqlError.invalid(name + "(*) must be used to call a parameterless aggregate function");
    } else if (invocation.over() != null) {
      return window(call, aggregation, filter, invocation.over(), scope);
    } else if (routine.has(Trait.WINDOW)) {
      throw SqlError.invalid("window function " + name + " requires an OVER clause");
    } else if (routine.has(Trait.WITHIN_GROUP)) {
      return placed(withinGroup(call, arguments.subList(0, direct), order, filter), scope);
    } else if (routine.has(Trait.AGGREGATE)) {
      return placed(aggregate(call, arguments, aggregation.distinct(), order, filter), scope);
    } else if (invocation.aggregation() != null) {
      throw SqlError.invalid(name + " is not an aggregate function");
    } else if (routine.has(Trait.SET)) {
      scope.level().clause.admitSet();
    }
    return routine.has(Trait.USER_DEFINED) ? writtenOut(call, scope.binding()) : call;
  }

  /** The body of the user's function in place of its call, so that no engine needs the function. */
  private static Expression writtenOut(Call call, Binding binding) {
    Routine routine = call.routine();
    FunctionDef function =
        binding.schema.functions().stream()
            .filter(own -> own.name().equals(routine.name()))
            .filter(own -> own.parameters().equals(routine.parameters()))
            .findFirst()
            .orElseThrow();
    if (function.body() == null) {
      return call;
    } else if (Expressions.returnsSet(call)) {
      throw SqlError.refused("a set may not be an argument of " + routine.name() + "()");
    }
    binding.needPrinting();
    Map<Column, Expression> arguments = new LinkedHashMap<>();
    for (int i = 0; i < call.arguments().size(); i++) {
      arguments.put(
          new Column(function.parameterNames().get(i), ColumnType.of(routine.parameters().get(i))),
          call.argument(i));
    }
    List<Column> parameters = List.copyOf(arguments.keySet());
    Expression body =
        Conversions.convert(
            Binder.expression(function.body(), binding.schema, function.name(), parameters),
            function.result());
    if (function.strict() && !parameters.isEmpty()) {
      Expression known =
          Expressions.and(parameters.stream().map(p -> new Is(p, Is.Test.NOT_NULL)).toList());
      body = Expressions.caseOf(List.of(new Case.When(known, body)), Literal.untyped(null));
    }
    return Nodes.transform(
        binding.repeated(body, 1),
        node -> arguments.containsKey(node) ? binding.repeated(arguments.get(node), 1) : node);
  }

  static Expression grouping(List<Expression> keys, Scope scope) {
    if (keys.stream()
        .flatMap(key -> Nodes.freeColumns(key).stream())
        .anyMatch(column -> !scope.owns(column))) {
      throw SqlError.refused("GROUPING may name only the keys of its own SELECT");
    }
    scope.level().clause.admitAggregate();
    scope.level().aggregated = true;
    Call call =
        new Call(
            Routine.syntactic(
                "grouping", Notation.CONSTRUCT, Expressions.types(keys), Type.INTEGER, Trait.TOTAL),
            keys);
    scope.binding().levels.put(call, scope.level());
    return call;
  }

  private static String storedName(Name name, Binding binding) {
    if (name.qualifier() == null || name.qualifier().equals("pg_catalog")) {
      return name.last();
    }
    String stored = binding.schema.storedName(name.qualifier(), name.last());
    // An extension's functions are in public.
    if (binding.schema.functions().stream().noneMatch(own -> own.name().equals(stored))
        && (binding.schema.extensions().isEmpty() || !stored.equals(name.last()))) {
      throw SqlError.refused(name + "() is not one of PostgreSQL's own");
    }
    binding.refersTo(name, stored);
    return stored;
  }

  private static boolean isKnown(String name, Schema schema) {
    return (Catalog.has(name) && Character.isLetter(name.charAt(0)))
        || schema.functions().stream().anyMatch(own -> own.name().equals(name));
  }

  /** {@code date(x)} is a cast. */
  private static Expression castByName(
      Invocation invocation, String name, List<Expression> arguments) {
    Type type =
        Type.builtIn(name)
            .filter(known -> known.kind() != ColumnType.Kind.OTHER && !known.isUnknown())
            .orElse(null);
    if (type == null
        || arguments.size() != 1
        || invocation.aggregation() != null
        || invocation.over() != null) {
      throw SqlError.refused(
          name
              + "() is not among the accepted functions: PostgreSQL's own that have no side effect and give the same value on every run");
    }
    return Conversions.convert(arguments.get(0), type);
  }

  /** To PostgreSQL, a quoted constant has no type even under COLLATE, which can fail a call. */
  private static List<Expression> withConstantsUncollated(
      Invocation invocation, Aggregation aggregation, List<Expression> arguments, Scope scope) {
    return Streams.zip(
            Stream.concat(
                invocation.arguments().stream(), aggregation.order().stream().map(Sort::key)),
            arguments.stream(),
            (term, bound) ->
                term instanceof Construct collated
                        && collated.form() == Form.COLLATE
                        && collated.parts().get(0) instanceof Constant constant
                    ? TermBinder.bind(constant, scope)
                    : bound)
        .toList();
  }

  private static Call resolve(
      String name, List<Expression> arguments, List<String> names, boolean spread, Schema schema) {
    Call call;
    if (names.isEmpty()
        && !spread
        && !Catalog.hasDefaults(name)
        && schema.functions().stream().noneMatch(own -> own.name().equals(name))) {
      call = Expressions.call(name, arguments);
    } else {
      Resolution resolution =
          Catalog.resolve(name, Expressions.types(arguments), names, spread, schema.functions());
      Iterator<String> defaults = resolution.defaults().iterator();
      call =
          Expressions.call(
              resolution.routine(),
              resolution.sources().stream()
                  .map(i -> i < 0 ? Literal.untyped(defaults.next()) : arguments.get(i))
                  .toList());
    }
    String extension = call.routine().extension();
    if (!extension.isEmpty() && !schema.extensions().contains(extension)) {
      throw SqlError.invalid(
          name + " needs the extension " + extension + ", which the schema does not create");
    }
    return call;
  }

  private static Aggregate aggregate(
      Call call,
      List<Expression> given,
      boolean distinct,
      List<SortKey> written,
      Expression filter) {
    List<SortKey> order =
        written.stream().map(key -> key.withValue(TermBinder.key(key.value()))).toList();
    if (distinct) {
      call.arguments().forEach(TermBinder::key);
      order =
          order.stream()
              .map(key -> key.withValue(argumentWritten(key.value(), given, call)))
              .toList();
    }
    return new Aggregate(call.routine(), call.arguments(), distinct, order, filter);
  }

  /** PostgreSQL finds the argument as it was written, and sorts by it as it was converted. */
  private static Expression argumentWritten(Expression key, List<Expression> given, Call call) {
    for (int i = 0; i < given.size(); i++) {
      if (Nodes.alike(given.get(i).type().isUnknown() ? call.argument(i) : given.get(i), key)) {
        return call.argument(i);
      }
    }
    throw SqlError.invalid(
        "in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list");
  }

  private static Aggregate withinGroup(
      Call call, List<Expression> given, List<SortKey> written, Expression filter) {
    int direct = given.size();
    List<Expression> arguments = new ArrayList<>(call.arguments());
    boolean hypothetical = call.routine().has(Trait.VARIADIC);
    if (written.size() != (hypothetical ? direct : 1)) {
      throw SqlError.invalid(
          call.routine().name() + " cannot take so many arguments before and in WITHIN GROUP");
    }
    List<SortKey> order = new ArrayList<>();
    for (int i = 0; i < written.size(); i++) {
      Expression key = arguments.get(direct + i);
      if (hypothetical) {
        // Each argument is ranked among the values of its key.
        Type common =
            Expressions.commonType("WITHIN GROUP", List.of(written.get(i).value(), given.get(i)));
        arguments.set(i, Conversions.convert(given.get(i), common));
        key = Conversions.convert(written.get(i).value(), common);
      }
      order.add(written.get(i).withValue(TermBinder.key(key)));
    }
    return new Aggregate(call.routine(), arguments.subList(0, direct), false, order, filter);
  }

  /** Gives an aggregate to the innermost SELECT whose columns or aggregates it reads. */
  private static Aggregate placed(Aggregate aggregate, Scope scope) {
    requireSingleValues(Nodes.children(aggregate), "an aggregate");
    List<Level> nested =
        levelsOf(
            aggregate.all(Expression.class).stream()
                .filter(part -> !(part instanceof Column))
                .toList(),
            scope);
    Level level =
        Stream.concat(levelsOf(Nodes.freeColumns(aggregate), scope).stream(), nested.stream())
            .max(Comparator.comparingInt(known -> known.depth))
            .orElse(scope.level());
    if (nested.contains(level)) {
      throw SqlError.invalid("aggregate function calls cannot be nested");
    }
    level.clause.admitAggregate();
    level.aggregated = true;
    scope.binding().levels.put(aggregate, level);
    return aggregate;
  }

  private static List<Level> levelsOf(Collection<? extends Expression> parts, Scope scope) {
    return parts.stream()
        .map(scope.binding().levels::get)
        .filter(level -> level != null && level.depth <= scope.level().depth)
        .toList();
  }

  private static WindowCall window(
      Call call, Aggregation aggregation, Expression filter, Over over, Scope scope) {
    Routine routine = call.routine();
    if (!routine.has(Trait.WINDOW) && !routine.has(Trait.AGGREGATE)) {
      throw SqlError.invalid(routine.name() + " cannot have an OVER clause");
    } else if (aggregation.distinct() || !aggregation.order().isEmpty()) {
      throw SqlError.invalid("DISTINCT and ORDER BY are not implemented for window functions");
    } else if (aggregation.filter() != null
        && (routine.has(Trait.WINDOW)
            || filter.all(Aggregate.class).stream().anyMatch(scope::owns))) {
      throw SqlError.invalid("FILTER is for aggregates alone, and may hold none");
    }
    scope.level().clause.admitWindow();
    requireSingleValues(List.of(call, filter), "a window function");
    return new WindowCall(routine, call.arguments(), filter, WindowBinder.bind(over, scope));
  }

  private static void requireSingleValues(List<? extends Node> arguments, String caller) {
    for (Node argument : arguments) {
      if (!Nodes.outsideSubqueries(
              TermBinder.single((Expression) argument, caller), WindowCall.class)
          .isEmpty()) {
        throw SqlError.invalid("window functions are not allowed in " + caller);
      }
    }
  }
}
