package dev.queryarena.sql.syntax;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A name with its qualifiers, as in {@code auth.users.id}. As a term, it refers to a column.
 *
 * @param starts each part's offset in the text
 */
public record Name(List<String> parts, List<Integer> starts) implements Term {
  /** A name that syntax stands for, as {@code trim} does for {@code btrim}. */
  static Name implied(int at, String name) {
    return new Name(List.of(name), List.of(at));
  }

  /** Reads the name of a table, a type or a function, whatever keyword it may begin with. */
  public static Name read(Tokens in) {
    List<String> parts = new ArrayList<>(2);
    List<Integer> starts = new ArrayList<>(2);
    do {
      starts.add(in.offset());
      parts.add(in.label());
    } while (in.peek(1).isName() && in.accept("."));
    return new Name(parts, starts);
  }

  @Override
  public int at() {
    return starts.get(0);
  }

  public String last() {
    return parts.get(parts.size() - 1);
  }

  /** The part before the last. */
  public @Nullable String qualifier() {
    return parts.size() < 2 ? null : parts.get(parts.size() - 2);
  }

  @Override
  public String toString() {
    return String.join(".", parts);
  }
}
