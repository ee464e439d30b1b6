package dev.queryarena.advisor.live;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import com.google.common.primitives.Longs;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.FunctionDef;
import dev.queryarena.schema.QualifiedName;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.bind.Binder;
import dev.queryarena.sql.bind.TypeNames;
import dev.queryarena.sql.function.Catalog;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.SqlText;
import dev.queryarena.sql.syntax.Token;
import dev.queryarena.sql.syntax.Tokens;
import dev.queryarena.sql.syntax.TypeName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Asks the server what a statement's names stand for. Each name in the text is looked up as a
 * table, a type and a function, so the statement need not be one that the parser reads.
 */
final class CatalogReader {
  /** The named relations, and those behind views and parents; a view follows what it reads. */
  private static final String RELATIONS =
      """
      WITH RECURSIVE used(oid, depth) AS (
        SELECT c.oid, 0 FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE relname = ANY (?::name[])
          AND (pg_table_is_visible(c.oid) OR nspname || '.' || relname = ANY (?::text[]))
        UNION
        SELECT below.oid, depth + 1 FROM used JOIN pg_class c USING (oid), LATERAL (
          SELECT refobjid FROM pg_rewrite r JOIN pg_depend d ON d.objid = r.oid
          WHERE c.relkind = 'v' AND ev_class = c.oid AND refobjid <> c.oid
            AND classid = 'pg_rewrite'::regclass AND refclassid = 'pg_class'::regclass
          UNION ALL
          SELECT inhrelid FROM pg_inherits WHERE c.relkind = 'r' AND inhparent = c.oid) below(oid)
        WHERE depth < 50)
      SELECT c.oid, nspname, relname, pg_table_is_visible(c.oid),
        relkind IN ('r', 'p', 'm') AND nspname <> 'pg_catalog',
        CASE WHEN relkind = 'v' THEN pg_get_viewdef(c.oid, true) END,
        ARRAY(SELECT inhrelid::bigint FROM pg_inherits WHERE relkind = 'r' AND inhparent = c.oid)
      FROM (SELECT oid, max(depth) AS depth FROM used GROUP BY oid) used
      JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = relnamespace
      WHERE relkind IN ('r', 'p', 'm', 'v', 'f') ORDER BY depth DESC, c.oid""";

  /** The model knows no size of an extension's type. */
  private static final String COLUMNS =
      """
      SELECT attrelid, attname, format_type(atttypid, CASE WHEN atttypid < 16384 THEN atttypmod END),
        NOT attnotnull OR EXISTS (SELECT FROM pg_constraint WHERE conrelid = attrelid
          AND contype = 'n' AND conkey = ARRAY[attnum] AND NOT convalidated)
      FROM pg_attribute WHERE attrelid = ANY (?::bigint[]::oid[]) AND attnum > 0 AND NOT attisdropped
      ORDER BY attnum""";

  /**
   * Only what holds for every row that a query sees: not constraints that were never validated, or
   * foreign keys whose parent rows a policy may hide. Each of a key's indexes is a key.
   */
  private static final String CONSTRAINTS =
      """
      WITH declared(owner, kind, keys, parent, parent_keys, condition) AS (
        SELECT conrelid, contype::text, conkey, confrelid, confkey, pg_get_expr(conbin, conrelid, true)
        FROM pg_constraint k WHERE convalidated AND contype IN ('c', 'f')
          AND NOT EXISTS (SELECT FROM pg_class WHERE oid = confrelid AND relrowsecurity)
          AND to_jsonb(k) ->> 'conperiod' IS DISTINCT FROM 'true'
          AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_constraint'::regclass
            AND objid = k.oid AND refclassid IN ('pg_proc'::regclass, 'pg_operator'::regclass))
        UNION ALL
        SELECT indrelid, CASE WHEN indisprimary THEN 'p' ELSE 'u' END,
          (indkey::int2[])[0:indnkeyatts - 1], 0, NULL, NULL
        FROM pg_index WHERE indisunique AND indisvalid AND indpred IS NULL AND indexprs IS NULL)
      SELECT owner, kind, parent, condition,
        ARRAY(SELECT attname::text FROM unnest(keys) WITH ORDINALITY k(attnum, place)
          JOIN pg_attribute USING (attnum) WHERE attrelid = owner ORDER BY place),
        ARRAY(SELECT attname::text FROM unnest(parent_keys) WITH ORDINALITY k(attnum, place)
          JOIN pg_attribute USING (attnum) WHERE attrelid = parent ORDER BY place)
      FROM declared WHERE owner = ANY (?::bigint[]::oid[])""";

  /** A domain follows the type that it is made of. */
  private static final String TYPES =
      """
      SELECT nspname, typname, pg_type_is_visible(t.oid),
        CASE WHEN typtype = 'd' THEN format_type(typbasetype, typtypmod) END,
        ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder)
      FROM pg_type t JOIN pg_namespace n ON n.oid = typnamespace
      WHERE nspname <> 'pg_catalog' AND typtype <> 'c' AND typcategory <> 'A' AND typname <> 'citext'
        OR typtype = 'd'
      ORDER BY t.oid""";

  /** A view's stored tree names even the built-in functions, which pg_depend leaves out. */
  private static final String VOLATILITY =
      """
      SELECT DISTINCT proname FROM pg_proc
      WHERE provolatile = 'v' AND (proname = ANY (?::name[]) OR oid = ANY (ARRAY(
        SELECT (regexp_matches(ev_action::text, ':(?:op)?funcid (\\d+)', 'g'))[1]::oid
        FROM pg_rewrite JOIN pg_class v ON v.oid = ev_class AND v.relkind = 'v'
        WHERE ev_class = ANY (?::bigint[]))))
      ORDER BY proname""";

  /** Functions and operators that give one value, once for each number of arguments they take. */
  private static final String ROUTINES =
      """
      SELECT nspname, name, visible, provolatile <> 'i', proisstrict, format_type(prorettype, NULL),
        ARRAY(SELECT format_type(type, NULL) FROM unnest((proargtypes::oid[])[0:taken - 1]) type)
      FROM (
        SELECT oid, proname, pronamespace, pg_function_is_visible(oid) FROM pg_proc
        UNION ALL
        SELECT oprcode::oid, oprname, oprnamespace, pg_operator_is_visible(oid) FROM pg_operator
      ) routine(oid, name, namespace, visible)
      JOIN pg_proc p USING (oid) JOIN pg_namespace n ON n.oid = namespace,
        generate_series(pronargs - pronargdefaults, pronargs::int) taken
      WHERE name = ANY (?::name[]) AND prokind = 'f' AND NOT proretset""";

  private record Found(
      long id, String name, boolean indexable, @Nullable String viewQuery, List<Long> children) {}

  private record Attribute(long owner, String name, String type, boolean nullable) {}

  private record Restriction(
      long owner,
      String kind,
      long parent,
      String condition,
      List<String> columns,
      List<String> parentColumns) {}

  private record OwnType(
      QualifiedName name, boolean visible, @Nullable String base, List<String> labels) {}

  private record Overload(
      QualifiedName name,
      boolean visible,
      boolean mutable,
      boolean strict,
      String result,
      List<String> parameters) {}

  private final LiveSession session;
  private final Set<String> names = new LinkedHashSet<>();
  private final Set<String> qualifiedNames = new LinkedHashSet<>();
  private final Set<String> called = new LinkedHashSet<>();
  private final Map<Long, Found> relations = new LinkedHashMap<>();
  private final Map<String, QualifiedName> origins = new HashMap<>();
  private final Map<String, ColumnType> types = new HashMap<>();
  private final Set<String> extensions;

  private CatalogReader(LiveSession session) {
    this.session = session;
    this.extensions =
        Set.copyOf(session.lookup("SELECT extname FROM pg_extension", row -> row.getString(1)));
  }

  /** What the text names. */
  static LiveCatalog read(LiveSession session, String sql) {
    return new CatalogReader(session).read(sql);
  }

  private LiveCatalog read(String sql) {
    note(sql);
    session
        .lookup(RELATIONS, this::relation, array(names), array(qualifiedNames))
        .forEach(relation -> relations.put(relation.id(), relation));
    long[] ids = Longs.toArray(relations.keySet());
    List<String> volatileFunctions =
        session.lookup(VOLATILITY, row -> row.getString(1), array(called), ids);
    relations.values().stream()
        .flatMap(relation -> Stream.ofNullable(relation.viewQuery()))
        .forEach(this::note);
    List<Attribute> attributes =
        session.lookup(
            COLUMNS,
            row ->
                new Attribute(
                    row.getLong(1), row.getString(2), row.getString(3), row.getBoolean(4)),
            ids);
    List<Restriction> restrictions = session.lookup(CONSTRAINTS, CatalogReader::restriction, ids);
    List<Overload> overloads =
        session.lookup(ROUTINES, CatalogReader::overload, (Object) array(called)).stream()
            .filter(CatalogReader::isNew)
            .toList();
    attributes.forEach(attribute -> note(attribute.type()));
    overloads.forEach(own -> note(own.result() + " " + String.join(" ", own.parameters())));
    readTypes();

    List<TableDef> tables = new ArrayList<>();
    List<Schema.View> views = new ArrayList<>();
    List<FunctionDef> functions = overloads.stream().map(this::function).toList();
    for (Found relation : parentsFirst(restrictions)) {
      String query = relation.viewQuery();
      if (query != null && binds(query, schema(tables, views, functions))) {
        views.add(new Schema.View(relation.name(), List.of(), query));
      } else {
        // A view that the model cannot read stands as a table with its columns.
        tables.add(table(relation, attributes, restrictions));
      }
    }
    Schema schema = schema(tables, views, functions);
    Map<String, LiveTable> live = new LinkedHashMap<>();
    relations.values().stream()
        .filter(Found::indexable)
        .forEach(
            table ->
                live.put(
                    table.name(), LiveTableReader.read(session, table.id(), table.name(), schema)));
    return new LiveCatalog(
        schema,
        live,
        volatileFunctions,
        overloads.stream()
            .filter(Overload::mutable)
            .map(own -> stored(own.name(), own.visible()))
            .collect(toSet()),
        LiveTableReader.trigramClass(session));
  }

  /** PostgreSQL also reads {@code x.f} and {@code (x).f} as the call {@code f(x)}. */
  private void note(String sql) {
    StatementText text = new StatementText(sql);
    for (int i = 0; i < text.size(); i++) {
      Token token = text.token(i);
      boolean qualified = text.token(i - 1).is(".");
      if (token.kind() == Token.Kind.OPERATOR
          || (token.isName() && (qualified || text.token(i + 1).is("(")))) {
        called.add(token.text());
      }
      if (token.isName()) {
        names.add(token.text());
        qualifiedNames.add((qualified ? text.token(i - 2).text() : "") + "." + token.text());
      }
    }
  }

  private String stored(QualifiedName name, boolean visible) {
    String stored = visible ? name.name() : name.toString();
    origins.putIfAbsent(stored, name);
    if (!visible && name.namespace().equals(QualifiedName.PUBLIC)) {
      // Otherwise the schema takes the bare name for public's.
      origins.putIfAbsent(name.name(), new QualifiedName("", name.name()));
    }
    return stored;
  }

  private Schema schema(
      List<TableDef> tables, List<Schema.View> views, List<FunctionDef> functions) {
    Map<String, List<String>> heirs = new HashMap<>();
    relations.values().stream()
        .filter(parent -> !parent.children().isEmpty())
        .forEach(parent -> heirs.put(parent.name(), heirs(parent).distinct().toList()));
    return new Schema(
        tables,
        views,
        types,
        functions,
        extensions,
        Maps.filterEntries(
            origins,
            entry ->
                !entry.getValue().equals(new QualifiedName(QualifiedName.PUBLIC, entry.getKey()))),
        heirs,
        List.of());
  }

  private Stream<String> heirs(Found parent) {
    return parent.children().stream()
        .flatMap(id -> Stream.ofNullable(relations.get(id)))
        .flatMap(child -> Stream.concat(Stream.of(child.name()), heirs(child)));
  }

  private List<Found> parentsFirst(List<Restriction> restrictions) {
    Traverser<Long> references =
        Traverser.forGraph(
            (Long id) ->
                restrictions.stream()
                    .filter(key -> key.owner() == id && relations.containsKey(key.parent()))
                    .map(Restriction::parent)
                    .toList());
    return Streams.stream(references.depthFirstPostOrder(relations.keySet()))
        .map(relations::get)
        .toList();
  }

  private TableDef table(Found relation, List<Attribute> attributes, List<Restriction> all) {
    List<String> primaryKey = List.of();
    List<List<String>> uniqueKeys = new ArrayList<>();
    List<TableDef.ForeignKey> foreignKeys = new ArrayList<>();
    List<String> checks = new ArrayList<>();
    for (Restriction own : all.stream().filter(own -> own.owner() == relation.id()).toList()) {
      Found parent = relations.get(own.parent());
      if (own.kind().equals("p")) {
        primaryKey = own.columns();
      } else if (own.kind().equals("u")) {
        uniqueKeys.add(own.columns());
      } else if (own.kind().equals("c")) {
        checks.add(own.condition());
      } else if (parent != null) {
        foreignKeys.add(new TableDef.ForeignKey(own.columns(), parent.name(), own.parentColumns()));
      }
    }
    List<ColumnDef> columns =
        attributes.stream()
            .filter(column -> column.owner() == relation.id())
            .map(column -> new ColumnDef(column.name(), type(column.type()), column.nullable()))
            .toList();
    return new TableDef(
        relation.name(), columns, primaryKey, uniqueKeys, foreignKeys, checks, List.of());
  }

  private void readTypes() {
    List<OwnType> all =
        session.lookup(
            TYPES,
            row -> new OwnType(name(row), row.getBoolean(3), row.getString(4), texts(row, 5)));
    for (OwnType own : Lists.reverse(all)) {
      if (own.base() != null && names.contains(own.name().name())) {
        note(own.base());
      }
    }
    for (OwnType own : all.stream().filter(own -> names.contains(own.name().name())).toList()) {
      String name = stored(own.name(), own.visible());
      String identifier = SqlText.identifier(name);
      Type plain =
          own.labels().isEmpty()
              ? Type.opaque(identifier, Type.Category.OTHER)
              : Type.enumeration(identifier, own.labels());
      types.put(name, own.base() == null ? ColumnType.of(plain) : type(own.base()));
    }
  }

  private ColumnType type(String spelling) {
    try {
      return TypeNames.resolve(
          TypeName.read(Tokens.of(spelling)), schema(List.of(), List.of(), List.of()));
    } catch (SqlError unknown) {
      return ColumnType.of(
          Type.opaque(
              spelling, spelling.startsWith("any") ? Type.Category.PSEUDO : Type.Category.OTHER));
    }
  }

  private FunctionDef function(Overload own) {
    return new FunctionDef(
        stored(own.name(), own.visible()),
        Collections.nCopies(own.parameters().size(), ""),
        own.parameters().stream().map(parameter -> type(parameter).type()).toList(),
        type(own.result()).type(),
        own.strict(),
        null);
  }

  /** Whether the model lacks it. To the model, {@code date(x)} is a cast. */
  private static boolean isNew(Overload own) {
    String name = own.name().name();
    return !own.name().namespace().equals("pg_catalog")
        || (!Catalog.has(name) && Type.builtIn(name).isEmpty());
  }

  private static boolean binds(String view, Schema schema) {
    try {
      Binder.bind(view, schema);
      return true;
    } catch (SqlError e) {
      return false;
    }
  }

  private Found relation(ResultSet row) throws SQLException {
    return new Found(
        row.getLong(1),
        stored(new QualifiedName(row.getString(2), row.getString(3)), row.getBoolean(4)),
        row.getBoolean(5),
        row.getString(6),
        List.of((Long[]) row.getArray(7).getArray()));
  }

  private static Restriction restriction(ResultSet row) throws SQLException {
    return new Restriction(
        row.getLong(1),
        row.getString(2),
        row.getLong(3),
        row.getString(4),
        texts(row, 5),
        texts(row, 6));
  }

  private static Overload overload(ResultSet row) throws SQLException {
    return new Overload(
        name(row),
        row.getBoolean(3),
        row.getBoolean(4),
        row.getBoolean(5),
        row.getString(6),
        texts(row, 7));
  }

  private static QualifiedName name(ResultSet row) throws SQLException {
    return new QualifiedName(row.getString(1), row.getString(2));
  }

  static List<String> texts(ResultSet row, int column) throws SQLException {
    return List.of((String[]) row.getArray(column).getArray());
  }

  private static String[] array(Set<String> texts) {
    return texts.toArray(String[]::new);
  }
}
