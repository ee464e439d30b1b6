package dev.queryarena.sql.syntax;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns names and values into SQL, and identifiers back into names. */
public final class SqlText {
  private static final Pattern PLAIN_NAME = Pattern.compile("[a-z_][a-z0-9_]*");

  private static final Set<String> RESERVED_BY_H2 =
      Keywords.words(
          "between current_path exists if interval minus qualify row rownum set uescape unknown values");

  private SqlText() {}

  /** The name that an identifier stands for: without its quotes, or else in lower case. */
  public static String name(String identifier) {
    if (identifier.length() >= 2 && identifier.startsWith("\"") && identifier.endsWith("\"")) {
      return identifier.substring(1, identifier.length() - 1).replace("\"\"", "\"");
    }
    return identifier.toLowerCase(Locale.ROOT);
  }

  /** The name as an identifier, quoted only where it must be. */
  public static String identifier(String name) {
    if (PLAIN_NAME.matcher(name).matches()
        && !Keywords.RESERVED.contains(name)
        && !Keywords.NO_COLUMN.contains(name)
        && !RESERVED_BY_H2.contains(name)) {
      return name;
    }
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** A function's name as an identifier; quotes keep it from being read as special syntax. */
  public static String functionName(String name) {
    return Keywords.NO_COLUMN.contains(name)
        ? name
        : Keywords.NO_FUNCTION.contains(name) ? '"' + name + '"' : identifier(name);
  }

  /** The value as a literal that a column of its type accepts. */
  public static String literal(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    }
    if (value instanceof Boolean truth) {
      return truth ? "TRUE" : "FALSE";
    }
    if (value instanceof Number number && !(number instanceof Double d && !Double.isFinite(d))) {
      return display(number);
    }
    return "'" + display(value).replace("'", "''") + "'";
  }

  /** The value as a person reads it, and as both engines parse it. */
  public static String display(Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    if (value instanceof LocalDateTime timestamp) {
      return timestamp.toLocalDate() + " " + display(timestamp.toLocalTime());
    }
    if (value instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }
    return value.toString();
  }
}
