package dev.queryarena.sql.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.google.common.base.Ascii;
import dev.queryarena.sql.value.SqlFailure.State;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A value of the type jsonb. Its text is PostgreSQL's.
 *
 * @param scalar a String, BigDecimal or Boolean, if it is of such a kind
 * @param elements empty unless it is an array
 * @param members empty unless it is an object; shorter keys first, as PostgreSQL keeps them
 */
public record Jsonb(
    Shape shape, @Nullable Object scalar, List<Jsonb> elements, SortedMap<String, Jsonb> members) {
  /** What jsonb_typeof names, in the order in which PostgreSQL sorts them. */
  public enum Shape {
    NULL,
    STRING,
    NUMBER,
    BOOLEAN,
    ARRAY,
    OBJECT
  }

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(64).build())
          .build();
  private static final Comparator<String> KEY_ORDER =
      Comparator.comparing(
          key -> key.getBytes(UTF_8),
          Comparator.<byte[]>comparingInt(bytes -> bytes.length)
              .thenComparing(Arrays::compareUnsigned));

  /** From null, a String, a BigDecimal or a Boolean. */
  public static Jsonb of(@Nullable Object scalar) {
    Shape shape =
        scalar instanceof String
            ? Shape.STRING
            : scalar instanceof Boolean
                ? Shape.BOOLEAN
                : scalar == null ? Shape.NULL : Shape.NUMBER;
    return new Jsonb(shape, scalar, List.of(), Collections.emptySortedMap());
  }

  public static Jsonb array(List<Jsonb> elements) {
    return new Jsonb(Shape.ARRAY, null, elements, Collections.emptySortedMap());
  }

  public static Jsonb object(Map<String, Jsonb> members) {
    SortedMap<String, Jsonb> sorted = new TreeMap<>(KEY_ORDER);
    sorted.putAll(members);
    return new Jsonb(Shape.OBJECT, null, List.of(), sorted);
  }

  public static Jsonb parse(String text) {
    try (JsonParser in = JSON.createParser(text)) {
      State.INVALID_TEXT_REPRESENTATION.raiseIf(in.nextToken() == null);
      Jsonb value = read(in);
      State.INVALID_TEXT_REPRESENTATION.raiseIf(in.nextToken() != null);
      return value;
    } catch (StreamConstraintsException | NumberFormatException huge) {
      throw new CannotTell("huge JSON");
    } catch (IOException malformed) {
      throw new SqlFailure(State.INVALID_TEXT_REPRESENTATION);
    }
  }

  /** Whether it is neither an array nor an object. */
  public boolean isScalar() {
    return shape != Shape.ARRAY && shape != Shape.OBJECT;
  }

  @Override
  public String toString() {
    return switch (shape) {
      case ARRAY -> elements.stream().map(Jsonb::toString).collect(joining(", ", "[", "]"));
      case OBJECT ->
          members.entrySet().stream()
              .map(member -> quoted(member.getKey()) + ": " + member.getValue())
              .collect(joining(", ", "{", "}"));
      case STRING -> quoted(String.valueOf(scalar));
      default -> scalar instanceof BigDecimal n ? n.toPlainString() : String.valueOf(scalar);
    };
  }

  private static Jsonb read(JsonParser in) throws IOException {
    if (in.currentToken() == JsonToken.START_ARRAY) {
      List<Jsonb> elements = new ArrayList<>();
      while (in.nextToken() != JsonToken.END_ARRAY) {
        elements.add(read(in));
      }
      return array(elements);
    } else if (in.currentToken() == JsonToken.START_OBJECT) {
      Map<String, Jsonb> members = new TreeMap<>();
      while (in.nextToken() != JsonToken.END_OBJECT) {
        String key = string(in);
        in.nextToken();
        members.put(key, read(in));
      }
      return object(members);
    } else if (in.currentToken().isNumeric()) {
      BigDecimal number = new BigDecimal(in.getText());
      CannotTell.unless(Math.abs((long) number.scale()) < 1000, "huge JSON");
      return of(number.setScale(Math.max(number.scale(), 0)));
    } else if (in.currentToken() == JsonToken.VALUE_STRING) {
      return of(string(in));
    }
    return of(in.currentToken().isBoolean() ? in.getBooleanValue() : null);
  }

  /** The type json takes escapes of NUL and of half a surrogate pair, and jsonb does not. */
  private static String string(JsonParser in) throws IOException {
    String text = in.getText();
    CannotTell.unless(
        text.codePoints().noneMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE),
        "a rare escape in JSON");
    return text;
  }

  /** PostgreSQL writes the digits of an escape in lower case. */
  private static String quoted(String text) {
    StringBuilder out = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      String escaped =
          new String(JsonStringEncoder.getInstance().quoteAsString(text.substring(i, i + 1)));
      out.append(escaped.length() > 1 ? Ascii.toLowerCase(escaped) : escaped);
    }
    return out.append('"').toString();
  }
}
