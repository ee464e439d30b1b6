package dev.queryarena.ddl;

import static dev.queryarena.ddl.Phrases.accept;
import static dev.queryarena.ddl.Phrases.sees;

import dev.queryarena.ddl.TypeDraft.Label;
import dev.queryarena.ddl.TypeDraft.Usage;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.QualifiedName;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.bind.TypeNames;
import dev.queryarena.sql.syntax.Name;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.Token.Kind;
import dev.queryarena.sql.syntax.Tokens;
import dev.queryarena.sql.syntax.TypeName;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Reads the names of types, and the statements that make and change types and domains. */
final class TypeReader {
  private static final Schema NO_SCHEMA = new Schema(List.of(), List.of());
  private static final int MAX_DOMAIN_DEPTH = 32;
  private static final Map<String, String> SERIALS =
      Map.of(
          "smallserial",
          "int2",
          "serial2",
          "int2",
          "serial",
          "int4",
          "serial4",
          "int4",
          "bigserial",
          "int8",
          "serial8",
          "int8");

  /** The spellings of other databases, which hand-written schemas often have. */
  private static final Map<String, String> FOREIGN =
      Map.of("tinyint", "int2", "double", "float8", "nvarchar", "varchar", "datetime", "timestamp");

  private final SchemaDraft schema;

  /** Whether a type that the script does not define may be an extension's. */
  private final boolean lenient;

  TypeReader(SchemaDraft schema) {
    this(schema, true);
  }

  TypeReader(SchemaDraft schema, boolean lenient) {
    this.schema = schema;
    this.lenient = lenient;
  }

  static boolean seesSerial(Tokens in) {
    return SERIALS.containsKey(in.peek().text());
  }

  Usage read(Tokens in) {
    if (!in.peek().isName()) {
      throw Phrases.expected(in, "a type");
    }
    int start = in.mark();
    Name name = Name.read(in);
    boolean builtIn = name.qualifier() == null || name.qualifier().equals("pg_catalog");
    List<String> modifiers = in.at("(") ? Phrases.items(in, Phrases::item) : List.of();
    boolean array = in.accept("array") || in.at("[");
    // An extension's type may take words, as in geometry(Point, 4326), which no TypeName has.
    if (modifiers.stream().allMatch(modifier -> modifier.matches("[-\\d ]+"))) {
      in.reset(start);
      TypeName written = TypeName.read(in);
      name = written.name();
      array = written.array();
      String own =
          SERIALS.getOrDefault(name.last(), FOREIGN.getOrDefault(name.last(), name.last()));
      if (own.equals("citext")) {
        schema.extensions.add(own);
        return Usage.of(ColumnType.of(array ? Type.CITEXT.array() : Type.CITEXT));
      } else if (builtIn
          && Type.builtIn(own).filter(TypeReader::holdsValues).isPresent()
          && (own.equals(name.last()) || schema.find(name, TypeDraft.class) == null)) {
        return Usage.of(builtIn(own, written));
      }
    } else if (builtIn && (TypeNames.isPostgres(name.last()) || schema.extensions.isEmpty())) {
      throw SqlError.invalid("expected the size of " + name).at(name.at());
    }
    while (in.at("[")) {
      Phrases.skip(in);
    }
    return Usage.of(declared(name, in), array, samples(name.last(), modifiers));
  }

  private static boolean holdsValues(Type type) {
    return type.category() != Type.Category.PSEUDO && !type.isUnknown() && !type.isArray();
  }

  private static ColumnType builtIn(String own, TypeName written) {
    // MySQL gives integers a width for display.
    boolean sized = own.equals("interval") || !(own.startsWith("int") || own.startsWith("float"));
    Name name = new Name(List.of(own), List.of(written.name().at()));
    try {
      return TypeNames.resolve(
          new TypeName(
              name,
              sized ? written.modifiers() : List.of(),
              written.intervalFields(),
              written.array()),
          NO_SCHEMA);
    } catch (SqlError e) {
      throw e.at(name.at());
    }
  }

  /** An unknown name is a misspelling, unless there is a place where the type may come from. */
  private TypeDraft declared(Name name, Tokens in) {
    TypeDraft type = schema.findAnywhere(name, TypeDraft.class);
    if (type != null) {
      return type;
    } else if (!lenient
        || (name.qualifier() == null
            && schema.extensions.isEmpty()
            && !TypeNames.isPostgres(name.last())
            && schema.find(name, TableDraft.class) == null)) {
      throw SqlError.invalid("unknown type " + name).at(name.at());
    }
    type = new TypeDraft(schema.qualify(name), schema.line(in));
    schema.add(type);
    return type;
  }

  /** Values of the best known types that no engine here has, spelled as these print them. */
  private static List<String> samples(String type, List<String> modifiers) {
    String first = modifiers.isEmpty() ? "" : modifiers.get(0).toUpperCase(Locale.ROOT);
    String pattern =
        switch (type) {
          case "char" -> "#";
          case "hstore" -> "\"k\"=>\"#\"";
          case "ltree" -> "n#";
          case "cube" -> "(#)";
          case "vector", "halfvec" ->
              "[#"
                  + ",0".repeat(first.matches("[1-9]\\d{0,4}") ? Integer.parseInt(first) - 1 : 0)
                  + "]";
          case "geometry", "geography" ->
              (modifiers.size() > 1 ? "SRID=" + modifiers.get(1) + ";" : "")
                  + switch (first) {
                    case "LINESTRING" -> "LINESTRING(0 0,# 1)";
                    case "POLYGON" -> "POLYGON((0 0,# 0,0 1,0 0))";
                    case "MULTIPOLYGON" -> "MULTIPOLYGON(((0 0,# 0,0 1,0 0)))";
                    default -> "POINT(# 1)";
                  };
          default -> "";
        };
    boolean known =
        !pattern.isEmpty()
            && (!pattern.contains("POINT") || List.of("", "POINT", "GEOMETRY").contains(first));
    return known
        ? Stream.of("1", "2", "3", "4").map(digit -> pattern.replace("#", digit)).toList()
        : List.of();
  }

  void createType(Tokens in) {
    TypeDraft type = new TypeDraft(schema.qualify(Name.read(in)), schema.line(in));
    if (in.atEnd()) {
      // A shell, which a later statement defines.
      return;
    } else if (in.accept("as", "enum")) {
      type.isEnum = true;
      Phrases.items(in, label -> type.labels.add(new Label(in.take(Kind.STRING))));
    } else if (in.accept("as", "range")) {
      type.samples = List.of("empty", "(,)");
    } else if (in.accept("as")) {
      int fields = Phrases.items(in, Phrases::item).size();
      type.samples = List.of("(" + String.join(",", Collections.nCopies(fields, "")) + ")");
    }
    schema.add(type);
  }

  void createDomain(Tokens in) {
    QualifiedName name = schema.qualify(Name.read(in));
    TypeDraft domain = new TypeDraft(name, schema.line(in));
    in.accept("as");
    domain.base = read(in);
    if (Stream.iterate(
                domain,
                type -> type != null,
                type -> type.base == null ? null : type.base.declared())
            .count()
        > MAX_DOMAIN_DEPTH) {
      throw in.invalid("domains may be nested only " + MAX_DOMAIN_DEPTH + " deep");
    }
    ColumnDraft value = new ColumnDraft("value", domain.base, domain.line);
    domain.value.columns.add(value);
    TableReader reader = new TableReader(schema, domain.value);
    reader.columnOptions(in, value);
    reader.finish(true, false);
    schema.add(domain);
  }

  /** Reads what follows ALTER TYPE or ALTER DOMAIN. */
  void alter(Tokens in) {
    Name name = Name.read(in);
    if (in.at("owner")) {
      return;
    }
    TypeDraft type = declared(name, in);
    List<String> labels = type.labelTexts();
    if (schema.acceptNewName(in, type)) {
      type.value.name = type.name;
    } else if (accept(in, "add value if not exists", "add value")) {
      String label = in.take(Kind.STRING);
      int after = in.at("after") ? 1 : 0;
      int place = accept(in, "before", "after") ? place(in, type) + after : labels.size();
      if (!labels.contains(label)) {
        type.labels.add(place, new Label(label));
      }
    } else if (in.accept("rename", "value")) {
      Label label = type.labels.get(place(in, type));
      in.expect("to");
      label.text = in.take(Kind.STRING);
    } else if (type.base != null) {
      new TableChanges(schema, type.value, false).ofDomain(in);
    } else if (sees(in, "add attribute", "drop attribute")) {
      type.samples = List.of();
    }
  }

  private static int place(Tokens in, TypeDraft type) {
    int place = type.labelTexts().indexOf(in.take(Kind.STRING));
    if (place < 0) {
      throw in.invalid("the enum " + type + " has no such value");
    }
    return place;
  }
}
