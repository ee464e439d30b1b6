package dev.queryarena.datasets.generate;

import dev.queryarena.graders.search.generate.Constraints;
import dev.queryarena.graders.search.generate.DatabaseGenerator;
import dev.queryarena.graders.search.generate.QuerySurvey;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.syntax.SqlText;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Small databases on which a query returns rows, from the counterexample search. Values drawn at
 * random would hardly ever meet the query's conditions, or a table's checks; these do.
 *
 * @param lends whether other rows may borrow their values
 */
record MatchingRows(List<Snapshot> databases, boolean lends) {
  static final MatchingRows NONE = new MatchingRows(List.of(), false);

  private static final int COUNT = 12;

  static MatchingRows of(Constraints constraints, Query query) {
    return of(constraints, query, COUNT);
  }

  /** Rows that the table accepts one at a time, with a variety of values. */
  static List<List<@Nullable Object>> variedRows(Constraints constraints, TableDef table) {
    String sql = "SELECT * FROM " + SqlText.identifier(table.name());
    return of(constraints, Query.trusted(sql), 4 * COUNT).rows(table);
  }

  /** About that many rows that the table accepts together, which differ only in their keys. */
  static List<List<@Nullable Object>> distinctRows(
      Constraints constraints, TableDef table, int count) {
    String sql =
        "SELECT 1 FROM %s HAVING COUNT(*) >= %s".formatted(SqlText.identifier(table.name()), count);
    return of(constraints, Query.trusted(sql), 3).bestRows(table);
  }

  private static MatchingRows of(Constraints constraints, Query query, int count) {
    return new MatchingRows(candidates(constraints, query, count).toList(), true);
  }

  /** Databases on which the query may have a result, as it has on most. */
  static Stream<Snapshot> candidates(Constraints constraints, Query query, int count) {
    QuerySurvey survey = new QuerySurvey(constraints, query);
    DatabaseGenerator generator = new DatabaseGenerator(constraints, List.of(survey));
    return IntStream.range(0, count).mapToObj(generator::witness);
  }

  /** The largest database, which is the likeliest to reach any COUNT. */
  Snapshot best() {
    return Collections.max(databases, Comparator.comparingLong(Snapshot::rowCount));
  }

  List<List<@Nullable Object>> bestRows(TableDef table) {
    return databases.isEmpty() ? List.of() : best().rows(table);
  }

  /** The table's rows in all of them, to borrow from. */
  List<List<@Nullable Object>> rows(TableDef table) {
    return lends
        ? databases.stream().flatMap(database -> database.rows(table).stream()).toList()
        : List.of();
  }
}
