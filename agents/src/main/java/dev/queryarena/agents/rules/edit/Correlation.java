package dev.queryarena.agents.rules.edit;

import static dev.queryarena.agents.rules.edit.Edits.concat;
import static dev.queryarena.agents.rules.edit.Edits.hasSubquery;
import static dev.queryarena.agents.rules.edit.Edits.readsAny;
import static dev.queryarena.agents.rules.edit.Edits.readsOnly;

import com.google.common.collect.Streams;
import dev.queryarena.sql.analysis.Comparison;
import dev.queryarena.sql.analysis.Ties;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Limit;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A subquery that depends on the rows around it through equalities in WHERE, if at all, and that
 * cannot fail on rows that none of them asks for.
 *
 * @param rows the subquery without these equalities, and with their inner sides as its last outputs
 */
public record Correlation(FlatSelect rows, List<Expression> outerKeys) {
  public static Optional<Correlation> of(FlatSelect subquery) {
    Select select = subquery.select();
    List<Column> own = select.inputs();
    List<Output> outputs = new ArrayList<>(select.outputs());
    List<Expression> outerKeys = new ArrayList<>();
    List<Expression> filters = new ArrayList<>();
    for (Expression condition : subquery.where()) {
      Optional<Comparison> link = link(condition, own);
      link.ifPresent(equality -> outputs.add(Output.of("key", equality.left())));
      link.ifPresentOrElse(
          equality -> outerKeys.add(equality.right()), () -> filters.add(condition));
    }
    FlatSelect rows = subquery.with(select.withOutputs(outputs)).withWhere(filters);
    return rows.isCorrelated()
            || rows.tables().isEmpty()
            || rows.canFail(concat(subquery.where(), concat(select.from(), select.aggregates())))
        ? Optional.empty()
        : Optional.of(new Correlation(rows, outerKeys));
  }

  /** The condition as an equality of a value of these columns with one of the rows around them. */
  public static Optional<Comparison> link(Expression condition, List<Column> own) {
    return Comparison.equalities(List.of(condition)).stream()
        .filter(link -> readsOnly(link.left(), own) && !readsAny(link.right(), own))
        .filter(link -> !Nodes.freeColumns(link.right()).isEmpty() && !hasSubquery(condition))
        .findFirst();
  }

  /** Whether it takes the first row of an order in which ties cannot change its value. */
  public static boolean picksOneRow(FlatSelect subquery) {
    Select select = subquery.select();
    return subquery.isRowByRow()
        && select.limit().equals(Limit.of(1))
        && !select.order().isEmpty()
        && !subquery.canFail(select.results())
        && !Ties.atLimit(select, subquery.facts());
  }

  public List<Expression> innerKeys() {
    List<Expression> values = rows.values();
    return values.subList(values.size() - outerKeys.size(), values.size());
  }

  /** The equalities, each with what the function makes of its inner side on the left. */
  public List<Expression> links(UnaryOperator<Expression> inner) {
    return Streams.<Expression, Expression, Expression>zip(
            innerKeys().stream().map(inner),
            outerKeys.stream(),
            (own, outer) -> Expressions.call("=", own, outer))
        .toList();
  }

  public Optional<Correlation> alignedTo(FlatSelect model) {
    return rows.alignedTo(model).map(aligned -> new Correlation(aligned, outerKeys));
  }
}
