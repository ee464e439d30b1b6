package dev.queryarena.sql.function;

import dev.queryarena.schema.Type;
import dev.queryarena.schema.Type.Category;
import dev.queryarena.sql.syntax.SqlError;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code anyelement}, {@code anyarray} and their kin stand for in one call. */
final class Polymorphism {
  private final List<Type> compatible = new ArrayList<>();
  private @Nullable Type element;
  private @Nullable Type range;
  private boolean consistent = true;

  Polymorphism(List<Type> declared, List<Type> actual) {
    boolean needsEnum = false;
    boolean needsScalar = false;
    for (int i = 0; i < declared.size(); i++) {
      if (isPolymorphic(declared.get(i))) {
        needsEnum |= declared.get(i).name().equals("anyenum");
        needsScalar |= declared.get(i).name().equals("anynonarray");
        if (!actual.get(i).isUnknown()) {
          learn(declared.get(i).name(), actual.get(i));
        }
      }
    }
    consistent &= !needsEnum || (element != null && element.category() == Category.ENUM);
    consistent &= !needsScalar || element == null || !element.isArray();
    consistent &= Casts.commonOrNull(compatible) != null;
  }

  static boolean isPolymorphic(Type type) {
    return type.category() == Category.PSEUDO && type.name().startsWith("any");
  }

  boolean isConsistent() {
    return consistent;
  }

  /** The type that a declared one stands for, where the argument has the actual type. */
  Type instantiate(Type declared, Type actual) {
    if (!isPolymorphic(declared)) {
      return declared;
    }
    return switch (declared.name()) {
      case "any" -> actual.isUnknown() ? Type.TEXT : actual;
      case "anycompatible" -> Casts.common("argument", compatible);
      case "anycompatiblearray" -> arrayOf(Casts.common("argument", compatible));
      case "anyarray" -> arrayOf(known(element));
      case "anyrange" -> known(range);
      case "anymultirange" ->
          known(Type.builtIn(known(range).name().replace("range", "multirange")).orElse(null));
      default -> known(element);
    };
  }

  private void learn(String declared, Type actual) {
    switch (declared) {
      case "any" -> {}
      case "anycompatible" -> compatible.add(actual);
      case "anycompatiblearray" -> compatible.add(inside(actual, Category.ARRAY));
      case "anyarray" -> element = agreed(element, inside(actual, Category.ARRAY));
      case "anymultirange" -> learn("anyrange", inside(actual, Category.MULTIRANGE));
      case "anyrange" -> {
        range = agreed(range, actual);
        element = agreed(element, inside(actual, Category.RANGE));
      }
      default -> element = agreed(element, actual);
    }
  }

  private Type inside(Type container, Category expected) {
    consistent &= container.category() == expected && container.inner() != null;
    return consistent ? container.element() : container;
  }

  private Type agreed(@Nullable Type earlier, Type type) {
    consistent &= earlier == null || earlier.equals(type);
    return type;
  }

  private static Type arrayOf(Type element) {
    if (element.isArray()) {
      throw SqlError.invalid("could not find array type for data type " + element);
    }
    return element.array();
  }

  private static Type known(@Nullable Type type) {
    if (type == null) {
      throw SqlError.invalid("could not determine polymorphic type because input has type unknown");
    }
    return type;
  }
}
