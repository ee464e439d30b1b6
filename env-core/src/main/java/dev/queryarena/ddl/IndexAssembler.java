package dev.queryarena.ddl;

import com.google.common.collect.Sets;
import dev.queryarena.ddl.ConstraintDraft.Index;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects one table's unique keys and indexes. */
final class IndexAssembler {
  /** NULLS NOT DISTINCT takes an index for each set of elements that may be NULL together. */
  private static final int MAX_NULLABLE_ELEMENTS = 5;

  final Set<List<String>> uniqueKeys = new LinkedHashSet<>();
  final Set<TableDef.Index> indexes = new LinkedHashSet<>();
  private final TableDraft table;
  private final TableScope scope;
  private final ExpressionWriter writer;

  IndexAssembler(TableDraft table, TableScope scope, ExpressionWriter writer) {
    this.table = table;
    this.scope = scope;
    this.writer = writer;
  }

  void addKey(List<String> columns, boolean nullsCollide, int line) {
    uniqueKeys.add(List.copyOf(columns));
    if (nullsCollide) {
      makeNullsCollide(columns.stream().map(SqlText::identifier).toList(), "", line);
    }
  }

  void add(Index index) {
    List<String> columns = new ArrayList<>();
    List<String> elements = new ArrayList<>();
    index.elements().forEach(element -> elements.add(element(element.copy(), columns)));
    scope.requireColumns(table, columns, index.line());
    String predicate = writer.writeBare(index.predicate());
    boolean plain = predicate.isEmpty() && columns.size() == elements.size();
    if (!index.unique()) {
      // Other methods need operator classes or extensions, and their indexes constrain nothing.
      if (index.method().equals("btree") || index.method().equals("hash")) {
        List<String> listed = plain ? List.copyOf(columns) : List.of();
        indexes.add(new TableDef.Index(listed, false, definition(elements, predicate)));
      }
    } else if (plain) {
      addKey(columns, index.nullsCollide(), index.line());
    } else if (scope.admits(
        String.join(", ", elements) + (predicate.isEmpty() ? "" : ", " + predicate),
        index.line(),
        "a unique index")) {
      addUnique(elements, predicate);
      if (index.nullsCollide()) {
        makeNullsCollide(elements, predicate, index.line());
      }
    }
  }

  void addUnique(List<String> elements, String predicate) {
    indexes.add(new TableDef.Index(List.of(), true, definition(elements, predicate)));
  }

  private void makeNullsCollide(List<String> elements, String predicate, int line) {
    Set<String> nullable = new LinkedHashSet<>(elements);
    nullable.removeIf(element -> !scope.isNullable(element));
    if (nullable.size() > MAX_NULLABLE_ELEMENTS) {
      scope.notEnforced(line, "NULLS NOT DISTINCT", "too many of its columns may be NULL");
      return;
    }
    for (Set<String> missing : Sets.powerSet(nullable)) {
      List<String> tests = missing.stream().map(element -> element + " IS NULL").toList();
      List<String> rest = elements.stream().filter(element -> !missing.contains(element)).toList();
      if (!tests.isEmpty()) {
        addUnique(
            rest.isEmpty() ? List.of("(" + tests.get(0) + ")") : rest,
            String.join(" AND ", tests) + (predicate.isEmpty() ? "" : " AND (" + predicate + ")"));
      }
    }
  }

  /** Writes an element without its order, collation and operator class, noting any column. */
  private String element(DdlCursor in, List<String> columns) {
    if (in.sees("(")) {
      return "(" + writer.writeBare(in.group()) + ")";
    }
    String name = in.name();
    if (in.sees("(")) {
      return SqlText.identifier(name) + "(" + writer.write(in.group()) + ")";
    }
    columns.add(name);
    return SqlText.identifier(name);
  }

  private static String definition(List<String> elements, String predicate) {
    return "("
        + String.join(", ", elements)
        + ")"
        + (predicate.isEmpty() ? "" : " WHERE " + predicate);
  }
}
