package dev.queryarena.datasets.generate;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import dev.queryarena.schema.TableDef;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** TPC-DS's schema and rows, from Trino's port of dsdgen. */
final class TpcdsData {
  static final double SMALLEST_SCALE = 0.01;

  /** Any other table's key is its first column. */
  private static final Map<Table, String> KEYS =
      Map.of(
          Table.STORE_SALES, "ss_item_sk, ss_ticket_number",
          Table.STORE_RETURNS, "sr_item_sk, sr_ticket_number",
          Table.CATALOG_SALES, "cs_item_sk, cs_order_number",
          Table.CATALOG_RETURNS, "cr_item_sk, cr_order_number",
          Table.WEB_SALES, "ws_item_sk, ws_order_number",
          Table.WEB_RETURNS, "wr_item_sk, wr_order_number",
          Table.INVENTORY, "inv_date_sk, inv_item_sk, inv_warehouse_sk");

  /** The generator cuts this name short. */
  private static final Map<String, String> SPELLINGS =
      Map.of("p_response_targe", "p_response_target");

  /** A sample takes a few orders, or rows of the inventory, from each of so many weeks. */
  private static final int WEEKS = 261;

  private static final Map<Table, Integer> TAKEN_EACH_WEEK =
      Map.of(Table.STORE_SALES, 2, Table.CATALOG_SALES, 2, Table.WEB_SALES, 1, Table.INVENTORY, 20);

  /** The rows of date_dim from 1998 to 2003, when the sales take place. */
  private static final int FIRST_DAY = 35_793;

  private static final int DAYS = 2_191;

  /**
   * A table that is large at any scale. A sample keeps one row in each stride, a number that shares
   * no factor with the cycles of its columns.
   *
   * @param suffix that of the columns which refer to it
   */
  private record Thinned(Table table, String suffix, long firstKey, int stride) {}

  private static final List<Thinned> THINNED =
      List.of(
          new Thinned(Table.CUSTOMER_DEMOGRAPHICS, "_cdemo_sk", 1, 1_919),
          new Thinned(Table.HOUSEHOLD_DEMOGRAPHICS, "_hdemo_sk", 1, 17),
          new Thinned(Table.TIME_DIM, "_time_sk", 0, 173),
          new Thinned(Table.CATALOG_PAGE, "_catalog_page_sk", 1, 53));

  private TpcdsData() {}

  /** With the primary keys and no foreign keys, as in the benchmark's own DDL. */
  static String ddl() {
    return Table.getBaseTables().stream()
        .filter(table -> table != Table.DBGEN_VERSION)
        .map(TpcdsData::ddl)
        .collect(joining("\n"));
  }

  private static String ddl(Table table) {
    List<String> parts = new ArrayList<>();
    for (Column column : table.getColumns()) {
      String name = SPELLINGS.getOrDefault(column.getName(), column.getName());
      boolean businessKey = parts.size() == 1 && name.endsWith("_id");
      parts.add(name + " " + type(column.getType()) + (businessKey ? " NOT NULL" : ""));
    }
    parts.add("PRIMARY KEY (" + KEYS.getOrDefault(table, table.getColumns()[0].getName()) + ")");
    return "CREATE TABLE %s (\n  %s\n);".formatted(table.getName(), String.join(",\n  ", parts));
  }

  private static String type(ColumnType type) {
    return switch (type.getBase()) {
      case IDENTIFIER, INTEGER -> "INTEGER";
      case DATE, TIME -> type.getBase().name();
      case DECIMAL ->
          "NUMERIC(%s, %s)"
              .formatted(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
      case CHAR, VARCHAR -> "VARCHAR(" + type.getPrecision().orElseThrow() + ")";
    };
  }

  static Iterable<List<@Nullable Object>> rows(TableDef table, double scale) {
    Table source = Table.getTable(table.name());
    return rows(source, scale, 1, count(source, scale));
  }

  /**
   * A few thousand of the table's rows at the smallest scale, which join with the other samples.
   */
  static List<List<@Nullable Object>> sample(TableDef table) {
    Table source = Table.getTable(table.name());
    long count = count(source, SMALLEST_SCALE);
    Integer weekly = TAKEN_EACH_WEEK.get(source.isChild() ? source.getParent() : source);
    Optional<Thinned> thinned = THINNED.stream().filter(t -> t.table == source).findFirst();
    boolean days = source == Table.DATE_DIM;
    long taken = weekly != null ? weekly : thinned.isPresent() ? 1 : days ? DAYS : count;
    long stride =
        weekly != null ? count / WEEKS : thinned.isPresent() ? thinned.get().stride : count;
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (long first = days ? FIRST_DAY : 1; first + taken - 1 <= count; first += stride) {
      Iterables.addAll(rows, rows(source, SMALLEST_SCALE, first, first + taken - 1));
    }
    for (Thinned parent : THINNED) {
      for (int i = 0; i < table.columns().size(); i++) {
        for (List<@Nullable Object> row :
            table.columns().get(i).name().endsWith(parent.suffix)
                ? rows
                : List.<List<@Nullable Object>>of()) {
          if (row.get(i) instanceof Long key) {
            row.set(i, key - (key - parent.firstKey) % parent.stride);
          }
        }
      }
    }
    return rows;
  }

  /** The generator counts sales, and so their returns, by the order. */
  private static long count(Table table, double scale) {
    return Session.getDefaultSession()
        .withScale(scale)
        .getScaling()
        .getRowCount(table.isChild() ? table.getParent() : table);
  }

  private static Iterable<List<@Nullable Object>> rows(
      Table table, double scale, long first, long last) {
    Session session = Session.getDefaultSession().withScale(scale).withTable(table);
    Column[] columns = table.getColumns();
    return Iterables.transform(
        Results.constructResults(table, first, last, session),
        made -> {
          List<@Nullable Object> row = new ArrayList<>(columns.length);
          for (Column column : columns) {
            row.add(value(made.get(0).get(row.size()), column.getType()));
          }
          return row;
        });
  }

  private static @Nullable Object value(@Nullable String text, ColumnType type) {
    if (text == null || text.isEmpty()) {
      return null;
    }
    return switch (type.getBase()) {
      case IDENTIFIER, INTEGER -> Long.valueOf(text);
      case DECIMAL -> new BigDecimal(text).setScale(type.getScale().orElseThrow());
      case DATE -> LocalDate.parse(text);
      default -> text;
    };
  }
}
