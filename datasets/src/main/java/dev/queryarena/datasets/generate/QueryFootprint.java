package dev.queryarena.datasets.generate;

import com.google.common.collect.SetMultimap;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import java.util.List;

/**
 * What a query reads, through views too.
 *
 * @param tables in the schema's order
 * @param columns by table, those that it names or a star stands for
 * @param loops how many correlated subqueries lie one inside another
 */
public record QueryFootprint(
    List<TableDef> tables, SetMultimap<String, String> columns, int loops) {
  public static QueryFootprint of(Query query, Schema schema) {
    Relation model = query.model(schema);
    List<TableDef> read = model.all(Scan.class).stream().map(Scan::table).toList();
    return new QueryFootprint(
        schema.tables().stream().filter(read::contains).toList(),
        Scan.columnsRead(model),
        loops(model));
  }

  private static int loops(Node node) {
    int inside = Nodes.children(node).stream().mapToInt(QueryFootprint::loops).max().orElse(0);
    return inside + (node instanceof Select && !Nodes.freeColumns(node).isEmpty() ? 1 : 0);
  }
}
