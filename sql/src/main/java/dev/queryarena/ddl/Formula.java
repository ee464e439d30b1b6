package dev.queryarena.ddl;

import static java.util.Objects.requireNonNull;

import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.FunctionDef;
import dev.queryarena.schema.QualifiedName;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.bind.Binder;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.print.SqlPrinter;
import dev.queryarena.sql.syntax.SqlError;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An expression or a query in DDL. As in PostgreSQL, it is bound where it is declared and refers to
 * objects from then on, so it follows them through renames.
 */
final class Formula {
  private final String text;
  private @Nullable Node model;
  private @Nullable SqlError failure;

  // What each part of the model stood for when it was bound.
  private final Map<Column, ColumnDraft> columns = new LinkedHashMap<>();
  private final Map<String, TableDraft> tables = new LinkedHashMap<>();
  private final Map<Type, TypeDraft> types = new HashMap<>();
  private final Map<Literal, TypeDraft.Label> labels = new HashMap<>();
  private final Map<List<Object>, FunctionDraft> functions = new HashMap<>();
  private final Set<Object> used = new HashSet<>();

  Formula(String text) {
    this.text = text;
  }

  static Formula ofColumn(String name) {
    return new Formula('"' + name.replace("\"", "\"\"") + '"');
  }

  /** Why it does not bind, if it does not. */
  @Nullable SqlError failure() {
    return failure;
  }

  boolean uses(Object object) {
    return used.contains(object);
  }

  /** The columns of its table that it reads. */
  List<ColumnDraft> columns() {
    return columns.values().stream().filter(used::contains).toList();
  }

  /** The tables and views that it reads. */
  List<TableDraft> tables() {
    return tables.values().stream().filter(used::contains).toList();
  }

  /** The column that it consists of, if that is all. */
  @Nullable ColumnDraft column() {
    return columns.get(model);
  }

  /** The name that PostgreSQL takes from it for an index. */
  String label() {
    ColumnDraft column = column();
    Node bare = model instanceof Cast cast ? cast.operand() : model;
    return column != null
        ? column.name
        : bare instanceof Column cast
            ? cast.name()
            : bare instanceof Call call && call.routine().notation() != Routine.Notation.OPERATOR
                ? call.routine().name()
                : "expr";
  }

  boolean callsOwnFunction() {
    return used.stream().anyMatch(FunctionDraft.class::isInstance);
  }

  /** Binds it as an expression over a table's row. */
  void bind(SchemaDraft schema, TableDraft table) {
    List<String> words = Phrases.words(text);
    for (ColumnDraft column : table.columns) {
      if (words.contains(column.name)) {
        columns.put(new Column(column.name, noted(column.type, schema)), column);
        // Should it not bind, each name counts as a use.
        used.add(column);
      }
    }
    Schema visible = visible(words, schema, false);
    try {
      note(
          Rewording.overColumns(
              Binder.expression(text, visible, table.name.name(), List.copyOf(columns.keySet()))));
    } catch (SqlError e) {
      failure = e;
    }
  }

  /** Binds it as a query, and returns its columns; none if it does not bind. */
  List<ColumnDraft> bindQuery(SchemaDraft schema, int line) {
    try {
      Relation query = Binder.bind(text, visible(Phrases.words(text), schema, true)).root();
      for (Scan scan : query.all(Scan.class)) {
        TableDraft table = requireNonNull(tables.get(scan.table().name()));
        for (int i = 0; i < table.columns.size(); i++) {
          columns.put(scan.columns().get(i), table.columns.get(i));
        }
      }
      note(query);
      return query.columns().stream()
          .map(column -> new ColumnDraft(column.name(), usage(column.sizedType()), line))
          .toList();
    } catch (SqlError e) {
      failure = e;
      return List.of();
    }
  }

  /** The same over the columns of the same names in another table. */
  Formula over(TableDraft table) {
    Formula copy = new Formula(text);
    copy.model = model;
    copy.failure = failure;
    copy.types.putAll(types);
    copy.labels.putAll(labels);
    copy.functions.putAll(functions);
    copy.used.addAll(used);
    columns.forEach(
        (column, own) -> {
          if (copy.used.remove(own)) {
            copy.columns.put(column, table.column(own.name));
            copy.used.add(table.column(own.name));
          }
        });
    return copy;
  }

  /**
   * Its text under the stored names of today.
   *
   * @throws SqlError if it did not bind
   */
  String sql(SchemaDraft schema) {
    return sql(schema, null);
  }

  /** The same, or else the text as it was written. It is for people, and runs on no engine. */
  String shown(SchemaDraft schema) {
    return model == null ? text : sql(schema);
  }

  /** With another name for the one column that it reads, as a domain's check does. */
  String sql(SchemaDraft schema, @Nullable String column) {
    if (model == null) {
      throw requireNonNull(failure);
    }
    Map<Node, Node> current = new HashMap<>();
    columns.forEach(
        (old, draft) ->
            current.put(
                old,
                new Column(
                    column == null ? draft.name : column, current(old.sizedType(), schema))));
    Node renamed =
        Nodes.descend(
            model,
            (node, children) ->
                node instanceof Scan scan
                    ? current(scan, schema, current)
                    : node instanceof Column
                        ? current.getOrDefault(node, node)
                        : current(children.apply(node), schema));
    return renamed instanceof Relation query
        ? SqlPrinter.print(query)
        : SqlPrinter.print((Expression) renamed);
  }

  private Scan current(Scan old, SchemaDraft schema, Map<Node, Node> current) {
    TableDraft table = requireNonNull(tables.get(old.table().name()));
    Scan scan = Scan.of(table.outline(schema), old.alias(), old.hasHeirs());
    for (Column column : old.columns()) {
      int position = table.columns.indexOf(columns.get(column));
      if (position >= 0) {
        current.put(column, scan.columns().get(position));
      }
    }
    return scan;
  }

  private Node current(Node node, SchemaDraft schema) {
    if (node instanceof Literal literal) {
      TypeDraft.Label label = labels.get(literal);
      return new Literal(
          current(literal.sizedType(), schema).type(),
          label == null ? literal.value() : label.text);
    } else if (node instanceof Cast cast) {
      return new Cast(cast.operand(), current(cast.sizedType(), schema));
    } else if (node instanceof Call call && function(call) != null) {
      Routine old = call.routine();
      String name = schema.storedName(requireNonNull(function(call)));
      return new Call(
          new Routine(
              name, old.notation(), old.parameters(), old.result(), old.fields(), old.traits(), ""),
          call.arguments());
    }
    return node;
  }

  private ColumnType current(ColumnType old, SchemaDraft schema) {
    return usage(old).resolve(schema);
  }

  private TypeDraft.Usage usage(ColumnType sized) {
    Type type = sized.type();
    Type element = type.isArray() ? type.element() : type;
    TypeDraft declared = types.get(element);
    return declared == null
        ? TypeDraft.Usage.of(sized)
        : TypeDraft.Usage.of(
            declared, type.isArray(), declared.isEnum ? List.of() : element.labels());
  }

  private @Nullable FunctionDraft function(Call call) {
    return call.routine().has(Routine.Trait.USER_DEFINED)
        ? functions.get(List.of(call.routine().name(), call.routine().parameters()))
        : null;
  }

  private void note(Node bound) {
    model = bound;
    failure = null;
    used.clear();
    for (Node node : bound.all(Node.class)) {
      if (node instanceof Scan scan) {
        used.add(tables.get(scan.table().name()));
      } else if (node instanceof Call call && function(call) != null) {
        used.add(function(call));
      } else if (columns.containsKey(node)) {
        used.add(columns.get(node));
      }
    }
  }

  /** The objects that its words may name, with views as tables and functions without bodies. */
  private Schema visible(List<String> words, SchemaDraft schema, boolean withTables) {
    List<TableDef> relations = new ArrayList<>();
    Map<String, ColumnType> named = new HashMap<>();
    List<FunctionDef> callable = new ArrayList<>();
    Map<String, QualifiedName> origins = new HashMap<>();
    Map<String, List<String>> heirs = new HashMap<>();
    for (Declared object : words.stream().flatMap(word -> schema.named(word).stream()).toList()) {
      String stored = schema.storedName(object);
      origins.put(stored, object.name);
      if (object instanceof TypeDraft type) {
        named.put(stored, noted(TypeDraft.Usage.of(type, false, List.of()), schema));
      } else if (object instanceof FunctionDraft function) {
        function.types().forEach(type -> noted(type, schema));
        for (FunctionDef signature : function.signatures(schema)) {
          callable.add(signature);
          functions.put(List.of(stored, signature.parameters()), function);
        }
      } else if (withTables && object instanceof TableDraft table && !table.columns.isEmpty()) {
        table.columns.forEach(column -> noted(column.type, schema));
        tables.put(stored, table);
        relations.add(table.outline(schema));
        // It may get heirs later, so the model must keep an ONLY.
        heirs.put(stored, List.of());
      }
    }
    return new Schema(
        relations, List.of(), named, callable, schema.extensions, origins, heirs, List.of());
  }

  private ColumnType noted(TypeDraft.Usage usage, SchemaDraft schema) {
    TypeDraft root = usage.root();
    if (root != null) {
      Type type = root.resolve(schema, List.of()).type();
      types.put(type, root);
      root.labels.forEach(label -> labels.put(new Literal(type, label.text), label));
    }
    return usage.resolve(schema);
  }
}
