package dev.queryarena.sql.eval;

import com.google.common.base.Ascii;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.value.CannotTell;
import dev.queryarena.sql.value.Jsonb;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** How PostgreSQL orders the values of a type, in the C collation. */
public final class ValueOrder {
  private ValueOrder() {}

  /**
   * NULLs come last. It takes as well any type that PostgreSQL compares with this one without a
   * conversion, and throws {@link CannotTell} on values of a rare type.
   */
  public static Comparator<@Nullable Object> of(Type type) {
    Comparator<Object> order = ofValues(type);
    return (a, b) ->
        a == null || b == null ? Boolean.compare(a == null, b == null) : order.compare(a, b);
  }

  /** Orders rows by their first values, which have these types. */
  static Comparator<List<?>> ofRows(List<Type> types) {
    return fieldByField(types.stream().map(ValueOrder::of).toList());
  }

  /** Orders rows by their first values, which are those of these keys. */
  static Comparator<List<?>> ofKeys(List<SortKey> keys) {
    return fieldByField(keys.stream().map(ValueOrder::ofKey).toList());
  }

  static Comparator<Object> ofValues(Type type) {
    return switch (type.kind()) {
      case REAL, DOUBLE -> (a, b) -> Double.compare((Double) a + 0.0, (Double) b + 0.0);
      case CHAR -> (a, b) -> texts(ValueCasts.unpadded(a), ValueCasts.unpadded(b));
      case TEXT ->
          type.equals(Type.CITEXT)
              ? (a, b) -> texts(Ascii.toLowerCase((String) a), Ascii.toLowerCase((String) b))
              : (a, b) -> texts((String) a, (String) b);
      case ENUM -> Comparator.comparingInt(label -> type.labels().indexOf((String) label));
      case DATE, TIMESTAMP, TIMESTAMPTZ ->
          (a, b) ->
              a.getClass() == b.getClass()
                  ? natural(a, b)
                  : TimeFunctions.moment(a).compareTo(TimeFunctions.moment(b));
      case OTHER -> ofStructures(type);
      default -> ValueOrder::natural;
    };
  }

  private static Comparator<Object> ofStructures(Type type) {
    if (type.isArray()) {
      Comparator<@Nullable Object> elements = of(type.element());
      return (a, b) -> lists((List<?>) a, (List<?>) b, i -> elements);
    }
    return switch (type.name()) {
      case "interval" -> ValueOrder::natural;
      case "jsonb" -> (a, b) -> documents((Jsonb) a, (Jsonb) b);
      case "record" -> (a, b) -> records((Composite) a, (Composite) b);
      default ->
          (unusedA, unusedB) -> {
            throw new CannotTell("the order of " + type);
          };
    };
  }

  private static Comparator<@Nullable Object> ofKey(SortKey key) {
    Comparator<Object> ascending = ofValues(key.value().type());
    Comparator<Object> order = key.descending() ? ascending.reversed() : ascending;
    return key.nullsFirst() ? Comparator.nullsFirst(order) : Comparator.nullsLast(order);
  }

  private static Comparator<List<?>> fieldByField(List<Comparator<@Nullable Object>> orders) {
    return (a, b) -> {
      int order = 0;
      for (int i = 0; order == 0 && i < orders.size(); i++) {
        order = orders.get(i).compare(a.get(i), b.get(i));
      }
      return order;
    };
  }

  @SuppressWarnings("unchecked") // Both have the class of one type.
  private static int natural(Object a, Object b) {
    return ((Comparable<Object>) a).compareTo(b);
  }

  /** By code points, as UTF-8 sorts; Java's own order differs past U+FFFF. */
  private static int texts(String a, String b) {
    for (int i = 0; i < Math.min(a.length(), b.length()); i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return Integer.compare(a.codePointAt(i), b.codePointAt(i));
      }
    }
    return Integer.compare(a.length(), b.length());
  }

  private static int lists(List<?> a, List<?> b, IntFunction<Comparator<@Nullable Object>> orders) {
    int order = 0;
    for (int i = 0; order == 0 && i < Math.min(a.size(), b.size()); i++) {
      order = orders.apply(i).compare(a.get(i), b.get(i));
    }
    return order != 0 ? order : Integer.compare(a.size(), b.size());
  }

  private static int records(Composite a, Composite b) {
    CannotTell.unless(a.types().equals(b.types()), "records of different types");
    return lists(a.fields(), b.fields(), i -> of(a.types().get(i)));
  }

  /** An empty array sorts before all else, but only at the top. */
  private static int documents(Jsonb a, Jsonb b) {
    Jsonb empty = Jsonb.array(List.of());
    int order = Boolean.compare(b.equals(empty), a.equals(empty));
    return order != 0 ? order : parts(a, b);
  }

  static int parts(Jsonb a, Jsonb b) {
    Object first = a.scalar();
    Object second = b.scalar();
    if (a.shape() != b.shape()) {
      return a.shape().compareTo(b.shape());
    } else if (first != null && second != null) {
      return first instanceof String text ? texts(text, (String) second) : natural(first, second);
    }
    List<Jsonb> left = inside(a);
    List<Jsonb> right = inside(b);
    int order = Integer.compare(left.size(), right.size());
    for (int i = 0; order == 0 && i < left.size(); i++) {
      order = parts(left.get(i), right.get(i));
    }
    return order;
  }

  private static List<Jsonb> inside(Jsonb container) {
    List<Jsonb> parts = new ArrayList<>(container.elements());
    container.members().forEach((key, value) -> parts.addAll(List.of(Jsonb.of(key), value)));
    return parts;
  }
}
