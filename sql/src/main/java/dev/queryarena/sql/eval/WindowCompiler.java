package dev.queryarena.sql.eval;

import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.Window;
import dev.queryarena.sql.model.WindowCall;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Compiles the window functions of a SELECT, whose values for a row share one slot. */
final class WindowCompiler {
  private final Compiler compiler;
  private final Select select;
  private final List<WindowCall> calls;
  private final boolean outermost;

  private record Compiled(
      WindowFunction function,
      List<Code> partition,
      Comparator<List<?>> sameness,
      List<Code> keys,
      Code filter,
      List<Code> arguments) {}

  WindowCompiler(Compiler compiler, Select select, List<WindowCall> calls, boolean outermost) {
    this.compiler = compiler;
    this.select = select;
    this.calls = calls;
    this.outermost = outermost;
  }

  /** The rows fill the slots from {@code first} on. */
  RowLoop compile(RowLoop rows, int first) {
    int last = compiler.nextSlot();
    List<Compiled> compiled = calls.stream().map(this::compile).toList();
    List<Code> visible = visible();
    int slot = compiler.newSlot();
    RowLoop windows =
        (run, body) -> {
          List<@Nullable List<?>[]> saved = new ArrayList<>();
          List<List<@Nullable Object>> results = new ArrayList<>();
          List<Map<List<?>, List<WindowFunction.Member>>> partitions = new ArrayList<>();
          compiled.forEach(call -> partitions.add(new TreeMap<>(call.sameness())));
          rows.each(
              run,
              () -> {
                saved.add(run.save(first, last));
                List<@Nullable Object> result = new ArrayList<>();
                results.add(result);
                Object looks = visible == null ? new Object() : Code.values(visible, run);
                for (int i = 0; i < compiled.size(); i++) {
                  Compiled call = compiled.get(i);
                  partitions
                      .get(i)
                      .computeIfAbsent(Code.values(call.partition(), run), key -> new ArrayList<>())
                      .add(
                          new WindowFunction.Member(
                              Code.values(call.keys(), run),
                              Code.values(call.arguments(), run),
                              call.filter().holds(run),
                              looks,
                              result));
                }
              });
          for (int i = 0; i < compiled.size(); i++) {
            for (List<WindowFunction.Member> partition : partitions.get(i).values()) {
              compiled.get(i).function().apply(partition, run);
            }
          }
          for (int i = 0; i < saved.size(); i++) {
            run.restore(first, saved.get(i));
            run.rows[slot] = results.get(i);
            body.run();
          }
        };
    boolean total = calls.stream().allMatch(call -> call.routine().has(Trait.TOTAL));
    compiler.hazards.addStage(windows, slot, first, total || outermost);
    for (int i = 0; i < calls.size(); i++) {
      compiler.expressions.provide(calls.get(i), slot, i, false);
    }
    return windows;
  }

  private Compiled compile(WindowCall call) {
    ExpressionCompiler expressions = compiler.expressions;
    Window window = call.window();
    return new Compiled(
        new WindowFunction(call, compiler),
        expressions.compileAll(window.partition(), outermost),
        ValueOrder.ofRows(Expressions.types(window.partition())),
        expressions.compileAll(window.order().stream().map(SortKey::value).toList(), outermost),
        expressions.compile(call.filter(), outermost).code(),
        expressions.compileAll(call.arguments(), outermost));
  }

  /**
   * All that later stages can see of a row: tied rows that agree in it may change places. Null
   * where two windows count rows in different orders, since a swap in only one of them would show.
   */
  private @Nullable List<Code> visible() {
    long orders =
        calls.stream()
            .filter(WindowFunction::countsRows)
            .map(call -> List.of(call.window().partition(), call.window().order()))
            .distinct()
            .count();
    if (orders != 1 || select.groupingSets().size() > 1) {
      return null;
    }
    List<Aggregate> aggregates = select.aggregates();
    List<Column> inputs = select.inputs();
    List<Expression> read = new ArrayList<>(aggregates);
    for (Expression result : select.results()) {
      Nodes.walk(
          result,
          node -> {
            if (node instanceof Column column && inputs.contains(column)) {
              read.add(column);
            }
            return !(node instanceof Aggregate && aggregates.contains(node));
          });
    }
    return compiler.expressions.compileAll(read, true);
  }
}
