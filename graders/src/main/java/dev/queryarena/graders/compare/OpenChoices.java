package dev.queryarena.graders.compare;

import static dev.queryarena.sql.SqlTree.orEmpty;

import dev.queryarena.sql.Bindings;
import dev.queryarena.sql.Output;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.Relation;
import dev.queryarena.sql.SqlFunctions;
import dev.queryarena.sql.SqlTree;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.WindowDefinition;
import net.sf.jsqlparser.expression.WindowElement;
import net.sf.jsqlparser.expression.operators.relational.ExistsExpression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import org.jspecify.annotations.Nullable;

/** Finds the {@link OpenChoice}s of a tree, other than at its outermost LIMIT. */
final class OpenChoices {
  private static final Set<String> BY_POSITION =
      Set.of("row_number", "ntile", "lag", "lead", "first_value");
  private static final Set<String> BY_FRAME_END = Set.of("last_value", "nth_value");
  private static final Set<String> LISTING =
      Set.of("string_agg", "array_agg", "json_agg", "jsonb_agg", "json_object_agg", "any_value");

  private final Select root;
  private final Bindings bindings;
  private final List<OpenChoice> found = new ArrayList<>();

  private OpenChoices(Select root, Bindings bindings) {
    this.root = root;
    this.bindings = bindings;
  }

  static List<OpenChoice> in(Select root, Bindings bindings) {
    OpenChoices choices = new OpenChoices(root, bindings);
    choices.visit(root, false, false);
    return choices.found;
  }

  private void visit(Object node, boolean correlated, boolean underExists) {
    boolean repeated = correlated;
    if (node instanceof Select query) {
      repeated |= query != root && !bindings.outerReferences(query).isEmpty();
      if (RowRange.isPresent(query) && !underExists && query != Ordering.outermost(root)) {
        addLimit(query, repeated);
      }
      if (query instanceof PlainSelect block) {
        addBlock(block, repeated);
      }
    }
    boolean onlyExistenceCounts =
        node instanceof ExistsExpression || (underExists && !(node instanceof PlainSelect));
    for (Object child : SqlTree.children(node)) {
      visit(child, repeated, onlyExistenceCounts);
    }
  }

  private void addLimit(Select query, boolean repeated) {
    if (RowRange.of(query).filter(range -> range.withTies() && range.offset() == 0).isEmpty()) {
      addSorted(query, keys(query, orderExpressions(query.getOrderByElements())), repeated);
    }
  }

  private void addBlock(PlainSelect block, boolean repeated) {
    List<SelectItem<?>> on =
        block.getDistinct() == null ? List.of() : orEmpty(block.getDistinct().getOnSelectItems());
    if (!on.isEmpty()) {
      List<Expression> keys = new ArrayList<>(orderExpressions(block.getOrderByElements()));
      on.forEach(item -> keys.add(item.getExpression()));
      addSorted(block, keys(block, keys), repeated);
    }
    for (Expression call : SqlTree.outsideSubqueries(block, Expression.class)) {
      if (call instanceof AnalyticExpression window && SqlFunctions.isWindow(window)) {
        addWindow(block, window, repeated);
      } else if (call instanceof Function array
          && SqlFunctions.name(array).equals("array")
          && orEmpty(array.getParameters()).size() == 1
          && array.getParameters().get(0) instanceof Select listed) {
        addSorted(listed, keys(listed, orderExpressions(listed.getOrderByElements())), true);
      } else if (LISTING.contains(SqlFunctions.name(call))) {
        addListing(block, call, repeated || block.getGroupBy() != null);
      }
    }
  }

  private void addSorted(Select query, List<String> keys, boolean repeated) {
    List<Output> outputs = bindings.outputs(query);
    List<String> payload = outputs.stream().map(OpenChoices::text).toList();
    List<String> positions =
        IntStream.rangeClosed(1, outputs.size()).mapToObj(Integer::toString).toList();
    // DISTINCT ON wants its own expressions first in ORDER BY.
    boolean isOn = query instanceof PlainSelect block && block.getDistinct() != null;
    List<String> lead = isOn ? keys : List.of();
    Consumer<List<OrderByElement>> extend =
        more ->
            query.setOrderByElements(
                concat(concat(orEmpty(query.getOrderByElements()), order(lead, true)), more));
    found.add(
        new OpenChoice(
            ascending -> extend.accept(order(positions, ascending)),
            pairs -> extend.accept(order(List.of(alarm(rowsTie(keys, payload, pairs))), true)),
            repeated,
            true));
  }

  private void addWindow(PlainSelect block, AnalyticExpression call, boolean repeated) {
    WindowDefinition window = definition(block, call);
    String name = SqlFunctions.name(call);
    boolean byRows =
        window.getWindowElement() != null
            && window.getWindowElement().getType() == WindowElement.Type.ROWS;
    boolean readsFrameEnd = BY_FRAME_END.contains(name) || LISTING.contains(name);
    List<String> payload = visibleValues(block);
    if (!(byRows || readsFrameEnd || BY_POSITION.contains(name)) || payload.isEmpty()) {
      return;
    }
    List<OrderByElement> order = orEmpty(window.getOrderByElements());
    List<String> keys =
        concat(texts(window.getPartitionExpressionList()), texts(orderExpressions(order)));
    found.add(
        new OpenChoice(
            ascending -> {
              WindowDefinition total = new WindowDefinition();
              texts(window.getPartitionExpressionList())
                  .forEach(key -> total.getPartitionBy().add(parse(key)));
              total.setOrderByElements(concat(order, order(payload, ascending)));
              total.setWindowElement(window.getWindowElement());
              call.setWindowName(null);
              call.setWindowDefinition(total);
            },
            pairs -> guard(call, rowsTie(keys, payload, pairs)),
            repeated,
            // A further sort key would move the end of a frame that takes in all peers.
            byRows || !readsFrameEnd));
  }

  private void addListing(PlainSelect block, Expression call, boolean repeated) {
    Expression listed;
    List<OrderByElement> order;
    Consumer<List<OrderByElement>> reorder;
    if (call instanceof AnalyticExpression filtered) {
      listed = filtered.getExpression();
      order = orEmpty(filtered.getFuncOrderBy());
      reorder = filtered::setFuncOrderBy;
    } else if (call instanceof Function plain && !orEmpty(plain.getParameters()).isEmpty()) {
      listed = plain.getParameters().get(0);
      order = orEmpty(plain.getOrderByElements());
      reorder = plain::setOrderByElements;
    } else {
      return;
    }
    List<String> keys = texts(orderExpressions(order));
    List<String> payload = List.of(String.valueOf(listed));
    if (!keys.containsAll(payload) && block.getFromItem() != null) {
      String all = countDistinct(concat(keys, payload));
      found.add(
          new OpenChoice(
              ascending -> reorder.accept(concat(order, order(payload, ascending))),
              pairs -> guard(call, tie("count(*)", all, countDistinct(keys), pairs)),
              repeated,
              true));
    }
  }

  /** What can be told of a block's row from outside: its group, or the columns that are read. */
  private List<String> visibleValues(PlainSelect block) {
    if (block.getGroupBy() != null) {
      return keys(block, orEmpty(block.getGroupBy().getGroupByExpressionList()));
    }
    List<Relation> own = bindings.relations(block);
    Stream<String> read =
        Stream.concat(block.getSelectItems().stream(), orEmpty(block.getOrderByElements()).stream())
            .flatMap(clause -> SqlTree.descendants(clause, Column.class).stream())
            .filter(column -> bindings.resolveOutput(column).isEmpty())
            .filter(c -> bindings.resolve(c).map(b -> own.contains(b.relation())).orElse(true))
            .map(Column::toString);
    Stream<String> starred =
        bindings.outputs(block).stream().filter(o -> o.expression() == null).map(OpenChoices::text);
    return Stream.concat(read, starred).distinct().toList();
  }

  /** The keys, with names and positions of result columns spelled out. */
  private List<String> keys(Select query, List<Expression> keys) {
    List<Output> outputs = bindings.outputs(query);
    List<String> texts = new ArrayList<>();
    for (Expression key : keys) {
      Optional<Output> output = Optional.empty();
      if (key instanceof Column column) {
        output = bindings.resolveOutput(column);
      } else if (key instanceof LongValue position) {
        output = outputs.stream().skip(Math.max(0, position.getValue() - 1)).findFirst();
      }
      texts.add(output.map(OpenChoices::text).orElse(key.toString()));
    }
    return texts;
  }

  private void guard(Expression call, String tied) {
    WhenClause quiet = new WhenClause().withWhenExpression(parse(alarm(tied) + " = 1"));
    SqlTree.replace(root, call, new CaseExpression(quiet));
    quiet.setThenExpression(call);
  }

  private static WindowDefinition definition(PlainSelect block, AnalyticExpression call) {
    return orEmpty(block.getWindowDefinitions()).stream()
        .filter(named -> named.getWindowName().equalsIgnoreCase(call.getWindowName()))
        .findFirst()
        .orElse(call.getWindowDefinition());
  }

  private static String rowsTie(List<String> keys, List<String> payload, int toleratedPairs) {
    String rows = "count(*) OVER (" + (keys.isEmpty() ? "" : "ORDER BY " + list(keys)) + ")";
    return tie(rows, denseRank(concat(keys, payload)), denseRank(keys), toleratedPairs);
  }

  private static String tie(String rows, String distinctRows, String distinctKeys, int pairs) {
    return "%s > %s AND %s - %s > %s"
        .formatted(distinctRows, distinctKeys, rows, distinctKeys, pairs);
  }

  private static String alarm(String condition) {
    return "1 / (CASE WHEN " + condition + " THEN 0 ELSE 1 END)";
  }

  private static String denseRank(List<String> keys) {
    return keys.isEmpty() ? "1" : "dense_rank() OVER (ORDER BY " + list(keys) + ")";
  }

  // Inside a row value a NULL is counted too.
  private static String countDistinct(List<String> values) {
    return values.isEmpty() ? "1" : "count(DISTINCT (1, " + list(values) + "))";
  }

  private static String text(Output output) {
    if (output.expression() != null) {
      return output.expression().toString();
    }
    String relation = output.source() == null ? "" : output.source().relation().name();
    String qualifier = relation.isEmpty() ? "" : SqlText.identifier(relation) + ".";
    return qualifier + SqlText.identifier(output.name());
  }

  private static List<OrderByElement> order(List<String> keys, boolean ascending) {
    return keys.stream()
        .map(key -> new OrderByElement().withExpression(parse(key)).withAsc(ascending))
        .toList();
  }

  private static List<Expression> orderExpressions(@Nullable List<OrderByElement> order) {
    return orEmpty(order).stream().map(OrderByElement::getExpression).toList();
  }

  private static Expression parse(String expression) {
    return Query.trusted("SELECT " + expression)
        .tree()
        .getPlainSelect()
        .getSelectItem(0)
        .getExpression();
  }

  private static List<String> texts(@Nullable Collection<?> nodes) {
    return nodes == null ? List.of() : nodes.stream().map(Object::toString).toList();
  }

  private static String list(List<String> texts) {
    return String.join(", ", texts);
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
