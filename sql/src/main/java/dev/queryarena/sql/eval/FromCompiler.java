package dev.queryarena.sql.eval;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.eval.Compiler.Cell;
import dev.queryarena.sql.eval.Compiler.Reading;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.CteScan;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.FunctionScan;
import dev.queryarena.sql.model.Join;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.value.CannotTell;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compiles FROM and WHERE into nested loops, which test each condition as early as they can. */
final class FromCompiler {
  /** Each step of ordering a join tries each source with each condition. */
  private static final int MAX_CHOICES = 10_000;

  /** A loop that fills the slots from one up to another, and the cells that it needs. */
  private record Item(RowLoop loop, int from, int to, Set<Cell> needs) {
    boolean fills(Cell cell) {
      return cell.slot() >= from && cell.slot() < to;
    }
  }

  private final Compiler compiler;

  FromCompiler(Compiler compiler) {
    this.compiler = compiler;
  }

  RowLoop joined(List<Source> sources, Expression where) {
    List<Item> items = new ArrayList<>();
    List<Expression> conditions = new ArrayList<>();
    sources.forEach(source -> flatten(source, items, conditions));
    conditions.addAll(Expressions.conjuncts(where));
    List<Reading<Code>> tests = new ArrayList<>();
    conditions.forEach(condition -> tests.add(compiler.expressions.compile(condition, false)));
    CannotTell.unless(items.size() * tests.size() <= MAX_CHOICES, "a huge join");
    Lookups lookups = new Lookups(compiler, conditions);
    BitSet empty = new BitSet();
    items.forEach(item -> empty.set(item.from(), item.to()));
    RowLoop loop = RowLoop.ONCE;
    while (true) {
      List<Code> ready = new ArrayList<>();
      tests.removeIf(test -> isAtHand(test.cells(), empty) && ready.add(test.code()));
      loop = ready.isEmpty() ? loop : loop.where(all(ready));
      if (items.isEmpty()) {
        return loop;
      }
      Item next = items.remove(best(items, tests, empty));
      loop = loop.around(lookups.narrow(next.loop(), cell -> !empty.get(cell.slot())));
      empty.clear(next.from(), next.to());
    }
  }

  /** Fills a slot with the rows of functions, side by side, padded with NULLs and numbered. */
  RowLoop sideBySide(List<Expression> functions, int slot) {
    List<Code> sets = new ArrayList<>();

    for (Expression function : functions) {
      if (!(function instanceof Call call)
          || !call.routine().has(Trait.SET)
          || call.type().equals(Type.RECORD)) {
        throw new CannotTell("a function of records, or one in FROM that returns no set");
      }
      Reading<Code> set =
          compiler.track(
              () ->
                  compiler.expressions.applied(
                      call.routine(), compiler.expressions.compileAll(call.arguments(), false)));
      compiler.hazards.addMovable(set);
      sets.add(set.code());
    }
    return RowLoop.over(
        slot,
        run -> {
          Arguments results = new Arguments(Code.values(sets, run));
          List<List<@Nullable Object>> rows = new ArrayList<>();
          for (int i = 0; i < sets.size(); i++) {
            for (int at = 0; at < results.array(i).size(); at++) {
              if (at == rows.size()) {
                rows.add(Arrays.asList(new Object[sets.size() + 1]));
                rows.get(at).set(sets.size(), at + 1L);
              }
              rows.get(at).set(i, results.array(i).get(at));
            }
          }
          return rows;
        });
  }

  private void flatten(Source source, List<Item> items, List<Expression> conditions) {
    if (source instanceof Join join && join.kind() == Join.Kind.INNER) {
      flatten(join.left(), items, conditions);
      flatten(join.right(), items, conditions);
      conditions.addAll(Expressions.conjuncts(join.condition()));
    } else {
      items.add(item(source));
    }
  }

  private static boolean isAtHand(Set<Cell> cells, BitSet empty) {
    return cells.stream().noneMatch(cell -> empty.get(cell.slot()));
  }

  /** An item that lets a condition be tested, or else the first, which is never lateral. */
  private static int best(List<Item> items, List<Reading<Code>> tests, BitSet empty) {
    for (int i = 0; i < items.size(); i++) {
      Item item = items.get(i);
      for (Reading<Code> test : tests) {
        if (test.cells().stream().allMatch(cell -> item.fills(cell) || !empty.get(cell.slot()))
            && (test.cells().size() > 1 || i == 0)
            && isAtHand(item.needs(), empty)) {
          return i;
        }
      }
    }
    return 0;
  }

  private static Code all(List<Code> tests) {
    return run -> {
      for (int i = 0; i < tests.size(); i++) {
        if (!tests.get(i).holds(run)) {
          return false;
        }
      }
      return true;
    };
  }

  private Item item(Source source) {
    int from = compiler.nextSlot();
    Reading<RowLoop> loop =
        compiler.track(() -> source instanceof Join join ? join(join) : leaf(source));
    return new Item(loop.code(), from, compiler.nextSlot(), loop.cells());
  }

  private RowLoop leaf(Source source) {
    int slot = compiler.newSlot();
    RowLoop loop;
    Hazards.Origin origin;
    if (source instanceof Scan scan) {
      loop = RowLoop.over(slot, run -> run.database.rows(scan.table()));
      origin = (run, positions) -> run.database.rows(scan.table());
    } else if (source instanceof FunctionScan scan) {
      loop = sideBySide(scan.functions(), slot);
      origin = compiler.hazards.observed(loop, slot, compiler.readBefore(slot));
    } else {
      Table table =
          source instanceof Derived derived
              ? compiler.relations.compile(derived.query(), false)
              : compiler.relations.scan(((CteScan) source).cte());
      loop = RowLoop.over(slot, run -> table.rows().apply(run).rows());
      origin = table.origin();
    }
    compiler.declare(slot, source.columns(), source instanceof Scan);
    compiler.hazards.setOrigin(slot, origin);
    return loop;
  }

  private RowLoop join(Join join) {
    if (join.kind() == Join.Kind.INNER) {
      return joined(List.of(join), Literal.TRUE);
    }
    Item left = item(join.left());
    Item right = item(join.right());
    Code condition = compiler.expressions.compile(join.condition(), false).code();
    Lookups lookups = new Lookups(compiler, Expressions.conjuncts(join.condition()));
    if (join.kind() != Join.Kind.FULL) {
      return join.kind().keepsLeft()
          ? outer(left, right, condition, lookups, true)
          : outer(right, left, condition, lookups, true);
    }
    CannotTell.unless(
        !compiler.isExact() || Literal.TRUE.equals(join.condition()) || hasEquality(join),
        "a FULL JOIN that PostgreSQL may find no plan for");
    RowLoop kept = outer(left, right, condition, lookups, true);
    RowLoop unmatched = outer(right, left, condition, lookups, false);
    return (run, body) -> {
      kept.each(run, body);
      unmatched.each(run, body);
    };
  }

  private static RowLoop outer(
      Item kept, Item optional, Code condition, Lookups lookups, boolean withMatches) {
    RowLoop partners = lookups.narrow(optional.loop(), cell -> !optional.fills(cell));
    return kept.loop()
        .around(
            (run, body) -> {
              boolean[] matched = {false};
              partners.each(
                  run,
                  () -> {
                    if (condition.holds(run)) {
                      matched[0] = true;
                      if (withMatches) {
                        body.run();
                      }
                    }
                  });
              if (!matched[0]) {
                Arrays.fill(run.rows, optional.from(), optional.to(), null);
                body.run();
              }
            });
  }

  private static boolean hasEquality(Join join) {
    return Expressions.conjuncts(join.condition()).stream()
        .anyMatch(
            part ->
                part instanceof Call call
                    && call.is("=")
                    && ((isOf(call.argument(0), join.left())
                            && isOf(call.argument(1), join.right()))
                        || (isOf(call.argument(1), join.left())
                            && isOf(call.argument(0), join.right()))));
  }

  private static boolean isOf(Expression value, Source source) {
    Set<?> read = Nodes.freeColumns(value);
    return !read.isEmpty() && source.columns().containsAll(read);
  }
}
