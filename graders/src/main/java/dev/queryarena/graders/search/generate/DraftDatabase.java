package dev.queryarena.graders.search.generate;

import dev.queryarena.graders.search.generate.Goal.Priority;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A database under construction: rows of variables, and what their values should achieve. */
final class DraftDatabase {
  /** How much the draft held at one moment. */
  record Mark(int variables, int rows, int goals, int spreads) {
    static final Mark START = new Mark(0, 0, 0, 0);
  }

  /** A table that must end up with exactly so many rows, at the cost of the spare ones. */
  record Quota(int table, int rows, Set<DraftRow> spare) {}

  /** Tuples of quantities that should all differ from one another. */
  record Spread(List<List<Quantity>> tuples) {}

  final Constraints constraints;
  final RandomChoices random;
  final List<Variable> variables = new ArrayList<>();
  final List<DraftRow> rows = new ArrayList<>();
  final List<Goal> goals = new ArrayList<>();
  final List<Spread> spreads = new ArrayList<>();

  /** Groups and partitions may be large for no known reason. */
  boolean roomy;

  /** A goal that is met once in a thousand values is worth a long scan. */
  boolean patient = true;

  /** Many copies of a tuple share as few rows as they can, so as not to get in each other's way. */
  boolean copiesApart;

  @Nullable Quota quota;

  /** Finds the rows that a series should repeat, once the draft is complete. */
  Supplier<Optional<RowCopier.Pattern>> repeated = Optional::empty;

  private final Set<TableColumn> read;
  private final int capacity;

  /**
   * @param read the columns that the queries look at
   * @param capacity about how many rows it may grow to
   */
  DraftDatabase(
      Constraints constraints, Set<TableColumn> read, int capacity, RandomChoices random) {
    this.constraints = constraints;
    this.read = read;
    this.capacity = capacity;
    this.random = random;
  }

  Mark mark() {
    return new Mark(variables.size(), rows.size(), goals.size(), spreads.size());
  }

  int room() {
    return capacity - rows.size();
  }

  List<DraftRow> rowsOf(int table) {
    return rows.stream().filter(row -> row.table == table).toList();
  }

  DraftRow addRow(int table, List<Integer> referencedBy) {
    Variable[] cells = new Variable[constraints.of(table).domains().size()];
    for (int column = 0; column < cells.length; column++) {
      cells[column] = newVariable(new TableColumn(table, column));
    }
    DraftRow row = new DraftRow(table, cells, referencedBy);
    rows.add(row);
    return row;
  }

  Variable newVariable(TableColumn place) {
    TableRules rules = constraints.of(place.table());
    return add(
        new Variable(
            variables.size(),
            place,
            rules.domains().get(place.column()),
            rules.isNullable(place.column()),
            read.contains(place) || rules.checked().contains(place.column())));
  }

  Variable copy(Variable root) {
    return add(new Variable(variables.size(), root.place, root.domain, root.nullable, root.read));
  }

  /** Adds a goal, or meets it at once if it equates two variables. */
  void require(Quantity condition, boolean truth, Priority priority, boolean tight) {
    if (priority != Priority.WISH
        && condition instanceof Operation call
        && call.is(truth ? "=" : "<>")) {
      if (unite(call.at(0), call.at(1))) {
        ((Variable) call.at(0)).root().nullable = false;
        return;
      }
      if (call.at(0) instanceof Variable variable && call.at(1) instanceof Known) {
        variable.root().pinned = true;
      }
    }
    goals.add(new Goal(condition, truth, priority, tight));
  }

  /** Makes two quantities equal, or both NULL. */
  void equate(Quantity left, Quantity right) {
    if (!unite(left, right)) {
      goals.add(new Goal(Operation.same(left, right), true, Priority.PATH, false));
    }
  }

  private static boolean unite(Quantity left, Quantity right) {
    if (left instanceof Variable a && right instanceof Variable b && a.canUnite(b)) {
      a.unite(b);
      return true;
    }
    return false;
  }

  private Variable add(Variable variable) {
    variables.add(variable);
    return variable;
  }
}
