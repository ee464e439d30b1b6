package dev.queryarena.advisor.live;

import com.google.common.collect.Iterables;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.InList;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Parameter;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.RowComparison;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.syntax.SqlText;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the values of a statement's parameters, so that it is planned as a typical call
 * would be. A parameter that is compared with a column gets a value from the column's statistics: a
 * middling one for an equality, and one that keeps a fiftieth of the rows for a range. One of which
 * nothing is known stays a parameter, with its type.
 */
final class LikelyValues {
  private static final String VALUES =
      """
      SELECT coalesce(histogram_bounds::text, most_common_vals::text, '{}')::text[],
        histogram_bounds IS NOT NULL
      FROM pg_stats WHERE schemaname = ? AND tablename = ? AND attname = ? ORDER BY inherited DESC""";

  private static final double RANGE_SHARE = 0.02;

  private record Sample(List<String> values, boolean sorted) {}

  private final LiveSession session;
  private final LiveCatalog catalog;
  private final ColumnOrigins origins;
  private final Map<Integer, Type> types = new HashMap<>();
  private final Map<Integer, String> values = new HashMap<>();
  private final Set<Column> boundedBelow = new HashSet<>();
  private final Map<Column, Sample> samples = new HashMap<>();

  LikelyValues(LiveSession session, LiveCatalog catalog, Relation model) {
    this.session = session;
    this.catalog = catalog;
    this.origins = new ColumnOrigins(model);
    model.all(Node.class).forEach(this::visit);
  }

  /** The parameters that are left are numbered anew, since the server needs a type for each. */
  StatementText fill(StatementText statement) {
    Map<Integer, Integer> left = new HashMap<>();
    return statement.replacingParameters(
        number -> {
          String value =
              values.containsKey(number)
                  ? SqlText.literal(values.get(number))
                  : "$" + left.computeIfAbsent(number, unused -> left.size() + 1);
          Type type = types.get(number);
          return type == null
              ? value
              : "CAST(%s AS %s)".formatted(value, type.isUnknown() ? Type.TEXT : type);
        });
  }

  private void visit(Node node) {
    if (node instanceof Parameter parameter) {
      types.putIfAbsent(parameter.number(), parameter.type());
      if (parameter.type().equals(Type.INTERVAL)) {
        suppose(parameter, "1 day");
      }
    } else if (node instanceof Select select) {
      suppose(select.limit().count(), "10");
      suppose(select.limit().offset(), "0");
    } else if (node instanceof Call call && Expressions.isComparison(call)) {
      String symbol = call.routine().name();
      compared(call.argument(0), symbol, call.argument(1));
      compared(call.argument(1), Expressions.mirrored(symbol), call.argument(0));
    } else if (node instanceof Call call && call.is("-") && call.type().equals(Type.DATE)) {
      suppose(call.argument(1), "1");
    } else if (node instanceof RowComparison rows) {
      IntStream.range(0, rows.left().size())
          .forEach(i -> compared(rows.left().get(i), rows.symbol(), rows.right().get(i)));
    } else if (node instanceof InList in) {
      for (int i = 0; i < in.values().size(); i++) {
        supposeAt(in.operand(), 0.5 + 0.5 * i / in.values().size(), in.values().get(i));
      }
    }
  }

  private void compared(Expression side, String symbol, Expression value) {
    if (symbol.equals("=") || symbol.equals("<>")) {
      // What a query leaves out is usually the commonest value.
      supposeAt(side, symbol.equals("=") ? 0.5 : 0, value);
    } else if (column(side).filter(column -> sample(column).sorted()).isPresent()) {
      Column column = column(side).orElseThrow();
      if (symbol.startsWith(">") && Conversions.withoutImplicitCasts(value) instanceof Parameter) {
        boundedBelow.add(column);
        supposeAt(side, 1 - RANGE_SHARE, value);
      } else if (symbol.startsWith("<")) {
        supposeAt(side, boundedBelow.contains(column) ? 1 : RANGE_SHARE, value);
      }
    }
  }

  private void supposeAt(Expression side, double place, Expression value) {
    if (Conversions.withoutImplicitCasts(value) instanceof Parameter) {
      column(side)
          .map(column -> sample(column).values())
          .filter(known -> !known.isEmpty())
          .ifPresent(
              known ->
                  suppose(
                      value, known.get(Math.min((int) (place * known.size()), known.size() - 1))));
    }
  }

  private void suppose(@Nullable Expression place, String value) {
    if (place != null && Conversions.withoutImplicitCasts(place) instanceof Parameter parameter) {
      values.putIfAbsent(parameter.number(), value);
    }
  }

  private Optional<Column> column(Expression side) {
    return Conversions.withoutImplicitCasts(origins.trace(side)) instanceof Column column
            && !column.type().isArray()
            && origins.scanOf(column).flatMap(catalog::table).isPresent()
        ? Optional.of(column)
        : Optional.empty();
  }

  private Sample sample(Column column) {
    LiveTable table = origins.scanOf(column).flatMap(catalog::table).orElseThrow();
    return samples.computeIfAbsent(
        column,
        unused ->
            Iterables.getFirst(
                session.lookup(
                    VALUES,
                    row -> new Sample(CatalogReader.texts(row, 1), row.getBoolean(2)),
                    table.schema(),
                    table.name(),
                    origins.declaration(column).name()),
                new Sample(List.of(), false)));
  }
}
