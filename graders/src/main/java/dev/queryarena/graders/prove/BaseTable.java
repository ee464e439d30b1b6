package dev.queryarena.graders.prove;

import static dev.queryarena.graders.prove.Expr.TRUE;
import static dev.queryarena.graders.prove.Logic.not;
import static dev.queryarena.graders.prove.Logic.same;

import com.google.common.base.Suppliers;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Restriction;
import dev.queryarena.schema.TableDef;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.bind.Binder;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table, with those of its constraints that one attempt may rely on. */
final class BaseTable {
  /** A key or a foreign key, by the places of its columns. */
  record Link(String label, List<Integer> columns, String parent, List<Integer> parentColumns) {}

  final TableDef definition;
  final List<Link> keys = new ArrayList<>();
  final List<Link> foreignKeys = new ArrayList<>();
  private final Premises premises;
  private final boolean believed;
  private final Supplier<Summand> checked = Suppliers.memoize(this::readChecks);

  BaseTable(TableDef definition, Premises premises) {
    this.definition = definition;
    this.premises = premises;
    // DDL that was not understood may have dropped a constraint.
    this.believed = restrictions(definition.name()).allMatch(Restriction::certain);
    if (believed) {
      addKey("PRIMARY KEY", definition.primaryKey());
      definition.uniqueKeys().forEach(key -> addKey("UNIQUE", key));
      definition.foreignKeys().forEach(this::addForeignKey);
    }
  }

  /** All its rows. */
  Summand scan() {
    RowVariable row = premises.newRow(this);
    List<ColumnDef> columns = definition.columns();
    List<Meaning> values = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      Expr form = Encoding.fixedForm(columns.get(i).type());
      values.add(new Meaning(row.field(i), form != null ? form : row.field(columns.size() + i)));
    }
    return new Summand(List.of(row), TRUE, row.field(RowVariable.IDENTITY), values);
  }

  boolean isNotNull(int column) {
    ColumnDef declared = declared(column);
    return declared == null
        || (believed
            && !declared.nullable()
            && premises.relyOn("NOT NULL " + this + "." + declared.name()));
  }

  ColumnType type(int column) {
    ColumnDef declared = declared(column);
    return declared == null ? Encoding.UNKNOWN : declared.type();
  }

  /** Whether the facts say that one of its rows has the key of another row. */
  boolean areOne(RowVariable own, RowVariable other, List<Expr> facts) {
    return equals(other.table())
        && keys.stream()
            .anyMatch(
                key ->
                    key.columns.stream()
                            .allMatch(
                                c ->
                                    facts.contains(same(own.field(c), other.field(c)))
                                        && isNotNull(c))
                        && premises.relyOn(key.label));
  }

  /** What its CHECKs say of a row. */
  Expr checks(RowVariable row) {
    return definition.checks().isEmpty() || !believed
        ? TRUE
        : new Renaming(Map.of(checked.get().rows().get(0), row)).apply(checked.get().condition());
  }

  private Summand readChecks() {
    Summand row = scan();
    List<Column> columns = Scan.of(definition, "", false).columns();
    Valuation scope = Valuation.outermost(premises, new Risks()).with(columns, row);
    for (String check : definition.checks()) {
      try {
        Expression condition = Binder.expression(check, premises.schema, "", columns);
        if (ConstantTranslator.isTimeless(condition)
            && premises.relyOn("CHECK " + this + " (" + check + ")")) {
          row = row.where(not(ConditionTranslator.truth(condition, scope).no()));
        }
      } catch (Unprovable opaque) {
        // A proof can do without it.
      }
    }
    return row;
  }

  private @Nullable ColumnDef declared(int column) {
    return column >= 0 && column < definition.columns().size()
        ? definition.columns().get(column)
        : null;
  }

  private void addKey(String sort, List<String> columns) {
    if (!columns.isEmpty() && !definition.deferrable().contains(columns)) {
      keys.add(new Link(label(sort, columns), places(definition, columns), "", List.of()));
    }
  }

  /** A policy may hide a parent, and types that are not equal may convert with a loss. */
  private void addForeignKey(TableDef.ForeignKey key) {
    TableDef parent = premises.schema.table(key.parent()).orElse(null);
    if (parent == null
        || definition.deferrable().contains(key.columns())
        || restrictions(key.parent()).findAny().isPresent()) {
      return;
    }
    List<Integer> own = places(definition, key.columns());
    List<Integer> theirs = places(parent, key.parentColumns());
    if (IntStream.range(0, own.size())
        .allMatch(
            i -> Encoding.comparable(type(definition, own.get(i)), type(parent, theirs.get(i))))) {
      String label = label("FOREIGN KEY", key.columns()) + " REFERENCES " + key.parent();
      foreignKeys.add(new Link(label, own, key.parent(), theirs));
    }
  }

  private Stream<Restriction> restrictions(String table) {
    return premises.schema.restrictions().stream().filter(each -> each.table().equals(table));
  }

  private String label(String sort, List<String> columns) {
    return sort + " " + this + " (" + String.join(", ", columns) + ")";
  }

  private static Type type(TableDef table, int column) {
    return table.columns().get(column).type().type();
  }

  private static List<Integer> places(TableDef table, List<String> columns) {
    return columns.stream().map(table::position).toList();
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return definition.name().hashCode();
  }

  @Override
  public String toString() {
    return definition.name();
  }
}
