package dev.queryarena.graders.search.generate;

import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import dev.queryarena.graders.search.generate.Goal.Priority;
import dev.queryarena.graders.search.generate.QuerySurvey.Edge;
import dev.queryarena.graders.search.generate.TableRules.Reference;
import dev.queryarena.schema.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes a valid database of a draft: parents for its rows, values for its cells, unique keys. */
final class DraftCompletion {
  /** Past this many rows for each planted one, a new row takes a parent that is already there. */
  private static final int PARENTS_PER_ROW = 4;

  /** The variables in certain columns of a table. */
  private record Key(int table, List<Integer> columns, List<Variable> roots) {}

  private final DraftDatabase draft;
  private final RandomChoices random;
  private final Constraints constraints;
  private final ValuePool pool;
  private final List<List<DraftRow>> tables = new ArrayList<>();
  private final Set<Key> keys = new HashSet<>();

  DraftCompletion(DraftDatabase draft, ValuePool pool) {
    this.draft = draft;
    this.random = draft.random;
    this.constraints = draft.constraints;
    this.pool = pool;
    constraints.schema().tables().forEach(table -> tables.add(new ArrayList<>()));
  }

  /**
   * @param acyclic pairs of columns that must not lead in a circle
   */
  Snapshot finish(List<Edge> acyclic) {
    mergeRowsWithOneKey();
    addParents();
    draft.rows.forEach(this::addChecks);
    new GoalSolver(draft, pool).solve();
    for (int table = 0; table < tables.size(); table++) {
      separateKeys(table, false);
    }
    for (DraftDatabase.Spread spread : draft.spreads) {
      spread.tuples().forEach(new TupleSeparator(pool, random)::add);
    }
    List<List<List<@Nullable Object>>> stored = new ArrayList<>();
    // Children first, since telling their keys apart may give their parents new ones.
    for (int table = tables.size() - 1; table >= 0; table--) {
      if (!tables.get(table).isEmpty()) {
        removeSpareParents(table);
        separateKeys(table, true);
        separateIndexes(table);
      }
    }
    if (draft.quota != null) {
      trim(draft.quota);
    }
    for (int table = 0; table < tables.size(); table++) {
      stored.add(store(table, acyclic));
    }
    return constraints.withoutOrphans(stored);
  }

  /** Two planted rows whose keys must be equal are one row. */
  private void mergeRowsWithOneKey() {
    int before = -1;
    while (draft.rows.size() != before) {
      before = draft.rows.size();
      Map<Key, DraftRow> seen = new HashMap<>();
      draft.rows.removeIf(row -> mergesInto(row, seen));
    }
  }

  private boolean mergesInto(DraftRow row, Map<Key, DraftRow> seen) {
    for (List<Integer> columns : constraints.of(row.table).keys()) {
      List<Variable> roots = row.roots(columns);
      if (roots.stream().noneMatch(root -> root.nullable)) {
        DraftRow first = seen.putIfAbsent(new Key(row.table, columns, roots), row);
        if (first != null) {
          for (int column = 0; column < row.cells.length; column++) {
            first.cells[column].unite(row.cells[column]);
          }
          return true;
        }
      }
    }
    return false;
  }

  private void addParents() {
    draft.rows.forEach(this::register);
    int limit = 20 + draft.rows.size() * (1 + PARENTS_PER_ROW);
    for (int i = 0; i < draft.rows.size(); i++) {
      DraftRow row = draft.rows.get(i);
      for (Reference reference : constraints.of(row.table).references()) {
        List<Variable> roots = row.roots(reference.columns());
        if (roots.stream().noneMatch(Variable::isBlank)
            && !keys.contains(new Key(reference.parent(), reference.parentColumns(), roots))
            && !adoptParent(row, reference, draft.rows.size() >= limit)
            && draft.rows.size() < 2 * limit) {
          addParent(reference, roots);
        }
      }
    }
  }

  /** Points the row at a parent that exists, where no query can tell or the row is mere support. */
  private boolean adoptParent(DraftRow row, Reference reference, boolean full) {
    List<DraftRow> parents = tables.get(reference.parent());
    TableRules rules = constraints.of(row.table);
    List<Variable> roots = row.roots(reference.columns());
    boolean isFree = reference.columns().stream().noneMatch(rules::isInKey);
    boolean unseen = roots.stream().noneMatch(root -> root.read);
    if (parents.isEmpty()
        || !(full || (isFree && (unseen || (row.isImplied() && random.nextBoolean()))))) {
      return false;
    }
    DraftRow parent = unseen ? parents.get(0) : random.pick(parents);
    for (int i = 0; i < roots.size(); i++) {
      Variable key = parent.cells[reference.parentColumns().get(i)].root();
      key.nullable = false;
      if (unseen && key.canUnite(roots.get(i))) {
        key.unite(roots.get(i));
      } else {
        row.cells[reference.columns().get(i)] = key;
      }
    }
    keys.add(
        new Key(reference.parent(), reference.parentColumns(), row.roots(reference.columns())));
    return true;
  }

  private void addParent(Reference reference, List<Variable> roots) {
    DraftRow parent = draft.addRow(reference.parent(), reference.parentColumns());
    for (int i = 0; i < roots.size(); i++) {
      int column = reference.parentColumns().get(i);
      Variable shared = roots.get(i);
      if (shared.canUnite(parent.cells[column])) {
        shared.domain = shared.domain.and(parent.cells[column].domain);
      }
      parent.cells[column] = shared;
    }
    register(parent);
    keys.add(new Key(parent.table, reference.parentColumns(), roots));
  }

  private void register(DraftRow row) {
    tables.get(row.table).add(row);
    for (List<Integer> columns : constraints.of(row.table).keys()) {
      keys.add(new Key(row.table, columns, row.roots(columns)));
    }
  }

  private void addChecks(DraftRow row) {
    for (Quantity check : constraints.of(row.table).checks()) {
      Quantity bound = row.bind(check);
      draft.require(Operation.isTrue(Operation.not(bound)), false, Priority.CONSTRAINT, false);
    }
  }

  private void separateKeys(int table, boolean parentsToo) {
    List<DraftRow> rows = tables.get(table);
    if (rows.size() < 2 || (parentsToo && rows.stream().noneMatch(DraftRow::isImplied))) {
      return;
    }
    for (List<Integer> columns : constraints.of(table).keys()) {
      TupleSeparator separator = new TupleSeparator(pool, random);
      // Rows whose key is prescribed get the first pick.
      for (boolean pinned : new boolean[] {true, false}) {
        for (DraftRow row : rows) {
          List<Variable> key = row.roots(columns);
          if ((parentsToo || !row.isImplied())
              && pinned == key.stream().allMatch(root -> root.pinned)
              && key.stream().allMatch(root -> root.value() != null)) {
            separator.add(key);
          }
        }
      }
    }
  }

  private void trim(DraftDatabase.Quota quota) {
    List<DraftRow> rows = tables.get(quota.table());
    for (int i = rows.size() - 1; i >= 0 && rows.size() > quota.rows(); i--) {
      if (quota.spare().contains(rows.get(i))) {
        rows.remove(i);
      }
    }
  }

  private void separateIndexes(int table) {
    for (TableRules.UniqueIndex index : constraints.of(table).uniqueIndexes()) {
      TupleSeparator separator = new TupleSeparator(pool, random);
      for (DraftRow row : tables.get(table)) {
        List<Quantity> key = index.key().stream().map(row::bind).toList();
        if (Goal.isMet(row.bind(index.where()), true) && Constraints.key(key) != null) {
          separator.add(key);
        }
      }
    }
  }

  /** A parent is spare if the key came out NULL, or as one that the table already has. */
  private void removeSpareParents(int table) {
    List<DraftRow> rows = tables.get(table);
    for (List<Integer> columns :
        rows.stream()
            .filter(DraftRow::isImplied)
            .map(row -> row.referencedBy)
            .distinct()
            .toList()) {
      Set<List<Object>> seen = new HashSet<>();
      rows.removeIf(
          row -> {
            List<Object> key = Constraints.key(row.roots(columns));
            boolean isNew = key != null && seen.add(key);
            return row.isImplied() && row.referencedBy.equals(columns) && !isNew;
          });
    }
  }

  private List<List<@Nullable Object>> store(int table, List<Edge> acyclic) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (DraftRow row : tables.get(table)) {
      List<Domain> domains = constraints.of(table).domains();
      List<@Nullable Object> values = new ArrayList<>(domains.size());
      for (int column = 0; column < domains.size(); column++) {
        Domain domain = domains.get(column);
        values.add(domain.store(domain.fit(row.cells[column].value())));
      }
      rows.add(values);
    }
    if (!rows.isEmpty()) {
      acyclic.stream().filter(edge -> edge.table() == table).forEach(edge -> cutCycles(edge, rows));
      constraints.removeInvalid(table, rows);
    }
    // An engine tends to return rows as they were stored, which would hide a missing ORDER BY.
    return random.shuffled(rows);
  }

  private void cutCycles(Edge edge, List<List<@Nullable Object>> rows) {
    MutableGraph<Object> links = GraphBuilder.directed().build();
    boolean fromIsNullable = constraints.of(edge.table()).isNullable(edge.from());
    for (List<@Nullable Object> row : rows) {
      Object from = row.get(edge.from());
      Object to = row.get(edge.to());
      if (from != null && to != null) {
        links.addNode(to);
        if (Graphs.reachableNodes(links, to).contains(from)) {
          row.set(fromIsNullable ? edge.from() : edge.to(), null);
        } else {
          links.putEdge(from, to);
        }
      }
    }
  }
}
