package dev.queryarena.datasets.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.queryarena.InputException;
import dev.queryarena.datasets.generate.TaskRows;
import dev.queryarena.datasets.generate.TpcBenchmark;
import dev.queryarena.engine.Database;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import dev.queryarena.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The queries here are not the benchmark's, which only a fetch brings. */
class FetchedSplitsTest {
  private static final String RARE =
      """
      SELECT s_store_name, sum(ss_net_profit) FROM store_sales, store, date_dim
      WHERE ss_store_sk = s_store_sk AND ss_sold_date_sk = d_date_sk AND s_city = 'Nowhere'
        AND d_week_seq = (SELECT d_week_seq FROM date_dim WHERE d_date = '2001-02-03')
      GROUP BY s_store_name;
      """;

  @TempDir Path folder;

  @Test
  void readsAll99QueriesOrNamesTheFileAtFault() throws IOException {
    Path queries = Files.createDirectories(folder.resolve("extension/tpcds/dsdgen/queries"));
    for (int n = 1; n <= 99; n++) {
      Files.writeString(
          queries.resolve(String.format(Locale.ROOT, "%02d.sql", n)),
          "\uFEFFSELECT " + n + "\r\nFROM item;");
    }
    assertThat(TpcdsQueries.read(folder.toString())).hasSize(99).endsWith("SELECT 99\nFROM item;");

    Files.delete(queries.resolve("42.sql"));
    assertThatThrownBy(() -> TpcdsQueries.read(folder.toString()))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("no 42.sql");

    Files.writeString(queries.resolve("07.sql"), "DELETE FROM item");
    assertThatThrownBy(() -> TpcdsQueries.read(folder.toString()))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("07.sql: ");
  }

  @Test
  @Tag("slow")
  void aWorkloadHoldsOnlyWhatItsQueryReadsAndGivesItRows() {
    RewriteTask task = FetchedSplits.tpcds(List.of(RARE)).get(0).instance(0);
    Snapshot workload = task.workload().get();

    assertThat(task.taskId()).isEqualTo("tpcds_q01");
    assertThat(((TaskRows) task.workload()).benchmark()).contains(TpcBenchmark.TPCDS);
    assertThat(workload.schema().tables())
        .hasSize(24)
        .filteredOn(table -> !workload.rows(table).isEmpty())
        .map(TableDef::name)
        .containsExactlyInAnyOrder("store_sales", "store", "date_dim");
    assertThat(workload.rowCount()).isGreaterThan(5000);
    assertThat(
            Shared.postgres(Engines::postgres)
                .measure(workload, Query.parse(task.slowQuery()), 10_000_000)
                .outcome())
        .isInstanceOfSatisfying(ResultTable.class, got -> assertThat(got.rows()).isNotEmpty());
  }

  @Test
  @Tag("slow")
  void streamedReturnsAreOfStreamedSales() {
    Schema schema = FetchedSplits.tpcds(List.of(RARE)).get(0).data.schema();
    var rows = TpcBenchmark.TPCDS.rows(0.01);
    Query strays =
        Query.parse(
            """
            SELECT count(*) > 500, count(*) - count(ws_item_sk) FROM web_returns
            LEFT JOIN web_sales ON (ws_item_sk, ws_order_number) = (wr_item_sk, wr_order_number)""");

    try (Database database = Shared.postgres(Engines::postgres).open(schema)) {
      database.load(
          schema, table -> table.name().startsWith("web_") ? rows.apply(table) : List.of());

      assertThat(((ResultTable) database.query(strays, Duration.ofMinutes(1))).rows())
          .containsExactly(List.of(true, 0L));
    }
  }
}
