package dev.queryarena.graders.search.generate;

import dev.queryarena.graders.search.generate.TableRules.Reference;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a small counterexample plain: rows that are there only to be referred to go, and values
 * become the simplest of their type. An odd value that is left is then one that matters.
 */
public final class Tidier {
  private static final int MOST_TRIES = 80;

  /** Other values for some of a column's, which the columns that refer to it follow. */
  private record Edit(List<TableColumn> places, Map<@Nullable Object, @Nullable Object> values) {}

  private final Constraints constraints;
  private final List<TableDef> tables;
  private final Predicate<Snapshot> showsDifference;
  private Snapshot database;
  private int tries;

  private Tidier(Constraints constraints, Snapshot database, Predicate<Snapshot> showsDifference) {
    this.constraints = constraints;
    this.tables = constraints.schema().tables();
    this.database = database;
    this.showsDifference = showsDifference;
  }

  /** The very same snapshot if nothing can be done. */
  public static Snapshot tidy(
      Constraints constraints, Snapshot database, Predicate<Snapshot> showsDifference) {
    Tidier tidier = new Tidier(constraints, database, showsDifference);
    tidier.places().stream().filter(tidier::leadsKey).forEach(tidier::dropRows);
    tidier.simplify(
        tidier.places().stream()
            .filter(place -> !tidier.isReference(place))
            .map(tidier::plainest)
            .filter(edit -> !edit.values().isEmpty())
            .toList());
    return tidier.database;
  }

  /** A key that becomes NULL, or another's, takes its row away and leaves those that can stay. */
  private void dropRows(TableColumn key) {
    List<TableColumn> places = withReferences(key);
    for (Object value : values(key)) {
      List<@Nullable Object> left = values(key);
      if (places.size() > 1 && left.contains(value)) {
        boolean merged =
            left.indexOf(value) > 0
                && accepts(List.of(new Edit(places, Collections.singletonMap(value, left.get(0)))));
        if (!merged) {
          accepts(List.of(new Edit(places, Collections.singletonMap(value, null))));
        }
      }
    }
  }

  /** Most columns play no part, so they are tried together, and then by halves. */
  private void simplify(List<Edit> edits) {
    if (edits.isEmpty() || accepts(edits)) {
      return;
    } else if (edits.size() > 1) {
      simplify(edits.subList(0, edits.size() / 2));
      simplify(edits.subList(edits.size() / 2, edits.size()));
      return;
    }
    TableColumn place = edits.get(0).places().get(0);
    List<Object> stock = stock(place);
    for (Object value : values(place)) {
      List<@Nullable Object> taken = values(place);
      Object plain = stock.stream().filter(each -> !taken.contains(each)).findFirst().orElse(null);
      if (plain != null && !stock.contains(value)) {
        Map<@Nullable Object, @Nullable Object> change = Collections.singletonMap(value, plain);
        // The queries may join it to a column that no foreign key names.
        List<TableColumn> alike =
            places().stream().filter(other -> stock(other).contains(plain)).toList();
        if (!accepts(List.of(new Edit(withReferences(place), change))) && value != null) {
          accepts(List.of(new Edit(alike, change)));
        }
      }
    }
  }

  /** It keeps the values' order and which of them are equal, since those matter most often. */
  private Edit plainest(TableColumn place) {
    List<@Nullable Object> values = values(place);
    List<Object> stock =
        stock(place).stream().limit(values.size()).sorted(Tidier::compare).toList();
    Map<@Nullable Object, @Nullable Object> changes = new HashMap<>();
    for (int i = 0; i < stock.size(); i++) {
      if (!stock.get(i).equals(values.get(i))) {
        changes.put(values.get(i), stock.get(i));
      }
    }
    return new Edit(withReferences(place), changes);
  }

  private boolean accepts(List<Edit> edits) {
    if (++tries > MOST_TRIES) {
      return false;
    }
    List<List<List<@Nullable Object>>> rows = new ArrayList<>();
    for (TableDef table : tables) {
      rows.add(new ArrayList<>(database.rows(table)));
      rows.get(rows.size() - 1).replaceAll(ArrayList::new);
    }
    for (Edit edit : edits) {
      for (TableColumn place : edit.places()) {
        for (List<@Nullable Object> row : rows.get(place.table())) {
          Object value = row.get(place.column());
          if (value != null || place.equals(edit.places().get(0))) {
            row.set(place.column(), edit.values().getOrDefault(value, value));
          }
        }
      }
    }
    filled().forEach(table -> constraints.removeInvalid(table, rows.get(table)));
    Snapshot changed = constraints.withoutOrphans(rows);
    boolean shows = showsDifference.test(changed);
    database = shows ? changed : database;
    return shows;
  }

  private IntStream filled() {
    return IntStream.range(0, tables.size()).filter(i -> !database.rows(tables.get(i)).isEmpty());
  }

  private List<TableColumn> places() {
    return filled()
        .boxed()
        .flatMap(
            table ->
                IntStream.range(0, tables.get(table).columns().size())
                    .mapToObj(column -> new TableColumn(table, column)))
        .toList();
  }

  private boolean leadsKey(TableColumn place) {
    TableDef table = tables.get(place.table());
    return !table.primaryKey().isEmpty()
        && table.position(table.primaryKey().get(0)) == place.column();
  }

  private boolean isReference(TableColumn place) {
    return constraints.of(place.table()).references().stream()
        .anyMatch(key -> key.columns().contains(place.column()));
  }

  /** The column first. */
  private List<TableColumn> withReferences(TableColumn root) {
    List<TableColumn> found = new ArrayList<>(List.of(root));
    for (int i = 0; i < found.size(); i++) {
      TableColumn parent = found.get(i);
      for (int table : filled().toArray()) {
        for (Reference key : constraints.of(table).references()) {
          int at =
              key.parent() == parent.table() ? key.parentColumns().indexOf(parent.column()) : -1;
          if (at >= 0 && !found.contains(new TableColumn(table, key.columns().get(at)))) {
            found.add(new TableColumn(table, key.columns().get(at)));
          }
        }
      }
    }
    return found;
  }

  /** Each once and in order, with any NULL last. */
  private List<@Nullable Object> values(TableColumn place) {
    return Arrays.asList(
        database.rows(tables.get(place.table())).stream()
            .map(row -> row.get(place.column()))
            .distinct()
            .sorted(Comparator.nullsLast(Tidier::compare))
            .toArray());
  }

  private List<Object> stock(TableColumn place) {
    Domain domain = constraints.of(place.table()).domains().get(place.column());
    return StockValues.ordinary(domain).stream()
        .map(domain::fit)
        .filter(Objects::nonNull)
        .map(domain::store)
        .filter(Objects::nonNull)
        .distinct()
        .toList();
  }

  private static int compare(Object one, Object other) {
    return Comparator.comparing(Domain::positionOf, Comparator.nullsLast(Comparator.naturalOrder()))
        .thenComparing(String::valueOf)
        .compare(one, other);
  }
}
