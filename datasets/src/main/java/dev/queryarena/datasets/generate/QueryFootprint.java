package dev.queryarena.datasets.generate;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Bindings;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.Relation;
import dev.queryarena.sql.SqlTree;
import java.util.ArrayList;
import java.util.List;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;

/**
 * What a query reads, through views too.
 *
 * @param tables in the schema's order
 * @param columns by table, those that it names
 * @param loops how many correlated subqueries lie one inside another
 */
public record QueryFootprint(
    List<TableDef> tables, SetMultimap<String, String> columns, int loops) {
  public static QueryFootprint of(Query query, Schema schema) {
    Bindings bindings = query.bindings(schema);
    List<TableDef> read = new ArrayList<>();
    List<Select> roots = new ArrayList<>(List.of(query.tree()));
    for (Relation relation : bindings.relations()) {
      relation.table().ifPresent(read::add);
      relation.query().ifPresent(roots::add);
    }
    SetMultimap<String, String> columns = LinkedHashMultimap.create();
    roots.stream()
        .flatMap(root -> SqlTree.descendants(root, Column.class).stream())
        .flatMap(column -> bindings.origin(column).stream())
        .forEach(
            origin ->
                origin
                    .definition()
                    .ifPresent(
                        column ->
                            columns.put(
                                origin.relation().table().orElseThrow().name(), column.name())));
    return new QueryFootprint(
        schema.tables().stream().filter(read::contains).toList(),
        columns,
        loops(query.tree(), bindings));
  }

  private static int loops(Object node, Bindings bindings) {
    int inside = SqlTree.children(node).stream().mapToInt(c -> loops(c, bindings)).max().orElse(0);
    boolean correlated =
        node instanceof PlainSelect block && !bindings.outerReferences(block).isEmpty();
    return inside + (correlated ? 1 : 0);
  }
}
