package dev.queryarena.graders.rewrite;

import com.google.common.base.Suppliers;
import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.env.rewrite.Difficulty;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.schema.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Tasks of nothing but rows, a slow query and a reference, which may be null. */
final class BareTasks {
  private static final String DDL = "CREATE TABLE sales (id INT PRIMARY KEY, amount INT NOT NULL)";

  private BareTasks() {}

  /** The amounts go round from 0 to 9. */
  static RewriteTask onSales(int sales, String slow, String reference) {
    List<List<Object>> all =
        LongStream.range(0, sales).mapToObj(id -> List.<Object>of(id, id % 10)).toList();
    return on(DDL, new Snapshot(SchemaReader.read(DDL), Map.of("sales", all)), slow, reference);
  }

  static RewriteTask on(String ddl, Snapshot workload, String slow, String reference) {
    Supplier<Snapshot> rows = Suppliers.ofInstance(workload);
    return new RewriteTask(
        "task", 0, "", Difficulty.EASY, ddl, slow, "", "", List.of(), reference, false, rows, rows);
  }
}
