package dev.queryarena.sql.bind;

import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.syntax.Name;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.SqlText;
import dev.queryarena.sql.syntax.TypeName;
import java.util.List;
import java.util.Set;

/** Finds the type that a name stands for. */
public final class TypeNames {
  /** PostgreSQL has them, but they read the catalogs or are its own business. */
  private static final Set<String> INTERNAL =
      Set.of(
          "aclitem",
          "char",
          "cid",
          "cstring",
          "int2vector",
          "oidvector",
          "refcursor",
          "regcollation",
          "regdictionary",
          "regnamespace",
          "regoper",
          "regoperator",
          "regproc",
          "regprocedure",
          "regrole",
          "regtype",
          "tid",
          "txid_snapshot",
          "void",
          "xid",
          "xid8");

  private static final Set<String> LENGTHS = Set.of("bpchar", "varchar", "bit", "varbit");
  private static final Set<String> CLOCKS =
      Set.of("time", "timetz", "timestamp", "timestamptz", "interval");
  private static final int MAX_LENGTH = 10_485_760;

  private TypeNames() {}

  /**
   * One of PostgreSQL's own types or of the schema's; a domain gives its base type.
   *
   * @throws SqlError if there is none, or it cannot have that size
   */
  public static ColumnType resolve(TypeName written, Schema schema) {
    Name name = written.name();
    String namespace = name.qualifier();
    Type builtIn =
        Type.builtIn(name.last())
            .filter(
                type ->
                    !type.isArray()
                        && (type.equals(Type.CITEXT)
                            ? schema.extensions().contains("citext")
                            : namespace == null || namespace.equals("pg_catalog")))
            .orElse(null);
    String stored = schema.storedName(namespace, name.last());
    ColumnType element = builtIn != null ? ColumnType.of(builtIn) : schema.types().get(stored);
    if (element == null) {
      boolean real =
          isPostgres(name.last())
              || name.last().startsWith("_")
              || schema.table(stored).isPresent()
              || schema.view(stored).isPresent();
      throw real
          ? notAccepted(name.last())
          : SqlError.invalid("type \"" + name + "\" does not exist");
    }
    List<Integer> modifiers =
        written.modifiers().isEmpty()
            ? element.modifiers()
            : checked(element.type(), written.modifiers());
    return new ColumnType(
        written.array() ? element.type().array() : element.type(),
        modifiers,
        written.intervalFields().isEmpty() ? element.intervalFields() : written.intervalFields());
  }

  /** Whether PostgreSQL may have a type of this name, which would hide one of the user's. */
  public static boolean isPostgres(String name) {
    return INTERNAL.contains(name) || name.startsWith("pg_") || Type.builtIn(name).isPresent();
  }

  /** A type that a query names. */
  static ColumnType inQuery(TypeName written, Binding binding) {
    ColumnType resolved = resolve(written, binding.schema);
    Type element = resolved.type().isArray() ? resolved.type().element() : resolved.type();
    if (element.name().equals("regclass") || element.name().equals("xml") || element.isUnknown()) {
      throw notAccepted(element.name());
    } else if (!"pg_catalog".equals(written.name().qualifier())) {
      // A domain's name is not its type's, and an engine has only the type.
      binding.refersTo(written.name(), SqlText.name(element.name()));
    }
    return resolved;
  }

  private static SqlError notAccepted(String type) {
    return SqlError.refused("the type " + type + " is not accepted");
  }

  private static List<Integer> checked(Type type, List<Integer> modifiers) {
    int first = modifiers.get(0);
    if (type.equals(Type.NUMERIC)
        && modifiers.size() <= 2
        && first >= 1
        && modifiers.stream().allMatch(digits -> Math.abs(digits) <= 1000)) {
      return List.of(first, modifiers.size() == 2 ? modifiers.get(1) : 0);
    } else if (modifiers.size() == 1
        && LENGTHS.contains(type.name())
        && first >= 1
        && first <= MAX_LENGTH) {
      return modifiers;
    } else if (modifiers.size() == 1 && CLOCKS.contains(type.name()) && first >= 0) {
      return List.of(Math.min(first, 6));
    }
    throw type.isOpaque()
        ? notAccepted(type + " with a size")
        : SqlError.invalid("invalid type modifier " + modifiers + " for type " + type);
  }
}
