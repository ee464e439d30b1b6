package dev.queryarena.advisor.index;

import com.google.common.collect.Streams;
import dev.queryarena.advisor.live.ColumnOrigins;
import dev.queryarena.advisor.live.LiveTable;
import dev.queryarena.advisor.live.Subject;
import dev.queryarena.sql.analysis.JoinedRows;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SortKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds how a query, and the views that it reads, use each table. */
final class AccessReader {
  /** A column of one table, or an expression over its columns that an index may hold. */
  record TableKey(Scan scan, TableAccess access, Expression value) {
    String sql() {
      return LiveTable.key(value);
    }
  }

  private final Subject subject;
  private final ColumnOrigins origins;
  private final Map<Scan, TableAccess> accesses = new LinkedHashMap<>();

  private AccessReader(Subject subject, Relation root) {
    this.subject = subject;
    this.origins = new ColumnOrigins(root);
    for (Scan scan : root.all(Scan.class)) {
      subject.catalog().table(scan).ifPresent(table -> accesses.put(scan, new TableAccess(table)));
    }
    root.all(Select.class).forEach(this::block);
  }

  /** The plan speaks for the tables in which the model shows no search. */
  static List<TableAccess> read(Subject subject) {
    List<TableAccess> known = read(subject, subject.model());
    return Stream.concat(
            known.stream(),
            read(subject, subject.outline()).stream()
                .filter(
                    planned ->
                        planned.isSearched()
                            || known.stream().noneMatch(own -> own.table.equals(planned.table)))
                .filter(
                    planned ->
                        known.stream()
                            .noneMatch(own -> own.table.equals(planned.table) && own.isSearched())))
        .toList();
  }

  private static List<TableAccess> read(Subject subject, Optional<Relation> model) {
    return model
        .map(root -> List.copyOf(new AccessReader(subject, root).accesses.values()))
        .orElse(List.of());
  }

  private void block(Select select) {
    ConditionReader conditions = new ConditionReader(this, JoinedRows.of(select), subject);
    JoinedRows.conditionsOf(select).forEach(conditions::read);
    // A correlated subquery is mostly under EXISTS, where a star reads nothing.
    boolean star = select.values().equals(select.inputs()) && !Nodes.freeColumns(select).isEmpty();
    for (Column column : (star ? select.withOutputs(List.of()) : select).all(Column.class)) {
      origins
          .scanOf(column)
          .map(accesses::get)
          .ifPresent(access -> access.columnsRead.add(origins.declaration(column)));
    }
    boolean alone = select.leaves().size() == 1;
    order(select.order(), alone && !select.isGrouped() && select.limit().count() != null);
    order(select.groupKeys().stream().map(SortKey::ascending).toList(), false);
    for (Aggregate call :
        select.groupKeys().isEmpty() ? select.aggregates() : List.<Aggregate>of()) {
      if (call.is("min") || call.is("max")) {
        order(List.of(SortKey.ascending(call.arguments().get(0))), alone);
      }
    }
  }

  /** Notes the longest prefix that lies in one table. */
  private void order(List<SortKey> order, boolean firstFew) {
    List<TableKey> keys = new ArrayList<>();
    for (SortKey sort : order) {
      TableKey key = key(sort.value()).orElse(null);
      if (key == null || (!keys.isEmpty() && !keys.get(0).scan().equals(key.scan()))) {
        break;
      }
      keys.add(key);
    }
    // An index is read backwards just as well.
    boolean reversed = order.stream().limit(keys.size()).allMatch(SortKey::descending);
    if (!keys.isEmpty()) {
      keys.get(0).access().firstFew |= firstFew;
      keys.get(0)
          .access()
          .orders
          .add(
              Streams.zip(
                      keys.stream(),
                      order.stream(),
                      (key, sort) -> key.sql() + direction(sort, reversed))
                  .toList());
    }
  }

  private static String direction(SortKey sort, boolean reversed) {
    boolean unusualNulls = sort.nullsFirst() != sort.descending();
    if (sort.descending() != reversed) {
      return unusualNulls ? " DESC NULLS LAST" : " DESC";
    }
    return unusualNulls ? " NULLS FIRST" : "";
  }

  Optional<TableKey> key(Expression expression) {
    Expression value = origins.trace(expression);
    Set<Column> columns = Nodes.freeColumns(value);
    List<Optional<Scan>> scans = columns.stream().map(origins::scanOf).distinct().toList();
    Scan scan = scans.size() == 1 ? scans.get(0).orElse(null) : null;
    TableAccess access = scan == null ? null : accesses.get(scan);
    if (scan == null
        || access == null
        || !IndexKeys.isImmutable(value, subject.catalog())
        || IndexKeys.holdsSoughtValue(value)) {
      return Optional.empty();
    }
    Map<Column, Column> declared = new HashMap<>();
    columns.forEach(
        column ->
            declared.put(
                column, new Column(origins.declaration(column).name(), column.sizedType())));
    return Optional.of(new TableKey(scan, access, Nodes.replace(value, declared)));
  }
}
