package dev.queryarena.graders.search.generate;

import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.bind.Binder;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.syntax.SqlError;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One table's constraints, with columns by position.
 *
 * @param domains narrowed by the bounds that CHECKs set
 * @param checks over a variable for each column, as are the unique indexes
 * @param checked the columns that CHECKs and unique indexes read
 */
record TableRules(
    TableDef table,
    List<Domain> domains,
    List<List<Integer>> keys,
    List<Reference> references,
    List<Quantity> checks,
    List<UniqueIndex> uniqueIndexes,
    Set<Integer> checked,
    List<Variable> cells) {

  /** A foreign key. */
  record Reference(List<Integer> columns, int parent, List<Integer> parentColumns) {}

  /** A unique index that is partial or on expressions. */
  record UniqueIndex(List<Quantity> key, Quantity where) {}

  static TableRules of(Schema schema, int index) {
    TableDef table = schema.tables().get(index);
    List<Domain> domains = new ArrayList<>();
    List<Variable> columns = new ArrayList<>();
    for (ColumnDef column : table.columns()) {
      Domain domain = Domain.of(column.type());
      columns.add(new Variable(0, new TableColumn(index, domains.size()), domain, true, true));
      domains.add(domain);
    }
    List<Quantity> checks =
        table.checks().stream().map(sql -> read(schema, table, sql, columns)).toList();
    checks.forEach(check -> narrow(domains, check));
    List<UniqueIndex> indexes =
        table.indexes().stream()
            .filter(TableDef.Index::unique)
            .map(
                unique ->
                    new UniqueIndex(
                        unique.keys().stream()
                            .map(sql -> read(schema, table, sql, columns))
                            .toList(),
                        unique.predicate().isEmpty()
                            ? Known.TRUE
                            : read(schema, table, unique.predicate(), columns)))
            .toList();
    Set<Integer> checked = new HashSet<>();
    Stream.concat(checks.stream(), indexes.stream().map(UniqueIndex::where))
        .forEach(condition -> checked.addAll(columns(condition)));
    List<List<Integer>> keys =
        Stream.concat(Stream.of(table.primaryKey()), table.uniqueKeys().stream())
            .filter(key -> !key.isEmpty())
            .map(key -> positions(table, key))
            .toList();
    return new TableRules(
        table, domains, keys, references(schema, table), checks, indexes, checked, columns);
  }

  /** The positions of the columns that a check or index reads. */
  static List<Integer> columns(Quantity quantity) {
    return quantity.find(Variable.class).stream()
        .map(cell -> cell.place.column())
        .distinct()
        .toList();
  }

  /** What a check or the like comes to on a row of a snapshot. */
  static @Nullable Object valueOn(List<@Nullable Object> row, Quantity quantity) {
    return quantity
        .replace(cell -> Known.of(new Literal(cell.type(), row.get(cell.place.column()))))
        .value();
  }

  Quantity formula(Schema schema, String sql) {
    return read(schema, table, sql, cells);
  }

  boolean isNullable(int column) {
    return table.columns().get(column).nullable();
  }

  boolean isInKey(int column) {
    return keys.stream().anyMatch(key -> key.contains(column));
  }

  private static List<Reference> references(Schema schema, TableDef table) {
    List<Reference> references = new ArrayList<>();
    for (TableDef.ForeignKey key : table.foreignKeys()) {
      TableDef parent = schema.table(key.parent()).orElseThrow();
      references.add(
          new Reference(
              positions(table, key.columns()),
              schema.tables().indexOf(parent),
              positions(parent, key.parentColumns())));
    }
    return references;
  }

  private static Quantity read(Schema schema, TableDef table, String sql, List<Variable> cells) {
    List<Column> columns = Scan.of(table, table.name(), false).columns();
    try {
      return Operation.of(
          SearchForm.of(Binder.expression(sql, schema, table.name(), columns), schema),
          leaf -> columns.contains(leaf) ? cells.get(columns.indexOf(leaf)) : Known.NOTHING);
    } catch (SqlError leftToTheEngine) {
      return Known.NOTHING;
    }
  }

  private static void narrow(List<Domain> domains, Quantity check) {
    if (!(check instanceof Operation call)) {
      return;
    }
    if (call.is("and")) {
      call.operands().forEach(part -> narrow(domains, part));
    } else if (call.is("or")) {
      listMembers(domains, call);
    } else if (call.isComparison() && call.at(0) instanceof Variable cell) {
      Domain domain = domains.get(cell.place.column());
      BigDecimal bound = domain.isOrdered() ? domain.position(call.at(1).value()) : null;
      if (bound != null) {
        domains.set(cell.place.column(), narrow(domain, call.name(), bound));
      }
    }
  }

  /** Reads {@code column IN ('a', 'b')}. */
  private static void listMembers(List<Domain> domains, Operation alternatives) {
    List<Integer> columns = columns(alternatives);
    List<String> members = new ArrayList<>();
    for (Quantity alternative : alternatives.operands()) {
      if (columns.size() != 1
          || !(alternative instanceof Operation test
              && test.is("=")
              && test.at(0) instanceof Variable)
          || !(test.at(1).value() instanceof String member)
          || domains.get(columns.get(0)).family() != Domain.Family.TEXT) {
        return;
      }
      if (domains.get(columns.get(0)).fit(member) instanceof String fitted) {
        members.add(fitted);
      }
    }
    domains.set(columns.get(0), domains.get(columns.get(0)).among(members));
  }

  private static Domain narrow(Domain domain, String comparison, BigDecimal bound) {
    BigDecimal below = domain.floor(bound);
    BigDecimal above = domain.floor(bound.negate()).negate();
    return switch (comparison) {
      case ">" -> domain.within(below.add(domain.step()), domain.max());
      case ">=" -> domain.within(above, domain.max());
      case "<" -> domain.within(domain.min(), above.subtract(domain.step()));
      case "<=" -> domain.within(domain.min(), below);
      default -> domain;
    };
  }

  private static List<Integer> positions(TableDef table, List<String> columns) {
    return columns.stream().map(table::position).toList();
  }
}
