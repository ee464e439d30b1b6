package dev.queryarena.sql.eval;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.eval.Answer.Rows;
import dev.queryarena.sql.eval.Compiler.Reading;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Cte;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import dev.queryarena.sql.model.SetOperation.Operator;
import dev.queryarena.sql.model.Values;
import dev.queryarena.sql.model.With;
import dev.queryarena.sql.value.CannotTell;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Compiles queries: WITH, recursion, set operations and VALUES. */
final class RelationCompiler {
  private final Compiler compiler;
  private final Map<Cte.Id, Reading<Table>> ctes = new HashMap<>();

  RelationCompiler(Compiler compiler) {
    this.compiler = compiler;
  }

  /** The rows of the outermost query are all needed, and no condition is pushed into it. */
  Table compile(Relation query, boolean outermost) {
    if (query instanceof With with) {
      for (Cte cte : with.ctes()) {
        ctes.put(
            cte.id(),
            compiler.track(
                () ->
                    cte.recursive() ? cached(() -> recursion(cte)) : compile(cte.query(), false)));
      }
      return compile(with.body(), outermost);
    } else if (query instanceof Select select) {
      return cached(
          () ->
              compiler.expressions.inSelect(
                  new SelectCompiler(compiler, select, outermost)::compile));
    }
    return cached(
        () -> query instanceof Values values ? values(values) : combined((SetOperation) query));
  }

  Table scan(Cte.Id id) {
    Reading<Table> cte = ctes.get(id);
    if (cte == null) {
      throw new CannotTell("the entry " + id.name() + " of a WITH that is missing");
    }
    return compiler.use(cte);
  }

  /**
   * A query runs once if it reads no outer row, and once for each if it reads those of one source.
   */
  private Table cached(Supplier<Table> compilation) {
    int slot = compiler.newSlot();
    Reading<Table> table = compiler.track(compilation);
    int[] outer = table.cells().stream().mapToInt(Compiler.Cell::slot).distinct().toArray();
    if (outer.length > 1) {
      return table.code();
    }
    return new Table(
        run -> {
          IdentityHashMap<@Nullable List<?>, Rows> known = run.results(slot);
          List<?> row = outer.length == 0 ? null : run.rows[outer[0]];
          Rows rows = known.get(row);
          if (rows == null) {
            rows = table.code().rows().apply(run);
            known.put(row, rows);
          }
          return rows;
        },
        table.code().origin());
  }

  private Table values(Values values) {
    List<List<Code>> rows = new ArrayList<>();
    List<Hazards.Origin> origins = new ArrayList<>();
    for (List<Expression> row : values.rows()) {
      List<Reading<Code>> codes =
          row.stream().map(e -> compiler.expressions.compile(e, false)).toList();
      rows.add(Compiler.codes(codes));
      origins.add(compiler.hazards.computed(codes));
    }
    return new Table(
        run -> Rows.unordered(rows.stream().map(row -> Code.values(row, run)).toList()),
        together(origins));
  }

  private static Hazards.Origin together(List<Hazards.Origin> origins) {
    return (run, positions) ->
        origins.stream().flatMap(origin -> origin.rows(run, positions).stream()).toList();
  }

  /** A side of a set operation, in the types of its result. */
  private Table side(Relation query, List<Column> columns) {
    Table table = compile(query, false);
    List<Type> types = Expressions.types(columns);
    List<Column> own = query.columns();
    if (Expressions.types(own).equals(types)) {
      return table;
    }
    int slot = compiler.newSlot();
    compiler.declare(slot, own, false);
    compiler.hazards.setOrigin(slot, table.origin());
    List<Reading<Code>> casts = new ArrayList<>();
    for (int i = 0; i < own.size(); i++) {
      casts.add(compiler.expressions.compile(Conversions.convert(own.get(i), types.get(i)), false));
    }
    RowLoop loop = RowLoop.over(slot, run -> table.rows().apply(run).rows());
    List<Code> codes = Compiler.codes(casts);
    return new Table(
        run -> Rows.unordered(loop.collect(run, codes)), compiler.hazards.computed(casts));
  }

  private Table combined(SetOperation operation) {
    Table left = side(operation.left(), operation.columns());
    Table right = side(operation.right(), operation.columns());
    Comparator<List<?>> order = ValueOrder.ofRows(Expressions.types(operation.columns()));
    return new Table(
        run -> {
          List<List<@Nullable Object>> rows = new ArrayList<>(left.rows().apply(run).rows());
          List<List<@Nullable Object>> others = right.rows().apply(run).rows();
          run.spend((long) (rows.size() + others.size()) * (operation.all() ? 1 : 4));
          if (operation.operator() == Operator.UNION) {
            rows.addAll(others);
          }
          if (!operation.all()) {
            rows = unseen(rows, new TreeMap<>(order), run);
          }
          if (operation.operator() != Operator.UNION) {
            Map<List<?>, List<?>> seen = new TreeMap<>(order);
            unseen(rows, seen, run);
            unseen(others, seen, run);
            Map<List<?>, Integer> counts = new TreeMap<>(order);
            others.forEach(row -> counts.merge(row, 1, Integer::sum));
            boolean except = operation.operator() == Operator.EXCEPT;
            rows.removeIf(row -> (counts.merge(row, -1, Integer::sum) >= 0) == except);
          }
          return Rows.unordered(rows);
        },
        together(List.of(left.origin(), right.origin())));
  }

  /** The rows that equal none seen before, which it adds to those. */
  private static List<List<@Nullable Object>> unseen(
      List<List<@Nullable Object>> rows, Map<List<?>, List<?>> seen, Execution run) {
    List<List<@Nullable Object>> fresh = new ArrayList<>();
    for (List<@Nullable Object> row : rows) {
      List<?> earlier = seen.putIfAbsent(row, row);
      run.requireAlike(earlier, row);
      if (earlier == null) {
        fresh.add(row);
      }
    }
    return fresh;
  }

  /** The rows of the last round are together the "row" of a slot. */
  @SuppressWarnings("unchecked") // As it says.
  private Table recursion(Cte cte) {
    if (!(cte.query() instanceof SetOperation union)) {
      throw new CannotTell("a WITH inside a recursive query");
    }
    int last = compiler.newSlot();
    int each = compiler.newSlot();
    Hazards.Origin origin = compiler.hazards.originOf(each);
    compiler.hazards.setOrigin(
        last, (run, positions) -> List.of(new ArrayList<>(origin.rows(run, positions))));
    Function<Execution, Rows> previous =
        run -> {
          List<?> rows = run.rows[last];
          return Rows.unordered(rows == null ? List.of() : (List<List<@Nullable Object>>) rows);
        };
    ctes.put(
        cte.id(), new Reading<>(new Table(previous, origin), Set.of(new Compiler.Cell(last, 0))));
    Table first = side(union.left(), union.columns());
    Table next = side(union.right(), union.columns());
    Comparator<List<?>> order = ValueOrder.ofRows(Expressions.types(union.columns()));
    Function<Execution, Rows> all =
        run -> {
          List<List<@Nullable Object>> rows = new ArrayList<>();
          Map<List<?>, List<?>> seen = new TreeMap<>(order);
          for (Table round = first; ; round = next) {
            List<List<@Nullable Object>> found = round.rows().apply(run).rows();
            found = union.all() ? found : unseen(found, seen, run);
            run.spend(20 + found.size());
            if (!rows.addAll(found)) {
              return Rows.unordered(rows);
            }
            run.rows[last] = found;
          }
        };
    RowLoop loop = RowLoop.over(each, run -> all.apply(run).rows());
    compiler.hazards.setOrigin(
        each, compiler.hazards.observed(loop, each, compiler.readBefore(last)));
    return new Table(all, origin);
  }
}
