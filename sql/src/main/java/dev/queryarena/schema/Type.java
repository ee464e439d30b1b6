package dev.queryarena.schema;

import static java.util.Objects.requireNonNull;

import dev.queryarena.schema.ColumnType.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The type of a value, without a size.
 *
 * @param name as PostgreSQL's catalog has it, such as {@code int4}; an array's ends in {@code []}
 * @param sql as a person spells it, such as {@code integer}
 * @param inner an array's element, a range's bound, or a multirange's range
 * @param labels an enum's values, in order; for an opaque type, any that it is known to take
 */
public record Type(
    String name,
    String sql,
    Category category,
    Kind kind,
    @Nullable Type inner,
    List<String> labels) {
  /** PostgreSQL's groups of types, within which it converts values to find an operator. */
  public enum Category {
    ARRAY,
    BITS,
    BOOLEAN,
    DATETIME,
    ENUM,
    GEOMETRY,
    INTERVAL,
    MULTIRANGE,
    NETWORK,
    NUMBER,
    OTHER,
    PSEUDO,
    RANGE,
    STRING,
    UNKNOWN
  }

  private static final Map<String, Type> BUILT_IN = new HashMap<>();

  public static final Type BOOLEAN = declare("bool", "boolean", Category.BOOLEAN, Kind.BOOLEAN);
  public static final Type SMALLINT = declare("int2", "smallint", Category.NUMBER, Kind.SMALLINT);
  public static final Type INTEGER = declare("int4", "integer", Category.NUMBER, Kind.INTEGER);
  public static final Type BIGINT = declare("int8", "bigint", Category.NUMBER, Kind.BIGINT);
  public static final Type NUMERIC = declare("numeric", "numeric", Category.NUMBER, Kind.DECIMAL);
  public static final Type REAL = declare("float4", "real", Category.NUMBER, Kind.REAL);
  public static final Type DOUBLE =
      declare("float8", "double precision", Category.NUMBER, Kind.DOUBLE);
  public static final Type TEXT = declare("text", "text", Category.STRING, Kind.TEXT);
  public static final Type VARCHAR = declare("varchar", "varchar", Category.STRING, Kind.TEXT);
  public static final Type CHAR = declare("bpchar", "bpchar", Category.STRING, Kind.CHAR);
  public static final Type CITEXT = declare("citext", "citext", Category.STRING, Kind.TEXT);
  public static final Type NAME = declare("name", "name", Category.STRING, Kind.TEXT);
  public static final Type DATE = declare("date", "date", Category.DATETIME, Kind.DATE);
  public static final Type TIME = declare("time", "time", Category.DATETIME, Kind.TIME);
  public static final Type TIMETZ = declare("timetz", "timetz", Category.DATETIME, Kind.OTHER);
  public static final Type TIMESTAMP =
      declare("timestamp", "timestamp", Category.DATETIME, Kind.TIMESTAMP);
  public static final Type TIMESTAMPTZ =
      declare("timestamptz", "timestamptz", Category.DATETIME, Kind.TIMESTAMPTZ);
  public static final Type INTERVAL =
      declare("interval", "interval", Category.INTERVAL, Kind.OTHER);
  public static final Type UUID = declare("uuid", "uuid", Category.OTHER, Kind.UUID);
  public static final Type JSON = declare("json", "json", Category.OTHER, Kind.OTHER);
  public static final Type JSONB = declare("jsonb", "jsonb", Category.OTHER, Kind.OTHER);
  public static final Type BYTEA = declare("bytea", "bytea", Category.OTHER, Kind.OTHER);
  public static final Type BIT = declare("bit", "\"bit\"", Category.BITS, Kind.OTHER);
  public static final Type RECORD = declare("record", "record", Category.PSEUDO, Kind.OTHER);

  /** Of a quoted constant, a NULL or a parameter, until its place gives it a type. */
  public static final Type UNKNOWN = declare("unknown", "unknown", Category.UNKNOWN, Kind.TEXT);

  private static final List<String> PREFERRED =
      List.of("bool", "float8", "oid", "text", "timestamptz", "interval", "inet", "varbit");
  private static final List<String> UNORDERED = List.of("json", "jsonpath", "xml");

  static {
    declareAll(Category.NUMBER, "money", "oid", "regclass", "regconfig");
    declareAll(Category.BITS, "varbit");
    declareAll(Category.NETWORK, "inet", "cidr");
    declareAll(Category.GEOMETRY, "point", "line", "lseg", "box", "path", "polygon", "circle");
    declareAll(
        Category.OTHER, "jsonpath", "xml", "macaddr", "macaddr8", "tsvector", "tsquery", "pg_lsn");
    declareRanges("int4", INTEGER);
    declareRanges("int8", BIGINT);
    declareRanges("num", NUMERIC);
    declareRanges("date", DATE);
    declareRanges("ts", TIMESTAMP);
    declareRanges("tstz", TIMESTAMPTZ);
  }

  public Type {
    labels = List.copyOf(labels);
  }

  /** The type with this name in PostgreSQL's catalog. */
  public static Optional<Type> builtIn(String name) {
    return name.endsWith("[]")
        ? builtIn(name.substring(0, name.length() - 2)).map(Type::array)
        : Optional.ofNullable(BUILT_IN.get(name));
  }

  public static Type enumeration(String identifier, List<String> labels) {
    return new Type(identifier, identifier, Category.ENUM, Kind.ENUM, null, labels);
  }

  /** A type of which nothing but its name and group is known. */
  public static Type opaque(String identifier, Category category) {
    return new Type(identifier, identifier, category, Kind.OTHER, null, List.of());
  }

  /** Arrays have one type whatever their dimensions. */
  public Type array() {
    return isArray()
        ? this
        : new Type(name + "[]", sql + "[]", Category.ARRAY, Kind.OTHER, this, List.of());
  }

  public boolean isArray() {
    return category == Category.ARRAY;
  }

  /** What an array, range or multirange is made of. */
  public Type element() {
    return requireNonNull(inner, name);
  }

  public boolean isBuiltIn() {
    return isArray() ? element().isBuiltIn() : equals(BUILT_IN.get(name));
  }

  /** Whether it is an extension's or the user's own, and no enum. */
  public boolean isOpaque() {
    return isArray() ? element().isOpaque() : !isBuiltIn() && category != Category.ENUM;
  }

  public boolean isUnknown() {
    return category == Category.UNKNOWN;
  }

  public boolean isString() {
    return category == Category.STRING;
  }

  public boolean isInteger() {
    return kind.isInteger();
  }

  public boolean isNumeric() {
    return kind.isNumeric();
  }

  public boolean isFloat() {
    return kind == Kind.REAL || kind == Kind.DOUBLE;
  }

  /** Whether PostgreSQL favours it over the others of its category. */
  public boolean isPreferred() {
    return PREFERRED.contains(name);
  }

  /** Whether its values can be sorted, grouped and made distinct. */
  public boolean isOrdered() {
    return isArray()
        ? element().isOrdered()
        : category != Category.GEOMETRY && !UNORDERED.contains(name);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Type type
        && name.equals(type.name)
        && (category != Category.ENUM || labels.equals(type.labels));
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return sql;
  }

  private static Type declare(String name, String sql, Category category, Kind kind) {
    Type type = new Type(name, sql, category, kind, null, List.of());
    BUILT_IN.put(name, type);
    return type;
  }

  private static void declareAll(Category category, String... names) {
    for (String name : names) {
      BUILT_IN.put(name, opaque(name, category));
    }
  }

  private static void declareRanges(String prefix, Type bound) {
    String one = prefix + "range";
    String many = prefix + "multirange";
    Type range = new Type(one, one, Category.RANGE, Kind.OTHER, bound, List.of());
    BUILT_IN.put(one, range);
    BUILT_IN.put(many, new Type(many, many, Category.MULTIRANGE, Kind.OTHER, range, List.of()));
  }
}
