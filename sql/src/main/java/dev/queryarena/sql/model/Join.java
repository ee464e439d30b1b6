package dev.queryarena.sql.model;

import java.util.ArrayList;
import java.util.List;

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
}
