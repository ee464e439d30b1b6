package dev.queryarena.sql.eval;

import static dev.queryarena.sql.value.SqlFailure.State.INVALID_PARAMETER_VALUE;

import com.google.common.base.Ascii;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.value.CannotTell;
import dev.queryarena.sql.value.Jsonb;
import dev.queryarena.sql.value.Jsonb.Shape;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Functions of jsonb. Those of json, which keep a document's own spelling, are missing. */
final class JsonFunctions {
  private JsonFunctions() {}

  static @Nullable Implementation of(Routine routine) {
    List<Type> types = routine.parameters();
    String name = routine.name();
    Function<Jsonb, @Nullable Object> result =
        name.endsWith(">>") || name.endsWith("_text") ? JsonFunctions::text : json -> json;
    return switch (name) {
      case "->", "->>" -> a -> member(a.json(0), a.get(1), result);
      case "#>", "#>>" -> a -> atPath(a.json(0), a.array(1), result);
      case "jsonb_extract_path", "jsonb_extract_path_text" ->
          routine.has(Trait.SPREAD)
              ? null
              : a -> atPath(a.json(0), a.values().subList(1, a.count()), result);
      case "?", "jsonb_exists" -> a -> has(a.json(0), a.get(1));
      case "?|" -> a -> a.array(1).stream().anyMatch(key -> key != null && has(a.json(0), key));
      case "?&" -> a -> a.array(1).stream().allMatch(key -> key == null || has(a.json(0), key));
      case "@>" -> a -> contains(a.json(0), a.json(1));
      case "<@" -> a -> contains(a.json(1), a.json(0));
      case "jsonb_typeof" -> a -> Ascii.toLowerCase(a.json(0).shape().name());
      case "jsonb_array_length" -> a -> (long) first(a, Shape.ARRAY).elements().size();
      case "jsonb_array_elements", "jsonb_array_elements_text" ->
          a -> first(a, Shape.ARRAY).elements().stream().map(result).toList();
      case "jsonb_object_keys" -> a -> List.copyOf(first(a, Shape.OBJECT).members().keySet());
      case "to_jsonb" -> a -> from(a.get(0), types.get(0));
      case "jsonb_build_array", "jsonb_build_object" ->
          routine.has(Trait.SPREAD) ? null : a -> build(a, types, name.endsWith("array"));
      default -> null;
    };
  }

  /** to_jsonb, where NULL is JSON's null. */
  static Jsonb from(@Nullable Object value, Type type) {
    if (value instanceof Jsonb json) {
      return json;
    } else if (value instanceof List<?> elements) {
      return Jsonb.array(elements.stream().map(e -> from(e, type.element())).toList());
    } else if (value == null || value instanceof Boolean) {
      return Jsonb.of(value);
    }
    String text = ValueCasts.text(value, type);
    return switch (type.kind()) {
      case TIMESTAMP -> Jsonb.of(text.replace(' ', 'T'));
      case TIMESTAMPTZ -> Jsonb.of(text.replace(' ', 'T') + ":00");
      default ->
          type.equals(Type.JSON)
              ? Jsonb.parse(text)
              : Jsonb.of(
                  value instanceof Number && !text.contains("N") && !text.contains("I")
                      ? new BigDecimal(text)
                      : text);
    };
  }

  private static @Nullable String text(Jsonb json) {
    return json.shape() == Shape.NULL
        ? null
        : json.scalar() instanceof String text ? text : json.toString();
  }

  private static Jsonb first(Arguments a, Shape shape) {
    INVALID_PARAMETER_VALUE.raiseIf(a.json(0).shape() != shape);
    return a.json(0);
  }

  /** To an index, a scalar is an array of itself. */
  private static @Nullable Object member(
      Jsonb json, Object key, Function<Jsonb, @Nullable Object> result) {
    Jsonb found =
        key instanceof Long index
            ? element(json.isScalar() ? List.of(json) : json.elements(), index)
            : json.members().get((String) key);
    return found == null ? null : result.apply(found);
  }

  private static @Nullable Jsonb element(List<Jsonb> elements, long index) {
    long at = index < 0 ? elements.size() + index : index;
    return at < 0 || at >= elements.size() ? null : elements.get((int) at);
  }

  private static @Nullable Object atPath(
      Jsonb json, List<?> path, Function<Jsonb, @Nullable Object> result) {
    Jsonb at = json;
    for (Object step : path) {
      if (!(step instanceof String key) || at == null) {
        return null;
      }
      at =
          at.shape() == Shape.ARRAY && key.matches("\\s*[-+]?0*\\d{1,9}")
              ? element(at.elements(), Long.parseLong(key.strip()))
              : at.members().get(key);
    }
    return at == null ? null : result.apply(at);
  }

  private static boolean has(Jsonb json, Object key) {
    return json.members().containsKey((String) key)
        || key.equals(json.scalar())
        || json.elements().contains(Jsonb.of(key));
  }

  /** Only at the top does an array contain a scalar. */
  private static boolean contains(Jsonb whole, Jsonb part) {
    boolean wrapped = part.isScalar() && whole.shape() == Shape.ARRAY;
    return includes(whole, wrapped ? Jsonb.array(List.of(part)) : part);
  }

  private static boolean includes(@Nullable Jsonb whole, Jsonb part) {
    return whole != null
        && whole.shape() == part.shape()
        && (!part.isScalar() || ValueOrder.parts(whole, part) == 0)
        && part.elements().stream()
            .allMatch(wanted -> whole.elements().stream().anyMatch(e -> includes(e, wanted)))
        && part.members().entrySet().stream()
            .allMatch(wanted -> includes(whole.members().get(wanted.getKey()), wanted.getValue()));
  }

  private static Jsonb build(Arguments a, List<Type> types, boolean array) {
    List<Jsonb> elements = new ArrayList<>();
    for (int i = 0; i < a.count(); i++) {
      elements.add(from(a.orNull(i), types.get(i)));
    }
    if (array) {
      return Jsonb.array(elements);
    }
    Map<String, Jsonb> members = new LinkedHashMap<>();
    for (int i = 0; i < a.count(); i += 2) {
      CannotTell.unless(
          i + 1 < a.count() && a.orNull(i) != null && types.get(i).isString(), "a rare JSON key");
      members.put(a.text(i), elements.get(i + 1));
    }
    return Jsonb.object(members);
  }
}
