package dev.queryarena.graders.search.generate;

import com.google.common.collect.Iterables;
import dev.queryarena.graders.search.generate.Domain.Family;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.ColumnType.Kind;
import dev.queryarena.schema.Type;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Stock values. Columns of one family share them, so that unrelated columns coincide too. */
final class StockValues {
  private static final List<Object> WHOLE = List.of(1L, 2L, 3L, 0L, 4L, 5L, 7L, 10L);
  private static final List<Object> FRACTIONAL = numbers("1 2 3 0 1.5 2.5 0.25 10");
  private static final List<Object> ODD_NUMBERS =
      numbers(
          """
          0 -1 -2 -3 -7 -0.5 -1.5 -2.25 0.5 0.125 0.01 0.004 1.005 2.675 3.33 9.99 11 99 100 101 \
          250.75 1000 -1000 33333 100003""");
  private static final List<Object> RAGGED_NUMBERS = numbers("-1 -2 -1.5 -2.25 -0.75 -7.5 1.25");
  private static final List<Object> RAGGED_WORDS = List.of(" A", " Ab ", "B ", " C ");
  private static final List<Object> WORDS = List.of("a", "b", "c", "A", "ab", "d", "B", "ba");
  private static final List<Object> ODD_WORDS =
      List.of(
          "",
          "",
          " ",
          "a ",
          " a",
          "A",
          "aB",
          "Z",
          "%",
          "_",
          "a%",
          "a_b",
          "a b",
          "a,b",
          "o'k",
          "é",
          "0",
          "9",
          "10",
          "a@b.c",
          "a@b@c",
          "a-b-c",
          "aaa",
          "zz",
          "~",
          "abcdefghijkl");
  private static final List<Object> DAYS =
      timestamps(
          """
          2024-01-01,2024-01-02,2024-01-03,2024-01-05,2024-02-01,2023-01-02,2024-01-04,\
          2024-03-15""");
  private static final List<Object> MOMENTS =
      timestamps(
          """
          2024-01-01,2024-01-01 10:30,2024-01-02 09:00,2024-01-02,2024-02-01 12:00,\
          2023-01-02 10:30,2024-01-03 18:45,2024-01-01 10:45""");
  private static final List<Object> ODD_MOMENTS =
      timestamps(
          """
          2024-02-29 12:00,2024-02-28,2024-03-01,2023-02-28,2023-03-01,2024-01-31,2024-03-31,\
          2023-12-31 23:59:59.999999,2024-01-01 00:00:00.5,2024-01-01 23:59:59.5,2024-01-06,\
          2024-01-07 13:00,2024-01-08,2023-01-01,2024-12-30,2024-12-31,2025-01-01,1999-12-31,\
          1969-12-31 23:00,2024-07-01 05:30,2100-03-01""");
  private static final List<Object> TIMES =
      List.of(
          LocalTime.of(9, 0), LocalTime.NOON, LocalTime.of(17, 30), LocalTime.MIN, LocalTime.MAX);
  private static final List<Object> SPANS = numbers("3600 86400 60 0 5400 259200");
  private static final List<Object> UUIDS =
      IntStream.rangeClosed(1, 8).<Object>mapToObj(StockValues::uuid).toList();

  private StockValues() {}

  /** The simplest values, simplest first. Some may lie outside the domain. */
  static List<?> ordinary(Domain domain) {
    return switch (domain.family()) {
      case WHOLE -> WHOLE;
      case FRACTIONAL -> FRACTIONAL;
      case TRUTH -> List.of(true, false);
      case DATE -> DAYS;
      case TIMESTAMP -> MOMENTS;
      case TIME -> TIMES;
      case INTERVAL -> SPANS;
      case TEXT -> domain.members().isEmpty() ? WORDS : domain.members();
      case CODED -> coded(domain);
    };
  }

  /** Values that queries tend to get wrong. */
  static List<?> awkward(Domain domain) {
    return switch (domain.family()) {
      case WHOLE, FRACTIONAL -> ODD_NUMBERS;
      case DATE, TIMESTAMP -> ODD_MOMENTS;
      case TEXT -> domain.members().isEmpty() ? ODD_WORDS : domain.members();
      default -> ordinary(domain);
    };
  }

  /** Mostly negative fractions, padded capitals and times of day. */
  static List<?> ragged(Domain domain) {
    return switch (domain.family()) {
      case WHOLE, FRACTIONAL -> RAGGED_NUMBERS;
      case TEXT -> domain.members().isEmpty() ? RAGGED_WORDS : domain.members();
      default -> awkward(domain);
    };
  }

  /** The ends of the domain. Floating sums of huge and small values have no one right answer. */
  static List<?> extreme(Domain domain) {
    Kind kind = domain.type().kind();
    if (domain.family() == Family.TEXT) {
      return List.of("z".repeat(Math.min(domain.length(), 300)));
    }
    return kind.isInteger() || kind == Kind.DECIMAL
        ? List.of(domain.max(), domain.min(), domain.max().subtract(domain.step()))
        : awkward(domain);
  }

  static String uuid(int number) {
    return new UUID(0, number).toString();
  }

  /** NaN and the infinities, as far as the type has them. */
  static List<?> nonFinite(Domain domain) {
    Type type = domain.type().type();
    if (type.isFloat()) {
      return List.of(Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);
    }
    Stream<String> texts =
        switch (domain.family()) {
          case DATE, TIMESTAMP -> Stream.of("infinity", "-infinity");
          case FRACTIONAL ->
              domain.type().isSized()
                  ? Stream.of("NaN")
                  : Stream.of("NaN", "Infinity", "-Infinity");
          default -> Stream.empty();
        };
    return texts.map(text -> new Quantity.Verbatim(type, text)).toList();
  }

  private static List<?> coded(Domain domain) {
    Type type = domain.type().type();
    if (type.kind() != Kind.OTHER) {
      return type.kind() == Kind.UUID ? UUIDS : type.labels();
    } else if (type.isArray()) {
      List<?> elements = ordinary(Domain.of(ColumnType.of(type.element())));
      Object last = Iterables.getLast(elements.subList(0, Math.min(2, elements.size())), 1L);
      Object first = Iterables.getFirst(elements, last);
      return List.of(List.of(first), List.of(), List.of(first, last), List.of(last, last));
    } else if (StructuredValues.isJson(type)) {
      return List.of("{}", "{\"a\": 1}", "{\"a\": \"b\"}", "[1, 2]", "null", "{\"a\": null}");
    }
    Stream<String> texts =
        switch (type.name()) {
          case "inet", "cidr" -> Stream.of("192.0.2.1", "192.0.2.2", "192.0.2.3");
          case "macaddr" -> Stream.of("00:00:5e:00:53:01", "00:00:5e:00:53:02");
          case "point" -> Stream.of("(0,0)", "(1,1)");
          case "timetz" -> Stream.of("09:00:00+00", "12:00:00+00");
          default ->
              type.category() == Type.Category.RANGE
                  ? ranges(type.element())
                  : type.labels().isEmpty() ? Stream.of("1", "0") : type.labels().stream();
        };
    return texts.map(text -> new Quantity.Verbatim(type, text)).toList();
  }

  /** Some that meet, one that overlaps both, and the extremes. */
  private static Stream<String> ranges(Type bound) {
    String step = bound.isNumeric() ? "$1" : "2024-01-0$1";
    return Stream.of("[1,3)", "[3,5)", "[2,4)", "[5,7)", "empty", "(,)")
        .map(range -> range.replaceAll("(\\d)", step));
  }

  private static List<Object> numbers(String text) {
    return Stream.of(text.split(" ")).<Object>map(BigDecimal::new).toList();
  }

  private static List<Object> timestamps(String text) {
    return Stream.of(text.split(","))
        .<Object>map(
            day -> LocalDateTime.parse(day.contains(" ") ? day.replace(' ', 'T') : day + "T00:00"))
        .toList();
  }
}
