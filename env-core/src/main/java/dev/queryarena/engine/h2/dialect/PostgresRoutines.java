package dev.queryarena.engine.h2.dialect;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.eval.Routines;
import dev.queryarena.sql.eval.ValueCasts;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.function.Routine.Notation;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.value.CannotTell;
import dev.queryarena.sql.value.Interval;
import java.math.BigDecimal;
import java.sql.Connection;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.h2.jdbc.JdbcConnection;
import org.h2.value.Value;
import org.h2.value.ValueArray;
import org.h2.value.ValueNull;
import org.h2.value.ValueToObjectConverter;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL's functions, operators and casts inside H2, as {@link Routines} computes them. A call
 * names its routine by a signature, so that it needs nothing else in H2's process.
 */
public final class PostgresRoutines {
  /** What a database must run before it runs printed queries. */
  public static final List<String> DEFINITIONS =
      List.of(
          "CREATE ALIAS as_postgres DETERMINISTIC FOR '%s.value'"
              .formatted(PostgresRoutines.class.getName()),
          "CREATE ALIAS as_postgres_numeric DETERMINISTIC FOR '%s.numeric'"
              .formatted(PostgresRoutines.class.getName()),
          "CREATE AGGREGATE interval_totals FOR '%s'".formatted(IntervalTotals.class.getName()));

  /** The number by which intervals compare. */
  static final Routine SPAN =
      Routine.syntactic(
          "span", Notation.CONSTRUCT, List.of(Type.INTERVAL), Type.BIGINT, Trait.STRICT);

  /** An aggregate's name, and the count, sum and sum of squares of its values. */
  static final Routine MOMENTS =
      Routine.syntactic(
          "moments",
          Notation.CONSTRUCT,
          List.of(Type.TEXT, Type.BIGINT, Type.NUMERIC, Type.NUMERIC),
          Type.NUMERIC);

  /** A text that is the same for equal values. */
  static final Routine IDENTITY =
      Routine.syntactic(
          "identity", Notation.CONSTRUCT, List.of(Type.TEXT), Type.TEXT, Trait.STRICT);

  private static final Pattern TRAILING_ZERO = Pattern.compile("\\.\\d*0[ ,\\]}]|\\.\\d*0$");
  private static final Set<Trait> TRAITS = Set.of(Trait.STRICT, Trait.SET);
  private static final Map<String, Routine> BY_SIGNATURE = new ConcurrentHashMap<>();

  private PostgresRoutines() {}

  /** Its arguments are a value, and then the target's sizes. */
  static Routine cast(Type from, Type to, int sizes) {
    List<Type> parameters = new ArrayList<>(List.of(from));
    parameters.addAll(Collections.nCopies(sizes, Type.INTEGER));
    return Routine.syntactic("cast", Notation.CONSTRUCT, parameters, to);
  }

  /** Such as {@code left FUNCTION STRICT text text int4}, with the result before the parameters. */
  static String signature(Routine routine) {
    return String.join(
            " ",
            routine.name(),
            routine.notation().name(),
            TRAITS.stream().filter(routine::has).map(Trait::name).sorted().collect(joining(",")),
            routine.result().name())
        + routine.parameters().stream().map(type -> " " + type.name()).collect(joining());
  }

  private static Routine parse(String signature) {
    List<String> words = Splitter.on(' ').splitToList(signature);
    List<Type> types =
        words.stream().skip(3).map(name -> Type.builtIn(name).orElseThrow()).toList();
    return Routine.syntactic(
        words.get(0),
        Notation.valueOf(words.get(1)),
        types.subList(1, types.size()),
        types.get(0),
        TRAITS.stream().filter(trait -> words.get(2).contains(trait.name())).toArray(Trait[]::new));
  }

  /** For H2. A set comes as an array. It throws what {@link Routines#apply} does. */
  public static Value value(Connection connection, String signature, Value... arguments) {
    JdbcConnection h2 = (JdbcConnection) connection;
    Routine routine = BY_SIGNATURE.computeIfAbsent(signature, PostgresRoutines::parse);
    List<@Nullable Object> values = new ArrayList<>(arguments.length);
    for (int i = 0; i < arguments.length; i++) {
      values.add(read(arguments[i], routine.parameters().get(i), h2));
    }
    Object value = apply(routine, values);
    Object result =
        routine.has(Trait.SET) && value instanceof List<?> set
            ? set.stream().map(member -> ValueCasts.toRow(member, routine.result())).toArray()
            : ValueCasts.toRow(value, routine.result());
    return ValueToObjectConverter.objectToValue(h2.getSession(), result, Value.UNKNOWN);
  }

  /** For H2, which takes the type of a call from this method's. */
  public static @Nullable BigDecimal numeric(
      Connection connection, String signature, Value... arguments) {
    Value value = value(connection, signature, arguments);
    return value.containsNull() ? null : value.getBigDecimal();
  }

  private static @Nullable Object apply(Routine routine, List<@Nullable Object> values) {
    if (routine.is("cast")) {
      Integer[] sizes =
          values.stream()
              .skip(1)
              .map(size -> Math.toIntExact((Long) requireNonNull(size)))
              .toArray(Integer[]::new);
      return ValueCasts.cast(
          values.get(0), routine.parameters().get(0), ColumnType.of(routine.result(), sizes));
    } else if (routine.is("span")) {
      return values.get(0) instanceof Interval interval ? interval.span() : null;
    } else if (routine.is("moments")) {
      return values.get(2) instanceof BigDecimal sum
          ? Routines.ofMoments(
              (String) requireNonNull(values.get(0)),
              (Long) requireNonNull(values.get(1)),
              sum,
              (BigDecimal) requireNonNull(values.get(3)))
          : null;
    } else if (routine.is("identity")) {
      CannotTell.unless(
          !TRAILING_ZERO.matcher(String.valueOf(values.get(0))).find(), "equal numbers in JSON");
      return values.get(0);
    }
    try {
      return Routines.apply(routine, values);
    } catch (CannotTell doubt) {
      if (InexactFunctions.has(routine)) {
        return InexactFunctions.apply(routine, values);
      }
      throw doubt;
    }
  }

  private static @Nullable Object read(Value value, Type type, JdbcConnection h2) {
    if (value instanceof ValueNull) {
      return null;
    } else if (value instanceof ValueArray array) {
      return Arrays.stream(array.getList())
          .map(member -> read(member, type.element(), h2))
          .toList();
    }
    Class<?> held =
        switch (type.kind()) {
          case SMALLINT, INTEGER, BIGINT -> Long.class;
          case DECIMAL -> BigDecimal.class;
          case REAL, DOUBLE -> Double.class;
          case BOOLEAN -> Boolean.class;
          case DATE -> LocalDate.class;
          case TIME -> LocalTime.class;
          case TIMESTAMP, TIMESTAMPTZ -> LocalDateTime.class;
          case CHAR, TEXT, ENUM, UUID, OTHER -> String.class;
        };
    return ValueCasts.fromRow(
        ValueToObjectConverter.valueToObject(held, value, h2), ColumnType.of(type));
  }
}
