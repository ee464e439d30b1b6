package dev.queryarena.sql.model;

import java.util.List;

/** What follows OVER, with any named window written out. */
public record Window(List<Expression> partition, List<SortKey> order, Frame frame) {
  public Window {
    partition = List.copyOf(partition);
    order = List.copyOf(order);
  }
}
