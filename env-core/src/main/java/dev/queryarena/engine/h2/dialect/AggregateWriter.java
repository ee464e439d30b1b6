package dev.queryarena.engine.h2.dialect;

import static dev.queryarena.engine.h2.dialect.H2Types.cast;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Catalog;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Frame;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Subquery;
import dev.queryarena.sql.model.Window;
import dev.queryarena.sql.model.WindowCall;
import dev.queryarena.sql.syntax.SqlText;
import dev.queryarena.sql.value.Interval;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes aggregates and window functions. */
final class AggregateWriter {
  private static final Set<String> RANKING =
      Set.of(
          "row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile", "lag", "lead");

  private static final Set<String> LISTING = Set.of("array_agg", "jsonb_agg");

  private final ExpressionWriter expressions;
  private final RoutineCalls routines;

  AggregateWriter(ExpressionWriter expressions, RoutineCalls routines) {
    this.expressions = expressions;
    this.routines = routines;
  }

  String window(WindowCall call) {
    Window window = call.window();
    String name = call.routine().name();
    if (name.equals("string_agg")) {
      return expressions.write(joined(call));
    }
    String over =
        " OVER ("
            + (window.partition().isEmpty()
                ? ""
                : "PARTITION BY " + expressions.keys(window.partition()));
    boolean framed = !RANKING.contains(name) && !window.frame().equals(Frame.DEFAULT);
    if (!window.order().isEmpty()) {
      over +=
          " ORDER BY "
              + ExpressionWriter.sortKeys(
                  window.order(), key -> unfolded(measured(key, window.frame())));
    } else if (framed || (RANKING.contains(name) && !name.equals("row_number"))) {
      over += " ORDER BY " + unfolded(Literal.TRUE);
    }
    over += (framed ? frame(window.frame()) : "") + ")";
    if (call.routine().has(Trait.AGGREGATE)) {
      BeyondH2.unless(
          !LISTING.contains(name) || !isGatheredBackwards(window.frame()),
          "the order of a frame that starts later and has no end");
      return aggregate(
          new Aggregate(call.routine(), call.arguments(), false, List.of(), call.filter()), over);
    }
    BeyondH2.unless(
        !framed || !window.frame().mayStrayToCurrentRow(),
        "PostgreSQL's way with ties outside a frame");
    String text = name + "(" + expressions.list(call.arguments()) + ")" + over;
    return name.equals("ntile") ? cast(text, call.type()) : text;
  }

  /** In a subquery, H2's own LISTAGG sorts its window by the wrong values. */
  private static Expression joined(WindowCall call) {
    Expression text = call.arguments().get(0);
    if (!(call.arguments().get(1) instanceof Literal separator && call.type().equals(Type.TEXT))) {
      throw new BeyondH2("this string_agg over a window");
    }
    Routine listing = Expressions.call("array_agg", text).routine();
    Expression filter = Expressions.and(call.filter(), new Is(text, Is.Test.NOT_NULL));
    return Expressions.call(
        "array_to_string",
        new WindowCall(listing, List.of(text), filter, call.window()),
        new Literal(Type.TEXT, Objects.toString(separator.value(), "")));
  }

  private static boolean isGatheredBackwards(Frame frame) {
    return frame.start() != Frame.Edge.UNBOUNDED_PRECEDING
        && frame.end() == Frame.Edge.UNBOUNDED_FOLLOWING
        && frame.exclusion() == Frame.Exclusion.NO_OTHERS;
  }

  /** H2 finds the edge of a RANGE in the key's own type, where it may be rounded or overflow. */
  private static Expression measured(Expression key, Frame frame) {
    if (frame.unit() != Frame.Unit.RANGE
        || (frame.startOffset() == null && frame.endOffset() == null)) {
      return key;
    }
    BeyondH2.unless(!key.type().equals(Type.TIME), "a RANGE of times that stops at midnight");
    return Conversions.convert(
        key,
        switch (key.type().kind()) {
          case SMALLINT, INTEGER, BIGINT -> Type.NUMERIC;
          case REAL -> Type.DOUBLE;
          case DATE -> Type.TIMESTAMP;
          default -> key.type();
        });
  }

  /** H2 drops a constant key, and then misses the ORDER BY that it requires. */
  private String unfolded(Expression key) {
    return Nodes.freeColumns(key).isEmpty() && key.all(Aggregate.class).isEmpty()
        ? "COALESCE(" + routines.typed("@unset", key.type()) + ", " + expressions.key(key) + ")"
        : expressions.key(key);
  }

  private String frame(Frame frame) {
    return " %s BETWEEN %s AND %s EXCLUDE %s"
        .formatted(
            frame.unit(),
            edge(frame.start(), frame.startOffset()),
            edge(frame.end(), frame.endOffset()),
            frame.exclusion().name().replace('_', ' '));
  }

  private String edge(Frame.Edge edge, @Nullable Expression offset) {
    String words = edge.name().replace('_', ' ');
    if (offset == null) {
      return words;
    } else if (offset.type().isNumeric()) {
      return expressions.write(offset) + " " + words;
    }
    Interval span =
        offset instanceof Literal literal && literal.value() instanceof String text
            ? Interval.parse(text)
            : null;
    if (span == null || (span.months() != 0 && (span.days() != 0 || span.micros() != 0))) {
      throw new BeyondH2("this offset of a window's frame");
    }
    return span.months() != 0
        ? "INTERVAL '%d' MONTH %s".formatted(span.months(), words)
        : "INTERVAL '%s' SECOND %s"
            .formatted(BigDecimal.valueOf(span.span(), 6).toPlainString(), words);
  }

  String aggregate(Aggregate call, String over) {
    String name = call.routine().name();
    BeyondH2 lacking = new BeyondH2("the aggregate " + name + call.routine().parameters());
    String distinct = call.distinct() ? "DISTINCT " : "";
    String order = ExpressionWriter.sortKeys(call.order(), expressions::key);
    String within = order.isEmpty() ? "" : " WITHIN GROUP (ORDER BY " + order + ")";
    String tail =
        (call.filter().equals(Literal.TRUE)
                ? ""
                : " FILTER (WHERE " + expressions.write(call.filter()) + ")")
            + over;
    if (name.equals("count")) {
      return "COUNT(" + distinct + counted(call) + ")" + tail;
    } else if (call.routine().parameters().equals(List.of(Type.INTERVAL))
        && IntervalTotals.NAMES.contains(name)
        && !call.distinct()) {
      return "interval_totals(%s, '%s')%s"
          .formatted(expressions.list(call.arguments()), name, tail);
    } else if (!call.routine().is(name)
        || (!call.routine().parameters().stream().allMatch(H2Types::isOrdered)
            && (call.distinct()
                || !List.of("any_value", "array_agg", "jsonb_agg").contains(name)))) {
      throw lacking;
    }
    List<Expression> arguments = call.arguments();
    Type type = call.type();
    return switch (name) {
      case "avg", "variance", "var_samp", "var_pop", "stddev", "stddev_samp", "stddev_pop" ->
          moments(call, distinct, tail);
      case "sum" -> {
        String sum = "SUM(" + distinct + expressions.list(arguments) + ")" + tail;
        yield type.isFloat() ? cast(sum, type) : sum;
      }
      case "min", "max", "any_value", "bool_and", "bool_or", "every", "bit_and", "bit_or" ->
          name + "(" + distinct + expressions.key(arguments.get(0)) + ")" + tail;
      case "mode", "percentile_disc" ->
          name + "(" + expressions.list(arguments) + ")" + within + tail;
      case "percentile_cont", "corr", "covar_pop", "covar_samp", "regr_slope", "regr_intercept" ->
          cast(name + "(" + expressions.list(arguments) + ")" + within + tail, type);
      case "string_agg" -> {
        if (!(arguments.get(1) instanceof Literal separator)) {
          throw lacking;
        }
        yield "LISTAGG(%s%s, %s)%s%s"
            .formatted(
                distinct,
                expressions.write(arguments.get(0)),
                SqlText.literal(Objects.toString(separator.value(), "")),
                within,
                tail);
      }
      case "array_agg", "jsonb_agg" -> {
        Type element = arguments.get(0).type();
        String members =
            distinct
                + expressions.padded(arguments.get(0))
                + (order.isEmpty() ? "" : " ORDER BY " + order);
        String array = routines.array("ARRAY_AGG(" + members + ")" + tail, element);
        yield type.isArray()
            ? array
            : routines.call(Catalog.resolve("to_jsonb", List.of(element.array())), List.of(array));
      }
      default -> throw lacking;
    };
  }

  /**
   * An average or variance from sums, to PostgreSQL's last digit. H2's own, in doubles, serves
   * where that would run a subquery twice.
   */
  private String moments(Aggregate call, String distinct, String tail) {
    String name = call.routine().name();
    Expression argument = call.arguments().get(0);
    boolean average = call.is("avg");
    if (call.type().isFloat()
        || (call.distinct() && !average)
        || !argument.all(Subquery.class).isEmpty()) {
      String inexact =
          cast(name + "(" + distinct + expressions.write(argument) + ")" + tail, Type.DOUBLE);
      return call.type().isFloat()
          ? inexact
          : routines.conversion(inexact, Type.DOUBLE, call.sizedType());
    }
    String value = expressions.write(argument);
    Expression wide = Conversions.convert(argument, Type.NUMERIC);
    return routines.write(
        PostgresRoutines.MOMENTS,
        List.of(
            SqlText.literal(name),
            "COUNT(" + distinct + value + ")" + tail,
            "SUM(" + distinct + value + ")" + tail,
            average
                ? "0"
                : "SUM(" + expressions.write(Expressions.call("*", wide, wide)) + ")" + tail));
  }

  private String counted(Aggregate count) {
    if (count.arguments().isEmpty()) {
      return "*";
    } else if (count.arguments().get(0) instanceof Call row && row.is("row")) {
      return "ROW(" + expressions.keys(row.arguments()) + ")";
    }
    if (count.arguments().get(0) instanceof Literal literal && literal.isNull()) {
      // H2 would fold the count to 0, and divide by that where there is no group.
      return unfolded(Literal.nullOf(Type.INTEGER));
    }
    return count.distinct()
        ? expressions.keys(count.arguments())
        : expressions.list(count.arguments());
  }
}
