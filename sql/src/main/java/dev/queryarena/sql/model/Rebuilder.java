package dev.queryarena.sql.model;

import dev.queryarena.sql.model.Case.When;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The one place that knows each node's children. It builds a node anew from what a function makes
 * of them, sources first, and returns the same node if nothing changed.
 */
@SuppressWarnings("ReferenceEquality") // Comparing subtrees would take time in their size.
class Rebuilder {
  private final UnaryOperator<Node> onChild;
  private boolean changed;

  Rebuilder(UnaryOperator<Node> onChild) {
    this.onChild = onChild;
  }

  /** What stands for a column where it is declared. */
  Column declared(Column column) {
    return column;
  }

  Cte.Id id(Cte.Id id) {
    return id;
  }

  String alias(String alias) {
    return alias;
  }

  /** Whether only names and identities change, so that a view is still that view. */
  boolean onlyRenames() {
    return false;
  }

  final Node rebuild(Node node) {
    if (node instanceof Column || node instanceof Literal || node instanceof Parameter) {
      return node;
    }
    boolean outer = changed;
    changed = onlyRenames();
    Node rebuilt =
        node instanceof Expression e
            ? expression(e)
            : node instanceof Source s ? source(s) : relation((Relation) node);
    Node result = changed ? rebuilt : node;
    changed = outer;
    return result;
  }

  private Expression expression(Expression node) {
    if (node instanceof Call e) {
      return new Call(e.routine(), children(e.arguments()));
    } else if (node instanceof Cast e) {
      return new Cast(child(e.operand()), e.sizedType());
    } else if (node instanceof And e) {
      return new And(children(e.operands()));
    } else if (node instanceof Or e) {
      return new Or(children(e.operands()));
    } else if (node instanceof Not e) {
      return new Not(child(e.operand()));
    } else if (node instanceof Is e) {
      return new Is(child(e.operand()), e.test());
    } else if (node instanceof Aggregate e) {
      return new Aggregate(
          e.routine(), children(e.arguments()), e.distinct(), keys(e.order()), child(e.filter()));
    } else if (node instanceof Case e) {
      return new Case(
          each(e.branches(), when -> new When(child(when.condition()), child(when.result()))),
          child(e.otherwise()));
    } else if (node instanceof InList e) {
      return new InList(child(e.operand()), children(e.values()));
    } else if (node instanceof Scalar e) {
      return new Scalar(child(e.query()));
    } else if (node instanceof Exists e) {
      return new Exists(child(e.query()));
    } else if (node instanceof Quantified e) {
      return new Quantified(children(e.operands()), e.symbol(), e.all(), child(e.query()));
    } else if (node instanceof WindowCall e) {
      return new WindowCall(
          e.routine(), children(e.arguments()), child(e.filter()), window(e.window()));
    } else if (node instanceof DistinctFrom e) {
      return new DistinctFrom(child(e.left()), child(e.right()));
    } else if (node instanceof ArrayTest e) {
      return new ArrayTest(child(e.operand()), e.operator(), e.all(), child(e.array()));
    } else if (node instanceof RowComparison e) {
      return new RowComparison(children(e.left()), e.symbol(), children(e.right()));
    } else if (node instanceof ArrayOf e) {
      return new ArrayOf(child(e.query()));
    }
    return new WholeRow(each(((WholeRow) node).columns(), column -> (Column) visit(column)));
  }

  private Source source(Source node) {
    if (node instanceof Scan s) {
      return new Scan(s.table(), alias(s.alias()), declare(s.columns()), s.hasHeirs());
    } else if (node instanceof Join s) {
      return new Join(s.kind(), child(s.left()), child(s.right()), child(s.condition()));
    } else if (node instanceof Derived s) {
      return new Derived(child(s.query()), alias(s.alias()), onlyRenames() ? s.view() : null);
    } else if (node instanceof CteScan s) {
      return new CteScan(id(s.cte()), alias(s.alias()), declare(s.columns()));
    }
    FunctionScan s = (FunctionScan) node;
    return new FunctionScan(
        children(s.functions()), s.ordinality(), alias(s.alias()), declare(s.columns()));
  }

  private Relation relation(Relation node) {
    if (node instanceof Select r) {
      List<Source> from = each(r.from(), this::child);
      return new Select(
          each(r.outputs(), output -> new Output(declared(output.column()), child(output.value()))),
          r.distinct(),
          children(r.distinctOn()),
          from,
          child(r.where()),
          each(r.groupingSets(), this::children),
          child(r.having()),
          keys(r.order()),
          new Limit(
              optional(r.limit().count()), optional(r.limit().offset()), r.limit().withTies()));
    } else if (node instanceof SetOperation r) {
      return new SetOperation(
          r.operator(), r.all(), child(r.left()), child(r.right()), declare(r.columns()));
    } else if (node instanceof With r) {
      return new With(
          each(
              r.ctes(),
              cte ->
                  new Cte(id(cte.id()), child(cte.query()), cte.recursive(), cte.materialized())),
          child(r.body()));
    }
    Values r = (Values) node;
    return new Values(each(r.rows(), this::children), declare(r.columns()));
  }

  private Window window(Window window) {
    Frame f = window.frame();
    return new Window(
        children(window.partition()),
        keys(window.order()),
        new Frame(
            f.unit(),
            f.start(),
            optional(f.startOffset()),
            f.end(),
            optional(f.endOffset()),
            f.exclusion()));
  }

  private List<SortKey> keys(List<SortKey> keys) {
    return each(keys, key -> key.withValue(child(key.value())));
  }

  private List<Column> declare(List<Column> columns) {
    return each(columns, this::declared);
  }

  private List<Expression> children(List<Expression> expressions) {
    return each(expressions, this::child);
  }

  private @Nullable Expression optional(@Nullable Expression expression) {
    return expression == null ? null : child(expression);
  }

  private Expression child(Expression expression) {
    return (Expression) visit(expression);
  }

  private Relation child(Relation relation) {
    return (Relation) visit(relation);
  }

  private Source child(Source source) {
    return (Source) visit(source);
  }

  private Node visit(Node child) {
    Node result = onChild.apply(child);
    changed |= result != child;
    return result;
  }

  /** The same list unless a child has changed, so that a mere walk copies nothing. */
  private <T> List<T> each(List<T> items, UnaryOperator<T> function) {
    List<T> results = null;
    for (int i = 0; i < items.size(); i++) {
      T result = function.apply(items.get(i));
      if (results == null && changed) {
        results = new ArrayList<>(items.subList(0, i));
      }
      if (results != null) {
        results.add(result);
      }
    }
    return results == null ? items : List.copyOf(results);
  }
}
