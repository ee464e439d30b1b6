package dev.queryarena.sql.bind;

import com.google.common.primitives.Ints;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.bind.FromBinder.Sourced;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Limit;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.Window;
import dev.queryarena.sql.model.WindowCall;
import dev.queryarena.sql.syntax.FromItem;
import dev.queryarena.sql.syntax.Name;
import dev.queryarena.sql.syntax.QueryLimits;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.Statement;
import dev.queryarena.sql.syntax.Statement.Block;
import dev.queryarena.sql.syntax.Statement.Item;
import dev.queryarena.sql.syntax.Term;
import dev.queryarena.sql.syntax.Term.Constant;
import dev.queryarena.sql.syntax.Term.Construct;
import dev.queryarena.sql.syntax.Term.Form;
import dev.queryarena.sql.syntax.Term.Over;
import dev.queryarena.sql.syntax.Term.Star;
import dev.queryarena.sql.syntax.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds one SELECT block, clause by clause. */
final class SelectBinder {
  private static final int MAX_GROUPING_SETS = 4096;
  private static final int MAX_CUBE = 12;

  private final Scope scope;
  private final List<Output> outputs = new ArrayList<>();

  private SelectBinder(Scope scope) {
    this.scope = scope;
  }

  static Select bind(Block block, Statement statement, Scope outer) {
    Scope scope = outer.inner();
    scope.level().windows = block.windows();
    List<Source> from = new ArrayList<>();
    for (FromItem item : block.from()) {
      Scope before = scope;
      Sourced bound = FromBinder.bind(item, before);
      from.add(bound.source());
      scope =
          scope.with(
              scope
                  .binding()
                  .at(item.at(), () -> FromBinder.together(before.ranges(), bound.ranges())));
    }
    if (block.items().stream().anyMatch(item -> item.value() instanceof Star)
        && !scope.binding().onlyTested.contains(statement)) {
      scope.binding().spelled(Spelling.STAR);
    }
    return new SelectBinder(scope).clauses(block, statement, from);
  }

  /** The rows of a set operation or VALUES, with the statement's ORDER BY and LIMIT. */
  static Select sorted(Relation rows, Statement statement, Scope outer) {
    Scope scope = outer.inner();
    SelectBinder binder = new SelectBinder(scope.with(List.of(scope.declare("", rows.columns()))));
    Block all =
        new Block(
            false,
            List.of(),
            List.of(new Item(new Star(statement.at(), null), null)),
            List.of(),
            null,
            List.of(),
            false,
            null,
            Map.of());
    return binder.clauses(all, statement, List.of(new Derived(rows, "")));
  }

  /** A value that is computed once for the whole SELECT. */
  static Expression withoutColumns(Term term, Scope scope, String construct) {
    Expression value = TermBinder.bind(term, scope);
    if (Nodes.freeColumns(value).stream().anyMatch(scope::owns)) {
      throw SqlError.invalid("argument of " + construct + " must not contain variables")
          .at(term.at());
    }
    return value;
  }

  private Select clauses(Block block, Statement statement, List<Source> from) {
    block.items().forEach(this::addOutputs);
    Expression where = TermBinder.condition(block.where(), scope.in(Clause.WHERE), "WHERE");
    Expression having = TermBinder.condition(block.having(), scope.in(Clause.HAVING), "HAVING");
    List<SortKey> order = TermBinder.sortKeys(statement.order(), key -> key(key, Clause.RESULT));
    List<List<Expression>> sets = block.groupBy().isEmpty() ? List.of() : product(block.groupBy());
    if (block.distinctSets()) {
      Set<Set<Expression>> seen = new HashSet<>();
      sets = sets.stream().filter(set -> seen.add(Set.copyOf(set))).toList();
    }
    List<Expression> distinctOn =
        block.distinctOn().stream().map(key -> key(key, Clause.RESULT)).distinct().toList();
    for (int i = 0; block.distinct() && i < outputs.size(); i++) {
      keyAt(i);
    }
    List<Expression> windowKeys = new ArrayList<>();
    for (String name : block.windows().keySet()) {
      Window window =
          WindowBinder.bind(
              new Over(statement.at(), name, true, List.of(), List.of(), null), scope);
      windowKeys.addAll(window.partition());
      window.order().forEach(key -> windowKeys.add(key.value()));
    }
    Limit limit =
        new Limit(
            count(statement.limit(), "LIMIT"),
            count(statement.offset(), "OFFSET"),
            statement.withTies());
    if (limit.withTies() && limit.count() == null) {
      throw SqlError.invalid("row count cannot be null in FETCH FIRST ... WITH TIES clause");
    }
    boolean oneGroup = sets.isEmpty() && (scope.level().aggregated || block.having() != null);
    Select select =
        new Select(
            outputs,
            block.distinct(),
            distinctOn,
            from,
            where,
            oneGroup ? List.of(List.of()) : sets,
            having,
            order,
            limit);
    checkDistinct(select);
    if (select.isGrouped()) {
      new GroupingCheck(select, scope).check(windowKeys);
    }
    return select;
  }

  private void addOutputs(Item item) {
    List<Output> made = TermBinder.outputs(item.value(), scope.in(Clause.RESULT));
    for (Output output : made) {
      Output named =
          item.label() == null || item.value() instanceof Star || made.size() > 1
              ? output
              : Output.of(item.label(), output.value());
      scope.binding().place(named.column(), item.value().at());
      outputs.add(named);
    }
    if (outputs.size() > QueryLimits.COLUMNS) {
      throw SqlError.refused("a select list may have " + QueryLimits.COLUMNS + " columns");
    }
  }

  /** A bare name or a number is an output's; but in GROUP BY, a source's column comes first. */
  private Expression key(Term term, Clause clause) {
    return scope
        .binding()
        .at(
            term.at(),
            () -> {
              int position = -1;
              if (term instanceof Name name
                  && name.qualifier() == null
                  && (clause != Clause.GROUP_BY || scope.local(name.last()) == null)) {
                position = outputNamed(name.last());
              } else if (term instanceof Constant constant
                  && constant.kind() != Token.Kind.PARAMETER) {
                Integer number =
                    constant.kind() == Token.Kind.NUMBER ? Ints.tryParse(constant.text()) : null;
                if (number == null || number < 1 || number > outputs.size()) {
                  throw SqlError.invalid("position " + constant.text() + " is not in select list");
                }
                position = number - 1;
                scope.binding().spelled(Spelling.ORDINAL);
              }
              return position < 0
                  ? TermBinder.key(TermBinder.bind(term, scope.in(clause)))
                  : scope.binding().repeated(keyAt(position), 1);
            });
  }

  private int outputNamed(String name) {
    int found = -1;
    for (int i = outputs.size() - 1; i >= 0; i--) {
      if (outputs.get(i).column().name().equals(name)) {
        if (found >= 0 && !Nodes.alike(outputs.get(i).value(), outputs.get(found).value())) {
          throw Range.ambiguous(name);
        }
        found = i;
      }
    }
    return found;
  }

  private Expression keyAt(int position) {
    Output output = outputs.get(position);
    Expression key = TermBinder.key(output.value());
    if (output.value().type().isUnknown()) {
      outputs.set(position, Output.of(output.column().name(), key));
    }
    return key;
  }

  /** Each combination of one grouping set from each element. */
  private List<List<Expression>> product(List<Term> elements) {
    List<List<Expression>> sets = List.of(List.of());
    for (Term element : elements) {
      List<List<Expression>> choices = sets(element);
      if ((long) sets.size() * choices.size() > MAX_GROUPING_SETS) {
        throw SqlError.invalid(
            "too many grouping sets present (maximum " + MAX_GROUPING_SETS + ")");
      }
      sets =
          sets.stream()
              .flatMap(set -> choices.stream().map(choice -> union(List.of(set, choice))))
              .toList();
    }
    if (sets.size() > 1) {
      sets.forEach(set -> set.forEach(key -> scope.binding().repeated(key, 1)));
    }
    return sets;
  }

  private List<List<Expression>> sets(Term element) {
    Form form = element instanceof Construct construct ? construct.form() : Form.LIST;
    if (form != Form.GROUPING_SETS && form != Form.ROLLUP && form != Form.CUBE) {
      return List.of(groupKeys(element));
    }
    List<Term> parts = ((Construct) element).parts();
    if (form == Form.GROUPING_SETS) {
      return parts.stream()
          .flatMap(part -> sets(part).stream())
          .limit(MAX_GROUPING_SETS + 1)
          .toList();
    }
    List<List<Expression>> units = parts.stream().map(this::groupKeys).toList();
    int count = units.size();
    if (form == Form.ROLLUP) {
      scope.binding().count((long) count * count / 2);
      return IntStream.rangeClosed(0, count)
          .mapToObj(dropped -> union(units.subList(0, count - dropped)))
          .toList();
    } else if (count > MAX_CUBE) {
      throw SqlError.invalid("CUBE is limited to " + MAX_CUBE + " elements");
    }
    return IntStream.range(0, 1 << count)
        .mapToObj(
            dropped ->
                union(
                    IntStream.range(0, count)
                        .filter(i -> (dropped >> (count - 1 - i) & 1) == 0)
                        .mapToObj(units::get)
                        .toList()))
        .toList();
  }

  private List<Expression> groupKeys(Term term) {
    if (term instanceof Construct list && list.form() == Form.LIST) {
      return union(list.parts().stream().map(this::groupKeys).toList());
    }
    Expression key = key(term, Clause.GROUP_BY);
    // An output was bound before it was known to be a key.
    if (key.all(Expression.class).stream()
        .anyMatch(part -> !(part instanceof Column) && scope.owns(part))) {
      Clause.GROUP_BY.admitAggregate();
    } else if (!Nodes.outsideSubqueries(key, WindowCall.class).isEmpty()) {
      Clause.GROUP_BY.admitWindow();
    }
    return List.of(key);
  }

  private static List<Expression> union(List<List<Expression>> sets) {
    return sets.stream().flatMap(List::stream).distinct().toList();
  }

  private @Nullable Expression count(@Nullable Term term, String construct) {
    if (term == null) {
      return null;
    }
    Expression count =
        scope
            .binding()
            .at(
                term.at(),
                () ->
                    TermBinder.required(
                        Type.BIGINT,
                        withoutColumns(term, scope.in(Clause.LIMIT), construct),
                        construct));
    return count instanceof Literal literal && literal.isNull() ? null : count;
  }

  private static void checkDistinct(Select select) {
    List<Expression> keys = select.order().stream().map(SortKey::value).distinct().toList();
    if (select.distinct() && !keys.stream().allMatch(key -> has(select.values(), key))) {
      throw SqlError.invalid(
          "for SELECT DISTINCT, ORDER BY expressions must appear in select list");
    }
    List<Expression> leading =
        keys.stream().takeWhile(key -> has(select.distinctOn(), key)).toList();
    if (leading.size() < keys.size()
        && !select.distinctOn().stream().allMatch(key -> has(leading, key))) {
      throw SqlError.invalid(
          "SELECT DISTINCT ON expressions must match initial ORDER BY expressions");
    }
  }

  private static boolean has(List<Expression> expressions, Expression sought) {
    return expressions.stream().anyMatch(expression -> Nodes.alike(expression, sought));
  }
}
