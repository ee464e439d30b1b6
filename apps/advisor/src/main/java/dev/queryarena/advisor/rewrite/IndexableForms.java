package dev.queryarena.advisor.rewrite;

import dev.queryarena.advisor.live.LiveCatalog;
import dev.queryarena.advisor.live.StatementText;
import dev.queryarena.advisor.live.Subject;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.function.Casts;
import dev.queryarena.sql.model.And;
import dev.queryarena.sql.model.ArrayTest;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.DistinctFrom;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Join;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Not;
import dev.queryarena.sql.model.Or;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.print.SqlPrinter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Rewrites filters that no index can serve into forms that one can. They are no faster without the
 * index, which is why the rule rewriter leaves them alone.
 */
public final class IndexableForms {
  private static final String ARRAYS = "A GIN index serves @>, and not = ANY.";
  private static final String TIMES =
      "An index on a time serves a range of it, and not what is computed from it.";
  private static final String EQUALS = "An index serves =, and not IS NOT DISTINCT FROM.";

  /**
   * A rewrite.
   *
   * @param filters the new conditions, as SQL
   */
  public record Form(String sql, String explanation, List<String> filters) {}

  private final Set<String> explanations = new LinkedHashSet<>();
  final List<String> filters = new ArrayList<>();
  private final Relation rewritten;

  IndexableForms(Relation model) {
    rewritten = Nodes.transform(model, this::step);
  }

  public static Optional<Form> of(Subject subject) {
    return subject.model().flatMap(model -> of(model, subject));
  }

  private static Optional<Form> of(Relation model, Subject subject) {
    IndexableForms forms = new IndexableForms(model);
    if (forms.filters.isEmpty()) {
      return Optional.empty();
    }
    LiveCatalog catalog = subject.catalog();
    String sql = catalog.forServer(Query.of(forms.rewritten, catalog.schema())).text();
    // The model lists the columns, and the application counts on a star to follow its table.
    if (model instanceof Select select
        && select.leaves().size() == 1
        && subject.rows().token(1).is("*")
        && subject.rows().token(2).is("from")) {
      sql = new StatementText(sql).selectingAll().text();
    }
    return Optional.of(new Form(sql, String.join(" ", forms.explanations), forms.filters));
  }

  private Node step(Node node) {
    int before = filters.size();
    Node changed = node;
    if (node instanceof Select select) {
      changed = select.withWhere(filter(select.where()));
    } else if (node instanceof Join join) {
      changed = new Join(join.kind(), join.left(), join.right(), filter(join.condition()));
    }
    return filters.size() == before ? node : changed;
  }

  /** Outside NOT, a filter need only be true for the same rows: false is as good as NULL. */
  private Expression filter(Expression condition) {
    if (condition instanceof And and) {
      return Expressions.and(and.operands().stream().map(this::filter).toList());
    } else if (condition instanceof Or or) {
      return Expressions.or(or.operands().stream().map(this::filter).toList());
    } else if (condition instanceof ArrayTest test && !test.all() && test.operator().is("=")) {
      return noted(membership(test), ARRAYS).orElse(condition);
    } else if (condition instanceof Call call && Expressions.isComparison(call)) {
      String symbol = call.routine().name();
      return noted(
              TimeRanges.of(call.argument(0), symbol, call.argument(1))
                  .or(
                      () ->
                          TimeRanges.of(
                              call.argument(1), Expressions.mirrored(symbol), call.argument(0))),
              TIMES)
          .orElse(condition);
    } else if (condition instanceof Not not
        && not.operand() instanceof DistinctFrom test
        && Conversions.withoutImplicitCasts(test.right()) instanceof Literal constant
        && !constant.isNull()) {
      return noted(Optional.of(Expressions.call("=", test.left(), test.right())), EQUALS)
          .orElse(condition);
    }
    return condition;
  }

  private Optional<Expression> noted(Optional<Expression> form, String explanation) {
    form.ifPresent(
        filter -> {
          explanations.add(explanation);
          filters.add(SqlPrinter.print(filter));
        });
    return form;
  }

  private static Optional<Expression> membership(ArrayTest test) {
    if (!(Conversions.withoutImplicitCasts(test.array()) instanceof Column array)
        || !Nodes.freeColumns(test.operand()).isEmpty()) {
      return Optional.empty();
    }
    Type element = array.type().element();
    Type given = test.operand().type();
    // PostgreSQL compares varchar as text.
    return (Casts.isImplicit(given, element) && !element.isString())
            || given.equals(element)
            || (given.equals(Type.TEXT) && element.equals(Type.VARCHAR))
        ? Optional.of(
            Expressions.call("@>", array, Expressions.array(element, List.of(test.operand()))))
        : Optional.empty();
  }
}
