package dev.queryarena.agents.join;

/** What an entrant may know about the query that it plans. */
public enum Sight {
  GRAPH("join graph"),
  BASE_STATISTICS("join graph, base selectivities"),
  TRAINED("join graph, base selectivities, training split"),
  TRAINED_ON_TEXT("join graph, base selectivities, predicates, training split"),
  UNDISCLOSED("not disclosed"),
  TRUE_CARDINALITIES("true cardinalities");

  private final String description;

  Sight(String description) {
    this.description = description;
  }

  public String description() {
    return description;
  }

  public boolean trained() {
    return this == TRAINED || this == TRAINED_ON_TEXT;
  }

  /** No real optimizer knows true cardinalities, so those who read them are ranked apart. */
  public boolean oracle() {
    return this == TRUE_CARDINALITIES;
  }
}
