package dev.queryarena.engine.h2.dialect;

import static dev.queryarena.engine.h2.dialect.H2Types.cast;
import static java.util.stream.Collectors.joining;

import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.eval.Routines;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Writes one query's calls of {@link PostgresRoutines}. Arguments come as text. */
final class RoutineCalls {
  private boolean losesScale;
  private boolean showsScale;

  String call(Routine routine, List<String> arguments) {
    BeyondH2.unless(
        Routines.knows(routine) || InexactFunctions.has(routine),
        routine.parameters().stream()
            .map(Type::sql)
            .collect(joining(", ", routine.name() + "(", ")")));
    return write(routine, arguments);
  }

  String conversion(String value, Type from, ColumnType to) {
    BeyondH2.unless(to.intervalFields().isEmpty(), "a cast to " + to.sql());
    List<String> arguments = new ArrayList<>(List.of(value));
    to.modifiers().forEach(size -> arguments.add(size.toString()));
    return write(PostgresRoutines.cast(from, to.type(), to.modifiers().size()), arguments);
  }

  /** A value whose type H2 does not know. */
  String typed(String value, Type type) {
    return type.equals(Type.NUMERIC) ? canonical(value, type) : cast(value, type);
  }

  /** A table's column, which holds the text that it was given. */
  String stored(String value, ColumnType type) {
    if (type.equals(ColumnType.of(Type.CHAR))) {
      return "RTRIM(" + value + ")";
    }
    return type.kind() == ColumnType.Kind.OTHER && H2Types.isComputable(type.type())
        ? canonical(value, type.type())
        : value;
  }

  /** One of H2's arrays, as PostgreSQL's. */
  String array(String array, Type element) {
    BeyondH2.unless(!element.isArray(), "arrays of arrays");
    return canonical(array, element.array());
  }

  /** Notes that the query reads values that H2 holds in this type. */
  void reads(ColumnType type) {
    losesScale |= type.equals(ColumnType.of(Type.NUMERIC));
  }

  /** To be called once all is written. */
  void requireScales() {
    BeyondH2.unless(
        !(losesScale && showsScale), "the trailing zeros of a numeric that has no declared scale");
  }

  /** As PostgreSQL would write it. */
  String canonical(String value, Type type) {
    return conversion(value, type, ColumnType.of(type));
  }

  String write(Routine routine, List<String> arguments) {
    Type result = routine.result();
    List<Type> types = routine.parameters();
    Stream.concat(types.stream(), Stream.of(result))
        .forEach(type -> BeyondH2.unless(H2Types.isComputable(type), "functions of " + type));
    showsScale |=
        (result.isString() || result.isArray() || result.equals(Type.JSONB))
            && (types.contains(Type.NUMERIC) || types.contains(Type.NUMERIC.array()));
    String list =
        Stream.concat(
                Stream.of(SqlText.literal(PostgresRoutines.signature(routine))), arguments.stream())
            .collect(joining(", ", "(", ")"));
    if (routine.has(Trait.SET)) {
      reads(ColumnType.of(result));
      return "CAST(as_postgres" + list + " AS " + H2Types.name(result) + " ARRAY)";
    }
    // A cast to any of H2's numerics would change the scale.
    return result.equals(Type.NUMERIC)
        ? "as_postgres_numeric" + list
        : cast("as_postgres" + list, result);
  }
}
