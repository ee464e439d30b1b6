package dev.queryarena.sql.eval;

import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.analysis.Effects;
import dev.queryarena.sql.eval.Compiler.Reading;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Case;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Condition;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Scalar;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.Subquery;
import dev.queryarena.sql.value.CannotTell;
import dev.queryarena.sql.value.Jsonb;
import dev.queryarena.sql.value.SqlFailure;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Compiles expressions, and tells {@link Hazards} of those that can fail. */
final class ExpressionCompiler {
  /** Comparing two values counts as one step, whatever their size. */
  private static final int MAX_SIZE = 2000;

  /** An expression that an earlier stage of its SELECT has computed, such as an aggregate. */
  private record Computed(Expression expression, Reading<Code> code, boolean seenBySubqueries) {}

  private record Constant(@Nullable Object value) implements Code {
    @Override
    public @Nullable Object on(Execution run) {
      return value;
    }
  }

  private final Compiler compiler;

  /** Computes the constants, all within one budget. */
  private final Execution folding;

  private List<Computed> computed = new ArrayList<>();

  /** The outermost parts of the expression at hand that can fail. */
  private List<Reading<Code>> fallible = new ArrayList<>();

  ExpressionCompiler(Compiler compiler) {
    this.compiler = compiler;
    this.folding =
        new Execution(Snapshot.empty(compiler.schema), 0, compiler.isExact(), compiler.steps);
  }

  /** For an expression that PostgreSQL computes only on the rows that the evaluator does. */
  Code pinned(Expression expression) {
    return compile(expression, true).code();
  }

  Reading<Code> compile(Expression expression, boolean pinned) {
    List<Reading<Code>> around = fallible;
    fallible = new ArrayList<>();
    Reading<Code> code = part(expression);
    if (!pinned) {
      fallible.forEach(compiler.hazards::addMovable);
    }
    fallible = around;
    return code;
  }

  List<Code> compileAll(List<Expression> expressions, boolean pinned) {
    return expressions.stream().map(expression -> compile(expression, pinned).code()).toList();
  }

  /** From here to the end of its SELECT, the expression is read from a slot. */
  void provide(Expression expression, int slot, int position, boolean seenBySubqueries) {
    computed.add(new Computed(expression, Compiler.cell(slot, position), seenBySubqueries));
  }

  <T> T inSelect(Supplier<T> compilation) {
    List<Computed> around = computed;
    computed = new ArrayList<>(around.stream().filter(Computed::seenBySubqueries).toList());
    T compiled = compilation.get();
    computed = around;
    return compiled;
  }

  /** An operand of the expression at hand. */
  Code operand(Expression expression) {
    return part(expression).code();
  }

  List<Code> operands(List<Expression> expressions) {
    List<Code> codes = new ArrayList<>(expressions.size());
    for (Expression expression : expressions) {
      codes.add(operand(expression));
    }
    return codes;
  }

  /** Its value if that is known already, and otherwise null. */
  static @Nullable Object constant(Code code) {
    return code instanceof Constant constant ? constant.value() : null;
  }

  /** How many parts of the expression at hand can fail, so far. */
  int fallibleParts() {
    return fallible.size();
  }

  private Reading<Code> part(Expression expression) {
    for (int i = computed.size() - 1; i >= 0; i--) {
      if (computed.get(i).expression().equals(expression)) {
        compiler.use(computed.get(i).code());
        return computed.get(i).code();
      }
    }
    int before = fallible.size();
    int slots = compiler.nextSlot();
    Reading<Code> code = compiler.track(() -> dispatch(expression));
    boolean fails = canFail(expression);
    if (code.cells().isEmpty() && slots == compiler.nextSlot()) {
      try {
        return new Reading<>(new Constant(code.code().on(folding)), code.cells());
      } catch (SqlFailure | CannotTell later) {
        fails = true;
      }
    }
    if (fails) {
      compiler.hazards.addFoldable(code);
    }
    boolean guards =
        expression instanceof Case || (expression instanceof Call call && call.is("coalesce"));
    if (fails || (guards && fallible.size() > before)) {
      fallible.subList(before, fallible.size()).clear();
      fallible.add(code);
    }
    return code;
  }

  private static boolean canFail(Expression expression) {
    if (expression instanceof Scalar scalar) {
      return !(scalar.query() instanceof Select select
          && select.groupingSets().equals(List.of(List.of()))
          && !select.expandsRows());
    }
    return Effects.failsOnItsOperands(expression);
  }

  private Code dispatch(Expression expression) {
    if (expression instanceof Column column) {
      return compiler.column(column);
    } else if (expression instanceof Literal literal) {
      return run -> charged(ValueCasts.fromRow(literal.value(), literal.sizedType()), run);
    } else if (expression instanceof Call call) {
      return call(call);
    } else if (expression instanceof Cast cast) {
      Code operand = operand(cast.operand());
      Type from = cast.operand().type();
      return run -> charged(ValueCasts.cast(operand.on(run), from, cast.sizedType()), run);
    } else if (expression instanceof Case choice) {
      return choice(choice);
    } else if (expression instanceof Subquery subquery) {
      return new ConditionCodes(compiler).subquery(subquery);
    } else if (expression instanceof Condition condition) {
      int before = fallible.size();
      Code code = new ConditionCodes(compiler).condition(condition);
      return fallible.size() > before ? Hazards.doubtful(code) : code;
    }
    return unknown("a parameter, a whole row or a misplaced aggregate");
  }

  private static Code unknown(String doubt) {
    return run -> {
      throw new CannotTell(doubt);
    };
  }

  private Code choice(Case choice) {
    List<Code> conditions = operands(choice.branches().stream().map(Case.When::condition).toList());
    List<Code> results = operands(choice.results());
    return run -> {
      int taken = 0;
      while (taken < conditions.size() && !conditions.get(taken).holds(run)) {
        taken++;
      }
      run.spend(1 + taken);
      return results.get(taken).on(run);
    };
  }

  private Code call(Call call) {
    Routine routine = call.routine();
    if (routine.has(Trait.USER_DEFINED)) {
      return unknown("the function " + routine.name());
    } else if (routine.has(Trait.CLOCK)) {
      return clock(call);
    } else if (routine.has(Trait.SET)) {
      return unknown("a set inside another, or among the keys of groups");
    }
    int before = fallible.size();
    List<Code> arguments = operands(call.arguments());
    IntPredicate test = Routines.comparison(routine);
    if (test != null && fallible.size() == before) {
      return comparison(arguments, test, ValueOrder.ofValues(routine.parameters().get(0)));
    } else if (call.is("coalesce")) {
      return run -> {
        Object value = null;
        for (int i = 0; value == null && i < arguments.size(); i++) {
          run.spend(1);
          value = arguments.get(i).on(run);
        }
        return value;
      };
    }
    return applied(routine, arguments);
  }

  /** A routine on its arguments, without any regard for sets. */
  Code applied(Routine routine, List<Code> arguments) {
    Implementation implementation = Routines.implementation(routine);

    if (compiler.isExact() && arguments.size() > 1) {
      TextPatterns.requireReadable(routine, constant(arguments.get(1)));
      TimeFunctions.requireSettledZone(
          routine, constant(arguments.get(routine.is("timezone") ? 0 : arguments.size() - 1)));
    }
    return run -> apply(implementation, arguments(arguments, run), run);
  }

  static @Nullable Object apply(
      Implementation routine, List<@Nullable Object> values, Execution run) {
    // Searching one text or array for another may take the product of their sizes.
    run.spend(values.size() < 2 ? 0 : size(values.get(0)) * size(values.get(1)) / 32);
    return charged(routine.apply(new Arguments(values)), run);
  }

  private static Code comparison(List<Code> sides, IntPredicate test, Comparator<Object> order) {
    Code left = sides.get(0);
    Code right = sides.get(1);
    return run -> {
      run.spend(1);
      Object a = left.on(run);
      Object b = right.on(run);
      return a == null || b == null ? null : (Object) test.test(order.compare(a, b));
    };
  }

  /** Where one argument is a constant NULL, the planner drops the others with their errors. */
  private static List<@Nullable Object> arguments(List<Code> arguments, Execution run) {
    List<@Nullable Object> values = new ArrayList<>(arguments.size());
    SqlFailure failure = null;
    for (int i = 0; i < arguments.size(); i++) {
      try {
        values.add(arguments.get(i).on(run));
      } catch (SqlFailure raised) {
        failure = failure == null ? raised : failure;
      }
    }
    run.spend(arguments.size());
    if (failure != null) {
      throw values.contains(null) ? Hazards.doubt() : failure;
    }
    return values;
  }

  static @Nullable Object charged(@Nullable Object value, Execution run) {
    long size = size(value);
    CannotTell.unless(size <= MAX_SIZE, "a huge value");
    run.spend(1 + size / 4);
    return value;
  }

  private static long size(@Nullable Object value) {
    if (value instanceof String text) {
      return text.length();
    } else if (value instanceof BigDecimal number) {
      return number.precision() / 4;
    } else if (value instanceof Jsonb json) {
      return size(json.scalar())
          + size(json.elements())
          + size(List.copyOf(json.members().values()));
    } else if (value instanceof Composite record) {
      return size(record.fields());
    }
    return value instanceof List<?> elements
        ? elements.stream().mapToLong(element -> 4 + size(element)).sum()
        : 0;
  }

  private Code clock(Call call) {
    LocalDateTime now = compiler.now;
    if (now == null) {
      return unknown("the clock");
    } else if (call.is("age")) {
      Code then = operand(call.argument(0));
      LocalDateTime today = now.toLocalDate().atStartOfDay();
      return run -> then.on(run) instanceof LocalDateTime at ? TimeFunctions.age(today, at) : null;
    }
    return run -> ValueCasts.cast(now, Type.TIMESTAMPTZ, call.sizedType());
  }
}
