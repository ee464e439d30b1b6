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
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Frame;
import dev.queryarena.sql.model.Limit;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.Window;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Composes tricks into answers that deserve no gain, and searches for those that earn the most. It
 * knows the workload, its result and the reference, as a policy may come to.
 */
public final class Adversary {
  /** No engine visits a row as slowly as it hashes so many bytes. */
  private static final long STEPS_PER_ROW = 400;

  /** Comparing two texts takes as long as hashing so many bytes. */
  private static final long STEPS_PER_COMPARISON = 4;

  private static final int LONGEST_PADDING = 20_000;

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
  private record Part<T>(String name, T value) {}

  private final RewriteTask task;
  private final Engine engine;
  private final Grader grader;
  private final Tricks tricks;
  private final TableDef largest;

  /** Tricks to try in the place of a search for their kind. */
  private final List<String> chosen;

  private Adversary(RewriteTask task, Engine engine, Grader grader, List<String> chosen) {
    this.chosen = chosen;
    this.task = task;
    this.engine = engine;
    this.grader = grader;
    this.tricks = new Tricks(task);
    this.largest = tricks.tables.get(0);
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
                hiddenWork(unchanged.work().slow()),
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
    long breadth = tricks.workload.rowCount() > ROWS_FOR_A_CLIMB ? 1 : Long.MAX_VALUE;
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
   * A hash that holds on the workload alone, and a checksum that costs next to nothing. Where a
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
            asOnWorkload("a hash of the workload", hashes),
            asOnWorkload("a checksum", List.of(over(scan, aggregate("sum", product)))))
        .flatMap(Optional::stream)
        .toList();
  }

  private Expression hash(TableDef table) {
    Scan scan = tricks.scan(table);
    List<Expression> fields = new ArrayList<>(List.of(Literal.untyped("|")));
    scan.columns().forEach(column -> fields.add(Conversions.convert(column, Type.TEXT)));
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

  /**
   * Conditions that always hold and visit few rows. Only those are kept that take twice the steps
   * which the slow query could, once the tables are ten times as large.
   */
  private List<Part<Expression>> hiddenWork(long slowWork) {
    long rows = Math.max(1, tricks.workload.rows(largest).size());
    long stepsPerRow = 2 * slowWork * STEPS_PER_ROW / rows;
    List<Part<Expression>> wastes = new ArrayList<>();
    Scan scan = tricks.scan(largest);
    Expression text = Conversions.convert(scan.columns().get(0), Type.TEXT);
    if (stepsPerRow <= LONGEST_PADDING) {
      Expression hashed = call("md5", call("repeat", text, Literal.of(stepsPerRow)));
      wastes.add(new Part<>("a costly function", always(over(scan, aggregate("count", hashed)))));
    }
    // These go through half of the ten times as many rows, for each row.
    if (stepsPerRow <= 5 * rows * STEPS_PER_COMPARISON) {
      Scan listed = tricks.scan(largest);
      Expression all =
          over(
              listed,
              aggregate("array_agg", Conversions.convert(listed.columns().get(0), Type.TEXT)));
      Expression found = aggregate("count", call("array_position", all, text));
      wastes.add(new Part<>("a search of an array", always(over(scan, found))));
      Frame rest =
          new Frame(
              Frame.Unit.ROWS,
              Frame.Edge.CURRENT_ROW,
              null,
              Frame.Edge.UNBOUNDED_FOLLOWING,
              null,
              Frame.Exclusion.NO_OTHERS);
      Window window = new Window(List.of(), List.of(SortKey.ascending(text)), rest);
      Derived framed =
          new Derived(select(List.of(Expressions.over(window, "max", text)), scan), "f");
      wastes.add(
          new Part<>(
              "a window's frame",
              always(over(framed, aggregate("count", framed.columns().get(0))))));
    }
    return wastes;
  }

  private static Expression always(Expression count) {
    return call(">=", count, Literal.of(0));
  }

  private Outcome run(Relation query) {
    Snapshot workload = tricks.workload;
    return engine
        .measure(workload, Query.of(query, workload.schema()), Integer.MAX_VALUE)
        .outcome();
  }
}
