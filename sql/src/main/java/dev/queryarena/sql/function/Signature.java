package dev.queryarena.sql.function;

import com.google.common.base.Splitter;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.FunctionDef;
import dev.queryarena.schema.Type;
import dev.queryarena.schema.Type.Category;
import dev.queryarena.sql.function.Routine.Trait;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A routine as it is declared: its types may be polymorphic, and its parameters optional. */
record Signature(
    String name,
    List<Slot> slots,
    Type result,
    List<ColumnDef> fields,
    Set<Trait> traits,
    String extension) {
  private static final Splitter WORDS = Splitter.on(' ').omitEmptyStrings();

  /** A parameter. Its name is empty if calls cannot use it. */
  record Slot(String name, Type type, @Nullable String fallback) {}

  /** From the fields of a line of the catalog. */
  static Signature parse(List<String> line) {
    List<Slot> result = slots(line.get(2));
    Set<Trait> traits = EnumSet.noneOf(Trait.class);
    WORDS
        .split(line.get(3))
        .forEach(trait -> traits.add(Trait.valueOf(trait.toUpperCase(Locale.ROOT))));
    List<ColumnDef> fields =
        result.stream()
            .skip(1)
            .map(field -> new ColumnDef(field.name(), ColumnType.of(field.type()), true))
            .toList();
    return new Signature(
        line.get(0),
        slots(line.get(1)),
        result.get(0).type(),
        fields,
        traits,
        line.size() > 4 ? line.get(4) : "");
  }

  static Signature of(FunctionDef function) {
    List<Slot> slots =
        IntStream.range(0, function.parameters().size())
            .mapToObj(
                i -> new Slot(function.parameterNames().get(i), function.parameters().get(i), null))
            .toList();
    return new Signature(
        function.name(),
        slots,
        function.result(),
        List.of(),
        function.strict() ? Set.of(Trait.USER_DEFINED, Trait.STRICT) : Set.of(Trait.USER_DEFINED),
        "");
  }

  /** Each is written {@code name:type=default}, with only the type required. */
  private static List<Slot> slots(String written) {
    List<Slot> slots = new ArrayList<>();
    for (String slot : WORDS.split(written)) {
      int equals = slot.indexOf('=');
      int colon = slot.indexOf(':');
      String type = slot.substring(colon + 1, equals < 0 ? slot.length() : equals);
      slots.add(
          new Slot(
              slot.substring(0, Math.max(colon, 0)),
              Type.builtIn(type).orElseGet(() -> Type.opaque(type, Category.PSEUDO)),
              equals < 0 ? null : slot.substring(equals + 1)));
    }
    return slots;
  }

  /** For each argument of a call, the slot that it fills; null if the call does not fit. */
  @Nullable List<Integer> positions(int count, List<String> names, boolean spread) {
    boolean repeats = traits.contains(Trait.VARIADIC) && !spread;
    if ((count > slots.size() && !repeats) || (spread && !traits.contains(Trait.VARIADIC))) {
      return null;
    }
    List<Integer> positions = new ArrayList<>();
    for (int i = 0; i < count - names.size(); i++) {
      positions.add(Math.min(i, slots.size() - 1));
    }
    for (String given : names) {
      int position = slots.stream().map(Slot::name).toList().indexOf(given);
      if (position < 0 || positions.contains(position)) {
        return null;
      }
      positions.add(position);
    }
    for (int i = 0; i < slots.size(); i++) {
      if (slots.get(i).fallback() == null && !positions.contains(i)) {
        return null;
      }
    }
    return positions;
  }

  /** The type that an argument in a slot must have. */
  Type typeAt(int position, boolean spread) {
    Type type = slots.get(position).type();
    return type.isArray()
            && !spread
            && position == slots.size() - 1
            && traits.contains(Trait.VARIADIC)
        ? type.element()
        : type;
  }
}
