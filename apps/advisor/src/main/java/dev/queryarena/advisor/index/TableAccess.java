package dev.queryarena.advisor.index;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.queryarena.advisor.live.LiveTable;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.sql.model.Column;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What a query asks of one table in one FROM clause. Each key is SQL that an index can hold. */
final class TableAccess {
  final LiveTable table;

  /** Compared for equality with a constant, a parameter or a column of an enclosing query. */
  final Set<String> equalities = new LinkedHashSet<>();

  /** Looked up in a list of constants, which finds rows but not in one order. */
  final Set<String> lists = new LinkedHashSet<>();

  final Set<String> ranges = new LinkedHashSet<>();

  /** For each other source, by its first column, the keys on which this one is joined to it. */
  final SetMultimap<Column, String> joins = LinkedHashMultimap.create();

  /** Orders in which rows are wanted, for sorting, grouping, min or max. */
  final Set<List<String>> orders = new LinkedHashSet<>();

  /** For each OR, an index for every branch: only all of them together spare a scan. */
  final Set<List<IndexSpec>> alternatives = new LinkedHashSet<>();

  /** For searches by containment, overlap or substring. */
  final Set<IndexSpec> inverted = new LinkedHashSet<>();

  /** Conditions that a partial index could hold, each with the key that it makes needless. */
  final Map<String, String> predicates = new LinkedHashMap<>();

  final Set<ColumnDef> columnsRead = new LinkedHashSet<>();

  /** Only the first rows of an order are wanted, by a LIMIT, min or max over this table alone. */
  boolean firstFew;

  TableAccess(LiveTable table) {
    this.table = table;
  }

  boolean isSearched() {
    return Stream.of(equalities, lists, ranges, inverted).anyMatch(keys -> !keys.isEmpty());
  }
}
