package dev.queryarena.sql.model;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A join. A cross join is an inner one on {@link Literal#TRUE}. */
public record Join(Kind kind, Source left, Source right, Expression condition) implements Source {
  /** Which side's rows are kept where they have no partner. */
  public enum Kind {
    INNER,
    LEFT,
    RIGHT,
    FULL;

    public boolean keepsLeft() {
      return this == LEFT || this == FULL;
    }

    public boolean keepsRight() {
      return this == RIGHT || this == FULL;
    }
  }

  @Override
  public List<Column> columns() {
    return leaves().stream().flatMap(leaf -> leaf.columns().stream()).toList();
  }

  @Override
  public String alias() {
    return "";
  }

  @Override
  public List<Source> leaves() {
    List<Source> leaves = new ArrayList<>(left.leaves());
    leaves.addAll(right.leaves());
    return leaves;
  }

  /** Written out because a record's own takes many frames for each link of a long chain. */
  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Join that
            && kind == that.kind
            && right.equals(that.right)
            && condition.equals(that.condition)
            && left.equals(that.left));
  }

  @Override
  public int hashCode() {
    return right.hashCode();
  }
}
