package dev.queryarena.ddl;

import static dev.queryarena.ddl.Phrases.accept;
import static dev.queryarena.ddl.Phrases.sees;

import dev.queryarena.InputException;
import dev.queryarena.ddl.ConstraintDraft.Sort;
import dev.queryarena.schema.QualifiedName;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.syntax.Lexer;
import dev.queryarena.sql.syntax.Name;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.SqlText;
import dev.queryarena.sql.syntax.Token;
import dev.queryarena.sql.syntax.Token.Kind;
import dev.queryarena.sql.syntax.Tokens;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads PostgreSQL DDL: a few CREATE TABLE statements, a history of migrations, or the output of
 * {@code pg_dump}. Nothing in it is run. What cannot be honoured is listed in {@link
 * Schema#caveats}.
 */
public final class SchemaReader {
  private static final int LIMITED_CHARACTERS = 1_000_000;
  private static final int LIMITED_OBJECTS = 500;

  private static final Set<String> WITHOUT_EFFECT =
      Set.of(
          """
          insert update delete merge with values copy truncate comment grant revoke reassign begin \
          start commit end savepoint release analyze vacuum refresh security cluster reindex \
          checkpoint lock notify listen discard show explain"""
              .split(" "));
  private static final String[] OTHER_OBJECTS =
      """
      schema,sequence,database,role,user,group,event trigger,procedure,operator,cast,conversion,\
      language,procedural language,trusted,statistics,publication,subscription,server,\
      foreign data wrapper,text search,tablespace,access method,transform,default conversion,\
      aggregate"""
          .split(",");
  private static final String[] RELATIONS = {"table", "foreign table", "view", "materialized view"};

  private final SchemaDraft schema;
  private final int mostObjects;

  private SchemaReader(Object source, int mostObjects) {
    this.schema = new SchemaDraft(source);
    this.mostObjects = mostObjects;
  }

  public static Schema read(String ddl) {
    return read(ddl, "schema");
  }

  /**
   * Reads DDL.
   *
   * @throws InputException with the source, line and cause of a mistake
   */
  public static Schema read(String ddl, Object sourceName) {
    return new SchemaReader(sourceName, Integer.MAX_VALUE).readAll(ddl);
  }

  /** The same for a stranger's text, whose size is limited. */
  public static Schema readLimited(String ddl, Object sourceName) {
    if (ddl.length() > LIMITED_CHARACTERS) {
      throw new InputException(
          sourceName
              + ": longer than "
              + LIMITED_CHARACTERS
              + " characters; leave out the data, as pg_dump --schema-only does");
    }
    return new SchemaReader(sourceName, LIMITED_OBJECTS).readAll(ddl);
  }

  private Schema readAll(String ddl) {
    Script.split(new Script.Part(ddl, 1), schema.source).forEach(this::read);
    return new SchemaAssembler(schema).assemble();
  }

  private void read(Script.Part part) {
    schema.statement = part;
    try {
      if (!WITHOUT_EFFECT.contains(new Lexer(part.text()).next().word())) {
        statement(Tokens.of(part.text()));
      }
    } catch (SqlError e) {
      if (e.isRefused()
          && Phrases.looseWords(part.text()).stream().limit(5).anyMatch("view"::equals)) {
        schema.caveat(part.line(), "this view is left out: " + e.cause());
        return;
      }
      throw schema.error(part.line() - 1 + e.line(part.text()), e.cause());
    }
  }

  private void statement(Tokens in) {
    if (in.accept("create")) {
      create(in, in.accept("or", "replace"));
      if (schema.all(Declared.class).size() > mostObjects) {
        throw SqlError.invalid("more than " + mostObjects + " tables, views, types and functions");
      }
    } else if (in.accept("alter")) {
      alter(in);
    } else if (in.accept("drop")) {
      drop(in);
    } else if (sees(in, "set", "reset", "select")) {
      setting(in);
    } else if (in.accept("do")) {
      while (!in.atEnd() && in.peek().kind() != Kind.STRING) {
        in.next();
      }
      int line = schema.line(in);
      new DoBlock(schema, this::read).run(new Script.Part(in.take(Kind.STRING), line));
    } else if (in.at("call")) {
      schema.caveat(schema.line(in), "the procedure is not run, so what it defines is missing");
    } else {
      throw Phrases.expected(in, "a statement such as CREATE TABLE");
    }
  }

  private void setting(Tokens in) {
    List<Token> tokens = Phrases.rest(in);
    int at = tokens.stream().map(Token::text).toList().indexOf("search_path");
    boolean call = at > 1 && tokens.get(at - 2).is("set_config") && at + 2 < tokens.size();
    if (call || (at > 0 && !tokens.get(0).is("select"))) {
      List<Token> values =
          call
              ? Phrases.rest(Tokens.of(tokens.get(at + 2).text()))
              : tokens.subList(Math.min(at + 2, tokens.size()), tokens.size());
      List<String> path =
          values.stream()
              .filter(token -> !token.is(",") && !token.is("default"))
              .map(Token::text)
              .filter(name -> !List.of("", "$user", "pg_catalog", "pg_temp").contains(name))
              .toList();
      schema.searchPath = path.isEmpty() ? List.of(QualifiedName.PUBLIC) : path;
    }
  }

  private void create(Tokens in, boolean replace) {
    accept(in, "global", "local");
    accept(in, "temporary", "temp", "unlogged");
    if (accept(in, RELATIONS) || in.accept("recursive", "view")) {
      createRelation(in, in.peek(-1).is("view"), replace);
    } else if (sees(in, "index", "unique index")) {
      createIndex(in);
    } else if (in.accept("type")) {
      new TypeReader(schema).createType(in);
    } else if (in.accept("domain")) {
      new TypeReader(schema).createDomain(in);
    } else if (in.accept("function")) {
      FunctionDraft.create(in, schema);
    } else if (accept(in, "trigger", "constraint trigger", "rule", "policy")) {
      Hook.create(in, in.peek(-1).text(), schema);
    } else if (accept(in, "extension if not exists", "extension")) {
      schema.extensions.add(in.label());
    } else if (accept(in, "collation if not exists", "collation")) {
      String name = Name.read(in).last();
      if (Phrases.looseWords(Phrases.until(in)).stream()
          .anyMatch(List.of("false", "off")::contains)) {
        schema.looseCollations.add(name);
      }
    } else if (!sees(in, OTHER_OBJECTS)) {
      throw Phrases.expected(in, "TABLE, INDEX, VIEW or another kind of object");
    }
  }

  private void createRelation(Tokens in, boolean view, boolean replace) {
    boolean recursive = in.peek(-2).is("recursive");
    boolean optional = in.accept("if", "not", "exists");
    TableDraft table = new TableDraft(schema.qualify(Name.read(in)), schema.line(in));
    TableDraft earlier =
        schema.named(table.name, TableDraft.class).stream()
            .filter(t -> !t.outside)
            .findFirst()
            .orElse(null);
    if (earlier != null && optional) {
      return;
    }
    int start = in.mark();
    Phrases.until(in, "as");
    boolean queried = in.accept("as");
    String query =
        Phrases.until(in, "with no data", "with data", "with check", "with local", "with cascaded");
    in.reset(start);
    if (earlier != null && replace && earlier.query != null) {
      table = earlier;
    } else {
      schema.add(table);
    }
    if (!queried && !view) {
      new TableReader(schema, table).create(in);
      return;
    }
    table.columnNames = in.at("(") ? Phrases.items(in, Tokens::label) : List.of();
    if (recursive) {
      in.reset(start);
      query =
          "WITH RECURSIVE %1$s (%2$s) AS (%3$s\n) TABLE %1$s"
              .formatted(SqlText.identifier(table.name.name()), Phrases.group(in), query);
    }
    table.query = new Formula(query);
    table.bindQuery(schema);
    if (!view && !table.columns.isEmpty()) {
      table.query = null;
    }
  }

  private void createIndex(Tokens in) {
    Sort sort = in.accept("unique") ? Sort.UNIQUE_INDEX : Sort.INDEX;
    accept(in, "index concurrently", "index");
    boolean optional = in.accept("if", "not", "exists");
    ConstraintDraft index =
        new ConstraintDraft(sort, in.at("on") ? "" : in.label(), schema.line(in));
    in.expect("on");
    in.accept("only");
    TableDraft table = schema.tableOrOutside(in);
    if (table.isTable()
        && !(optional
            && table.constraints.stream().anyMatch(other -> other.name.equals(index.name)))) {
      TableReader reader = new TableReader(schema, table);
      reader.index(in, index);
      if (!in.atEnd()) {
        throw Phrases.expected(in, "a semicolon after the index");
      }
      reader.finish(false, true);
      doubt(sort == Sort.UNIQUE_INDEX ? table : null);
    }
  }

  private void alter(Tokens in) {
    if (accept(in, RELATIONS) || in.accept("index")) {
      alterRelation(in, !in.peek(-1).is("table"));
    } else if (accept(in, "type", "domain")) {
      new TypeReader(schema).alter(in);
    } else if (accept(in, "trigger", "rule", "policy")) {
      Hook.change(in, in.peek(-1).text(), false, schema);
    } else if (in.accept("function")) {
      for (FunctionDraft function : FunctionDraft.meant(in, schema)) {
        if (!schema.acceptNewName(in, function)) {
          function.options(in, schema);
        }
      }
    } else if (in.accept("schema")) {
      List<Declared> members = members(in.label());
      if (in.accept("rename", "to")) {
        String namespace = in.label();
        members.forEach(
            object -> schema.rename(object, new QualifiedName(namespace, object.name.name())));
      }
    } else if (in.at("database")) {
      setting(in);
    }
  }

  private void alterRelation(Tokens in, boolean optional) {
    optional |= in.accept("if", "exists");
    boolean only = in.accept("only");
    Name name = Name.read(in);
    in.accept("*");
    TableDraft table =
        optional
            ? schema.find(name, TableDraft.class)
            : schema.findAnywhere(name, TableDraft.class);
    if (table != null
        && !table.outside
        && (table.query == null || sees(in, "rename", "set schema"))) {
      doubt(sees(in, "add", "alter", "drop", "rename") ? table : null);
      new TableChanges(schema, table, only).ofTable(in);
    } else if (table == null && in.accept("rename", "to")) {
      String newName = in.label();
      forIndex(name, (owner, index) -> index.name = newName);
    } else if (table == null
        && !optional
        && !sees(in, "owner to", "set schema")
        && schema.qualify(name).namespace().equals(QualifiedName.PUBLIC)) {
      // ALTER TABLE also serves for sequences, and for tables that a platform provides.
      throw SqlError.invalid("there is no table " + name).at(name.at());
    }
  }

  private void doubt(@Nullable TableDraft changed) {
    if (changed != null && schema.uncertain) {
      changed.uncertainSince = schema.statement.line();
      schema.caveat(
          changed.uncertainSince, "it is not known whether this statement on " + changed + " runs");
    }
  }

  private void drop(Tokens in) {
    if (accept(in, "trigger", "rule", "policy")) {
      Hook.change(in, in.peek(-1).text(), true, schema);
    } else if (accept(in, RELATIONS)
        || accept(in, "type", "domain", "function", "schema", "index")) {
      String kind = in.peek(-1).text();
      in.accept("concurrently");
      in.accept("if", "exists");
      do {
        switch (kind) {
          case "index" ->
              forIndex(Name.read(in), (table, index) -> table.constraints.remove(index));
          case "function" -> FunctionDraft.meant(in, schema).forEach(schema::drop);
          case "schema" -> members(in.label()).forEach(schema::drop);
          default -> {
            Class<? extends Declared> sort =
                kind.equals("type") || kind.equals("domain") ? TypeDraft.class : TableDraft.class;
            Declared object = schema.find(Name.read(in), sort);
            if (object != null) {
              schema.drop(object);
            }
          }
        }
      } while (in.accept(","));
    }
  }

  private List<Declared> members(String namespace) {
    return schema.all(Declared.class).stream()
        .filter(object -> object.name.namespace().equals(namespace))
        .toList();
  }

  private void forIndex(Name name, BiConsumer<TableDraft, ConstraintDraft> action) {
    for (TableDraft table : schema.all(TableDraft.class)) {
      if (schema.namespaces(name).contains(table.name.namespace())) {
        table.constraints.stream()
            .filter(
                index -> index.name.equals(name.last()) && (index.isIndex() || index.isUnique()))
            .findFirst()
            .ifPresent(
                index -> {
                  doubt(index.isUnique() ? table : null);
                  action.accept(table, index);
                });
      }
    }
  }
}
