package dev.queryarena.sql.model;

import java.util.List;

/** An entry of FROM. One that reads the columns of entries before it is LATERAL. */
public sealed interface Source extends Node permits Scan, Derived, CteScan, FunctionScan, Join {
  List<Column> columns();

  /** The name that it went by, which the printer keeps where it can; empty if it had none. */
  String alias();

  /** Itself or, for a join, the sources that are joined. */
  default List<Source> leaves() {
    return List.of(this);
  }
}
