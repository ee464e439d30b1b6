package dev.queryarena.graders.search.model;

import static dev.queryarena.graders.search.model.Term.call;
import static dev.queryarena.sql.SqlTree.orEmpty;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.queryarena.graders.search.model.Term.Call;
import dev.queryarena.graders.search.model.Term.Constant;
import dev.queryarena.sql.SqlFunctions;
import dev.queryarena.sql.SqlTree;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExtractExpression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.IntervalExpression;
import net.sf.jsqlparser.expression.JsonExpression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.TimezoneExpression;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.WindowDefinition;
import net.sf.jsqlparser.expression.WindowElement;
import net.sf.jsqlparser.expression.WindowOffset;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.create.table.ColDataType;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** Turns expressions into {@link Term}s. */
final class TermCompiler {
  private static final Splitter TYPE_PARTS =
      Splitter.on(CharMatcher.anyOf("(,)")).trimResults().omitEmptyStrings();

  private final PlanCompiler plans;
  private final ConditionCompiler conditions;
  private final Map<String, WindowDefinition> windows = new HashMap<>();

  TermCompiler(PlanCompiler plans) {
    this.plans = plans;
    this.conditions = new ConditionCompiler(plans, this);
  }

  void useWindows(List<WindowDefinition> named) {
    named.forEach(window -> windows.put(SqlText.name(window.getWindowName()), window));
  }

  /** A boolean expression, in which a bare column or function becomes a comparison. */
  Term condition(@Nullable Expression expression) {
    if (expression == null) {
      return Term.Constant.TRUE;
    }
    Term term = value(expression);
    boolean isCondition =
        term instanceof Constant
            || (term instanceof Term.Subquery subquery && subquery.exists())
            || (term instanceof Call call
                && (call.isAtom() || call.isJunction() || call.is("not") || call.is("istrue")));
    return isCondition ? term : call("=", term, Term.Constant.TRUE);
  }

  /** A constant number of rows. */
  long count(@Nullable Expression expression, long absent) {
    return expression != null
            && value(expression) instanceof Constant constant
            && Values.toNumber(constant.value()) instanceof Number number
        ? number.longValue()
        : absent;
  }

  /** The members of a row value, or else the one value. */
  List<Term> row(Expression expression) {
    Expression inner = SqlTree.unwrap(expression);
    if (inner instanceof Function call && SqlFunctions.name(call).equals("row")) {
      return values(call.getParameters());
    }
    return inner instanceof ExpressionList<?> list ? values(list) : List.of(value(inner));
  }

  List<Term> values(@Nullable List<? extends Expression> expressions) {
    return orEmpty(expressions).stream().map(this::value).toList();
  }

  Term value(Expression wrapped) {
    Expression expression = SqlTree.unwrap(wrapped);
    if (expression instanceof Column column && !SqlFunctions.readsClock(column)) {
      return column.getArrayConstructor() == null
          ? plans.column(column)
          : call("unknown", plans.column(column));
    }
    if (expression instanceof Select subquery) {
      return new Term.Subquery(plans.plan(subquery), false);
    }
    Term term = literal(expression);
    term = term == null ? conditions.compile(expression) : term;
    return term == null ? operation(expression) : term;
  }

  private static @Nullable Term literal(Expression expression) {
    if (expression instanceof LongValue || expression instanceof DoubleValue) {
      return new Constant(Values.toNumber(expression.toString()));
    }
    if (expression instanceof StringValue text) {
      return new Constant(text.getValue().replace("''", "'"));
    }
    if (expression instanceof BooleanValue truth) {
      return new Constant(truth.getValue());
    }
    if (expression instanceof DateTimeLiteralExpression literal) {
      Term text = new Constant(literal.getValue().replace("'", ""));
      return apply("cast", List.of(text, word(literal.getType().name())));
    }
    if (SqlFunctions.readsClock(expression) && SqlTree.children(expression).isEmpty()) {
      return new Constant(Times.clock(expression.toString().toLowerCase(Locale.ROOT)));
    }
    return expression instanceof NullValue ? Term.Constant.NULL : null;
  }

  private Term operation(Expression expression) {
    if (expression instanceof BinaryExpression binary) {
      return apply(
          binary.getStringExpression(),
          List.of(value(binary.getLeftExpression()), value(binary.getRightExpression())));
    }
    if (expression instanceof SignedExpression signed) {
      Term operand = value(signed.getExpression());
      return signed.getSign() == '-' ? apply("*", List.of(operand, new Constant(-1L))) : operand;
    }
    if (expression instanceof CastExpression cast && cast.getColDataType() != null) {
      return cast(value(cast.getLeftExpression()), cast.getColDataType());
    }
    if (expression instanceof ExtractExpression extract) {
      return apply("date_part", List.of(word(extract.getName()), value(extract.getExpression())));
    }
    if (expression instanceof IntervalExpression interval) {
      return interval(interval);
    }
    if (expression instanceof JsonExpression path) {
      return new Call("json", steps(path));
    }
    if (expression instanceof TimezoneExpression zoned) {
      return value(zoned.getLeftExpression());
    }
    if (expression instanceof TrimFunction trim) {
      return trim(trim);
    }
    if (expression instanceof CaseExpression choice) {
      return choice(choice);
    }
    if (expression instanceof AnalyticExpression call) {
      return analytic(call);
    }
    return expression instanceof Function call ? function(call) : opaque(expression);
  }

  /** The document and then its keys, which JSqlParser nests to the right. */
  private List<Term> steps(Expression expression) {
    if (!(expression instanceof JsonExpression path)) {
      return List.of(value(expression));
    }
    List<Term> steps = new ArrayList<>(steps(path.getExpression()));
    path.getIdentList().forEach(step -> steps.addAll(steps(step.getKey())));
    return steps;
  }

  private Term opaque(Expression expression) {
    List<Term> parts = new ArrayList<>();
    for (Object child : SqlTree.children(expression)) {
      if (child instanceof Expression part) {
        parts.add(value(part));
      }
    }
    return apply("unknown", parts);
  }

  private static Term cast(Term operand, ColDataType type) {
    if (!orEmpty(type.getArrayData()).isEmpty()) {
      return apply("unknown", List.of(operand));
    }
    List<Term> arguments = new ArrayList<>(List.of(operand));
    for (String part : TYPE_PARTS.split(type.toString())) {
      arguments.add(Values.toNumber(part) instanceof Long size ? new Constant(size) : word(part));
    }
    return apply("cast", arguments);
  }

  private Term interval(IntervalExpression interval) {
    Object amount =
        interval.getExpression() == null
            ? interval.getParameter().replace("'", "")
            : Evaluator.evaluate(value(interval.getExpression()));
    Object unit = Objects.toString(interval.getIntervalQualifier(), "");
    return apply("cast", List.of(new Constant(amount + " " + unit), word("interval")));
  }

  private Term trim(TrimFunction trim) {
    List<Term> arguments = new ArrayList<>();
    Stream.of(trim.getExpression(), trim.getFromExpression())
        .filter(Objects::nonNull)
        .forEach(
            part -> arguments.add(trim.isUsingFromKeyword() ? 0 : arguments.size(), value(part)));
    String side =
        switch (String.valueOf(trim.getTrimSpecification())) {
          case "LEADING" -> "ltrim";
          case "TRAILING" -> "rtrim";
          default -> "btrim";
        };
    return apply(side, arguments);
  }

  private Term choice(CaseExpression choice) {
    List<Term> parts = new ArrayList<>();
    Term subject =
        choice.getSwitchExpression() == null ? null : value(choice.getSwitchExpression());
    for (WhenClause clause : choice.getWhenClauses()) {
      Expression when = clause.getWhenExpression();
      parts.add(subject == null ? condition(when) : call("=", Hints.copy(subject), value(when)));
      parts.add(value(clause.getThenExpression()));
    }
    parts.add(
        choice.getElseExpression() == null
            ? Term.Constant.NULL
            : value(choice.getElseExpression()));
    return apply("case", parts);
  }

  private Term function(Function call) {
    String name = SqlFunctions.name(call);
    List<Term> arguments =
        values(
            call.getNamedParameters() == null ? call.getParameters() : call.getNamedParameters());
    if (SqlFunctions.isAggregate(call)) {
      Expression first = arguments.isEmpty() ? null : orEmpty(call.getParameters()).get(0);
      Term argument =
          first == null || first instanceof AllColumns ? Term.Constant.TRUE : arguments.get(0);
      List<Term> rest = new ArrayList<>(arguments);
      rest.addAll(sortKeys(call.getOrderByElements()));
      return new Term.Aggregate(
          name, call.isDistinct(), alongside(argument, rest.stream().skip(1).toList()));
    }
    if (name.equals("position") && arguments.size() == 2) {
      return apply("strpos", List.of(arguments.get(1), arguments.get(0)));
    }
    return apply(name, arguments);
  }

  private Term analytic(AnalyticExpression call) {
    Expression first = call.getExpression();
    Term argument =
        first == null || first instanceof AllColumns ? Term.Constant.TRUE : value(first);
    if (call.getFilterExpression() != null) {
      argument = call("case", condition(call.getFilterExpression()), argument, Term.Constant.NULL);
    }
    String named = call.getWindowName() == null ? "" : SqlText.name(call.getWindowName());
    WindowDefinition window = windows.getOrDefault(named, call.getWindowDefinition());
    List<Term> order = sortKeys(window.getOrderByElements());
    List<Term> rest = new ArrayList<>(sortKeys(call.getFuncOrderBy()));
    if (call.getDefaultValue() != null) {
      rest.add(value(call.getDefaultValue()));
    }
    if (!SqlFunctions.isWindow(call)) {
      rest.addAll(order);
      return new Term.Aggregate(
          SqlFunctions.name(call), call.isDistinct(), alongside(argument, rest));
    }
    long reach =
        SqlFunctions.name(call).equals("ntile") ? count(first, 0) : count(call.getOffset(), 0);
    List<Term> spans = new ArrayList<>();
    WindowElement frame = window.getWindowElement();
    for (WindowOffset end :
        frame == null ? List.<WindowOffset>of() : SqlTree.descendants(frame, WindowOffset.class)) {
      if (end.getExpression() != null && frame.getType() == WindowElement.Type.RANGE) {
        spans.add(value(end.getExpression()));
      } else {
        reach = Math.max(reach, count(end.getExpression(), 0));
      }
    }
    List<Term> partition = values(window.getPartitionBy());
    return new Term.Window(
        SqlFunctions.name(call), alongside(argument, rest), partition, order, reach, spans);
  }

  /** The value, with a note that the others are read too. */
  private static Term alongside(Term value, List<Term> others) {
    return others.isEmpty() ? value : call("hinted", value, new Call("unknown", others));
  }

  private List<Term> sortKeys(@Nullable List<OrderByElement> order) {
    return values(orEmpty(order).stream().map(OrderByElement::getExpression).toList());
  }

  private static Term word(String keyword) {
    return new Constant(keyword.replace("'", "").toLowerCase(Locale.ROOT));
  }

  private static Term apply(String name, List<Term> arguments) {
    Call call = new Call(name, arguments);
    if (arguments.stream().allMatch(Constant.class::isInstance)) {
      Object value = Evaluator.evaluate(call);
      return value == Values.UNKNOWN && !arguments.isEmpty() ? call : new Constant(value);
    }
    return Hints.around(call);
  }
}
