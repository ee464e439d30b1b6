package dev.queryarena.datasets.generate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.datasets.tasks.AdHocTasks;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import dev.queryarena.testing.Shared;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FittedRowsTest {
  private static final String DDL =
      """
      CREATE TABLE carts (id int PRIMARY KEY, size smallint NOT NULL, tags text NOT NULL);
      CREATE TABLE items (
        id int PRIMARY KEY, cart_id int NOT NULL REFERENCES carts, amount numeric(8,2), qty int, seq int);
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, amount / (qty % 3) FROM items",
        "SELECT sum(i.amount / (c.size % 2)) FROM items i JOIN carts c ON c.id = i.cart_id GROUP BY c.id",
        "SELECT id FROM items WHERE seq = (SELECT DISTINCT seq + 0 FROM items WHERE qty > 5)",
        "SELECT substring(tags, 2, length(tags) - 2) FROM carts",
        "SELECT cart_id, 1 / (count(*) - 2) FROM items GROUP BY cart_id",
        "SELECT id FROM carts WHERE id IN (SELECT cart_id FROM items WHERE qty = (SELECT qty FROM items WHERE seq = 7))",
        "SELECT id FROM carts WHERE size = 3 AND NOT EXISTS (SELECT FROM items WHERE qty > 5)",
        "SELECT cart_id FROM items GROUP BY cart_id HAVING 2 * sum(qty) > (SELECT sum(qty) FROM items)"
      })
  void theOriginalHasRowsOnItsWorkload(String sql) {
    assertRows(DDL, sql);
  }

  @Test
  void soHasAJoinOfTwelveTablesUnderSelectiveFiltersAndWithoutForeignKeys() {
    StringBuilder ddl = new StringBuilder();
    StringBuilder sql = new StringBuilder("SELECT t0.id FROM t0");
    for (int i = 0; i < 12; i++) {
      ddl.append("CREATE TABLE t%s (id int PRIMARY KEY, next int, code text);".formatted(i));
      if (i > 0) {
        sql.append(
            " JOIN t%1$s ON t%1$s.id = t%2$s.next AND t%1$s.code = 'c%1$s'".formatted(i, i - 1));
      }
    }

    assertRows(ddl.toString(), sql.toString());
  }

  private static void assertRows(String ddl, String sql) {
    Snapshot workload = AdHocTasks.of("own", ddl, sql).workload().get();

    assertThat(workload.rowCount()).isGreaterThan(100);
    assertThat(
            Shared.postgres(Engines::postgres)
                .measure(workload, Query.parse(sql), 10_000_000)
                .outcome())
        .isInstanceOfSatisfying(
            ResultTable.class, result -> assertThat(result.rows()).isNotEmpty());
  }
}
