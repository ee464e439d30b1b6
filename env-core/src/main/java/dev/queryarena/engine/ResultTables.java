package dev.queryarena.engine;

import dev.queryarena.schema.ColumnType.Kind;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads JDBC results of H2 and PostgreSQL into the same Java values. */
public final class ResultTables {
  private ResultTables() {}

  /** Reads all remaining rows; bound them with {@code Statement.setMaxRows}. */
  public static ResultTable read(ResultSet results) throws SQLException {
    return read(results, columns(results.getMetaData()));
  }

  public static ResultTable read(ResultSet results, List<ResultTable.Column> columns)
      throws SQLException {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    while (results.next()) {
      @Nullable Object[] row = new Object[columns.size()];
      for (int i = 0; i < row.length; i++) {
        row[i] = value(results, i + 1, columns.get(i).kind());
      }
      rows.add(Arrays.asList(row));
    }
    return new ResultTable(columns, rows);
  }

  public static List<ResultTable.Column> columns(ResultSetMetaData metadata) throws SQLException {
    List<ResultTable.Column> columns = new ArrayList<>();
    for (int i = 1; i <= metadata.getColumnCount(); i++) {
      columns.add(new ResultTable.Column(metadata.getColumnLabel(i), kind(metadata, i)));
    }
    return columns;
  }

  private static Kind kind(ResultSetMetaData metadata, int column) throws SQLException {
    return switch (metadata.getColumnType(column)) {
      case Types.TINYINT, Types.SMALLINT -> Kind.SMALLINT;
      case Types.INTEGER -> Kind.INTEGER;
      case Types.BIGINT -> Kind.BIGINT;
      case Types.NUMERIC, Types.DECIMAL -> Kind.DECIMAL;
      case Types.REAL -> Kind.REAL;
      case Types.DOUBLE, Types.FLOAT -> Kind.DOUBLE;
      case Types.CHAR -> Kind.CHAR;
      case Types.VARCHAR, Types.LONGVARCHAR, Types.CLOB -> Kind.TEXT;
      case Types.BOOLEAN -> Kind.BOOLEAN;
      // PostgreSQL's driver reports both booleans and bit strings so.
      case Types.BIT -> metadata.getPrecision(column) == 1 ? Kind.BOOLEAN : Kind.OTHER;
      case Types.DATE -> Kind.DATE;
      case Types.TIME -> Kind.TIME;
      case Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE -> Kind.TIMESTAMP;
      default -> Kind.OTHER;
    };
  }

  private static @Nullable Object value(ResultSet results, int column, Kind kind)
      throws SQLException {
    return switch (kind) {
      case SMALLINT, INTEGER, BIGINT -> {
        long whole = results.getLong(column);
        yield results.wasNull() ? null : whole;
      }
      // A BigDecimal, or a Double for NaN and the infinities.
      case DECIMAL, BOOLEAN, DOUBLE -> results.getObject(column);
      // Through text, so that 0.1 stays 0.1 and does not become 0.10000000149.
      case REAL ->
          results.getObject(column) == null ? null : Double.valueOf(results.getString(column));
      case DATE -> results.getObject(column, LocalDate.class);
      case TIME -> time(results.getString(column));
      case TIMESTAMP -> timestamp(results, column);
      case CHAR -> withoutPadding(results.getString(column));
      default -> results.getString(column);
    };
  }

  /** A time with a zone, or the hour 24, stays text. */
  private static @Nullable Object time(@Nullable String text) {
    boolean plain =
        text != null && !text.contains("+") && !text.contains("-") && !text.startsWith("24");
    return text != null && plain ? LocalTime.parse(text) : text;
  }

  private static @Nullable LocalDateTime timestamp(ResultSet results, int column)
      throws SQLException {
    if (results instanceof org.h2.jdbc.JdbcResultSet) {
      // H2 reads a timestamp in the session's zone, which is UTC.
      return results.getObject(column, LocalDateTime.class);
    }
    OffsetDateTime instant = results.getObject(column, OffsetDateTime.class);
    if (instant == null) {
      return null;
    }
    boolean infinite = instant.equals(OffsetDateTime.MAX) || instant.equals(OffsetDateTime.MIN);
    return (infinite ? instant : instant.withOffsetSameInstant(ZoneOffset.UTC)).toLocalDateTime();
  }

  private static @Nullable String withoutPadding(@Nullable String text) {
    if (text == null) {
      return null;
    }
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }
}
