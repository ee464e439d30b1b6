package dev.queryarena.graders.search.mutate;

import static dev.queryarena.sql.model.Expressions.call;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.And;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.DistinctFrom;
import dev.queryarena.sql.model.Exists;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.InList;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Or;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** What a careless rewrite might put in the place of an expression. */
final class ExpressionMistakes {
  private static final Map<String, String> NEAR_OPERATORS =
      Map.of("<", "<=", "<=", "<", ">", ">=", ">=", ">", "~~", "~~*", "~~*", "~~");
  private static final Map<String, List<String>> OTHER_OPERATORS =
      Map.of(
          "=", List.of("<=", ">="),
          "<>", List.of("<", ">"),
          "+", List.of("-"),
          "-", List.of("+"),
          "*", List.of("+"));

  /** Functions whose first argument is nearly as good as their result. */
  private static final Set<String> ADJUSTING =
      Set.of(
          "abs btrim ceil coalesce floor greatest least left lower nullif replace round upper"
              .split(" "));

  private final Expression node;
  private final Consumer<Supplier<Expression>> mistakes;

  ExpressionMistakes(Expression node, Consumer<Supplier<Expression>> mistakes) {
    this.node = node;
    this.mistakes = mistakes;
  }

  /** Those that only the right rows expose. */
  void subtle() {
    if (node instanceof And and) {
      withoutEach(and.operands(), Expressions::and);
    } else if (node instanceof Or or) {
      withoutEach(or.operands(), Expressions::or);
    } else if (node instanceof InList in && in.values().size() > 1) {
      withoutEach(in.values(), rest -> new InList(in.operand(), rest));
    } else if (node instanceof DistinctFrom test) {
      add(() -> call("<>", test.left(), test.right()));
    } else if (node instanceof Is || node instanceof Exists) {
      add(() -> Literal.TRUE);
      add(() -> Literal.FALSE);
    } else if (node instanceof Cast cast && cast.sizedType().isSized()) {
      add(cast::operand);
    } else if (node instanceof Call call && call.is(call.routine().name())) {
      subtle(call, call.routine().name());
    }
  }

  /** Those that change an operator or a constant. */
  void blatant() {
    if (node instanceof Call call && call.arguments().size() == 2) {
      for (String other : OTHER_OPERATORS.getOrDefault(call.routine().name(), List.of())) {
        add(() -> call(other, call.arguments()));
      }
    } else if (node instanceof Literal literal && literal.value() instanceof Long whole) {
      add(() -> Literal.of(whole + 1));
      add(() -> Literal.of(whole - 1));
    } else if (node instanceof Literal literal && literal.value() instanceof BigDecimal number) {
      add(() -> new Literal(Type.NUMERIC, number.add(number.ulp())));
      add(() -> new Literal(Type.NUMERIC, number.subtract(number.ulp())));
    }
  }

  private void subtle(Call call, String name) {
    if (NEAR_OPERATORS.containsKey(name)) {
      add(() -> call(NEAR_OPERATORS.get(name), call.arguments()));
    }
    if (ADJUSTING.contains(name)) {
      add(() -> call.argument(0));
    } else if (call.is("/") && call.type().isInteger()) {
      // Converted back to an integer, the exact quotient is rounded instead of cut.
      add(() -> call("/", Conversions.convert(call.argument(0), Type.NUMERIC), call.argument(1)));
    } else if (call.is("/")) {
      add(() -> call("trunc", call));
    } else if (call.is("~~") || call.is("~~*")) {
      Expression pattern = call.argument(1);
      Literal any = Literal.untyped("%");
      add(() -> call(name, call.argument(0), call("||", any, pattern)));
      add(() -> call(name, call.argument(0), call("||", pattern, any)));
      add(() -> call(name, call.argument(0), call("ltrim", pattern, any)));
      add(() -> call(name, call.argument(0), call("rtrim", pattern, any)));
    }
    for (int i = 0; i < call.arguments().size(); i++) {
      if (call.argument(i) instanceof Cast cast && !cast.operand().type().isUnknown()) {
        List<Expression> uncast = new ArrayList<>(call.arguments());
        uncast.set(i, cast.operand());
        add(() -> call(name, uncast));
      }
    }
  }

  private void withoutEach(List<Expression> parts, Function<List<Expression>, Expression> joined) {
    // Each mutant copies the list, and a long one is thinned out anyway.
    for (int i = 0; i < parts.size(); i += 1 + parts.size() / 100) {
      List<Expression> rest = new ArrayList<>(parts);
      rest.remove(i);
      add(() -> joined.apply(rest));
    }
  }

  private void add(Supplier<Expression> mistake) {
    mistakes.accept(mistake);
  }
}
