package dev.queryarena.advisor.live;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.QualifiedName;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.syntax.SqlText;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The part of the server's catalog that one statement reads. An object that the search path finds
 * has its own name in the schema, and any other has its qualified name.
 *
 * @param tables those that can be indexed, by their names in the schema
 * @param volatileFunctions those that the statement or its views call
 * @param mutableFunctions those that it calls and no index may
 * @param trigramClass pg_trgm's operator class for GIN, if that is installed
 */
public record LiveCatalog(
    Schema schema,
    Map<String, LiveTable> tables,
    List<String> volatileFunctions,
    Set<String> mutableFunctions,
    Optional<String> trigramClass) {

  public Optional<LiveTable> table(Source source) {
    return source instanceof Scan scan
        ? Optional.ofNullable(tables.get(scan.table().name()))
        : Optional.empty();
  }

  /** The query as the server must be sent it, if it was printed from a model over the schema. */
  public Query forServer(Query printed) {
    String text =
        new StatementText(printed.text())
            .replacingNames(
                stored -> {
                  QualifiedName origin = schema.origin(stored);
                  return stored.equals(origin.toString())
                      ? SqlText.identifier(origin.namespace())
                          + "."
                          + SqlText.identifier(origin.name())
                      : null;
                })
            .text();
    return text.equals(printed.text()) ? printed : Query.trusted(text);
  }

  /** What any PostgreSQL can create: no function of the user's, and text for a foreign type. */
  public Schema portableSchema() {
    return new Schema(
        schema.tables().stream().map(LiveCatalog::portable).toList(),
        schema.views(),
        Maps.filterValues(schema.types(), type -> !type.type().isOpaque()),
        List.of(),
        Sets.intersection(schema.extensions(), Set.of("citext", "pg_trgm")),
        schema.origins(),
        schema.heirs(),
        List.of());
  }

  private static TableDef portable(TableDef table) {
    return new TableDef(
        table.name(),
        table.columns().stream()
            .map(
                column ->
                    column.type().type().isOpaque()
                        ? new ColumnDef(column.name(), ColumnType.of(Type.TEXT), column.nullable())
                        : column)
            .toList(),
        table.primaryKey(),
        table.uniqueKeys(),
        table.foreignKeys(),
        table.checks(),
        List.of());
  }
}
