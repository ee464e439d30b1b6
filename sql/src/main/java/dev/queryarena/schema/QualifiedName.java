package dev.queryarena.schema;

/** The name that a table, view, type or function has in the user's own database. */
public record QualifiedName(String namespace, String name) {
  public static final String PUBLIC = "public";

  @Override
  public String toString() {
    return namespace + "." + name;
  }
}
