package dev.queryarena.server.grading;

import com.google.common.reflect.Reflection;
import dev.queryarena.InputException;
import dev.queryarena.datasets.pairs.Pair;
import dev.queryarena.datasets.pairs.PairChecker;
import dev.queryarena.datasets.pairs.PairResult;
import dev.queryarena.datasets.tasks.AdHocTasks;
import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Engine;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.graders.search.Budget;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.TableDef;
import dev.queryarena.server.api.ApiError;
import dev.queryarena.server.api.Request;
import java.lang.reflect.InvocationTargetException;

/** Work on a schema that a client sent, within limits that files are not held to. */
final class PastedSchemas {
  private static final int MOST_COLUMNS = 250;

  /** Every value of a CHAR column is padded to its length. */
  private static final int LONGEST_CHAR = 1000;

  private PastedSchemas() {}

  static PairResult check(Engine engine, Pair pair, Request request) {
    return new PairChecker(until(request, engine), Budget.DEFAULT).check(vetted(pair));
  }

  private static Pair vetted(Pair pair) {
    try {
      vet(pair.ddl(), "ddl");
      return pair;
    } catch (InputException e) {
      return new Pair(pair.id(), pair.ddl(), pair.left(), pair.right(), e.getMessage());
    }
  }

  /** A task that cannot be graded is no fault of its answer, nor of the rest of the batch. */
  static Grade grade(Grader grader, String ddl, String slowQuery, String sql) {
    try {
      vet(ddl, "schema_ddl");
      return grader.grade(AdHocTasks.of("own", ddl, slowQuery), sql);
    } catch (InputException e) {
      return Grade.ungradable(Verdict.UNGRADED, String.valueOf(e.getMessage()));
    }
  }

  private static void vet(String ddl, String field) {
    SchemaReader.readLimited(ddl, field).tables().forEach(table -> checkSize(table, field));
  }

  private static void checkSize(TableDef table, String field) {
    if (table.columns().size() > MOST_COLUMNS) {
      throw new InputException(
          field + ": " + table.name() + " has over " + MOST_COLUMNS + " columns");
    }
    for (ColumnDef column : table.columns()) {
      if (column.type().kind() == ColumnType.Kind.CHAR
          && column.type().precision() > LONGEST_CHAR) {
        throw new InputException(
            field
                + ": "
                + column.name()
                + " is longer than CHAR("
                + LONGEST_CHAR
                + "); use VARCHAR");
      }
    }
  }

  /** A search's budget counts rows and not time, so this ends one that nobody is waiting for. */
  private static Engine until(Request request, Engine engine) {
    return Reflection.newProxy(
        Engine.class,
        (proxy, method, arguments) -> {
          if (request.nanosLeft() < 0) {
            throw ApiError.late();
          }
          try {
            return method.invoke(engine, arguments);
          } catch (InvocationTargetException e) {
            throw e.getTargetException();
          }
        });
  }
}
