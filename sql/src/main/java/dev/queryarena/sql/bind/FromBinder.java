package dev.queryarena.sql.bind;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.CteScan;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.FunctionScan;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.syntax.FromItem;
import dev.queryarena.sql.syntax.FromItem.Alias;
import dev.queryarena.sql.syntax.FromItem.Definition;
import dev.queryarena.sql.syntax.FromItem.Functions;
import dev.queryarena.sql.syntax.FromItem.Joined;
import dev.queryarena.sql.syntax.FromItem.Named;
import dev.queryarena.sql.syntax.FromItem.Subselect;
import dev.queryarena.sql.syntax.FromItem.TableFunction;
import dev.queryarena.sql.syntax.Name;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.Term.Invocation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds the entries of FROM. */
final class FromBinder {
  /** A source, with the names that it makes visible; the last range has all its columns. */
  record Sourced(Source source, List<Range> ranges) {
    Range top() {
      return ranges.get(ranges.size() - 1);
    }
  }

  private FromBinder() {}

  /** The scope has the ranges of the entries before this one, which only LATERAL may read. */
  static Sourced bind(FromItem item, Scope scope) {
    Sourced bound =
        scope
            .binding()
            .at(
                item.at(),
                () ->
                    item instanceof Joined join
                        ? JoinBinder.bind(join, scope)
                        : single(item, scope.in(Clause.FROM)));
    scope.binding().place(bound.source(), item.at());
    return bound;
  }

  /** Both lists, in which only tables of different namespaces may share a name. */
  static List<Range> together(List<Range> earlier, List<Range> later) {
    for (Range range : later) {
      for (Range other : range.alias().isEmpty() ? List.<Range>of() : earlier) {
        if (other.alias().equals(range.alias())
            && (range.table().isEmpty()
                || other.table().isEmpty()
                || range.table().equals(other.table()))) {
          throw SqlError.invalid("table name \"" + range.alias() + "\" specified more than once");
        }
      }
    }
    return Stream.concat(earlier.stream(), later.stream()).toList();
  }

  private static Sourced single(FromItem item, Scope scope) {
    if (item instanceof Named named) {
      return named(named, scope);
    } else if (item instanceof Functions functions) {
      return functions(functions, scope);
    }
    Subselect subselect = (Subselect) item;
    Alias alias = aliasOr(item, "");
    Source source =
        derived(
            RelationBinder.typed(
                subselect.query(), subselect.lateral() ? scope : scope.with(List.of())),
            alias,
            null);
    return new Sourced(source, List.of(scope.declare(alias.name(), source.columns())));
  }

  private static Sourced named(Named named, Scope scope) {
    Name name = named.name();
    Alias alias = aliasOr(named, name.last());
    WithBinder.Entry cte = scope.cte(name.last());
    if (cte != null && name.qualifier() == null) {
      Source scan =
          new CteScan(
              cte.id,
              alias.name(),
              Scope.renamed(
                  cte.columns().stream().map(Column::fresh).toList(),
                  alias.columns(),
                  alias.name()));
      return new Sourced(scan, List.of(scope.declare(alias.name(), scan.columns())));
    }
    Binding binding = scope.binding();
    String stored = binding.schema.storedName(name.qualifier(), name.last());
    Source source = stored(named, stored, alias, binding);
    binding.stored.add(source);
    binding.refersTo(name, stored);
    if (cte != null) {
      binding.needPrinting();
    }
    return new Sourced(
        source,
        List.of(
            scope
                .declare(alias.name(), source.columns())
                .as(named.alias() == null ? stored : "", Range.Shape.ROW)));
  }

  private static Source stored(Named named, String stored, Alias alias, Binding binding) {
    Schema schema = binding.schema;
    TableDef table = schema.table(stored).orElse(null);
    if (named.name().parts().size() > 2) {
      throw SqlError.refused("leave the database's name out of " + named.name());
    } else if (table == null) {
      return derived(
          binding.view(schema.view(stored).orElseThrow(() -> missing(named.name(), schema))),
          alias,
          stored);
    }
    List<String> heirs = schema.heirs().getOrDefault(stored, List.of());
    Scan scan =
        Scan.of(
            table,
            alias.name(),
            named.only() ? schema.heirs().containsKey(stored) : !heirs.isEmpty());
    if (named.only() || heirs.isEmpty()) {
      return new Scan(
          table,
          alias.name(),
          Scope.renamed(scan.columns(), alias.columns(), alias.name()),
          scan.hasHeirs());
    }
    Relation family = Select.allOf(scan);
    for (String heir : heirs) {
      Scan rows = Scan.of(schema.table(heir).orElseThrow(), heir, schema.heirs().containsKey(heir));
      family =
          SetOperation.of(
              SetOperation.Operator.UNION,
              true,
              family,
              Select.of(
                  table.columns().stream()
                      .map(column -> Output.of(rows.column(column.name())))
                      .toList(),
                  List.of(rows)));
    }
    return derived(family, alias, stored);
  }

  private static SqlError missing(Name name, Schema schema) {
    if (name.parts().stream()
        .anyMatch(part -> part.startsWith("pg_") || part.equals("information_schema"))) {
      return SqlError.refused("the catalog " + name + " may not be read");
    }
    return SqlError.invalid(
        Stream.concat(
                schema.tables().stream().map(TableDef::name),
                schema.views().stream().map(Schema.View::name))
            .collect(joining(", ", "there is no table " + name + "; the tables are ", "")));
  }

  private static Derived derived(Relation query, Alias alias, @Nullable String view) {
    return alias.columns().isEmpty()
        ? new Derived(query, alias.name(), view)
        : new Derived(
            query.withColumns(Scope.renamed(query.columns(), alias.columns(), alias.name())),
            alias.name());
  }

  private static Sourced functions(Functions item, Scope scope) {
    List<TableFunction> written = item.functions().stream().flatMap(FromBinder::eachArray).toList();
    List<Expression> functions = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    for (TableFunction function : written) {
      Expression value =
          declared(
              TermBinder.bind(function.call(), scope), function.definitions(), scope.binding());
      Nodes.children(value)
          .forEach(
              argument ->
                  TermBinder.single(
                      argument instanceof Expression e ? e : Literal.TRUE,
                      "the arguments of a function in FROM"));
      functions.add(value);
      if (value instanceof Call call && !call.routine().fields().isEmpty()) {
        call.routine()
            .fields()
            .forEach(field -> columns.add(new Column(field.name(), field.type())));
      } else {
        columns.add(
            new Column(
                item.alias() != null && written.size() == 1
                    ? item.alias().name()
                    : OutputNames.of(function.call(), scope.binding()),
                value.sizedType()));
      }
    }
    if (item.ordinality()) {
      columns.add(new Column("ordinality", ColumnType.of(Type.BIGINT)));
    }
    Alias alias = aliasOr(item, OutputNames.of(written.get(0).call(), scope.binding()));
    Source scan =
        new FunctionScan(
            functions,
            item.ordinality(),
            alias.name(),
            Scope.renamed(columns, alias.columns(), alias.name()));
    boolean scalar = columns.size() == 1 && !functions.get(0).type().equals(Type.RECORD);
    return new Sourced(
        scan,
        List.of(
            scope
                .declare(alias.name(), scan.columns())
                .as("", scalar ? Range.Shape.VALUE : Range.Shape.ROW)));
  }

  /** In FROM, {@code unnest(a, b)} stands for {@code unnest(a)} beside {@code unnest(b)}. */
  private static Stream<TableFunction> eachArray(TableFunction function) {
    if (function.call() instanceof Invocation call
        && call.name().parts().equals(List.of("unnest"))
        && call.arguments().size() > 1
        && function.definitions().isEmpty()) {
      return call.arguments().stream()
          .map(
              array ->
                  new TableFunction(
                      new Invocation(
                          call.at(),
                          call.name(),
                          List.of(array),
                          call.argumentNames(),
                          call.variadic(),
                          call.aggregation(),
                          call.over()),
                      List.of()));
    }
    return Stream.of(function);
  }

  /** A function that returns records of no known shape needs their columns; no other takes any. */
  private static Expression declared(
      Expression value, List<Definition> definitions, Binding binding) {
    boolean shapeless =
        value.type().equals(Type.RECORD)
            && !(value instanceof Call known && !known.routine().fields().isEmpty());
    if (shapeless && !(value instanceof Call json && json.routine().name().startsWith("json"))) {
      throw SqlError.refused("in FROM, only JSON functions may return records");
    } else if (shapeless == definitions.isEmpty()) {
      throw SqlError.invalid(
          "a column definition list is required for functions returning \"record\", and only for them");
    } else if (definitions.stream().map(Definition::name).distinct().count() < definitions.size()) {
      throw SqlError.invalid("a column name is specified more than once");
    }
    return shapeless && value instanceof Call call
        ? new Call(
            call.routine()
                .withFields(
                    definitions.stream()
                        .map(
                            column ->
                                new ColumnDef(
                                    column.name(), TypeNames.inQuery(column.type(), binding), true))
                        .toList()),
            call.arguments())
        : value;
  }

  private static Alias aliasOr(FromItem item, String name) {
    return requireNonNullElse(item.alias(), new Alias(name, List.of()));
  }
}
