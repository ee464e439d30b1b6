package dev.queryarena.sql.eval;

import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.value.CannotTell;
import dev.queryarena.sql.value.SqlFailure;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compiles models into closures that run on rows in memory, as PostgreSQL 18 would in the C
 * collation and UTC. It and what it compiles are thread-safe.
 */
public final class Evaluator {
  /** A compiled query. */
  public interface Program {
    /** With a value for each outer column that it was compiled with. */
    Answer run(Snapshot database, List<@Nullable Object> outer);

    default Answer run(Snapshot database) {
      return run(database, List.of());
    }
  }

  /** A compiled expression. */
  public interface Formula {
    /**
     * Its value, in a class of {@link ValueCasts}. The inputs may also be as a row holds them.
     *
     * @throws SqlFailure if PostgreSQL raises an error
     * @throws CannotTell if it may, or the value is not known
     */
    @Nullable Object value(Snapshot database, List<@Nullable Object> inputs);
  }

  /** A step makes a row, applies an operator or handles a few characters. */
  static final long STEPS = 200_000;

  private final Schema schema;
  private final long steps;
  private final @Nullable LocalDateTime now;

  private Evaluator(Schema schema, @Nullable LocalDateTime now, long steps) {
    this.steps = steps;
    this.schema = schema;
    this.now = now;
  }

  /** One that answers only what holds for every plan, order of rows and time of day. */
  public static Evaluator exact(Schema schema) {
    return new Evaluator(schema, null, STEPS);
  }

  /**
   * One that gives an answer that PostgreSQL could give: it breaks ties, and ignores errors that
   * another plan would meet. It may steer a search, but never decide a verdict.
   *
   * @param now the clock, in UTC
   */
  public static Evaluator lenient(Schema schema, LocalDateTime now) {
    return new Evaluator(schema, now, STEPS);
  }

  /** One that gives up only after so many steps, for databases of thousands of rows. */
  public Evaluator withSteps(long most) {
    return new Evaluator(schema, now, most);
  }

  public Program compile(Relation query) {
    return compile(query, List.of());
  }

  /**
   * A query or a part of one. For a source, pass {@link Select#allOf}; a part that scans an entry
   * of WITH needs that WITH around it.
   *
   * @param outer the columns that it reads from around it
   */
  public Program compile(Relation query, List<Column> outer) {
    Compiler compiler = new Compiler(schema, now, steps, outer);
    Table table;
    try {
      table = compiler.relations.compile(query, true);
      compiler.hazards.checkConstants();
    } catch (CannotTell doubt) {
      return (database, values) -> unknown(doubt);
    }
    List<Column> columns = query.columns();
    return (database, values) -> {
      Execution run = compiler.start(database, values);
      try {
        Answer.Rows result = table.rows().apply(run);
        compiler.hazards.check(run);
        return new Answer.Rows(asResult(result.rows(), columns), result.ranks());
      } catch (SqlFailure failure) {
        return run.failsForCertain || now != null
            ? new Answer.Failure(failure.state())
            : unknown(Hazards.doubt());
      } catch (CannotTell doubt) {
        return unknown(doubt);
      }
    };
  }

  /** An expression over these columns, such as a CHECK over a table's. */
  public Formula formula(Expression expression, List<Column> inputs) {
    Compiler compiler = new Compiler(schema, now, steps, inputs);
    try {
      Code code = compiler.expressions.pinned(expression);
      return (database, values) -> code.on(compiler.start(database, values));
    } catch (CannotTell doubt) {
      return (database, values) -> {
        throw doubt;
      };
    }
  }

  private static Answer unknown(CannotTell doubt) {
    return new Answer.Unknown(String.valueOf(doubt.getMessage()));
  }

  private static List<List<@Nullable Object>> asResult(
      List<List<@Nullable Object>> rows, List<Column> columns) {
    List<List<@Nullable Object>> result = new ArrayList<>(rows.size());
    for (List<@Nullable Object> row : rows) {
      List<@Nullable Object> values = new ArrayList<>(row.size());
      for (int i = 0; i < row.size(); i++) {
        values.add(ValueCasts.toRow(row.get(i), columns.get(i).type()));
      }
      result.add(values);
    }
    return result;
  }
}
