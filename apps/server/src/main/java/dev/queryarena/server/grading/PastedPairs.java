package dev.queryarena.server.grading;

import com.google.common.reflect.Reflection;
import dev.queryarena.InputException;
import dev.queryarena.datasets.pairs.Pair;
import dev.queryarena.datasets.pairs.PairChecker;
import dev.queryarena.datasets.pairs.PairResult;
import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Engine;
import dev.queryarena.graders.search.Budget;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.TableDef;
import dev.queryarena.server.api.ApiError;
import dev.queryarena.server.api.Request;
import java.lang.reflect.InvocationTargetException;

/**
 * Checks two queries over a schema that a client sent, within limits that files are not held to.
 */
final class PastedPairs {
  private static final int MOST_COLUMNS = 250;

  /** Every value of a CHAR column is padded to its length. */
  private static final int LONGEST_CHAR = 1000;

  private PastedPairs() {}

  static PairResult check(Engine engine, Pair pair, Request request) {
    return new PairChecker(until(request, engine), Budget.DEFAULT).check(vetted(pair));
  }

  private static Pair vetted(Pair pair) {
    try {
      SchemaReader.readStrict(pair.ddl(), "ddl").tables().forEach(PastedPairs::checkSize);
      return pair;
    } catch (InputException e) {
      return new Pair(pair.id(), pair.ddl(), pair.left(), pair.right(), e.getMessage());
    }
  }

  private static void checkSize(TableDef table) {
    if (table.columns().size() > MOST_COLUMNS) {
      throw new InputException("ddl: " + table.name() + " has over " + MOST_COLUMNS + " columns");
    }
    for (ColumnDef column : table.columns()) {
      if (column.type().kind() == ColumnType.Kind.CHAR
          && column.type().precision() > LONGEST_CHAR) {
        throw new InputException(
            "ddl: " + column.name() + " is longer than CHAR(" + LONGEST_CHAR + "); use VARCHAR");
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
