package dev.queryarena.agents.rules.edit;

import dev.queryarena.sql.function.Catalog;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.WindowCall;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A derived table in the making, which gains a column for each value that is asked of it. */
public final class DerivedBuilder {
  private final String name;
  private final Map<Expression, Output> outputs = new LinkedHashMap<>();

  public DerivedBuilder(String name) {
    this.name = name;
  }

  /** The column for a value over the table's own sources. */
  public Column expose(Expression value, String columnName) {
    return outputs.computeIfAbsent(value, unused -> Output.of(columnName, value)).column();
  }

  public Column expose(Expression value) {
    return expose(value, nameOf(value));
  }

  /** Names it after the output of the SELECT in whose place it will stand, if there is one. */
  public Column expose(Expression value, FlatSelect block, Expression replaced) {
    return expose(
        value,
        block.select().outputs().stream()
            .filter(output -> output.value().equals(replaced))
            .map(output -> output.column().name())
            .filter(given -> replaced.all(Aggregate.class).size() == 1)
            .filter(given -> !Catalog.has(given) && !given.equals(Column.UNNAMED))
            .findFirst()
            .orElseGet(() -> nameOf(value)));
  }

  /** The SELECT with a column of this table for each of these columns that it reads. */
  public FlatSelect passOn(List<Column> columns, FlatSelect block) {
    Set<Column> read = Set.copyOf(block.select().all(Column.class));
    List<Column> needed = columns.stream().filter(read::contains).toList();
    return block.substitute(Edits.pairs(needed, needed.stream().map(this::expose).toList()));
  }

  /** The SELECT with this table, made of the body, in the place of the one that the body reads. */
  public FlatSelect wrap(JoinedTable table, Select body, FlatSelect block) {
    FlatSelect reader = passOn(table.columns(), block);
    List<JoinedTable> tables =
        reader.tables().stream()
            .map(
                other ->
                    other.source().equals(table.source()) ? other.withSource(build(body)) : other)
            .toList();
    return Totals.regrouped(reader.withTables(tables));
  }

  /** A copy of the body, with the values that were asked for as its outputs. */
  public Select select(Select body) {
    if (outputs.isEmpty()) {
      expose(Literal.of(1), "present");
    }
    return Nodes.copy(body.withOutputs(List.copyOf(outputs.values())));
  }

  public Derived build(Select body) {
    return named(select(body));
  }

  /** The table, from a query with the columns that {@link #select} gives. */
  public Derived named(Relation query) {
    return new Derived(
        query.withColumns(outputs.values().stream().map(Output::column).toList()), name);
  }

  /** Such as {@code max_price}. */
  public static String nameOf(Expression value) {
    if (value instanceof Aggregate call) {
      return call.arguments().isEmpty()
          ? "row_count"
          : call.routine().name() + "_" + nameOf(call.arguments().get(0));
    } else if (value instanceof WindowCall call) {
      return call.routine().name()
          + (call.arguments().isEmpty() ? "_value" : "_" + nameOf(call.arguments().get(0)));
    }
    return Conversions.withoutImplicitCasts(value) instanceof Column column
        ? column.name()
        : "value";
  }
}
