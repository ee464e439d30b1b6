package dev.queryarena.engine.h2;

import java.util.ArrayList;
import java.util.List;
import org.h2.api.TableEngine;
import org.h2.command.ddl.CreateTableData;
import org.h2.engine.Constants;
import org.h2.engine.SessionLocal;
import org.h2.index.Index;
import org.h2.index.IndexType;
import org.h2.message.DbException;
import org.h2.result.Row;
import org.h2.table.Column;
import org.h2.table.IndexColumn;
import org.h2.table.Table;
import org.h2.table.TableBase;
import org.h2.table.TableType;

/**
 * A read-only H2 table over an array of rows. Swapping the array takes no time, so a query is
 * planned once and then runs on one hidden database after another.
 */
final class SwapTable extends TableBase {
  /** Public to the JVM, since H2 creates it by name. */
  @SuppressWarnings("EffectivelyPrivate")
  public static final class Factory implements TableEngine {
    @Override
    public Table createTable(CreateTableData data) {
      return new SwapTable(data);
    }
  }

  private final List<Index> indexes = new ArrayList<>();
  private SwapContents.Rows rows = SwapContents.Rows.NONE;
  private boolean withStatistics;
  private long modification;

  private SwapTable(CreateTableData data) {
    super(data);
    indexes.add(
        new SwapIndex(
            this,
            0,
            data.tableName + "_scan",
            IndexColumn.wrap(columns),
            0,
            IndexType.createScan(false),
            0));
  }

  void swap(SwapContents.Rows newRows, boolean statistics, long newModification) {
    if (statistics || withStatistics) {
      for (Column column : columns) {
        column.setSelectivity(
            statistics
                ? newRows.selectivity(column.getColumnId(), columns.length)
                : Constants.SELECTIVITY_DEFAULT);
      }
    }
    rows = newRows;
    withStatistics = statistics;
    modification = newModification;
  }

  SwapContents.Rows rows() {
    return rows;
  }

  @Override
  public Index addIndex(
      SessionLocal session,
      String name,
      int id,
      IndexColumn[] indexColumns,
      int uniqueColumns,
      IndexType type,
      boolean create,
      String comment) {
    Index index = new SwapIndex(this, id, name, indexColumns, uniqueColumns, type, indexes.size());
    database.addSchemaObject(session, index);
    indexes.add(index);
    return index;
  }

  @Override
  public Index getScanIndex(SessionLocal session) {
    return indexes.get(0);
  }

  @Override
  public List<Index> getIndexes() {
    return indexes;
  }

  @Override
  public long getMaxDataModificationId() {
    return modification;
  }

  @Override
  public long getRowCount(SessionLocal session) {
    return rows.asInserted().length;
  }

  @Override
  public long getRowCountApproximation(SessionLocal session) {
    return withStatistics ? getRowCount(session) : 0;
  }

  @Override
  public boolean canGetRowCount(SessionLocal session) {
    return true;
  }

  @Override
  public TableType getTableType() {
    return TableType.EXTERNAL_TABLE_ENGINE;
  }

  @Override
  public boolean isDeterministic() {
    return true;
  }

  @Override
  public boolean canDrop() {
    return true;
  }

  @Override
  public void close(SessionLocal session) {}

  @Override
  public void addRow(SessionLocal session, Row row) {
    throw readOnly();
  }

  @Override
  public void removeRow(SessionLocal session, Row row) {
    throw readOnly();
  }

  @Override
  public long truncate(SessionLocal session) {
    throw readOnly();
  }

  @Override
  public void checkSupportAlter() {
    throw readOnly();
  }

  static DbException readOnly() {
    return DbException.getUnsupportedException("changing a read-only table");
  }
}
