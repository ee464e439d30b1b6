package dev.queryarena.agents.rules.edit;

import static dev.queryarena.agents.rules.edit.Conditions.minus;
import static dev.queryarena.agents.rules.edit.Edits.concat;
import static dev.queryarena.agents.rules.edit.Edits.first;
import static dev.queryarena.agents.rules.edit.Edits.readsAny;
import static dev.queryarena.agents.rules.edit.Edits.readsOnly;
import static dev.queryarena.agents.rules.edit.Edits.replaceOwn;
import static dev.queryarena.sql.model.Expressions.and;
import static dev.queryarena.sql.model.Expressions.conjuncts;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.analysis.Dependencies;
import dev.queryarena.sql.analysis.Effects;
import dev.queryarena.sql.analysis.Facts;
import dev.queryarena.sql.analysis.JoinedRows;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Exists;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Join;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scalar;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.Subquery;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A SELECT in the one form that rules have to understand: its required tables, then those that are
 * left-joined, with the conditions of all inner joins in WHERE.
 *
 * <p>Equal subtrees may stand in several places, but no others may declare the same column. What
 * takes tables out of a subquery, or puts them into a new one, therefore works on a copy.
 */
public record FlatSelect(Select select, List<JoinedTable> tables, Surroundings around) {
  /**
   * Empty for any other relation, and for a SELECT with a full, nested outer or lateral join,
   * DISTINCT ON, grouping sets, a function that multiplies its rows, or a row as a value.
   */
  public static Optional<FlatSelect> of(Relation query, Surroundings around) {
    return query instanceof Select select
            && select.distinctOn().isEmpty()
            && select.groupingSets().size() <= 1
            && !select.expandsRows()
            && JoinedRows.of(select).outerJoins().stream()
                .allMatch(j -> j.kind() != Join.Kind.FULL && !(optionalSide(j) instanceof Join))
            && select.leaves().stream().noneMatch(leaf -> readsAny(leaf, select.inputs()))
            && select.all(Expression.class).stream().noneMatch(e -> e.type().equals(Type.RECORD))
        ? Optional.of(flatten(select, around))
        : Optional.empty();
  }

  private static FlatSelect flatten(Select select, Surroundings around) {
    JoinedRows rows = JoinedRows.of(select);
    Stream<JoinedTable> required =
        rows.leaves().stream().filter(leaf -> !rows.isPadded(leaf)).map(JoinedTable::required);
    Stream<JoinedTable> optional =
        rows.outerJoins().stream()
            .map(join -> JoinedTable.leftJoined(optionalSide(join), conjuncts(join.condition())));
    return new FlatSelect(select.withWhere(and(rows.conditions())), List.of(), around)
        .withTables(Stream.concat(required, optional).toList());
  }

  private static Source optionalSide(Join join) {
    return join.kind() == Join.Kind.LEFT ? join.right() : join.left();
  }

  public Facts facts() {
    return around.facts();
  }

  public List<Expression> where() {
    return conjuncts(select.where());
  }

  public List<Expression> values() {
    return select.values();
  }

  /** The value of its first output. */
  public Expression value() {
    return values().get(0);
  }

  /** The value of each of its columns. */
  public Map<Column, Expression> definitions() {
    return Edits.pairs(select.columns(), values());
  }

  public List<JoinedTable> required() {
    return tables.stream().filter(table -> !table.optional()).toList();
  }

  /** What decides which of the table's rows are joined: its ON, or else a part of WHERE. */
  public List<Expression> conditionsOn(JoinedTable table) {
    return table.optional() ? table.on() : where().stream().filter(table::isReadBy).toList();
  }

  /** Those of {@link #conditionsOn} that read nothing else. */
  public List<Expression> filtersOn(JoinedTable table) {
    return conditionsOn(table).stream().filter(test -> readsOnly(test, table.columns())).toList();
  }

  /** A query inside this one. */
  public Optional<FlatSelect> inner(Relation query) {
    return of(query, around);
  }

  /** The query of a derived table. A view keeps its name, and whatever it hides from its users. */
  public Optional<FlatSelect> body(JoinedTable table) {
    return table.source() instanceof Derived derived && derived.view() == null
        ? inner(derived.query())
        : Optional.empty();
  }

  /** The subqueries in whose place a column of a newly joined table could stand. */
  public <T extends Subquery> List<T> subqueries(Class<T> type) {
    List<Expression> places = isTotal() ? List.copyOf(select.aggregates()) : select.results();
    return concat(where(), places).stream()
        .flatMap(place -> Nodes.outsideSubqueries(place, type).stream())
        .distinct()
        .toList();
  }

  public boolean hasGroupKeys() {
    return !select.groupKeys().isEmpty();
  }

  /** Whether all its rows are one group. */
  public boolean isTotal() {
    return select.isGrouped() && !hasGroupKeys();
  }

  public boolean hasWindows() {
    return !select.windowCalls().isEmpty();
  }

  public boolean isLimited() {
    return !select.limit().isNone();
  }

  /** Whether each row of FROM and WHERE gives one row of the result, all by itself. */
  public boolean isRowByRow() {
    return !select.isGrouped() && !hasWindows() && !select.distinct() && !tables.isEmpty();
  }

  /** Whether it only joins, filters and computes, so that its parts can move elsewhere. */
  public boolean isSimple() {
    return isRowByRow() && !isLimited() && select.order().isEmpty();
  }

  public boolean isCorrelated() {
    return !Nodes.freeColumns(select).isEmpty();
  }

  /** Whether FROM reads no outer row, so that its tables can join the query around it. */
  public boolean hasMovableTables() {
    return !tables.isEmpty() && Nodes.freeColumns(select.from().get(0)).isEmpty();
  }

  /** Whether it makes no difference how often a row is in its result. */
  public boolean mayRepeatRows() {
    return around.ignoresDuplicates() && !isLimited();
  }

  public boolean canFail(Collection<? extends Node> nodes) {
    return nodes.stream().anyMatch(node -> Effects.canFail(node, facts()));
  }

  /** In the rows that pass WHERE. */
  public boolean neverNull(Expression value) {
    return facts().neverNull(JoinedRows.of(select), value);
  }

  public Dependencies given(Collection<? extends Expression> values) {
    return facts().given(JoinedRows.of(select), values, List.of());
  }

  /** Whether one row of each of these tables joins at most one row of all the others. */
  public boolean isFixedBy(List<JoinedTable> some) {
    List<Source> sources = some.stream().map(JoinedTable::source).toList();
    return facts().given(JoinedRows.of(select), List.of(), sources).fixesRow();
  }

  public FlatSelect with(Select other) {
    return flatten(other, around);
  }

  public FlatSelect withWhere(List<Expression> conditions) {
    return new FlatSelect(select.withWhere(and(conditions)), tables, around);
  }

  public FlatSelect andWhere(List<Expression> conditions) {
    return withWhere(concat(where(), conditions));
  }

  public FlatSelect withoutWhere(List<Expression> conditions) {
    return withWhere(minus(where(), conditions));
  }

  /** Each optional table must come after those that its ON reads. */
  public FlatSelect withTables(List<JoinedTable> others) {
    List<JoinedTable> ordered =
        others.stream().sorted(Comparator.comparing(JoinedTable::optional)).toList();
    Source from = null;
    for (JoinedTable table : ordered) {
      Join.Kind kind = table.optional() ? Join.Kind.LEFT : Join.Kind.INNER;
      from = from == null ? table.source() : new Join(kind, from, table.source(), and(table.on()));
    }
    return new FlatSelect(select.withFrom(Stream.ofNullable(from).toList()), ordered, around);
  }

  public FlatSelect joining(List<JoinedTable> more) {
    return withTables(concat(tables, more));
  }

  public FlatSelect without(List<JoinedTable> removed) {
    return withTables(tables.stream().filter(table -> !removed.contains(table)).toList());
  }

  public FlatSelect replaceTable(JoinedTable old, List<JoinedTable> replacements) {
    return withTables(
        tables.stream()
            .flatMap(table -> table.equals(old) ? replacements.stream() : Stream.of(table))
            .toList());
  }

  /** With another query, of the same columns or fewer, in a derived table. */
  public FlatSelect withBody(JoinedTable table, Select body) {
    return replaceTable(
        table, List.of(table.withSource(new Derived(body, table.source().alias()))));
  }

  /** With values of the same types wherever these columns are read, subqueries included. */
  public FlatSelect substitute(Map<Column, ? extends Expression> values) {
    return with(Nodes.replace(select, values));
  }

  /** With other values for expressions of its own clauses. */
  public FlatSelect replace(Map<? extends Expression, Expression> values) {
    return with((Select) replaceOwn(select, values));
  }

  /** Replaces, wherever it stands, the first expression for which there is an equal one. */
  public <T extends Expression> Optional<FlatSelect> replaceFirst(
      Class<T> type, Function<T, Optional<Expression>> equal) {
    return first(
        Edits.ownNodes(select, type),
        (T old) -> equal.apply(old).map(value -> replace(Map.of(old, value))));
  }

  /** Replaces the first part of WHERE for which there is one that is true in the same rows. */
  public Optional<FlatSelect> rewriteWhere(Function<Expression, Optional<Expression>> rewrite) {
    return Conditions.rewrite(select.where(), rewrite).map(where -> withWhere(List.of(where)));
  }

  /** As {@link #rewriteWhere}, for the ON of a left join. */
  public Optional<FlatSelect> rewriteOn(Function<Expression, Optional<Expression>> rewrite) {
    return first(
        tables,
        table ->
            Conditions.rewrite(and(table.on()), rewrite)
                .map(on -> JoinedTable.leftJoined(table.source(), conjuncts(on)))
                .map(edited -> replaceTable(table, List.of(edited))));
  }

  /** Only some tables, all required, under these conditions. It has no outputs. */
  public FlatSelect rowsOf(List<JoinedTable> some, List<Expression> conditions) {
    return with(Select.of(List.of(), some.stream().map(JoinedTable::source).toList()))
        .withWhere(conditions);
  }

  /** Only its FROM and WHERE. */
  public Select rows() {
    return Select.of(List.of(), select.from()).withWhere(select.where());
  }

  /** Whether FROM and WHERE give a row. */
  public Expression exists() {
    return new Exists(
        Nodes.copy(rows().withOutputs(List.of(Output.of(Column.UNNAMED, Literal.of(1))))));
  }

  /** A subquery for the aggregate over the rows of FROM and WHERE. */
  public Expression total(Aggregate call) {
    return new Scalar(
        Nodes.copy(
            rows()
                .withOutputs(List.of(Output.of(call.routine().name(), call)))
                .withGroupingSets(List.of(List.of()))));
  }

  public FlatSelect copy() {
    return with(Nodes.copy(select));
  }

  /** Itself over the model's tables, if both have the same rows in FROM. */
  public Optional<FlatSelect> alignedTo(FlatSelect model) {
    if (tables.size() != model.tables.size() || tables.isEmpty()) {
      return Optional.empty();
    }
    FlatSelect renamed = this;
    for (int i = 0; i < tables.size(); i++) {
      JoinedTable wanted = model.tables.get(i);
      Map<Column, Column> columns = tables.get(i).columnsIn(wanted, facts()).orElse(null);
      if (columns == null || tables.get(i).optional() != wanted.optional()) {
        return Optional.empty();
      }
      renamed = renamed.substitute(columns);
      if (!Conditions.same(renamed.tables.get(i).on(), wanted.on())) {
        return Optional.empty();
      }
    }
    return Optional.of(renamed.withTables(model.tables));
  }
}
