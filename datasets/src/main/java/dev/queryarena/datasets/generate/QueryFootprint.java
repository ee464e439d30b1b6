package dev.queryarena.datasets.generate;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import java.util.List;
import java.util.Set;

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
    Set<Column> named = Set.copyOf(model.all(Column.class));
    List<Scan> scans = model.all(Scan.class);
    SetMultimap<String, String> columns = LinkedHashMultimap.create();
    for (Scan scan : scans) {
      scan.table().columns().stream()
          .map(ColumnDef::name)
          .filter(name -> named.contains(scan.column(name)))
          .forEach(name -> columns.put(scan.table().name(), name));
    }
    List<TableDef> read = scans.stream().map(Scan::table).toList();
    return new QueryFootprint(
        schema.tables().stream().filter(read::contains).toList(), columns, loops(model));
  }

  private static int loops(Node node) {
    int inside = Nodes.children(node).stream().mapToInt(QueryFootprint::loops).max().orElse(0);
    return inside + (node instanceof Select && !Nodes.freeColumns(node).isEmpty() ? 1 : 0);
  }
}
