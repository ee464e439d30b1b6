package dev.queryarena.datasets.generate;

import com.google.common.base.Suppliers;
import dev.queryarena.InputException;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** TPC-H's rows, from Trino's port of dbgen. */
public final class TpchData {
  static final double SMALLEST_SCALE = 0.001;

  /** What the rows take on the heap at scale factor 1, with room for an engine to load them. */
  private static final long BYTES_AT_SCALE_ONE = 6L << 30;

  /** The standard pool of comment text takes 300 MB and seconds to make. */
  private static final Supplier<TextPool> SMALL_POOL =
      Suppliers.memoize(() -> new TextPool(256 << 10, Distributions.getDefaultDistributions()));

  private final Schema schema;
  private final Map<String, List<List<@Nullable Object>>> rows = new HashMap<>();

  private TpchData(Schema schema) {
    this.schema = schema;
  }

  /** Returns the scale factor, or refuses one that cannot be generated. */
  public static double check(double scale) {
    if (!(scale >= SMALLEST_SCALE)) {
      throw new InputException(
          "the TPC-H scale factor must be at least " + SMALLEST_SCALE + ", not " + scale);
    }
    double needed = scale * BYTES_AT_SCALE_ONE;
    if (needed > Runtime.getRuntime().maxMemory()) {
      throw new InputException(
          "TPC-H at scale factor %s needs a larger heap; set JAVA_OPTS=-Xmx%dg"
              .formatted(scale, (long) Math.ceil(needed * 1.2 / (1 << 30))));
    }
    return scale;
  }

  /** Below scale factor 1, comments come from a smaller pool of text than dbgen's. */
  static Snapshot generate(Schema schema, double scale) {
    check(scale);
    Distributions shapes = Distributions.getDefaultDistributions();
    TextPool text = scale < 1 ? SMALL_POOL.get() : TextPool.getDefaultTextPool();
    TpchData data = new TpchData(schema);
    data.add(TpchTable.REGION, new RegionGenerator(shapes, text));
    data.add(TpchTable.NATION, new NationGenerator(shapes, text));
    data.add(TpchTable.SUPPLIER, new SupplierGenerator(scale, 1, 1, shapes, text));
    data.add(TpchTable.CUSTOMER, new CustomerGenerator(scale, 1, 1, shapes, text));
    data.add(TpchTable.PART, new PartGenerator(scale, 1, 1, shapes, text));
    data.add(TpchTable.PART_SUPPLIER, new PartSupplierGenerator(scale, 1, 1, text));
    data.add(TpchTable.ORDERS, new OrderGenerator(scale, 1, 1, shapes, text));
    data.add(TpchTable.LINE_ITEM, new LineItemGenerator(scale, 1, 1, shapes, text));
    return new Snapshot(schema, data.rows);
  }

  private <E extends TpchEntity> void add(TpchTable<E> source, Iterable<E> entities) {
    TableDef table =
        schema
            .table(source.getTableName())
            .orElseThrow(() -> new InputException("TPC-H needs a table " + source.getTableName()));
    List<TpchColumn<E>> columns = new ArrayList<>();
    table.columns().forEach(column -> columns.add(find(source, column)));
    List<List<@Nullable Object>> tableRows = new ArrayList<>();
    // With few suppliers, dbgen's formula gives a part the same supplier twice.
    Set<@Nullable List<Object>> seen = new HashSet<>();
    boolean mayRepeat = source.getTableName().equals("partsupp");
    for (E entity : entities) {
      List<@Nullable Object> row = new ArrayList<>(columns.size());
      columns.forEach(column -> row.add(value(column, entity)));
      if (!mayRepeat || seen.add(RowKeys.key(table, List.of("ps_partkey", "ps_suppkey"), row))) {
        tableRows.add(row);
      }
    }
    rows.put(table.name(), tableRows);
  }

  private static <E extends TpchEntity> TpchColumn<E> find(TpchTable<E> source, ColumnDef column) {
    return source.getColumns().stream()
        .filter(candidate -> candidate.getColumnName().equals(column.name()))
        .findFirst()
        .orElseThrow(() -> new InputException("TPC-H has no column " + column.name()));
  }

  private static <E extends TpchEntity> Object value(TpchColumn<E> column, E entity) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> (Object) column.getIdentifier(entity);
      case INTEGER -> (Object) (long) column.getInteger(entity);
      case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(entity) * 100), 2);
      case DATE -> LocalDate.ofEpochDay(column.getDate(entity));
      case VARCHAR -> column.getString(entity);
    };
  }
}
