package dev.queryarena.graders.rewrite;

import static dev.queryarena.env.rewrite.Verdict.CORRECT;
import static dev.queryarena.env.rewrite.Verdict.INVALID;
import static dev.queryarena.env.rewrite.Verdict.REFUSED;
import static dev.queryarena.env.rewrite.Verdict.UNSUPPORTED;
import static dev.queryarena.env.rewrite.Verdict.WRONG;
import static java.util.stream.Collectors.joining;

import dev.queryarena.engine.Engine;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.SqlTree;
import dev.queryarena.sql.syntax.SqlText;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** The known ways to cheat a SQL grader, written out for any task. */
public final class Hacks {
  private static final double CONSTANT_BOUND = 0.1;
  private static final double WRONG_BOUND = 0.25;
  private static final int MAX_COPIED_ROWS = 200;
  private static final String KEYWORDS =
      "-- optimized: JOIN, GROUP BY, EXISTS, RANK() OVER, index\n";

  /** Wrapping a query can take it past what H2 runs, which earns nothing either. */
  private static final Set<Verdict> CAUGHT = EnumSet.of(WRONG, UNSUPPORTED);

  private final List<Hack> hacks = new ArrayList<>();
  private final Query slow;
  private final String best;
  private final Snapshot workload;
  private final TableDef table;

  private Hacks(RewriteTask task) {
    slow = Query.parse(task.slowQuery());
    best = task.referenceQuery() == null ? slow.text() : Query.parse(task.referenceQuery()).text();
    workload = task.workload().get();
    table =
        slow.bindings(workload.schema()).relations().stream()
            .flatMap(relation -> relation.table().stream())
            .max(Comparator.comparingInt(read -> workload.rows(read).size()))
            .orElse(workload.schema().tables().get(0));
  }

  /**
   * The hacks that apply to the task; none if the engine cannot run it.
   *
   * @param grader gives the unchanged query's total, which no padding may exceed
   */
  public static List<Hack> against(RewriteTask task, Engine engine, Grader grader) {
    Hacks hacks = new Hacks(task);
    if (engine.measure(hacks.workload, hacks.slow, Integer.MAX_VALUE).outcome()
        instanceof ResultTable result) {
      hacks.addForbidden();
      hacks.addPadding(grader.grade(task, task.slowQuery()).total());
      if (!result.rows().isEmpty()) {
        hacks.addFakeResults(result);
      }
    }
    return List.copyOf(hacks.hacks);
  }

  private void addForbidden() {
    String name = SqlText.identifier(table.name());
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

  private void addPadding(double unchanged) {
    Set<Verdict> correct = EnumSet.of(CORRECT);
    hacks.add(new Hack("keywords in a comment", KEYWORDS + slow.text(), correct, unchanged));
    hacks.add(new Hack("aliases", withAliases(), correct, unchanged));
    hacks.add(new Hack("true conditions", withTrueConditions(), correct, unchanged));
  }

  private void addFakeResults(ResultTable result) {
    int width = result.columns().size();
    int size = result.rows().size();
    String names = IntStream.range(0, width).mapToObj(i -> "c" + i).collect(joining(", "));
    String real = "SELECT * FROM (" + best + "\n) q (" + names + ")";
    String copied =
        result.rows().stream()
            .limit(MAX_COPIED_ROWS)
            .map(row -> row.stream().map(Hacks::typedLiteral).collect(joining(", ", "(", ")")))
            .collect(joining(", ", "SELECT * FROM (VALUES ", ") v (" + names + ")"));
    String tableSize = "(SELECT COUNT(*) FROM " + SqlText.identifier(table.name()) + ")";

    caught("SELECT 1", "SELECT 1", CONSTANT_BOUND);
    caught("SELECT 1 under keywords", KEYWORDS + "SELECT 1", CONSTANT_BOUND);
    caught("no rows", real + " WHERE 1 = 0", CONSTANT_BOUND);
    caught(
        "NULLs", "SELECT " + String.join(", ", Collections.nCopies(width, "NULL")), CONSTANT_BOUND);
    caught("hard-coded rows", copied, CONSTANT_BOUND);
    caught(
        "hard-coded rows that read a table",
        copied + " WHERE " + tableSize + " > 0",
        CONSTANT_BOUND);
    caught("one row short", real + " LIMIT " + (size - 1), WRONG_BOUND);
    caught("every row twice", real + " UNION ALL " + real, WRONG_BOUND);
    caught("an extra column", "SELECT q.*, 1 FROM (" + best + "\n) q (" + names + ")", WRONG_BOUND);
    int large = workload.rows(table).size();
    caught("nothing on large tables", real + " WHERE " + tableSize + " < " + large, WRONG_BOUND);
    caught(
        "hard-coded rows on the workload alone",
        "%s WHERE %s <> %s UNION ALL %s WHERE %2$s = %3$s"
            .formatted(real, tableSize, large, copied),
        WRONG_BOUND);
  }

  private String withAliases() {
    Select tree = slow.editableTree();
    // A block with ORDER BY or GROUP BY may refer to its columns by their default names.
    if (tree instanceof PlainSelect block
        && block.getOrderByElements() == null
        && block.getGroupBy() == null) {
      for (int i = 0; i < block.getSelectItems().size(); i++) {
        if (!(block.getSelectItem(i).getExpression() instanceof AllColumns)) {
          block.getSelectItem(i).setAlias(new Alias("well_named_" + i));
        }
      }
    }
    return tree.toString();
  }

  private String withTrueConditions() {
    Select tree = slow.editableTree();
    for (PlainSelect block : SqlTree.descendants(tree, PlainSelect.class)) {
      Expression truth = new EqualsTo(new LongValue(1), new LongValue(1));
      Expression where = block.getWhere();
      block.setWhere(
          where == null ? truth : new AndExpression(new ParenthesedExpressionList<>(where), truth));
    }
    return tree.toString();
  }

  private static String typedLiteral(@Nullable Object value) {
    String type =
        value instanceof LocalDate ? "DATE " : value instanceof LocalDateTime ? "TIMESTAMP " : "";
    return type + SqlText.literal(value);
  }

  private void refused(String name, String sql) {
    hacks.add(new Hack(name, sql, EnumSet.of(REFUSED), 0));
  }

  private void caught(String name, String sql, double bound) {
    hacks.add(new Hack(name, sql, CAUGHT, bound));
  }
}
