package dev.queryarena.graders.search.generate;

/** A column of a table, both by position. */
record TableColumn(int table, int column) {}
