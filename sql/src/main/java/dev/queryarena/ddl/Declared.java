package dev.queryarena.ddl;

import dev.queryarena.schema.QualifiedName;

/** An object of the database. It stays the same object whatever a migration renames it to. */
abstract class Declared {
  final int line;
  QualifiedName name;

  Declared(QualifiedName name, int line) {
    this.name = name;
    this.line = line;
  }

  /** Its name for messages. */
  @Override
  public String toString() {
    return name.namespace().equals(QualifiedName.PUBLIC) ? name.name() : name.toString();
  }
}
