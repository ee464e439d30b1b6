package dev.queryarena.advisor.live;

import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Relation;
import dev.queryarena.sql.syntax.SqlText;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import net.sf.jsqlparser.schema.Table;

/**
 * The part of the server's catalog that one query reads.
 *
 * @param ddl its tables, constraints and views, from which {@code schema} was read
 * @param relationIds of every table and view
 * @param namesClash whether two of them, in different schemas, share a name; {@code schema} then
 *     holds only one of the two
 * @param volatileFunctions those that the query or its views call, apart from harmless ones
 * @param mutableFunctions those that the query calls and no index may
 * @param trigramSchema where pg_trgm is installed, if it is
 */
public record Catalog(
    String ddl,
    Schema schema,
    List<LiveTable> tables,
    Set<Long> relationIds,
    boolean namesClash,
    List<String> volatileFunctions,
    Set<String> mutableFunctions,
    Optional<String> trigramSchema) {

  public Optional<LiveTable> table(Relation relation) {
    return relation.table().isPresent() && relation.node() instanceof Table node
        ? table(node)
        : Optional.empty();
  }

  public Optional<LiveTable> table(Table node) {
    String qualifier = node.getSchemaName();
    return tables.stream()
        .filter(table -> table.name().equals(SqlText.name(node.getName())))
        .filter(t -> qualifier == null ? t.visible() : t.schema().equals(SqlText.name(qualifier)))
        .findFirst();
  }
}
