package dev.queryarena.advisor.index;

import dev.queryarena.advisor.live.LiveTable;
import dev.queryarena.advisor.live.StatementText;
import dev.queryarena.advisor.live.Subject;
import dev.queryarena.advisor.plan.Plan;
import dev.queryarena.advisor.plan.PlanNode;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.sql.analysis.JoinedRows;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Parameter;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The indexes worth trying for one use of a table: equality columns first, then a range or an
 * order. A candidate is a list, because an OR needs several indexes at once.
 */
public final class Candidates {
  private static final int MAX_KEYS = 3;
  private static final int MAX_KEYS_WITH_ORDER = 5;
  private static final int MAX_INCLUDED = 4;
  private static final int MAX_INCLUDED_LENGTH = 255;

  /** No index beats reading so few pages. */
  private static final long SMALL_TABLE_BYTES = 10 * 8192;

  /** Without a test, an index is only advised for a filter that keeps less of the table. */
  private static final double SELECTIVE = 0.1;

  private static final int MANY_ROWS = 1000;

  private final TableAccess access;

  /** Those with the most distinct values first. */
  private final List<String> equalities;

  private Candidates(TableAccess access) {
    this.access = access;
    this.equalities = mostSelectiveFirst(access.equalities);
  }

  /** Leaves out those that an existing index serves. */
  public static List<List<IndexSpec>> of(Subject subject) {
    return uses(subject)
        .flatMap(use -> use.all().stream())
        .map(Candidates::notServed)
        .filter(candidate -> !candidate.isEmpty())
        .distinct()
        .toList();
  }

  /**
   * The likeliest indexes for each table of which the plan reads much for a few rows.
   *
   * @param onlyInverted B-trees have had their test
   */
  public static List<IndexSpec> likeliest(Subject subject, Plan plan, boolean onlyInverted) {
    return uses(subject)
        .flatMap(use -> notServed(use.likeliest(plan, onlyInverted)).stream())
        .distinct()
        .toList();
  }

  /**
   * One that a filter compares, such as {@code doc ->> $1}, and that no index can hold as it is.
   */
  public static Optional<Expression> keyWithParameter(Subject subject) {
    return subject.model().stream()
        .flatMap(root -> root.all(Select.class).stream())
        .flatMap(select -> JoinedRows.conditionsOf(select).stream())
        .flatMap(
            condition ->
                condition instanceof Call call ? call.arguments().stream() : Stream.empty())
        .filter(key -> key instanceof Call || key instanceof Cast)
        .filter(key -> !Nodes.freeColumns(key).isEmpty() && !key.all(Parameter.class).isEmpty())
        .findFirst();
  }

  public static List<IndexSpec> notServed(List<IndexSpec> indexes) {
    return indexes.stream()
        .filter(index -> index.table().indexes().stream().noneMatch(index::isServedBy))
        .toList();
  }

  private static Stream<Candidates> uses(Subject subject) {
    return AccessReader.read(subject).stream()
        .filter(access -> access.table.bytes() > SMALL_TABLE_BYTES)
        .map(Candidates::new);
  }

  private List<List<IndexSpec>> all() {
    Set<IndexSpec> indexes = new LinkedHashSet<>();
    for (List<String> keys : keyLists()) {
      indexes.add(btree(keys));
      partial(keys).ifPresent(indexes::add);
    }
    List.copyOf(indexes).forEach(index -> covering(index).ifPresent(indexes::add));
    indexes.addAll(access.inverted);
    return Stream.concat(indexes.stream().map(List::of), access.alternatives.stream()).toList();
  }

  private Set<List<String>> keyLists() {
    Set<List<String>> lists = new LinkedHashSet<>();
    List<String> filters = concat(equalities, mostSelectiveFirst(access.lists));
    concat(filters, access.ranges).forEach(key -> lists.add(List.of(key)));
    lists.add(keys(filters, List.of()));
    access.ranges.forEach(range -> lists.add(keys(filters, List.of(range))));
    for (List<String> order : access.orders) {
      lists.add(ordered(List.of(), order));
      lists.add(ordered(equalities, order));
    }
    for (Collection<String> joined : access.joins.asMap().values()) {
      joined.forEach(key -> lists.add(List.of(key)));
      lists.add(keys(List.copyOf(joined), List.of()));
      lists.add(keys(concat(joined, filters), access.ranges.stream().limit(1).toList()));
    }
    // A partial index needs some key, even where its condition is the whole filter.
    access.predicates.values().forEach(column -> lists.add(List.of(column)));
    lists.remove(List.<String>of());
    return lists;
  }

  /** Drops leading keys sooner than the range or order that follows them. */
  private static List<String> keys(List<String> leading, List<String> trailing) {
    int room = trailing.isEmpty() ? MAX_KEYS : MAX_KEYS - 1;
    return concat(leading.stream().limit(room).toList(), trailing).stream()
        .limit(MAX_KEYS)
        .toList();
  }

  private static List<String> ordered(List<String> equalities, List<String> order) {
    return concat(equalities.stream().limit(MAX_KEYS).toList(), order).stream()
        .limit(MAX_KEYS_WITH_ORDER)
        .toList();
  }

  private Optional<IndexSpec> partial(List<String> keys) {
    if (access.predicates.isEmpty()) {
      return Optional.empty();
    }
    List<String> needed = withoutPredicates(keys);
    return Optional.of(
        btree(needed.isEmpty() ? keys.subList(0, 1) : needed)
            .where(String.join(" AND ", access.predicates.keySet())));
  }

  private Optional<IndexSpec> covering(IndexSpec index) {
    List<ColumnDef> missing =
        access.columnsRead.stream()
            .filter(
                column ->
                    index.keys().stream()
                        .noneMatch(
                            key -> (key + " ").startsWith(SqlText.identifier(column.name()) + " ")))
            .filter(
                column ->
                    index.predicate() == null
                        || !access.predicates.containsValue(SqlText.identifier(column.name())))
            .toList();
    // An expression has no statistics until its index exists, so the planner overrates covering it.
    if (index.keys().get(0).startsWith("(")
        || missing.isEmpty()
        || missing.size() > MAX_INCLUDED
        || !missing.stream().allMatch(Candidates::isShort)) {
      return Optional.empty();
    }
    return Optional.of(
        index.including(
            missing.stream().map(column -> SqlText.identifier(column.name())).sorted().toList()));
  }

  /** An index entry has a size limit, so including a long value would make later inserts fail. */
  private static boolean isShort(ColumnDef column) {
    ColumnType type = column.type();
    return switch (type.kind()) {
      case TEXT, CHAR -> type.precision() > 0 && type.precision() <= MAX_INCLUDED_LENGTH;
      case OTHER -> false;
      default -> true;
    };
  }

  private List<IndexSpec> likeliest(Plan plan, boolean onlyInverted) {
    List<PlanNode> reads =
        plan.nodes().stream()
            .filter(
                node ->
                    node.table().isPresent() && (access.table.partitioned() || isOnThisTable(node)))
            .toList();
    List<PlanNode> scans = reads.stream().filter(node -> node.type().equals("Seq Scan")).toList();
    List<PlanNode> wasteful = reads.stream().filter(this::keepsFew).toList();
    List<String> lookups = withoutPredicates(concat(equalities, mostSelectiveFirst(access.lists)));
    Predicate<String> filtered = key -> wasteful.stream().anyMatch(scan -> filtersBy(scan, key));
    List<String> keys =
        keys(
            lookups.stream().filter(filtered).toList(),
            access.ranges.stream().filter(filtered).limit(1).toList());
    Predicate<IndexSpec> serves = index -> filtered.test(index.keys().get(0));
    List<IndexSpec> inverted = access.inverted.stream().filter(serves).limit(1).toList();
    List<IndexSpec> union =
        access.alternatives.stream()
            .filter(all -> all.stream().allMatch(serves))
            .findFirst()
            .orElse(List.of());
    if (!union.isEmpty()) {
      return union;
    } else if (onlyInverted || (!inverted.isEmpty() && !isLookup(keys))) {
      return inverted;
    }
    List<String> order = access.orders.stream().findFirst().orElse(List.of());
    if (access.firstFew
        && equalities.containsAll(lookups)
        && !(scans.isEmpty() && wasteful.isEmpty())) {
      return List.of(partialIfAny(ordered(lookups, order)));
    } else if (!keys.isEmpty()) {
      return List.of(partialIfAny(keys));
    } else if (!wasteful.isEmpty() && !access.predicates.isEmpty()) {
      return List.of(
          partialIfAny(order.isEmpty() ? List.copyOf(access.predicates.values()) : order));
    }
    double few = SELECTIVE * access.table.rows();
    return scans.stream().anyMatch(scan -> joinKeepsFew(plan, scan, few))
        ? access.joins.values().stream().limit(1).map(key -> btree(List.of(key))).toList()
        : List.of();
  }

  private IndexSpec partialIfAny(List<String> keys) {
    return partial(keys).orElseGet(() -> btree(keys));
  }

  private List<String> withoutPredicates(List<String> keys) {
    return keys.stream().filter(key -> !access.predicates.containsValue(key)).toList();
  }

  /** Whether the first key alone leaves few rows to read. */
  private boolean isLookup(List<String> keys) {
    return !keys.isEmpty()
        && equalities.contains(keys.get(0))
        && access.table.rows() / distinctValues(keys.get(0)) < MANY_ROWS;
  }

  private boolean keepsFew(PlanNode scan) {
    if (scan.executed()) {
      return scan.discardedRows() >= Math.min(MANY_ROWS, access.table.rows() / 2)
          && scan.actualRows() * scan.loops() < SELECTIVE * scan.discardedRows();
    }
    return scan.type().equals("Seq Scan")
        && scan.has("Filter")
        && scan.estimatedRows() < SELECTIVE * access.table.rows();
  }

  /** A query may read a table twice, and only one of the two be worth an index. */
  private static boolean filtersBy(PlanNode scan, String key) {
    Set<String> names = scan.namesIn("Filter");
    StatementText parts = new StatementText(key);
    return IntStream.range(0, parts.size())
        .anyMatch(i -> !parts.token(i + 1).is("(") && names.contains(parts.token(i).text()));
  }

  private boolean isOnThisTable(PlanNode scan) {
    return scan.table().equals(Optional.of(access.table.name()));
  }

  private boolean joinKeepsFew(Plan plan, PlanNode scan, double few) {
    return Set.copyOf(access.joins.values()).size() == 1
        && plan.nodes().stream()
            .filter(node -> node.has("Join Type") && node.children().contains(scan))
            .anyMatch(join -> rows(join) < SELECTIVE * few);
  }

  private static double rows(PlanNode node) {
    return node.executed() ? node.actualRowsOfAllProcesses() : node.estimatedRows();
  }

  private IndexSpec btree(List<String> keys) {
    return IndexSpec.btree(access.table, keys);
  }

  private List<String> mostSelectiveFirst(Set<String> keys) {
    return keys.stream().sorted(Comparator.comparing(this::distinctValues).reversed()).toList();
  }

  /** An expression has no statistics, and is usually computed in order to look a value up. */
  private double distinctValues(String key) {
    return access
        .table
        .statisticsOf(key)
        .map(LiveTable.Statistics::distinct)
        .orElse(Double.MAX_VALUE);
  }

  private static List<String> concat(Collection<String> first, Collection<String> second) {
    List<String> both = new ArrayList<>(first);
    both.addAll(second);
    return both.stream().distinct().toList();
  }
}
