package dev.queryarena.advisor.live;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryRejected;
import dev.queryarena.sql.SqlFunctions;
import dev.queryarena.sql.SqlTree;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.sf.jsqlparser.expression.RowGetExpression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import org.jspecify.annotations.Nullable;

/** Asks the server what a query's names stand for. */
final class CatalogReader {
  /** The named relations, and those behind any views among them. */
  private static final String RELATIONS =
      """
      WITH RECURSIVE used(oid) AS (
        SELECT to_regclass(name)::oid FROM unnest(?::text[]) name
        UNION
        SELECT d.refobjid
        FROM used JOIN pg_class v ON v.oid = used.oid AND v.relkind = 'v'
        JOIN pg_rewrite r ON r.ev_class = v.oid
        JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid
          AND d.refclassid = 'pg_class'::regclass)
      SELECT c.oid, c.relname, c.relkind IN ('r', 'p', 'm') AND c.relnamespace <> 11,
        CASE WHEN c.relkind = 'v' THEN pg_get_viewdef(c.oid, true) END
      FROM used JOIN pg_class c USING (oid) WHERE c.relkind IN ('r', 'p', 'm', 'v', 'f')
      ORDER BY pg_table_is_visible(c.oid) DESC, c.oid""";

  /** A domain stands as its base type, and a type that only this database has as text. */
  private static final String COLUMNS =
      """
      SELECT a.attname, a.attnotnull AND NOT EXISTS (
          SELECT FROM pg_constraint n WHERE n.conrelid = a.attrelid AND n.contype = 'n'
            AND n.conkey = ARRAY[a.attnum] AND NOT n.convalidated),
        CASE WHEN t.typtype = 'e' THEN quote_ident(t.typname)
          WHEN t.typnamespace <> 11 OR t.typname IN ('name', 'char') THEN 'text'
          ELSE format_type(t.oid, CASE WHEN d.typtype = 'd' THEN d.typtypmod ELSE a.atttypmod END)
        END,
        (SELECT string_agg(quote_literal(enumlabel), ', ' ORDER BY enumsortorder)
         FROM pg_enum WHERE enumtypid = t.oid)
      FROM pg_attribute a JOIN pg_type d ON d.oid = a.atttypid
      JOIN pg_type t ON t.oid = CASE WHEN d.typtype = 'd' THEN d.typbasetype ELSE d.oid END
      WHERE a.attrelid = ? AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum""";

  /**
   * Only what holds for every row that a query sees: not constraints that were never validated,
   * keys that inheritance children escape, or foreign keys whose parent rows a policy may hide.
   */
  private static final String CONSTRAINTS =
      """
      WITH whole AS (
        SELECT oid, relname, relrowsecurity FROM pg_class
        WHERE oid = ANY (?::bigint[]) AND NOT (relkind = 'r' AND relhassubclass))
      SELECT format('ALTER TABLE %I ADD %s;', t.relname, pg_get_constraintdef(k.oid, true))
      FROM pg_constraint k JOIN whole t ON t.oid = k.conrelid
      WHERE k.convalidated AND (k.contype IN ('p', 'u', 'c')
          OR k.contype = 'f' AND k.confrelid IN (SELECT oid FROM whole WHERE NOT relrowsecurity))
        AND NOT EXISTS (SELECT FROM pg_depend d
          WHERE d.classid = 'pg_constraint'::regclass AND d.objid = k.oid
            AND d.refclassid IN ('pg_proc'::regclass, 'pg_operator'::regclass))
      UNION ALL
      SELECT pg_get_indexdef(i.indexrelid, 0, true) || ';'
      FROM pg_index i JOIN whole t ON t.oid = i.indrelid
      WHERE i.indisunique AND i.indisvalid AND i.indpred IS NULL AND i.indexprs IS NULL
        AND NOT EXISTS (SELECT FROM pg_constraint k
          WHERE k.conindid = i.indexrelid AND k.contype IN ('p', 'u'))""";

  /** A view's stored tree names even the built-in functions, which pg_depend leaves out. */
  private static final String FUNCTIONS =
      """
      SELECT proname, bool_or(provolatile = 'v'), bool_and(provolatile <> 'i') FROM pg_proc
      WHERE proname = ANY (?::text[]) OR oid = ANY (ARRAY(
        SELECT (regexp_matches(ev_action::text, ':(?:op)?funcid (\\d+)', 'g'))[1]::oid
        FROM pg_rewrite JOIN pg_class v ON v.oid = ev_class AND v.relkind = 'v'
        WHERE ev_class = ANY (?::bigint[])))
      GROUP BY proname ORDER BY proname""";

  /** Volatile, but without effects. */
  private static final Set<String> HARMLESS =
      Set.of("clock_timestamp", "gen_random_uuid", "pg_sleep", "random", "timeofday");

  private record Named(long id, String name, boolean indexable, @Nullable String viewQuery) {}

  private record Field(String name, boolean notNull, String type, @Nullable String labels) {}

  private record Routine(String name, boolean isVolatile, boolean mutable) {}

  private CatalogReader() {}

  static Catalog read(Session session, Query query) {
    List<Named> relations =
        session.lookup(
            RELATIONS,
            row -> new Named(row.getLong(1), row.getString(2), row.getBoolean(3), row.getString(4)),
            (Object) tableNames(query));
    Map<String, Named> byName = new LinkedHashMap<>();
    relations.forEach(relation -> byName.putIfAbsent(relation.name(), relation));
    List<Routine> routines =
        session.lookup(
            FUNCTIONS,
            row -> new Routine(row.getString(1), row.getBoolean(2), row.getBoolean(3)),
            functionNames(query),
            ids(relations));
    String ddl = ddl(session, List.copyOf(byName.values()));
    return new Catalog(
        ddl,
        schema(ddl, relations),
        relations.stream()
            .filter(Named::indexable)
            .map(relation -> TableReader.read(session, relation.id()))
            .toList(),
        Set.copyOf(relations.stream().map(Named::id).toList()),
        byName.size() < relations.size(),
        routines.stream()
            .filter(routine -> routine.isVolatile() && !HARMLESS.contains(routine.name()))
            .map(Routine::name)
            .toList(),
        Set.copyOf(routines.stream().filter(Routine::mutable).map(Routine::name).toList()),
        session.extensionSchema("pg_trgm"));
  }

  private static Schema schema(String ddl, List<Named> relations) {
    if (relations.stream().allMatch(relation -> isReadable(relation.viewQuery()))) {
      return new Schema(List.of(), List.of());
    }
    // The extension makes the reader take a type that it does not know for text.
    return SchemaReader.read("CREATE EXTENSION unknown_types;\n" + ddl, "the server's catalog");
  }

  private static String ddl(Session session, List<Named> relations) {
    List<String> statements = new ArrayList<>();
    List<String> views = new ArrayList<>();
    Set<String> enums = new HashSet<>();
    for (Named relation : relations) {
      String name = SqlText.identifier(relation.name());
      if (isReadable(relation.viewQuery())) {
        views.add("CREATE VIEW " + name + " AS" + relation.viewQuery());
        continue;
      }
      List<String> columns = new ArrayList<>();
      for (Field field : fields(session, relation)) {
        if (field.labels() != null && enums.add(field.type())) {
          statements.add("CREATE TYPE " + field.type() + " AS ENUM (" + field.labels() + ");");
        }
        String constraint = field.notNull() ? " NOT NULL" : "";
        columns.add(SqlText.identifier(field.name()) + " " + field.type() + constraint);
      }
      statements.add("CREATE TABLE " + name + " (" + String.join(", ", columns) + ");");
    }
    statements.addAll(session.lookup(CONSTRAINTS, row -> row.getString(1), ids(relations)));
    statements.addAll(views);
    return String.join("\n", statements);
  }

  private static List<Field> fields(Session session, Named relation) {
    return session.lookup(
        COLUMNS,
        row -> new Field(row.getString(1), row.getBoolean(2), row.getString(3), row.getString(4)),
        relation.id());
  }

  /** A view that the parser cannot read stands as a table with its columns. */
  private static boolean isReadable(@Nullable String viewQuery) {
    try {
      return viewQuery != null && !Query.parse(viewQuery).text().isEmpty();
    } catch (QueryRejected e) {
      return false;
    }
  }

  private static long[] ids(List<Named> relations) {
    return relations.stream().mapToLong(Named::id).toArray();
  }

  private static String[] tableNames(Query query) {
    return SqlTree.descendants(query.tree(), Table.class).stream()
        .map(Table::getFullyQualifiedName)
        .toArray(String[]::new);
  }

  /** PostgreSQL also reads {@code x.f} and {@code (x).f} as the call {@code f(x)}. */
  private static String[] functionNames(Query query) {
    List<String> names = new ArrayList<>();
    for (Object node : SqlTree.descendants(query.tree(), Object.class)) {
      if (node instanceof RowGetExpression field) {
        names.add(SqlText.name(field.getColumnName()));
      } else if (node instanceof Column column && column.getTable() != null) {
        names.add(SqlText.name(column.getColumnName()));
      } else {
        names.add(SqlFunctions.name(node));
      }
    }
    return names.stream().distinct().toArray(String[]::new);
  }
}
