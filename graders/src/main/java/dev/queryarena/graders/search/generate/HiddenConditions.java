package dev.queryarena.graders.search.generate;

import static dev.queryarena.sql.model.Expressions.call;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Casts;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.syntax.SqlError;
import java.util.List;

/**
 * The conditions that functions hide. {@code LEAST(x, 500)} behaves otherwise once {@code x > 500},
 * and {@code LEFT(s, 30)} once {@code LENGTH(s) > 30}, so the search aims at those too.
 */
final class HiddenConditions {
  private static final Literal ZERO = Literal.of(0);

  private HiddenConditions() {}

  /** Where one of them reads the node's own value, it has a copy of the node. */
  static List<Expression> in(Expression node) {
    try {
      if (node instanceof Call call
          && !call.arguments().isEmpty()
          && call.is(call.routine().name())) {
        return inCall(new Call(call.routine(), call.arguments()));
      }
      return node instanceof Cast cast
          ? inCast(new Cast(cast.operand(), cast.sizedType()))
          : List.of();
    } catch (SqlError notForTheseTypes) {
      return List.of();
    }
  }

  private static List<Expression> inCall(Call call) {
    Expression first = call.argument(0);
    Expression second = call.argument(Math.min(1, call.arguments().size() - 1));
    Expression last = call.argument(call.arguments().size() - 1);
    return switch (call.routine().name()) {
      case "coalesce" -> List.of(new Is(first, Is.Test.NULL), call("=", first, last));
      case "nullif" -> List.of(call("=", first, last));
      case "greatest", "least" -> List.of(call("<", first, last));
      case "abs", "sign" -> List.of(call("<", first, ZERO));
      case "/", "div", "%", "mod" ->
          List.of(last instanceof Literal ? call("<", first, last) : call("=", last, ZERO));
      case "left", "right", "lpad", "rpad", "substr", "substring" ->
          call.arguments().stream()
              .filter(size -> size instanceof Literal && size.type().isInteger())
              .<Expression>map(size -> call(">", call("length", first), size))
              .toList();
      case "lower",
          "upper",
          "btrim",
          "ltrim",
          "rtrim",
          "round",
          "trunc",
          "floor",
          "ceil",
          "ceiling" ->
          List.of(call("=", call, first));
      case "date_trunc" -> List.of(call("=", call, second));
      case "replace", "translate", "split_part", "strpos", "position" ->
          List.of(call(">", call("strpos", first, second), ZERO));
      case "regexp_replace", "regexp_match", "regexp_substr" -> List.of(call("~", first, second));
      default -> List.of();
    };
  }

  private static List<Expression> inCast(Cast cast) {
    Expression operand = cast.operand();
    Type type = cast.type();
    if (!cast.sizedType().isSized() && Casts.isImplicit(operand.type(), type)) {
      return List.of();
    } else if (type.equals(Type.SMALLINT) || type.equals(Type.REAL)) {
      return List.of(call(">", operand, Literal.of(type.isInteger() ? Short.MAX_VALUE : 1 << 24)));
    } else if (type.isString()) {
      int length = cast.sizedType().precision();
      return length == 0
          ? List.of()
          : List.of(call(">", call("length", operand), Literal.of(length)));
    }
    return List.of(call("=", cast, operand));
  }
}
