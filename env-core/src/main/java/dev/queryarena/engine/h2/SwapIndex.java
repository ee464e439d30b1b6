package dev.queryarena.engine.h2;

import org.h2.command.query.AllColumnsForPlan;
import org.h2.engine.SessionLocal;
import org.h2.index.Cursor;
import org.h2.index.Index;
import org.h2.index.IndexType;
import org.h2.result.Row;
import org.h2.result.SearchRow;
import org.h2.result.SortOrder;
import org.h2.table.Column;
import org.h2.table.IndexColumn;
import org.h2.table.TableFilter;
import org.h2.value.ValueNull;
import org.jspecify.annotations.Nullable;

/** A {@link SwapTable}'s scan, or one of its indexes as a sorted array, costed as H2's own are. */
final class SwapIndex extends Index {
  private static final int COST_PER_ROW = 10;

  private final SwapTable owner;
  private final int number;

  SwapIndex(
      SwapTable table,
      int id,
      String name,
      IndexColumn[] columns,
      int uniqueColumns,
      IndexType type,
      int number) {
    super(table, id, name, columns, uniqueColumns, type);
    this.owner = table;
    this.number = number;
  }

  @Override
  public Cursor find(
      SessionLocal session, @Nullable SearchRow first, @Nullable SearchRow last, boolean reverse) {
    if (indexType.isScan()) {
      Row[] rows = owner.rows().asInserted();
      return new Range(rows, 0, rows.length, reverse);
    }
    Row[] rows = owner.rows().sortedBy(this, number);
    // A reverse search names its bounds in the order it meets them.
    SearchRow low = reverse ? last : first;
    SearchRow high = reverse ? first : last;
    return new Range(
        rows,
        low == null ? 0 : countBefore(rows, low, 0),
        high == null ? rows.length : countBefore(rows, high, 1),
        reverse);
  }

  /** How many rows compare with the bound as less than the threshold. */
  private int countBefore(Row[] rows, SearchRow bound, int threshold) {
    int low = 0;
    int high = rows.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (compareRows(rows[middle], bound) < threshold) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** A scan ignores bounds, so H2 must not ask it once for each member of an IN. */
  @Override
  public int getColumnIndex(Column column) {
    return indexType.isScan() ? -1 : super.getColumnIndex(column);
  }

  @Override
  public boolean isFirstColumn(Column column) {
    return !indexType.isScan() && super.isFirstColumn(column);
  }

  /** H2 takes an index that has a definition to be sorted by its columns. */
  @Override
  public @Nullable String getCreateSQL() {
    return indexType.isScan() ? null : super.getCreateSQL();
  }

  @Override
  public boolean canGetFirstOrLast() {
    return !indexType.isScan();
  }

  /** For MIN and MAX, which skip NULLs. */
  @Override
  public Cursor findFirstOrLast(SessionLocal session, boolean first) {
    Cursor cursor = find(session, null, null, !first);
    boolean found = cursor.next();
    while (found && cursor.getSearchRow().getValue(columnIds[0]) instanceof ValueNull) {
      found = cursor.next();
    }
    return cursor;
  }

  @Override
  public double getCost(
      SessionLocal session,
      int @Nullable [] masks,
      TableFilter[] filters,
      int filter,
      @Nullable SortOrder order,
      AllColumnsForPlan columns,
      boolean isSelect) {
    boolean scan = indexType.isScan();
    return (double) COST_PER_ROW
        * getCostRangeIndex(
            scan ? null : masks,
            getRowCountApproximation(session),
            filters,
            filter,
            scan ? null : order,
            scan,
            columns,
            isSelect);
  }

  @Override
  public long getRowCount(SessionLocal session) {
    return owner.getRowCount(session);
  }

  @Override
  public long getRowCountApproximation(SessionLocal session) {
    return owner.getRowCountApproximation(session);
  }

  @Override
  public boolean needRebuild() {
    return false;
  }

  @Override
  public void close(SessionLocal session) {}

  @Override
  public void remove(SessionLocal session) {}

  @Override
  public void add(SessionLocal session, Row row) {
    throw SwapTable.readOnly();
  }

  @Override
  public void remove(SessionLocal session, Row row) {
    throw SwapTable.readOnly();
  }

  @Override
  public void truncate(SessionLocal session) {
    throw SwapTable.readOnly();
  }

  private static final class Range implements Cursor {
    private final Row[] rows;
    private final boolean reverse;
    private int from;
    private int to;
    private @Nullable Row current;

    Range(Row[] rows, int from, int to, boolean reverse) {
      this.rows = rows;
      this.from = from;
      this.to = to;
      this.reverse = reverse;
    }

    @Override
    public boolean next() {
      current = from >= to ? null : reverse ? rows[--to] : rows[from++];
      return current != null;
    }

    @Override
    public @Nullable Row get() {
      return current;
    }

    @Override
    public @Nullable SearchRow getSearchRow() {
      return current;
    }

    @Override
    public boolean previous() {
      throw new UnsupportedOperationException();
    }
  }
}
