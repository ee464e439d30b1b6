package dev.queryarena.datasets.join;

import static java.util.Collections.nCopies;
import static java.util.stream.Collectors.joining;

import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.FunctionDef;
import dev.queryarena.schema.QualifiedName;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.bind.TypeNames;
import dev.queryarena.sql.function.Catalog;
import dev.queryarena.sql.syntax.Name;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.SqlText;
import dev.queryarena.sql.syntax.StatementParser;
import dev.queryarena.sql.syntax.StatementParser.Whole;
import dev.queryarena.sql.syntax.Tokens;
import dev.queryarena.sql.syntax.TypeName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Asks a live database for as much of its schema as one query needs to be bound. */
final class DescribedTables {
  private static final Schema EMPTY = new Schema(List.of(), List.of());
  private static final String FUNCTIONS =
      """
      SELECT format_type(prorettype, NULL), ARRAY(SELECT format_type(unnest(proargtypes), NULL))
      FROM pg_proc WHERE prokind = 'f' AND NOT proretset AND pg_function_is_visible(oid) AND proname = %s""";

  private DescribedTables() {}

  /** Views are described as tables. */
  static Schema of(String query, Connection connection) throws SQLException {
    Whole parsed = StatementParser.parse(query);
    Map<String, TableDef> tables = new LinkedHashMap<>();
    Map<String, QualifiedName> origins = new HashMap<>();
    List<FunctionDef> functions = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      for (Name name : parsed.tables()) {
        String stored = EMPTY.storedName(name.qualifier(), name.last());
        if (name.qualifier() != null) {
          origins.put(stored, new QualifiedName(name.qualifier(), name.last()));
        }
        String select =
            name.parts().stream()
                .map(SqlText::identifier)
                .collect(joining(".", "SELECT * FROM ", " WHERE FALSE"));
        // For a table's own columns the driver would read catalogs that a role may be denied.
        try (ResultSet none = statement.executeQuery(select + " UNION ALL " + select)) {
          tables.put(stored, table(stored, none.getMetaData()));
        }
      }
      for (String name :
          parsed.functions().stream()
              .map(Name::last)
              .filter(name -> !Catalog.has(name))
              .distinct()
              .toList()) {
        try (ResultSet found = statement.executeQuery(FUNCTIONS.formatted(SqlText.literal(name)))) {
          while (found.next()) {
            List<Type> parameters =
                Stream.of((String[]) found.getArray(2).getArray())
                    .map(DescribedTables::type)
                    .toList();
            functions.add(
                new FunctionDef(
                    name,
                    nCopies(parameters.size(), ""),
                    parameters,
                    type(found.getString(1)),
                    false,
                    null));
          }
        }
      }
    }
    return new Schema(
        List.copyOf(tables.values()),
        List.of(),
        Map.of(),
        functions,
        Set.of("citext", "pg_trgm"),
        origins,
        Map.of(),
        List.of());
  }

  private static TableDef table(String name, ResultSetMetaData described) throws SQLException {
    List<ColumnDef> columns = new ArrayList<>();
    for (int i = 1; i <= described.getColumnCount(); i++) {
      // The driver's name for an array is not SQL's.
      String type = described.getColumnTypeName(i).replaceFirst("^_(.*)", "$1[]");
      columns.add(new ColumnDef(described.getColumnName(i), ColumnType.of(type(type)), true));
    }
    return new TableDef(name, columns, List.of(), List.of(), List.of(), List.of(), List.of());
  }

  private static Type type(String written) {
    try {
      return Type.builtIn(written)
          .orElseGet(() -> TypeNames.resolve(TypeName.read(Tokens.of(written)), EMPTY).type());
    } catch (SqlError usersOwn) {
      return Type.opaque(written, Type.Category.OTHER);
    }
  }
}
