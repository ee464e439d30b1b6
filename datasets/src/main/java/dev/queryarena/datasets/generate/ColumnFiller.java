package dev.queryarena.datasets.generate;

import com.google.common.math.LongMath;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.syntax.SqlText;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Draws the values of one column that is not a foreign key. */
final class ColumnFiller {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{([^{}]*)}");
  private static final int USUAL_TEXTS = 30;

  private final TableDef table;
  private final ColumnDef column;
  private final ColumnSpec spec;
  private final boolean unique;
  private final int rowCount;
  private final ValueNumbering axis;

  ColumnFiller(TableDef table, ColumnDef column, ColumnSpec spec, int rowCount) {
    this.table = table;
    this.column = column;
    this.spec = spec;
    this.unique = RowKeys.keys(table).contains(List.of(column.name()));
    this.rowCount = rowCount;
    this.axis = new ValueNumbering(column.type());
  }

  /** One of {@code count} places; the higher the skew, the likelier the first ones. */
  static long skewed(SplittableRandom random, long count, double skew) {
    return skew == 0
        ? random.nextLong(count)
        : (long) (count * StrictMath.pow(random.nextDouble(), 1 + skew));
  }

  /**
   * Draws a value.
   *
   * @param number counts the table's rows from 0
   * @param row holds the values of the columns before this one
   */
  @Nullable Object next(int number, @Nullable Object[] row, SplittableRandom random) {
    if (spec.nulls() > 0 && random.nextDouble() < spec.nulls()) {
      return null;
    }
    if (!spec.values().isEmpty()) {
      return spec.values().get((int) pick(number, spec.values().size(), random));
    }
    if (spec.pattern() != null) {
      return fit(expand(spec.pattern(), number, row, random));
    }
    if (ColumnSpec.hasRanges(column.type())) {
      return fromRange(number, row, random);
    }
    return ofType(unique ? number : (int) skewed(random, USUAL_TEXTS, spec.skew()));
  }

  private long pick(int number, long count, SplittableRandom random) {
    return unique || spec.sequence() ? number % count : skewed(random, count, spec.skew());
  }

  private @Nullable Object fromRange(int number, @Nullable Object[] row, SplittableRandom random) {
    long low = spec.min() == null ? axis.usualLow() : axis.position(spec.min());
    // With one end given outside the usual range, the other keeps the usual distance from it.
    long span = axis.usualSpan();
    if (spec.min() == null && spec.max() != null && axis.position(spec.max()) < low) {
      low = LongMath.saturatedSubtract(axis.position(spec.max()), span);
    }
    long step = Math.max(1, axis.position(spec.step()));
    if (unique && spec.max() == null) {
      return axis.value(low + number * step);
    }
    long usualHigh = low < axis.usualHigh() ? axis.usualHigh() : LongMath.saturatedAdd(low, span);
    long high = spec.max() == null ? usualHigh : axis.position(spec.max());
    long count =
        Math.max(1, LongMath.saturatedAdd(LongMath.saturatedSubtract(high, low) / step, 1));
    long place =
        spec.sequence()
            ? Math.min(count - 1, (long) ((double) number / rowCount * count))
            : pick(number, count, random);
    if (spec.after() == null) {
      return axis.value(low + place * step);
    }
    Object start = row[table.position(spec.after())];
    return start == null ? null : axis.value(axis.position(start) + low + place * step);
  }

  private String expand(
      String pattern, int number, @Nullable Object[] row, SplittableRandom random) {
    return PLACEHOLDER
        .matcher(pattern)
        .replaceAll(match -> Matcher.quoteReplacement(fill(match.group(1), number, row, random)));
  }

  private String fill(String name, int number, @Nullable Object[] row, SplittableRandom random) {
    if (name.equals("row")) {
      return Integer.toString(number + 1);
    }
    int position = table.position(name);
    if (position >= 0) {
      Object value = row[position];
      return value == null ? "" : SqlText.display(value);
    }
    List<String> choices = new ArrayList<>(List.of(name.split("\\|", -1)));
    return choices.get((int) skewed(random, choices.size(), spec.skew()));
  }

  /** The value with that number, for types that have no range. */
  private @Nullable Object ofType(int number) {
    ColumnType type = column.type();
    return switch (type.kind()) {
      case BOOLEAN -> number % 2 == 0;
      case ENUM ->
          type.labels().isEmpty() ? null : type.labels().get(number % type.labels().size());
      case UUID -> new UUID(0, number + 1L).toString();
      case OTHER -> opaque(type, number);
      default -> text(number);
    };
  }

  private String text(int number) {
    String named = column.name() + " " + (number + 1);
    int limit = column.type().precision();
    return limit == 0 || named.length() <= limit ? named : fit(Integer.toString(number + 10, 36));
  }

  private String fit(String text) {
    int limit = column.type().precision();
    return limit > 0 && text.length() > limit ? text.substring(0, limit) : text;
  }

  private static String opaque(ColumnType type, int number) {
    if (!type.labels().isEmpty()) {
      return type.labels().get(number % type.labels().size());
    }
    String sql = type.sql();
    if (sql.endsWith("[]") || sql.endsWith("multirange")) {
      return "{}";
    }
    if (sql.contains("bit")) {
      return "1".repeat(Math.max(1, type.precision()));
    }
    return switch (sql) {
      case "json", "jsonb" -> "{\"n\": " + number + "}";
      case "interval" -> (number + 1) + " days";
      case "inet", "cidr" ->
          "10." + (number >> 16 & 255) + "." + (number >> 8 & 255) + "." + (number & 255);
      case "macaddr", "macaddr8" -> "%012x".formatted(number);
      case "timetz" -> "12:00:00+00";
      case "point", "path", "polygon" -> "(" + number + ",0)";
      case "lseg", "box", "line" -> "(" + number + ",0),(0,1)";
      case "circle" -> "<(0,0)," + number + ">";
      case "int4range", "int8range", "numrange" -> "[" + number + "," + (number + 1L) + ")";
      case "daterange", "tsrange", "tstzrange" -> {
        LocalDate day = LocalDate.of(2020, 1, 1).plusDays(number);
        yield "[" + day + "," + day.plusDays(1) + ")";
      }
      default -> Integer.toString(number);
    };
  }
}
