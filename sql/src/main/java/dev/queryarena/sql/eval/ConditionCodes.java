package dev.queryarena.sql.eval;

import static dev.queryarena.sql.value.SqlFailure.State.CARDINALITY_VIOLATION;

import dev.queryarena.sql.model.And;
import dev.queryarena.sql.model.ArrayTest;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Condition;
import dev.queryarena.sql.model.DistinctFrom;
import dev.queryarena.sql.model.Exists;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.InList;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Not;
import dev.queryarena.sql.model.Or;
import dev.queryarena.sql.model.Quantified;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.RowComparison;
import dev.queryarena.sql.model.Scalar;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.Subquery;
import dev.queryarena.sql.value.CannotTell;
import dev.queryarena.sql.value.SqlFailure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Compiles conditions, in logic of three values, and subqueries. */
final class ConditionCodes {
  private final Compiler compiler;
  private final ExpressionCompiler expressions;

  ConditionCodes(Compiler compiler) {
    this.compiler = compiler;
    this.expressions = compiler.expressions;
  }

  Code condition(Condition condition) {
    if (condition instanceof And and) {
      return junction(and.operands(), true);
    } else if (condition instanceof Or or) {
      return junction(or.operands(), false);
    } else if (condition instanceof Not not) {
      Code operand = expressions.operand(not.operand());
      return run -> operand.on(run) instanceof Boolean truth ? (Object) !truth : null;
    } else if (condition instanceof Is is) {
      Code operand = expressions.operand(is.operand());
      return run -> passes(operand.on(run), is.test());
    } else if (condition instanceof DistinctFrom test) {
      Code left = expressions.operand(test.left());
      Code right = expressions.operand(test.right());
      Comparator<@Nullable Object> order = ValueOrder.of(test.left().type());
      return run -> order.compare(left.on(run), right.on(run)) != 0;
    } else if (condition instanceof InList in) {
      return inList(in);
    } else if (condition instanceof ArrayTest test) {
      return arrayTest(test);
    }
    return expressions.operand(((RowComparison) condition).expanded());
  }

  Code subquery(Subquery subquery) {
    Table table =
        compiler.relations.compile(
            subquery instanceof Exists ? bare(subquery.query()) : subquery.query(), false);
    Function<Execution, Answer.Rows> rows =
        run -> {
          try {
            return table.rows().apply(run);
          } catch (SqlFailure avoidable) {
            throw Hazards.doubt();
          }
        };
    Code code;
    if (subquery instanceof Quantified quantified) {
      code = quantified(quantified, rows, table.origin());
    } else if (subquery instanceof Exists) {
      code = run -> !rows.apply(run).rows().isEmpty();
    } else if (subquery instanceof Scalar) {
      code = run -> only(rows.apply(run).rows());
    } else {
      code = run -> ExpressionCompiler.charged(array(rows.apply(run), run), run);
    }
    return run -> run.planning ? null : code.on(run);
  }

  /** AND if {@code all}, and otherwise OR. */
  private static @Nullable Boolean fold(
      boolean all, int count, IntFunction<@Nullable Object> truths, Execution run) {
    Boolean result = all;
    for (int i = 0; i < count; i++) {
      run.spend(1);
      if (!(truths.apply(i) instanceof Boolean truth)) {
        result = null;
      } else if (truth != all) {
        return truth;
      }
    }
    return result;
  }

  /** PostgreSQL may take the operands in any order, so none that can fail is skipped. */
  private Code junction(List<Expression> operands, boolean all) {
    int before = expressions.fallibleParts();
    List<Code> codes = expressions.operands(operands);
    return compiler.isExact() && expressions.fallibleParts() > before
        ? run -> fold(all, codes.size(), Code.values(codes, run)::get, run)
        : run -> fold(all, codes.size(), i -> codes.get(i).on(run), run);
  }

  private static boolean passes(@Nullable Object value, Is.Test test) {
    return switch (test) {
      case NULL ->
          value instanceof Composite row
              ? row.fields().stream().allMatch(Objects::isNull)
              : value == null;
      case NOT_NULL ->
          value instanceof Composite row
              ? row.fields().stream().allMatch(Objects::nonNull)
              : value != null;
      case TRUE -> Objects.equals(value, true);
      case NOT_TRUE -> !Objects.equals(value, true);
      case FALSE -> Objects.equals(value, false);
      case NOT_FALSE -> !Objects.equals(value, false);
    };
  }

  private Code inList(InList in) {
    Code operand = expressions.operand(in.operand());
    List<Code> list = expressions.operands(in.values());
    Comparator<Object> order = ValueOrder.ofValues(in.operand().type());
    return run -> {
      Object value = operand.on(run);
      List<@Nullable Object> values = Code.values(list, run);
      return value == null
          ? null
          : fold(
              false,
              values.size(),
              i ->
                  values.get(i) == null
                      ? null
                      : (Object) (order.compare(value, values.get(i)) == 0),
              run);
    };
  }

  private Code arrayTest(ArrayTest test) {
    Code operand = expressions.operand(test.operand());
    Code array = expressions.operand(test.array());
    Implementation operator = Routines.implementation(test.operator());
    return run -> {
      Object value = operand.on(run);
      return array.on(run) instanceof List<?> elements
          ? fold(
              test.all(),
              elements.size(),
              i -> ExpressionCompiler.apply(operator, Arrays.asList(value, elements.get(i)), run),
              run)
          : null;
    };
  }

  private Code quantified(
      Quantified quantified, Function<Execution, Answer.Rows> query, Hazards.Origin origin) {
    int slot = compiler.newSlot();
    compiler.declare(slot, quantified.query().columns(), false);
    compiler.hazards.setOrigin(slot, origin);
    int before = expressions.fallibleParts();
    Code test = Hazards.doubtful(expressions.operand(quantified.test()));
    boolean fallible = expressions.fallibleParts() > before;
    return run -> {
      List<List<@Nullable Object>> rows = query.apply(run).rows();
      if (fallible) {
        // As a join, PostgreSQL may compute the operands although the query has no row.
        run.rows[slot] = null;
        test.on(run);
      }
      return fold(
          quantified.all(),
          rows.size(),
          i -> {
            run.rows[slot] = rows.get(i);
            return test.on(run);
          },
          run);
    };
  }

  /** Without outputs that cannot matter to EXISTS, so that ties at its LIMIT do not either. */
  private static Relation bare(Relation query) {
    return query instanceof Select select
            && !select.distinct()
            && select.values().stream().allMatch(v -> v instanceof Column || v instanceof Literal)
        ? select.withOutputs(List.of())
        : query;
  }

  private static @Nullable Object only(List<List<@Nullable Object>> rows) {
    CARDINALITY_VIOLATION.raiseIf(rows.size() > 1);
    return rows.isEmpty() ? null : rows.get(0).get(0);
  }

  private static List<@Nullable Object> array(Answer.Rows result, Execution run) {
    List<@Nullable Object> elements = new ArrayList<>();
    for (int i = 0; i < result.rows().size(); i++) {
      List<@Nullable Object> row = result.rows().get(i);
      CannotTell.unless(!(row.get(0) instanceof List), "an array of arrays");
      run.requireNoChoice(
          row.equals(result.rows().get(result.ranks().get(i))), "the order of an array");
      elements.add(row.get(0));
    }
    return elements;
  }
}
