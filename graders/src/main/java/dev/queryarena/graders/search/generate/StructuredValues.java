package dev.queryarena.graders.search.generate;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.syntax.SqlText;
import dev.queryarena.sql.value.Jsonb;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Builds arrays and JSON documents out of the keys and constants that queries apply to them. */
final class StructuredValues {
  private static final int MAX_POSITION = 8;

  private final List<Object> constants;
  private final RandomChoices random;

  StructuredValues(List<Object> constants, RandomChoices random) {
    this.constants = constants;
    this.random = random;
  }

  static boolean isJson(Type type) {
    return type.equals(Type.JSON) || type.equals(Type.JSONB);
  }

  /** An array of the queries, or a few elements, for the domain to sift. */
  List<?> array() {
    List<@Nullable Object> members = new ArrayList<>(List.of(1L));
    for (Object constant : constants) {
      members.addAll(constant instanceof List<?> all ? all : List.of(constant));
    }
    if (random.pick(constants) instanceof List<?> whole && random.nextBoolean()) {
      return whole;
    }
    List<@Nullable Object> array = new ArrayList<>();
    for (int left = random.oneOf(0, 1, 1, 2, 2, 3); left > 0; left--) {
      array.add(random.chance(0.1) ? null : members.get(random.nextInt(members.size())));
    }
    return array;
  }

  /** One that has the queries' own documents in it, and their constants along their paths. */
  Jsonb document(List<List<Object>> paths) {
    List<Object> leaves = new ArrayList<>(constants);
    paths.forEach(leaves::removeAll);
    Map<String, Jsonb> members = new TreeMap<>();
    for (Object constant : leaves) {
      if (constant instanceof Jsonb json && random.chance(0.6)) {
        members.putAll(json.members());
      } else if (constant instanceof List<?> keys) {
        keys.stream()
            .filter(key -> random.nextBoolean())
            .forEach(key -> members.put(String.valueOf(key), leaf(1L)));
      }
    }
    Jsonb root = Jsonb.object(members);
    if (paths.isEmpty() && random.pick(constants) instanceof Jsonb whole && random.nextBoolean()) {
      root = whole;
    }
    for (List<Object> path : random.shuffled(paths)) {
      if (random.chance(0.7)) {
        root =
            with(
                root,
                path,
                leaves.isEmpty() ? leaf(1L + random.nextInt(2)) : leaf(random.pick(leaves)));
      }
    }
    return random.nextBoolean() ? root : varied(root);
  }

  private static Jsonb with(Jsonb parent, List<Object> path, Jsonb leaf) {
    if (path.isEmpty()) {
      return leaf;
    }
    List<Object> rest = path.subList(1, path.size());
    if (path.get(0) instanceof Long position) {
      int at = (int) Math.max(0, Math.min(position, MAX_POSITION));
      List<Jsonb> elements = new ArrayList<>(parent.elements());
      while (elements.size() <= at) {
        elements.add(Jsonb.of(BigDecimal.ZERO));
      }
      elements.set(at, with(elements.get(at), rest, leaf));
      return Jsonb.array(elements);
    }
    Map<String, Jsonb> members = new TreeMap<>(parent.members());
    String key = path.get(0).toString();
    members.put(key, with(members.getOrDefault(key, Jsonb.of(null)), rest, leaf));
    return Jsonb.object(members);
  }

  private Jsonb leaf(Object constant) {
    if (constant instanceof Jsonb json) {
      return json;
    } else if (constant instanceof Number && Domain.positionOf(constant) != null) {
      BigDecimal step = BigDecimal.valueOf(random.oneOf(0, 0, 1, -1));
      return Jsonb.of(step.add(Domain.positionOf(constant)));
    }
    return Jsonb.of(constant instanceof Boolean ? constant : SqlText.display(constant));
  }

  /** With one part that a sloppy test would take for the same: "4" for 4, or a longer array. */
  private Jsonb varied(Jsonb json) {
    List<Jsonb> elements = new ArrayList<>(json.elements());
    Map<String, Jsonb> members = new TreeMap<>(json.members());
    if (!members.isEmpty() && random.chance(0.8)) {
      members.computeIfPresent(
          random.pick(List.copyOf(members.keySet())), (key, part) -> varied(part));
      return Jsonb.object(members);
    } else if (!elements.isEmpty() && random.chance(0.4)) {
      int at = random.nextInt(elements.size());
      elements.set(at, varied(elements.get(at)));
      return Jsonb.array(elements);
    } else if (json.shape() == Jsonb.Shape.OBJECT) {
      members.put("other", leaf(1L));
      return Jsonb.object(members);
    } else if (json.shape() == Jsonb.Shape.ARRAY) {
      elements.add(random.nextInt(elements.size() + 1), leaf(random.pick(constants)));
      return Jsonb.array(elements);
    }
    String text = String.valueOf(json.scalar());
    Jsonb otherKind =
        json.shape() != Jsonb.Shape.STRING
            ? Jsonb.of(text)
            : text.matches("-?(0|[1-9]\\d{0,17})(\\.\\d{1,9})?|true|false")
                ? Jsonb.parse(text)
                : Jsonb.of(random.pick(TextMoves.nearMisses(text)));
    return random.pick(List.of(otherKind, otherKind, Jsonb.of(null), Jsonb.array(List.of(json))));
  }
}
