package dev.queryarena.sql.eval;

import dev.queryarena.sql.eval.Answer.Rows;
import dev.queryarena.sql.eval.Compiler.Reading;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.WindowCall;
import dev.queryarena.sql.value.CannotTell;
import dev.queryarena.sql.value.SqlFailure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Compiles one SELECT, stage by stage. */
final class SelectCompiler {
  /** A row with the keys of ORDER BY and of DISTINCT. */
  private record Keyed(List<@Nullable Object> values, List<?> order, List<?> distinct) {}

  private final Compiler compiler;
  private final ExpressionCompiler expressions;
  private final Select select;
  private final boolean outermost;
  private final Comparator<List<?>> order;

  SelectCompiler(Compiler compiler, Select select, boolean outermost) {
    this.compiler = compiler;
    this.expressions = compiler.expressions;
    this.select = select;
    // PostgreSQL computes the other outputs before a set, which may then turn out empty.
    this.outermost = outermost && !select.expandsRows();
    this.order = ValueOrder.ofKeys(select.order());
  }

  Table compile() {
    Code count = bound(select.limit().count(), Integer.MAX_VALUE);
    Code offset = bound(select.limit().offset(), 0);
    RowLoop loop = rows();
    List<Reading<Code>> outputs =
        select.values().stream().map(value -> expressions.compile(value, outermost)).toList();
    boolean allNeeded =
        outermost && select.limit().isNone() && !select.distinct() && select.distinctOn().isEmpty();
    List<Code> values =
        outputs.stream().map(code -> allNeeded ? certain(code.code()) : code.code()).toList();
    Hazards.Origin origin = compiler.hazards.computed(outputs);
    boolean thinned = select.distinct() || !select.distinctOn().isEmpty();
    if (select.order().isEmpty() && select.limit().isNone() && !thinned) {
      return new Table(run -> Rows.unordered(loop.collect(run, values)), origin);
    }
    List<Code> keys =
        expressions.compileAll(select.order().stream().map(SortKey::value).toList(), outermost);
    List<Code> on = expressions.compileAll(select.distinctOn(), outermost);
    Comparator<List<?>> sameness =
        ValueOrder.ofRows(Expressions.types(on.isEmpty() ? select.values() : select.distinctOn()));
    return new Table(
        run -> {
          List<Keyed> rows = new ArrayList<>();
          loop.each(
              run,
              () -> {
                List<@Nullable Object> row = Code.values(values, run);
                run.spend(4);
                rows.add(
                    new Keyed(
                        row, Code.values(keys, run), on.isEmpty() ? row : Code.values(on, run)));
              });
          rows.sort((a, b) -> order.compare(a.order(), b.order()));
          return cut(thinned ? firsts(rows, sameness, run) : rows, offset, count, run);
        },
        origin);
  }

  /** The rows that the outputs are computed on. */
  private RowLoop rows() {
    int first = compiler.nextSlot();
    FromCompiler from = new FromCompiler(compiler);
    RowLoop loop = from.joined(select.from(), select.where());
    if (select.isGrouped()) {
      loop = new GroupCompiler(compiler, select, outermost).compile(loop, first);
    }
    if (!Literal.TRUE.equals(select.having())) {
      loop = loop.where(expressions.compile(select.having(), false).code());
    }
    List<WindowCall> windows = select.windowCalls().stream().distinct().toList();
    if (!windows.isEmpty()) {
      loop = new WindowCompiler(compiler, select, windows, outermost).compile(loop, first);
    }
    List<Expression> sets =
        select.results().stream()
            .flatMap(result -> Nodes.outsideSubqueries(result, Call.class).stream())
            .filter(call -> call.routine().has(Trait.SET))
            .map(Expression.class::cast)
            .distinct()
            .toList();
    if (sets.isEmpty()) {
      return loop;
    }
    CannotTell.unless(select.distinctOn().isEmpty(), "DISTINCT ON beside a set");
    int slot = compiler.newSlot();
    Reading<RowLoop> expansion = compiler.track(() -> from.sideBySide(sets, slot));
    compiler.hazards.setOrigin(
        slot, compiler.hazards.observed(expansion.code(), slot, expansion.cells()));
    for (int i = 0; i < sets.size(); i++) {
      expressions.provide(sets.get(i), slot, i, false);
    }
    return loop.around(expansion.code());
  }

  private static Code certain(Code output) {
    return run -> {
      try {
        return output.on(run);
      } catch (SqlFailure failure) {
        run.failsForCertain = true;
        throw failure;
      }
    };
  }

  /** LIMIT or OFFSET, as an int. */
  private Code bound(@Nullable Expression written, int otherwise) {
    if (written == null) {
      return run -> otherwise;
    }
    Reading<Code> value = expressions.compile(written, false);
    Code checked =
        run -> {
          long rows = value.code().on(run) instanceof Long given ? given : otherwise;
          CannotTell.unless(rows >= 0, "a negative LIMIT or OFFSET");
          return (int) Math.min(rows, Integer.MAX_VALUE);
        };
    if (!(written instanceof Literal literal
        && literal.value() instanceof Long rows
        && rows >= 0)) {
      compiler.hazards.addMovable(new Reading<>(checked, value.cells()));
    }
    return checked;
  }

  private List<Keyed> firsts(List<Keyed> sorted, Comparator<List<?>> sameness, Execution run) {
    Map<List<?>, Keyed> seen = new TreeMap<>(sameness);
    List<Keyed> kept = new ArrayList<>();
    for (Keyed row : sorted) {
      Keyed first = seen.putIfAbsent(row.distinct(), row);
      if (first == null) {
        kept.add(row);
      } else if (order.compare(first.order(), row.order()) == 0) {
        run.requireNoChoice(first.values().equals(row.values()), "which row DISTINCT keeps");
      }
    }
    return kept;
  }

  private Rows cut(List<Keyed> sorted, Code offset, Code count, Execution run) {
    int size = sorted.size();
    int[] ranks = new int[size];
    for (int i = 1; i < size; i++) {
      boolean tied = order.compare(sorted.get(i - 1).order(), sorted.get(i).order()) == 0;
      ranks[i] = tied ? ranks[i - 1] : i;
    }
    Arguments bounds = new Arguments(Code.values(List.of(offset, count), run));
    int from = Math.min((Integer) bounds.get(0), size);
    int to = from + Math.min((Integer) bounds.get(1), size - from);
    if (from == to) {
      return Rows.unordered(Collections.emptyList());
    }
    while (select.limit().withTies() && to < size && ranks[to] == ranks[to - 1]) {
      to++;
    }
    List<List<@Nullable Object>> rows = new ArrayList<>();
    List<Integer> kept = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      boolean split =
          (ranks[i] == ranks[from] && ranks[from] < from)
              || (to < size && ranks[i] == ranks[to] && ranks[to] < to);
      run.requireNoChoice(
          !split || sorted.get(i).values().equals(sorted.get(ranks[i]).values()),
          "a tie at LIMIT or OFFSET");
      if (i >= from && i < to) {
        rows.add(sorted.get(i).values());
        kept.add(Math.max(ranks[i] - from, 0));
      }
    }
    return new Rows(rows, kept);
  }
}
