package dev.queryarena.sql.eval;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.eval.Compiler.Cell;
import dev.queryarena.sql.eval.Compiler.Reading;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Literal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds a source's rows by the equalities that join it, which makes thousands of rows affordable.
 * It only skips rows that those would reject, so the conditions are still to be tested.
 */
final class Lookups {
  /** Their values are equal in Java if they are in SQL, as are those of all integer types. */
  private static final Set<Type> HASHED = Set.of(Type.TEXT, Type.DATE, Type.UUID);

  /** The rows of one result of a source, by their key. */
  record Index(List<?> of, Map<List<@Nullable Object>, List<List<?>>> rows) {}

  private record Equality(Reading<Code> one, Reading<Code> other) {}

  private final List<Equality> equalities = new ArrayList<>();

  Lookups(Compiler compiler, List<Expression> conditions) {
    for (Expression condition : conditions) {
      if (compiler.isForLargeData()
          && condition instanceof Call call
          && call.is("=")
          && isHashed(call.argument(0), call.argument(1))) {
        Reading<Code> left = compiler.expressions.compile(call.argument(0), false);
        Reading<Code> right = compiler.expressions.compile(call.argument(1), false);
        equalities.add(new Equality(left, right));
        equalities.add(new Equality(right, left));
      }
    }
  }

  private static boolean isHashed(Expression left, Expression right) {
    return isPlain(left)
        && isPlain(right)
        && ((left.type().isInteger() && right.type().isInteger())
            || (left.type().equals(right.type()) && HASHED.contains(left.type())));
  }

  private static boolean isPlain(Expression value) {
    return value instanceof Column
        || value instanceof Literal
        || (value instanceof Cast cast && isPlain(cast.operand()));
  }

  /** The loop, or one that passes over its rows that cannot match those at hand. */
  RowLoop narrow(RowLoop loop, Predicate<Cell> isAtHand) {
    if (!(loop instanceof RowLoop.Over source)) {
      return loop;
    }
    List<Code> own = new ArrayList<>();
    List<Code> wanted = new ArrayList<>();
    for (Equality equality : equalities) {
      Set<Cell> cells = equality.one().cells();
      if (!cells.isEmpty()
          && cells.stream().allMatch(cell -> cell.slot() == source.slot())
          && equality.other().cells().stream().allMatch(isAtHand)) {
        own.add(equality.one().code());
        wanted.add(equality.other().code());
      }
    }
    return own.isEmpty()
        ? loop
        : RowLoop.over(
            source.slot(),
            run ->
                index(run, source, own).rows().getOrDefault(Code.values(wanted, run), List.of()));
  }

  @SuppressWarnings("ReferenceEquality")
  private static Index index(Execution run, RowLoop.Over source, List<Code> key) {
    List<? extends @Nullable List<?>> rows = source.rows().apply(run);
    Index index = run.indexes.get(key);
    if (index == null || index.of() != rows) {
      index = new Index(rows, new HashMap<>());
      for (List<?> row : rows) {
        run.rows[source.slot()] = row;
        List<@Nullable Object> values = Code.values(key, run);
        if (!values.contains(null)) {
          index.rows().computeIfAbsent(values, absent -> new ArrayList<>()).add(row);
        }
      }
      run.indexes.put(key, index);
    }
    return index;
  }
}
