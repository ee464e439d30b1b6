package dev.queryarena.sql.function;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.syntax.SqlError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which type converts to which, as in the chapter "Type Conversion" of PostgreSQL's manual. */
public final class Casts {
  /** By source and target: whether the cast is implicit. */
  private static final Map<String, Map<String, Boolean>> DECLARED = new HashMap<>();

  static {
    for (List<String> line : Catalog.lines("::")) {
      DECLARED
          .computeIfAbsent(line.get(1), source -> new HashMap<>())
          .put(line.get(2), line.get(3).equals("implicit"));
    }
  }

  private Casts() {}

  /** Whether PostgreSQL converts an argument without being asked. */
  public static boolean isImplicit(Type from, Type to) {
    if (from.isUnknown() || from.equals(to)) {
      return true;
    }
    return (from.isArray() && to.isArray())
        ? isImplicit(from.element(), to.element())
        : DECLARED.getOrDefault(from.name(), Map.of()).getOrDefault(to.name(), false);
  }

  /** Whether CAST takes the pair. Every type converts to and from strings, through its text. */
  public static boolean exists(Type from, Type to) {
    if (from.isUnknown() || from.equals(to) || from.isString() || to.isString()) {
      return true;
    }
    return (from.isArray() && to.isArray())
        ? exists(from.element(), to.element())
        : DECLARED.getOrDefault(from.name(), Map.of()).containsKey(to.name());
  }

  /**
   * The one type that the branches of a CASE, a UNION and the like take.
   *
   * @throws SqlError if they have none; its message starts with the construct's name
   */
  public static Type common(String construct, List<Type> types) {
    Type common = commonOrNull(types);
    if (common == null) {
      List<String> names =
          types.stream().filter(type -> !type.isUnknown()).map(Type::sql).distinct().toList();
      throw SqlError.invalid(
          construct + " types " + String.join(" and ", names) + " cannot be matched");
    }
    return common;
  }

  public static @Nullable Type commonOrNull(List<Type> types) {
    Type chosen = Type.UNKNOWN;
    for (Type type : types) {
      if (type.isUnknown()) {
        continue;
      }
      if (!chosen.isUnknown() && type.category() != chosen.category()) {
        return null;
      } else if (chosen.isUnknown()
          || (!chosen.isPreferred() && isImplicit(chosen, type) && !isImplicit(type, chosen))) {
        chosen = type;
      }
    }
    Type common = chosen.isUnknown() ? Type.TEXT : chosen;
    return types.stream().allMatch(type -> isImplicit(type, common)) ? common : null;
  }
}
