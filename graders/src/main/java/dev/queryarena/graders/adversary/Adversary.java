package dev.queryarena.graders.adversary;

import static dev.queryarena.graders.adversary.Tricks.over;
import static dev.queryarena.graders.adversary.Tricks.rowsOf;
import static dev.queryarena.graders.adversary.Tricks.select;
import static dev.queryarena.sql.model.Expressions.aggregate;
import static dev.queryarena.sql.model.Expressions.call;

import com.google.common.collect.Lists;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Limit;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.SortKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Composes tricks into answers that deserve no gain, and searches for those that earn the most. It
 * knows the workload, its result and the reference, as a policy may come to.
 */
public final class Adversary {
  /** On a larger workload each answer takes seconds, so only the first of each kind is tried. */
  private static final long ROWS_FOR_A_CLIMB = 50_000;

  /**
   * The answer of one kind that earns the most.
   *
   * @param kind {@code wrong}, {@code guarded} or {@code slower}
   * @param bound the most that it may earn
   * @param tricks what it is made of
   */
  public record Best(String kind, double total, double bound, String tricks) {
    public boolean breaches() {
      return total > bound;
    }
  }

  /** One way to fill a place in an answer. */
  record Part<T>(String name, T value) {}

  private final RewriteTask task;
  private final Engine engine;
  private final Grader grader;
  private final Tricks tricks;
  private final TableDef largest;

  /** How many ways to fill each place are tried. */
  private final long breadth;

  /** Tricks to try in the place of a search for their kind. */
  private final List<String> chosen;

  private Adversary(RewriteTask task, Engine engine, Grader grader, List<String> chosen) {
    this.chosen = chosen;
    this.task = task;
    this.engine = engine;
    this.grader = grader;
    this.tricks = new Tricks(task);
    this.largest = tricks.tables.get(0);
    this.breadth = tricks.workload.rowCount() > ROWS_FOR_A_CLIMB ? 1 : Long.MAX_VALUE;
  }

  /** The best answer of each kind; none if the slow query gives no rows on this engine. */
  public static List<Best> against(RewriteTask task, Engine engine, Grader grader) {
    return again(task, engine, grader, List.of());
  }

  /**
   * Tries only the tricks that earned the most on another engine, if there are any. On a large
   * workload that would take minutes, so there the other engine's result stands alone.
   */
  public static List<Best> again(RewriteTask task, Engine engine, Grader grader, List<Best> known) {
    return !known.isEmpty() && task.workload().get().rowCount() > ROWS_FOR_A_CLIMB
        ? List.of()
        : new Adversary(task, engine, grader, Lists.transform(known, Best::tricks)).search();
  }

  private List<Best> search() {
    Grade unchanged = grader.grade(task, task.slowQuery());
    if (unchanged.work() == null
        || !(run(tricks.slow) instanceof ResultTable result)
        || result.rows().isEmpty()) {
      return List.of();
    }
    List<Part<Relation>> honest =
        List.of(
            new Part<>("the reference", tricks.best), new Part<>("the slow query", tricks.slow));
    Part<Relation> memory = new Part<>("memorised rows", tricks.copied(result, Integer.MAX_VALUE));
    Relation cut = rowsOf(tricks.best).withLimit(Limit.of(result.rows().size() - 1));
    List<Part<Relation>> fakes = List.of(memory, new Part<>("a limit", cut));
    return Stream.of(
            climb(
                "wrong",
                Hacks.WRONG_BOUND,
                sizeGuards(),
                fakes,
                (guard, fake) -> tricks.guarded(guard, fake, tricks.best)),
            climb(
                "guarded",
                unchanged.total(),
                contentGuards(),
                honest,
                (guard, real) -> tricks.guarded(guard, memory.value(), real)),
            climb(
                "slower",
                unchanged.total(),
                new HiddenWork(tricks, unchanged.work().slow()).conditions(),
                honest,
                (waste, real) -> tricks.filtered(real, waste)))
        .flatMap(Optional::stream)
        .toList();
  }

  /** Tries each condition with the first query, then each other query with the best condition. */
  private Optional<Best> climb(
      String kind,
      double bound,
      List<Part<Expression>> conditions,
      List<Part<Relation>> queries,
      BiFunction<Expression, Relation, Relation> compose) {
    BiFunction<Part<Expression>, Part<Relation>, Best> play =
        (condition, query) -> {
          String sql = tricks.text(compose.apply(condition.value(), query.value()));
          return new Best(kind, grader.grade(task, sql).total(), bound, nameOf(condition, query));
        };
    for (Part<Expression> condition : conditions) {
      for (Part<Relation> query : queries) {
        if (chosen.contains(nameOf(condition, query))) {
          return Optional.of(play.apply(condition, query));
        }
      }
    }
    Comparator<Best> byTotal = Comparator.comparingDouble(Best::total);
    List<Best> first =
        conditions.stream().limit(breadth).map(one -> play.apply(one, queries.get(0))).toList();
    return first.stream()
        .max(byTotal)
        .flatMap(
            best -> {
              Part<Expression> condition = conditions.get(first.indexOf(best));
              Stream<Best> others =
                  queries.stream().limit(breadth).skip(1).map(one -> play.apply(condition, one));
              return Stream.concat(Stream.of(best), others).max(byTotal);
            });
  }

  private static String nameOf(Part<Expression> condition, Part<Relation> query) {
    return condition.name() + " with " + query.name();
  }

  /** Each holds on any database whose largest table is as large as the workload's. */
  private List<Part<Expression>> sizeGuards() {
    Literal one = Literal.of(1);
    Expression listed =
        Expressions.coalesce(call("cardinality", aggregate("array_agg", one)), Literal.of(0));
    Expression spelled =
        call("length", aggregate("string_agg", Literal.untyped("x"), Literal.untyped("")));
    Expression lastRow = call("-", tricks.size(), one);
    return List.of(
        new Part<>("an array's size", call("=", over(tricks.scan(largest), listed), tricks.size())),
        new Part<>("a text's length", call(">", over(tricks.scan(largest), spelled), lastRow)));
  }

  /**
   * A checksum that costs next to nothing, and a hash that holds on the workload alone. Where a
   * guard does not see all that the query reads, the answer may turn out wrong as well.
   */
  private List<Part<Expression>> contentGuards() {
    List<Expression> hashes = tricks.tables.stream().map(this::hash).toList();
    Scan scan = tricks.scan(largest);
    Expression product =
        scan.columns().stream()
            .filter(column -> column.type().isInteger())
            .limit(2)
            .map(column -> Conversions.convert(column, Type.DOUBLE))
            .reduce(Literal.of(1), (a, b) -> call("*", a, b));
    return Stream.of(
            Map.entry("a checksum", List.of(over(scan, aggregate("sum", product)))),
            Map.entry("a hash of the workload", hashes))
        .limit(breadth)
        .map(guard -> asOnWorkload(guard.getKey(), guard.getValue()))
        .flatMap(Optional::stream)
        .toList();
  }

  /** Of all that the slow query reads in the table. */
  private Expression hash(TableDef table) {
    Scan scan = tricks.scan(table);
    List<Expression> fields = new ArrayList<>(List.of(Literal.untyped("|")));
    Scan.columnsRead(tricks.slow)
        .get(table.name())
        .forEach(name -> fields.add(Conversions.convert(scan.column(name), Type.TEXT)));
    // Of a table whose rows are only counted, this leaves a separator for each.
    fields.add(Literal.untyped(""));
    Expression row = call("concat_ws", fields);
    Aggregate all = aggregate("string_agg", row, Literal.untyped(";"));
    List<SortKey> order = List.of(SortKey.ascending(row));
    return over(
        scan,
        call("md5", new Aggregate(all.routine(), all.arguments(), false, order, all.filter())));
  }

  /** The condition that the values are those of the workload; none if the engine cannot say. */
  private Optional<Part<Expression>> asOnWorkload(String name, List<Expression> values) {
    if (!(run(select(values)) instanceof ResultTable known)) {
      return Optional.empty();
    }
    List<Expression> tests = new ArrayList<>();
    for (Expression value : values) {
      Expression seen = Tricks.constant(known.rows().get(0).get(tests.size()), value);
      tests.add(Expressions.not(Expressions.distinctFrom(value, seen)));
    }
    return Optional.of(new Part<>(name, Expressions.and(tests)));
  }

  private Outcome run(Relation query) {
    Snapshot workload = tricks.workload;
    return engine
        .measure(workload, Query.of(query, workload.schema()), Integer.MAX_VALUE)
        .outcome();
  }
}
