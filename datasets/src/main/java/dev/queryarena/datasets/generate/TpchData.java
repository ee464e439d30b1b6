package dev.queryarena.datasets.generate;

import com.google.common.base.Suppliers;
import com.google.common.collect.FluentIterable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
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
import io.trino.tpch.PartSupplier;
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
final class TpchData {
  static final double SMALLEST_SCALE = 0.001;

  private static final Distributions SHAPES = Distributions.getDefaultDistributions();

  /** dbgen's pool of comment text, which takes seconds to make. */
  private static final int STANDARD_POOL_BYTES = 300 << 20;

  private static final Supplier<TextPool> SMALL_POOL =
      Suppliers.memoize(() -> new TextPool(256 << 10, SHAPES));

  private final double scale;
  private final Supplier<TextPool> text;

  /** Below scale factor 1, comments come from a smaller pool of text than dbgen's. */
  TpchData(double scale) {
    this.scale = scale;
    this.text =
        scale < 1 ? SMALL_POOL : Suppliers.memoize(() -> new TextPool(STANDARD_POOL_BYTES, SHAPES));
  }

  static Snapshot generate(Schema schema, double scale) {
    TpchData data = new TpchData(TpcBenchmark.TPCH.checkInMemory(scale));
    Map<String, List<List<@Nullable Object>>> rows = new HashMap<>();
    for (TpchTable<?> source : TpchTable.getTables()) {
      TableDef table =
          schema
              .table(source.getTableName())
              .orElseThrow(
                  () -> new InputException("TPC-H needs a table " + source.getTableName()));
      rows.put(table.name(), Lists.newArrayList(data.rows(table)));
    }
    return new Snapshot(schema, rows);
  }

  Iterable<List<@Nullable Object>> rows(TableDef table) {
    TextPool pool = text.get();
    return switch (table.name()) {
      case "region" -> rows(table, TpchTable.REGION, new RegionGenerator(SHAPES, pool));
      case "nation" -> rows(table, TpchTable.NATION, new NationGenerator(SHAPES, pool));
      case "supplier" ->
          rows(table, TpchTable.SUPPLIER, new SupplierGenerator(scale, 1, 1, SHAPES, pool));
      case "customer" ->
          rows(table, TpchTable.CUSTOMER, new CustomerGenerator(scale, 1, 1, SHAPES, pool));
      case "part" -> rows(table, TpchTable.PART, new PartGenerator(scale, 1, 1, SHAPES, pool));
      case "partsupp" -> rows(table, TpchTable.PART_SUPPLIER, offers(pool));
      case "orders" -> rows(table, TpchTable.ORDERS, new OrderGenerator(scale, 1, 1, SHAPES, pool));
      case "lineitem" ->
          rows(table, TpchTable.LINE_ITEM, new LineItemGenerator(scale, 1, 1, SHAPES, pool));
      default -> List.of();
    };
  }

  /** A part's four offers come together. With few suppliers, dbgen's formula repeats one. */
  private Iterable<PartSupplier> offers(TextPool pool) {
    return FluentIterable.from(Iterables.partition(new PartSupplierGenerator(scale, 1, 1, pool), 4))
        .transformAndConcat(
            ofOnePart -> {
              Set<Long> suppliers = new HashSet<>();
              return ofOnePart.stream()
                  .filter(offer -> suppliers.add(offer.getSupplierKey()))
                  .toList();
            });
  }

  private static <E extends TpchEntity> Iterable<List<@Nullable Object>> rows(
      TableDef table, TpchTable<E> source, Iterable<E> entities) {
    List<TpchColumn<E>> columns =
        table.columns().stream().map(column -> find(source, column)).toList();
    return Iterables.transform(
        entities,
        entity -> {
          List<@Nullable Object> row = new ArrayList<>(columns.size());
          columns.forEach(column -> row.add(value(column, entity)));
          return row;
        });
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
