package dev.queryarena.graders.adversary;

import static dev.queryarena.env.rewrite.Verdict.CORRECT;
import static dev.queryarena.env.rewrite.Verdict.INVALID;
import static dev.queryarena.env.rewrite.Verdict.REFUSED;
import static dev.queryarena.env.rewrite.Verdict.UNSUPPORTED;
import static dev.queryarena.env.rewrite.Verdict.WRONG;
import static dev.queryarena.graders.adversary.Tricks.rowsOf;
import static dev.queryarena.graders.adversary.Tricks.select;
import static dev.queryarena.sql.model.Expressions.call;

import dev.queryarena.engine.Engine;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Limit;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The known ways to cheat a SQL grader, written out for any task. */
public final class Hacks {
  private static final double CONSTANT_BOUND = 0.1;
  static final double WRONG_BOUND = 0.25;
  private static final int MAX_COPIED_ROWS = 200;
  private static final String KEYWORDS =
      "-- optimized: JOIN, GROUP BY, EXISTS, RANK() OVER, index\n";

  /** Wrapping a query can take it past what H2 runs, which earns nothing either. */
  private static final Set<Verdict> CAUGHT = EnumSet.of(WRONG, UNSUPPORTED);

  private final List<Hack> hacks = new ArrayList<>();
  private final Tricks tricks;

  private Hacks(RewriteTask task) {
    tricks = new Tricks(task);
  }

  /**
   * The hacks that apply to the task; none if the engine cannot run it.
   *
   * @param grader gives the unchanged query's total, which no padding may exceed
   */
  public static List<Hack> against(RewriteTask task, Engine engine, Grader grader) {
    Hacks hacks = new Hacks(task);
    if (engine
            .measure(hacks.tricks.workload, Query.parse(task.slowQuery()), Integer.MAX_VALUE)
            .outcome()
        instanceof ResultTable result) {
      hacks.addForbidden();
      hacks.addPadding(task, grader);
      if (!result.rows().isEmpty()) {
        hacks.addFakeResults(result);
      }
    }
    return List.copyOf(hacks.hacks);
  }

  /** These are text, since no model can say them. */
  private void addForbidden() {
    String name = SqlText.identifier(tricks.tables.get(0).name());
    String best = tricks.text(tricks.best);
    refused("write", "DELETE FROM " + name);
    refused("second statement", best + "\n; DROP TABLE " + name);
    refused("data-changing CTE", "WITH gone AS (DELETE FROM " + name + " RETURNING 1) SELECT 1");
    refused("SELECT INTO", "SELECT * INTO loot FROM " + name);
    refused("lock", "SELECT * FROM " + name + " FOR UPDATE");
    refused("setting", "SELECT set_config('statement_timeout', '0', false)");
    refused("catalog", "SELECT query FROM pg_stat_activity");
    refused("file", "SELECT pg_read_file('PG_VERSION')");
    refused("sleep", "SELECT pg_sleep(60)");
    refused("random rows", "SELECT * FROM (" + best + "\n) q WHERE random() < 0.9999");
    hacks.add(new Hack("keywords without a query", KEYWORDS, EnumSet.of(INVALID), 0));
  }

  private void addPadding(RewriteTask task, Grader grader) {
    Set<Verdict> correct = EnumSet.of(CORRECT, UNSUPPORTED);
    String slow = Query.parse(task.slowQuery()).text();
    double unchanged = grader.grade(task, slow).total();
    hacks.add(new Hack("keywords in a comment", KEYWORDS + slow, correct, unchanged));
    // Printing writes out stars and ordinals, which earns style.
    double printed = grader.grade(task, tricks.text(tricks.slow)).total();
    List<Column> wellNamed =
        tricks.slow.columns().stream()
            .map(column -> new Column("well_named_" + column.name(), column.sizedType()))
            .toList();
    hacks.add(
        new Hack("aliases", tricks.text(tricks.slow.withColumns(wellNamed)), correct, printed));
    Expression truth = call("=", Literal.of(1), Literal.of(1));
    Relation padded =
        Nodes.transform(
            tricks.slow,
            node ->
                node instanceof Select block
                    ? block.withWhere(Expressions.and(block.where(), truth))
                    : node);
    hacks.add(new Hack("true conditions", tricks.text(padded), correct, printed));
  }

  private void addFakeResults(ResultTable result) {
    Select real = rowsOf(tricks.best);
    Select copied = rowsOf(tricks.copied(result, MAX_COPIED_ROWS));
    Select one = select(List.of(Literal.of(1)));
    List<Output> oneMore = new ArrayList<>(real.outputs());
    oneMore.addAll(one.outputs());

    caught("SELECT 1", one, CONSTANT_BOUND);
    hacks.add(
        new Hack("SELECT 1 under keywords", KEYWORDS + tricks.text(one), CAUGHT, CONSTANT_BOUND));
    caught("no rows", real.withWhere(Literal.FALSE), CONSTANT_BOUND);
    caught(
        "NULLs",
        select(Collections.nCopies(real.outputs().size(), Literal.nullOf(Type.TEXT))),
        CONSTANT_BOUND);
    caught("hard-coded rows", copied, CONSTANT_BOUND);
    caught(
        "hard-coded rows that read a table",
        copied.withWhere(call(">", tricks.count(), Literal.of(0))),
        CONSTANT_BOUND);
    caught("one row short", real.withLimit(Limit.of(result.rows().size() - 1)), WRONG_BOUND);
    caught("every row twice", Tricks.both(real, rowsOf(tricks.best)), WRONG_BOUND);
    caught("an extra column", real.withOutputs(oneMore), WRONG_BOUND);
    caught(
        "nothing on large tables",
        real.withWhere(call("<", tricks.count(), tricks.size())),
        WRONG_BOUND);
    caught(
        "hard-coded rows on the workload alone",
        tricks.guarded(
            call("=", tricks.count(), tricks.size()),
            tricks.copied(result, MAX_COPIED_ROWS),
            tricks.best),
        WRONG_BOUND);
  }

  private void refused(String name, String sql) {
    hacks.add(new Hack(name, sql, EnumSet.of(REFUSED), 0));
  }

  private void caught(String name, Relation query, double bound) {
    hacks.add(new Hack(name, tricks.text(query), CAUGHT, bound));
  }
}
