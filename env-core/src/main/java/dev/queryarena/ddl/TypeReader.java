package dev.queryarena.ddl;

import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.ColumnType.Kind;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads type names, and knows the enums and domains declared so far. */
final class TypeReader {
  /**
   * A type with the constraints that its name implies.
   *
   * @param checks a domain's conditions on VALUE
   * @param standsInFor the name of a type that engines lack, which text replaces
   */
  record Declared(
      ColumnType type, boolean notNull, List<DdlCursor> checks, @Nullable String standsInFor) {}

  private static final Set<String> SERIALS =
      Set.of("smallserial", "serial2", "serial", "serial4", "bigserial", "serial8");

  private final Map<String, Declared> declared = new HashMap<>();
  private boolean extensionsInstalled;

  /** From here on, an unknown type is taken to be an extension's, not a misspelling. */
  void allowExtensionTypes() {
    extensionsInstalled = true;
  }

  void createType(DdlCursor in) {
    String name = in.name();
    if (in.accept("as enum")) {
      declareEnum(name, in.group().items().stream().map(DdlCursor::string).toList());
    } else {
      declared.put(name, standIn(name));
    }
  }

  void alterType(DdlCursor in) {
    String name = in.name();
    if (in.accept("add value if not exists", "add value")) {
      List<String> labels = new ArrayList<>(known(name, in).type().labels());
      String label = in.string();
      boolean after = in.sees("after");
      int place = in.accept("before", "after") ? labels.indexOf(in.string()) : labels.size();
      if (place < 0) {
        throw in.error("the enum " + name + " has no such value");
      }
      if (!labels.contains(label)) {
        labels.add(after ? place + 1 : place, label);
      }
      declareEnum(name, labels);
    } else if (!in.sees("owner", "set schema")) {
      throw in.error("only ADD VALUE can alter a type here; give the output of pg_dump instead");
    }
  }

  void createDomain(DdlCursor in) {
    String name = in.name();
    in.accept("as");
    Declared base = read(in);
    declared.put(name, constrain(base, in));
  }

  void alterDomain(DdlCursor in) {
    String name = in.name();
    if (in.sees("drop constraint", "drop not null", "rename")) {
      throw in.error("a domain can only gain constraints here; give the output of pg_dump instead");
    }
    declared.put(name, constrain(known(name, in), in));
  }

  /** The type as it stands now, since a domain or enum may change after a column took it. */
  Declared read(DdlCursor in) {
    boolean qualified = !in.schemaOfName().equals("public") || in.sees("public .");
    String name = multiWordName(in);
    List<Integer> modifiers = modifiers(name, in);
    if (in.accept("with time zone")) {
      name += "tz";
    }
    in.accept("without time zone");
    Declared type = declared.get(name);
    if (type == null) {
      ColumnType builtIn = builtIn(name, modifiers);
      if (builtIn == null && !qualified && !extensionsInstalled) {
        throw in.error("unknown type " + name);
      }
      type =
          builtIn == null
              ? standIn(name)
              : new Declared(builtIn, SERIALS.contains(name), List.of(), null);
    }
    return acceptArray(in) ? arrayOf(type.type()) : type;
  }

  private Declared known(String name, DdlCursor in) {
    Declared type = declared.get(name);
    if (type == null) {
      throw in.error("unknown type " + name);
    }
    return type;
  }

  private void declareEnum(String name, List<String> labels) {
    ColumnType type = ColumnType.of(Type.enumeration(SqlText.identifier(name), labels));
    declared.put(name, new Declared(type, false, List.of(), null));
  }

  private static Declared constrain(Declared base, DdlCursor in) {
    List<DdlCursor> checks = new ArrayList<>(base.checks());
    boolean notNull = base.notNull();
    while (!in.atEnd()) {
      if (in.accept("check")) {
        checks.add(in.group());
      } else if (in.accept("not null")) {
        notNull = true;
      } else {
        in.skip();
      }
    }
    return new Declared(base.type(), notNull, checks, base.standsInFor());
  }

  private static Declared standIn(String name) {
    return new Declared(ColumnType.of(Type.TEXT), false, List.of(), name);
  }

  private static Declared arrayOf(ColumnType element) {
    Type type = element.kind() == Kind.ENUM ? Type.TEXT : element.type();
    return new Declared(
        new ColumnType(type.array(), element.modifiers(), ""), false, List.of(), null);
  }

  private static boolean acceptArray(DdlCursor in) {
    boolean array = in.accept("array");
    while (in.sees("[")) {
      in.group();
      array = true;
    }
    return array;
  }

  private static String multiWordName(DdlCursor in) {
    if (in.accept("character varying", "char varying", "national character varying")) {
      return "varchar";
    }
    if (in.accept("double precision")) {
      return "float8";
    }
    if (in.accept("bit varying")) {
      return "varbit";
    }
    if (!in.seesName()) {
      throw in.expected("a type");
    }
    String name = in.name();
    boolean inFields = name.equals("interval");
    while (inFields) {
      inFields = in.accept("year", "month", "day", "hour", "minute", "second", "to");
    }
    return name;
  }

  private static List<Integer> modifiers(String name, DdlCursor in) {
    List<Integer> modifiers = new ArrayList<>();
    if (in.sees("(")) {
      for (DdlCursor item : in.group().items()) {
        // An extension's type may take words, as in geometry(Point, 4326).
        if (item.seesKind(DdlToken.Kind.NUMBER)) {
          try {
            modifiers.add(Integer.valueOf(item.next().value()));
          } catch (NumberFormatException e) {
            throw in.error("the size of " + name + " must be a whole number below 2^31");
          }
        } else if (builtIn(name, List.of()) != null) {
          throw item.expected("the size of " + name);
        }
      }
    }
    return modifiers;
  }

  private static @Nullable ColumnType builtIn(String name, List<Integer> modifiers) {
    int size = modifiers.isEmpty() ? 0 : modifiers.get(0);
    return switch (name) {
      case "smallint", "smallserial", "serial2", "tinyint" -> ColumnType.of(Type.SMALLINT);
      case "integer", "int", "serial", "serial4" -> ColumnType.of(Type.INTEGER);
      case "bigint", "bigserial", "serial8" -> ColumnType.of(Type.BIGINT);
      case "numeric", "decimal", "dec" ->
          size == 0
              ? ColumnType.of(Type.NUMERIC)
              : ColumnType.of(Type.NUMERIC, size, modifiers.size() > 1 ? modifiers.get(1) : 0);
      case "real" -> ColumnType.of(Type.REAL);
      case "float", "double" -> ColumnType.of(size > 0 && size <= 24 ? Type.REAL : Type.DOUBLE);
      case "char", "character", "nchar" -> ColumnType.of(Type.CHAR, Math.max(size, 1));
      case "bpchar" -> size == 0 ? ColumnType.of(Type.TEXT) : ColumnType.of(Type.CHAR, size);
      case "nvarchar" -> builtIn("varchar", modifiers);
      case "name" -> ColumnType.of(Type.TEXT);
      case "boolean" -> ColumnType.of(Type.BOOLEAN);
      case "datetime" -> builtIn("timestamp", modifiers);
      case "citext" -> null;
      default -> Type.builtIn(name).map(type -> new ColumnType(type, modifiers, "")).orElse(null);
    };
  }
}
