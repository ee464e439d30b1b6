package dev.queryarena.engine.h2;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.queryarena.engine.Measurement;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.schema.ColumnType;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One message between {@link H2Session} and {@link H2Worker}, written or read in order. A grade
 * takes milliseconds, which leaves no time for a general serialiser.
 */
final class H2Message {
  /** What a request asks for. */
  enum Mode {
    RUN,
    REPLAY,
    MEASURE,
    EXPLAIN
  }

  /** How a reply begins. */
  enum Reply {
    /** Measurements follow, for each query and then each snapshot. */
    DONE,
    /** A query's number and a message follow, and the worker is gone. */
    KILLED,
    /** A message follows. */
    BAD_SCHEMA,
    /** A message follows: the worker could not edit this version of H2. */
    WRONG_H2
  }

  private enum Tag {
    NULL,
    LONG,
    DECIMAL,
    DOUBLE,
    BOOLEAN,
    DATE,
    TIME,
    TIMESTAMP,
    TEXT
  }

  private static final Tag[] TAGS = Tag.values();

  private ByteBuffer bytes;

  /** An empty message, with room for its length. */
  H2Message() {
    this(ByteBuffer.allocate(2048).putInt(0));
  }

  private H2Message(ByteBuffer bytes) {
    this.bytes = bytes;
  }

  static H2Message receive(DataInputStream in) throws IOException {
    byte[] body = new byte[in.readInt()];
    in.readFully(body);
    return new H2Message(ByteBuffer.wrap(body));
  }

  void send(OutputStream out) throws IOException {
    bytes.putInt(0, size() - Integer.BYTES);
    out.write(bytes.array(), 0, size());
    out.flush();
  }

  int size() {
    return bytes.position();
  }

  /** Takes back all that was written since the message had that size. */
  void truncate(int size) {
    bytes.position(size);
  }

  private ByteBuffer room(int needed) {
    if (bytes.remaining() < needed) {
      bytes = ByteBuffer.allocate(bytes.capacity() * 3 / 2 + needed).put(bytes.flip());
    }
    return bytes;
  }

  H2Message put(long number) {
    // Seven bits a byte, with the sign in the lowest, since most numbers here are small.
    ByteBuffer out = room(10);
    long bits = (number << 1) ^ (number >> 63);
    for (; (bits & ~0x7fL) != 0; bits >>>= 7) {
      out.put((byte) (bits | 0x80));
    }
    out.put((byte) bits);
    return this;
  }

  long getLong() {
    long bits = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes.get();
      bits |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return (bits >>> 1) ^ -(bits & 1);
      }
    }
  }

  int getInt() {
    return (int) getLong();
  }

  @SuppressWarnings("EnumOrdinal") // Both ends run the same classes.
  H2Message put(Enum<?> constant) {
    return put(constant.ordinal());
  }

  <E extends Enum<E>> E getEnum(E[] constants) {
    return constants[getInt()];
  }

  private H2Message put(byte[] array) {
    put(array.length).room(array.length).put(array);
    return this;
  }

  private byte[] getBytes() {
    byte[] array = new byte[getInt()];
    bytes.get(array);
    return array;
  }

  H2Message put(String text) {
    return put(text.getBytes(UTF_8));
  }

  String getText() {
    return new String(getBytes(), UTF_8);
  }

  H2Message putTexts(List<String> texts) {
    put(texts.size());
    texts.forEach(this::put);
    return this;
  }

  List<String> getTexts() {
    List<String> texts = new ArrayList<>();
    for (int left = getInt(); left > 0; left--) {
      texts.add(getText());
    }
    return texts;
  }

  void putRows(List<List<@Nullable Object>> rows, int width) {
    put(rows.size()).put(width);
    for (List<@Nullable Object> row : rows) {
      for (int i = 0; i < width; i++) {
        putValue(row.get(i));
      }
    }
  }

  List<List<@Nullable Object>> getRows() {
    int count = getInt();
    int width = getInt();
    List<List<@Nullable Object>> rows = new ArrayList<>(count);
    for (int r = 0; r < count; r++) {
      @Nullable Object[] row = new Object[width];
      for (int i = 0; i < width; i++) {
        row[i] = getValue();
      }
      rows.add(Arrays.asList(row));
    }
    return rows;
  }

  private void putValue(@Nullable Object value) {
    if (value == null) {
      put(Tag.NULL);
    } else if (value instanceof Long || value instanceof Integer) {
      put(Tag.LONG).put(((Number) value).longValue());
    } else if (value instanceof BigDecimal decimal) {
      put(Tag.DECIMAL).put(decimal.unscaledValue().toByteArray()).put(decimal.scale());
    } else if (value instanceof Double number) {
      put(Tag.DOUBLE).put(Double.doubleToLongBits(number));
    } else if (value instanceof Boolean truth) {
      put(Tag.BOOLEAN).put(truth ? 1 : 0);
    } else if (value instanceof LocalDate date) {
      put(Tag.DATE).put(date.toEpochDay());
    } else if (value instanceof LocalTime time) {
      put(Tag.TIME).put(time.toNanoOfDay());
    } else if (value instanceof LocalDateTime both) {
      put(Tag.TIMESTAMP).put(both.toLocalDate().toEpochDay()).put(both.toLocalTime().toNanoOfDay());
    } else {
      put(Tag.TEXT).put(value.toString());
    }
  }

  private @Nullable Object getValue() {
    return switch (getEnum(TAGS)) {
      case NULL -> null;
      case LONG -> getLong();
      case DECIMAL -> new BigDecimal(new BigInteger(getBytes()), getInt());
      case DOUBLE -> Double.longBitsToDouble(getLong());
      case BOOLEAN -> getLong() != 0;
      case DATE -> LocalDate.ofEpochDay(getLong());
      case TIME -> LocalTime.ofNanoOfDay(getLong());
      case TIMESTAMP -> LocalDate.ofEpochDay(getLong()).atTime(LocalTime.ofNanoOfDay(getLong()));
      case TEXT -> getText();
    };
  }

  /** A query's columns are sent with its first result only. */
  void putMeasurement(Measurement measurement, boolean withColumns) {
    put(measurement.work());
    if (measurement.outcome() instanceof QueryFailure failure) {
      put(0).put(failure.kind()).put(failure.message()).put(failure.sqlState());
    } else if (measurement.outcome() instanceof ResultTable table) {
      put(1).put(withColumns ? table.columns().size() : 0);
      if (withColumns) {
        table.columns().forEach(column -> put(column.name()).put(column.kind()));
      }
      putRows(table.rows(), table.columns().size());
    }
  }

  /** Adds to {@code columns} if the result brings them. */
  Measurement getMeasurement(List<ResultTable.Column> columns) {
    long work = getLong();
    if (getInt() == 0) {
      return new Measurement(
          new QueryFailure(getEnum(QueryFailure.Kind.values()), getText(), getText()), work);
    }
    for (int left = getInt(); left > 0; left--) {
      columns.add(new ResultTable.Column(getText(), getEnum(ColumnType.Kind.values())));
    }
    return new Measurement(new ResultTable(columns, getRows()), work);
  }
}
