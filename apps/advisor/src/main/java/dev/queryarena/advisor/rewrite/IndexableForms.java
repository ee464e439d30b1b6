package dev.queryarena.advisor.rewrite;

import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.function.Casts;
import dev.queryarena.sql.model.And;
import dev.queryarena.sql.model.ArrayTest;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Or;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.print.SqlPrinter;
import java.time.LocalDate;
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
  private static final String DAYS =
      "An index on a timestamp serves a range, and not its date or month.";
  private static final Set<String> UNITS = Set.of("hour", "day", "week", "month", "year");

  /**
   * A rewrite.
   *
   * @param filters the new conditions, as SQL
   */
  public record Form(Query query, String explanation, List<String> filters) {}

  private final Set<String> explanations = new LinkedHashSet<>();
  private final List<String> filters = new ArrayList<>();

  private IndexableForms() {}

  public static Optional<Form> of(Relation model, Schema schema) {
    IndexableForms forms = new IndexableForms();
    Query query = Query.of(Nodes.transform(model, forms::step), schema);
    return forms.filters.isEmpty()
        ? Optional.empty()
        : Optional.of(new Form(query, String.join(" ", forms.explanations), forms.filters));
  }

  private Node step(Node node) {
    if (!(node instanceof Select select)) {
      return node;
    }
    int before = filters.size();
    Expression where = filter(select.where());
    return filters.size() == before ? select : select.withWhere(where);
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
              range(call.argument(0), symbol, call.argument(1))
                  .or(
                      () ->
                          range(call.argument(1), Expressions.mirrored(symbol), call.argument(0))),
              DAYS)
          .orElse(condition);
    }
    return condition;
  }

  private Optional<Expression> noted(Optional<Expression> rewritten, String explanation) {
    rewritten.ifPresent(
        filter -> {
          explanations.add(explanation);
          filters.add(SqlPrinter.print(filter));
        });
    return rewritten;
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

  /** The equality stays, since the value may be the start of no period. */
  private static Optional<Expression> period(Call truncated, Expression start) {
    if (!(truncated.argument(0) instanceof Literal unit
            && UNITS.contains(String.valueOf(unit.value())))
        || !(truncated.argument(1) instanceof Column moment)
        || truncated.arguments().size() > 2
        || moment.type().equals(Type.INTERVAL)
        || !Nodes.freeColumns(start).isEmpty()) {
      return Optional.empty();
    }
    Expression end = Expressions.call("+", start, new Literal(Type.INTERVAL, "1 " + unit.value()));
    return Optional.of(
        Expressions.and(
            Expressions.call(">=", moment, start),
            Expressions.call("<=", moment, end),
            Expressions.call("=", truncated, start)));
  }

  private static Expression dayAfter(Expression day) {
    if (day instanceof Literal date
        && date.value() instanceof LocalDate known
        && known.getYear() > 0
        && known.getYear() < 9999) {
      return new Literal(Type.DATE, known.plusDays(1));
    }
    return day instanceof Call call
            && call.is("-")
            && call.argument(1) instanceof Literal days
            && days.value() instanceof Long count
            && count > 1
        ? Expressions.call("-", call.argument(0), Literal.of(count - 1))
        : Expressions.call("+", day, Literal.of(1));
  }

  private static Optional<Expression> range(Expression side, String symbol, Expression day) {
    if (side instanceof Call call && call.is("date_trunc") && symbol.equals("=")) {
      return period(call, day);
    }
    if (!(side instanceof Cast cast && cast.operand() instanceof Column moment)
        || !cast.type().equals(Type.DATE)
        || !List.of(Type.TIMESTAMP, Type.TIMESTAMPTZ).contains(moment.type())
        || !day.type().equals(Type.DATE)
        || !Nodes.freeColumns(day).isEmpty()) {
      return Optional.empty();
    }
    Expression next = dayAfter(day);
    return Optional.ofNullable(
        switch (symbol) {
          case "=" ->
              Expressions.and(
                  Expressions.call(">=", moment, day), Expressions.call("<", moment, next));
          case ">=", "<" -> Expressions.call(symbol, moment, day);
          case ">" -> Expressions.call(">=", moment, next);
          case "<=" -> Expressions.call("<", moment, next);
          default -> null;
        });
  }
}
