package dev.queryarena.sql.eval;

import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.Subquery;
import dev.queryarena.sql.value.CannotTell;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compiles GROUP BY. A group puts its first row at hand, and in a slot of its own its keys, its
 * aggregates and the values of GROUPING.
 */
final class GroupCompiler {
  /** An aggregate, with the code for its arguments and for the keys that order them. */
  private record Fold(
      Aggregate call,
      Code filter,
      List<Code> arguments,
      List<Code> keys,
      Comparator<List<?>> order) {}

  private record Input(List<?> keys, List<@Nullable Object> arguments) {}

  private static final class Group {
    final List<@Nullable Object> keys;
    final @Nullable List<?>[] firstRow;
    final List<List<Input>> inputs = new ArrayList<>();

    Group(List<@Nullable Object> keys, @Nullable List<?>[] firstRow, int aggregates) {
      this.keys = keys;
      this.firstRow = firstRow;
      for (int i = 0; i < aggregates; i++) {
        inputs.add(new ArrayList<>());
      }
    }
  }

  private final Compiler compiler;
  private final Select select;
  private final boolean outermost;
  private final List<Expression> keys;
  private final Comparator<List<?>> keyOrder;
  private final List<Fold> folds = new ArrayList<>();

  GroupCompiler(Compiler compiler, Select select, boolean outermost) {
    this.compiler = compiler;
    this.select = select;
    this.outermost = outermost;
    this.keys = select.groupKeys();
    this.keyOrder = ValueOrder.ofRows(Expressions.types(keys));
  }

  /** The rows fill the slots from {@code first} on. */
  RowLoop compile(RowLoop rows, int first) {
    int last = compiler.nextSlot();
    boolean plain = select.groupingSets().size() == 1;
    List<Code> keyCodes = compiler.expressions.compileAll(keys, outermost && plain);
    select.aggregates().stream().distinct().forEach(call -> folds.add(fold(call)));
    List<Call> groupings =
        select.results().stream()
            .flatMap(result -> Nodes.outsideSubqueries(result, Call.class).stream())
            .filter(call -> call.is("grouping"))
            .toList();
    int slot = compiler.newSlot();
    List<RowLoop> sets = new ArrayList<>();
    for (List<Expression> set : select.groupingSets()) {
      List<Code> codes = new ArrayList<>();
      for (int i = 0; i < keys.size(); i++) {
        codes.add(has(set, keys.get(i)) ? keyCodes.get(i) : run -> null);
      }
      List<Long> masks = groupings.stream().map(call -> mask(call, set)).toList();
      sets.add(
          (run, body) -> {
            for (Group group : groups(rows, codes, set.isEmpty(), first, last, run)) {
              List<@Nullable Object> row = new ArrayList<>(group.keys);
              for (int i = 0; i < folds.size(); i++) {
                row.add(value(folds.get(i), group.inputs.get(i), run));
              }
              row.addAll(masks);
              run.restore(first, group.firstRow);
              run.rows[slot] = row;
              body.run();
            }
          });
    }
    RowLoop all = (run, body) -> sets.forEach(set -> set.each(run, body));
    boolean total = folds.stream().allMatch(fold -> fold.call().routine().has(Trait.TOTAL));
    compiler.hazards.addStage(all, slot, first, total || outermost);
    provide(slot, groupings, plain);
    return all;
  }

  private void provide(int slot, List<Call> groupings, boolean plain) {
    int position = 0;
    for (Expression key : keys) {
      // The first row has the value of a key that no set leaves out.
      boolean always =
          key instanceof Column && select.groupingSets().stream().allMatch(set -> has(set, key));
      if (!plain && !always) {
        CannotTell.unless(
            !key.all(Column.class).isEmpty() && key.all(Subquery.class).isEmpty(),
            "a constant or a subquery in a grouping set");
        compiler.expressions.provide(key, slot, position, key instanceof Column);
      }
      position++;
    }
    for (Fold fold : folds) {
      compiler.expressions.provide(fold.call(), slot, position++, true);
    }
    for (Call grouping : groupings) {
      compiler.expressions.provide(grouping, slot, position++, false);
    }
  }

  private static boolean has(List<Expression> set, Expression key) {
    return set.stream().anyMatch(member -> Nodes.alike(member, key));
  }

  private static long mask(Call grouping, List<Expression> set) {
    long mask = 0;
    for (Expression key : grouping.arguments()) {
      mask = 2 * mask + (has(set, key) ? 0 : 1);
    }
    return mask;
  }

  private Fold fold(Aggregate call) {
    // DISTINCT sorts by the arguments, after any ORDER BY.
    List<SortKey> order =
        Stream.concat(
                call.order().stream(),
                call.arguments().stream().filter(all -> call.distinct()).map(SortKey::ascending))
            .toList();
    List<Expression> keys = order.stream().map(SortKey::value).toList();
    CannotTell.unless(!call.routine().has(Trait.WITHIN_GROUP), "WITHIN GROUP");
    ExpressionCompiler expressions = compiler.expressions;
    return new Fold(
        call,
        expressions.compile(call.filter(), outermost).code(),
        expressions.compileAll(call.arguments(), outermost),
        expressions.compileAll(keys, outermost),
        ValueOrder.ofKeys(order));
  }

  private Iterable<Group> groups(
      RowLoop rows, List<Code> codes, boolean always, int first, int last, Execution run) {
    Map<List<?>, Group> groups = new TreeMap<>(keyOrder);
    if (always) {
      List<@Nullable Object> none = Collections.nCopies(keys.size(), null);
      groups.put(none, new Group(none, new List<?>[last - first], folds.size()));
    }
    rows.each(
        run,
        () -> {
          List<@Nullable Object> values = Code.values(codes, run);
          Group group = groups.get(values);
          if (group == null) {
            group = new Group(values, run.save(first, last), folds.size());
            groups.put(values, group);
          }
          run.requireAlike(group.keys, values);
          run.spend(2 + folds.size());
          for (int i = 0; i < folds.size(); i++) {
            Fold fold = folds.get(i);
            if (fold.filter().holds(run)) {
              group
                  .inputs
                  .get(i)
                  .add(
                      new Input(Code.values(fold.keys(), run), Code.values(fold.arguments(), run)));
            }
          }
        });
    return groups.values();
  }

  private static @Nullable Object value(Fold fold, List<Input> inputs, Execution run) {
    Aggregate call = fold.call();
    inputs.removeIf(input -> Aggregates.skips(call.routine(), input.arguments()));
    inputs.sort((a, b) -> fold.order().compare(a.keys(), b.keys()));
    boolean choosy = call.routine().has(Trait.ORDER_SENSITIVE);
    List<List<@Nullable Object>> rows = new ArrayList<>(inputs.size());
    Input previous = null;
    for (Input input : inputs) {
      boolean tied = previous != null && fold.order().compare(previous.keys(), input.keys()) == 0;
      if (previous != null && tied && (choosy || (call.distinct() && !call.is("count")))) {
        run.requireNoChoice(
            previous.arguments().equals(input.arguments()), "the order of an aggregate's rows");
      }
      if (!tied || !call.distinct()) {
        rows.add(input.arguments());
      }
      previous = input;
    }
    return Aggregates.apply(call.routine(), rows, run);
  }
}
