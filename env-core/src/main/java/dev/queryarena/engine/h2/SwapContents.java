package dev.queryarena.engine.h2;

import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.QueryFailure.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.h2.engine.SessionLocal;
import org.h2.index.Index;
import org.h2.message.DbException;
import org.h2.result.Row;
import org.h2.table.Column;
import org.h2.value.Value;
import org.h2.value.ValueToObjectConverter;
import org.jspecify.annotations.Nullable;

/** A snapshot in H2's own values, ready to be swapped into {@link SwapTable}s. */
final class SwapContents {
  /** One table's rows, with their index orders and statistics, each worked out on first use. */
  static final class Rows {
    static final Rows NONE = new Rows(new Row[0]);

    private final Row[] rows;
    private final List<Row @Nullable []> orders = new ArrayList<>();
    private int @Nullable [] selectivities;

    private Rows(Row[] rows) {
      this.rows = rows;
    }

    Row[] asInserted() {
      return rows;
    }

    Row[] sortedBy(Index index, int indexNumber) {
      while (orders.size() <= indexNumber) {
        orders.add(null);
      }
      Row[] sorted = orders.get(indexNumber);
      if (sorted == null) {
        sorted = rows.clone();
        Arrays.sort(sorted, index::compareRows);
        orders.set(indexNumber, sorted);
      }
      return sorted;
    }

    /** As H2's ANALYZE has it: distinct values for each hundred rows. */
    int selectivity(int column, int width) {
      if (selectivities == null) {
        selectivities = new int[width];
        for (int c = 0; c < width; c++) {
          Set<Value> distinct = new HashSet<>();
          for (Row row : rows) {
            distinct.add(row.getValue(c));
          }
          selectivities[c] =
              rows.length == 0 ? 0 : Math.max(1, (int) (100L * distinct.size() / rows.length));
        }
      }
      return selectivities[column];
    }
  }

  private final List<Rows> rowsByTable = new ArrayList<>();
  private @Nullable QueryFailure badData;

  SwapContents(
      List<SwapTable> tables,
      Supplier<List<List<@Nullable Object>>> nextTable,
      SessionLocal session) {
    for (SwapTable table : tables) {
      List<List<@Nullable Object>> rows = nextTable.get();
      try {
        rowsByTable.add(convert(rows, table.getColumns(), session));
      } catch (DbException e) {
        badData = new QueryFailure(Kind.BAD_DATA, H2Failures.message(e.getSQLException()));
      }
    }
  }

  private static Rows convert(
      List<List<@Nullable Object>> rows, Column[] columns, SessionLocal session) {
    Row[] converted = new Row[rows.size()];
    for (int r = 0; r < converted.length; r++) {
      Value[] values = new Value[columns.length];
      for (int c = 0; c < columns.length; c++) {
        values[c] =
            ValueToObjectConverter.objectToValue(session, rows.get(r).get(c), Value.UNKNOWN)
                .convertForAssignTo(columns[c].getType(), session, columns[c]);
      }
      converted[r] = Row.get(values, Row.MEMORY_CALCULATE, r + 1L);
    }
    return new Rows(converted);
  }

  @Nullable QueryFailure badData() {
    return badData;
  }

  void swapInto(List<SwapTable> tables, boolean withStatistics, SessionLocal session) {
    // A new number makes H2 drop the results that it keeps of subqueries.
    long modification = session.getDatabase().getNextModificationDataId();
    for (int i = 0; i < tables.size(); i++) {
      tables.get(i).swap(rowsByTable.get(i), withStatistics, modification);
    }
  }
}
