package dev.queryarena.graders.prove;

import static dev.queryarena.graders.prove.Expr.NULL;

import com.google.common.base.CharMatcher;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.analysis.Effects;
import dev.queryarena.sql.eval.Evaluator;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.value.CannotTell;
import dev.queryarena.sql.value.SqlFailure;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Literals, and the expressions that the evaluator can work out once and for all. */
final class ConstantTranslator {
  private static final Set<String> SAFE_ON_TEXT = Set.of("||", "length", "substring", "substr");

  private ConstantTranslator() {}

  static Meaning of(Literal literal) {
    Type type = literal.type();
    Object value = literal.value();
    if (value == null) {
      return Meaning.plain(NULL);
    } else if (value instanceof Long whole) {
      return Meaning.plain(Expr.of(whole));
    } else if (value instanceof BigDecimal decimal
        && Math.abs(decimal.scale()) <= Encoding.MOST_DIGITS) {
      return new Meaning(Expr.of(decimal), Expr.of(Math.max(0, decimal.scale())));
    } else if (value instanceof Double floating && Double.isFinite(floating)) {
      double exact = type.equals(Type.REAL) ? (double) floating.floatValue() : floating;
      return new Meaning(Expr.of(new BigDecimal(exact)), Expr.of(type.name() + floating));
    } else if (value instanceof Boolean truth) {
      return Meaning.plain(Expr.of(truth));
    } else if (value instanceof LocalDate date && isOrdinary(date)) {
      return Meaning.plain(Expr.of(Encoding.micros(date.atStartOfDay())));
    } else if (value instanceof LocalDateTime moment && isOrdinary(moment.toLocalDate())) {
      return Meaning.plain(Expr.of(Encoding.micros(moment)));
    } else if (value instanceof String text) {
      if (Encoding.isText(type) || type.isUnknown()) {
        return Meaning.plain(Expr.of(text));
      } else if (type.equals(Type.CHAR)) {
        return new Meaning(Expr.of(CharMatcher.is(' ').trimTrailingFrom(text)), Expr.of(text));
      } else if (type.kind() == ColumnType.Kind.ENUM && type.labels().contains(text)) {
        return Meaning.plain(Expr.of(type.labels().indexOf(text)));
      }
    }
    return ScalarTranslator.shaped(
        Symbol.plain(type.name() + " '" + value).of(), ColumnType.of(type));
  }

  /** The expression's value, if it has one that no row, setting or collation bears on. */
  static Optional<Meaning> folded(Expression expression, Schema schema) {
    Type type = expression.type();
    boolean simple =
        Encoding.isExactNumber(type) || Encoding.isLocalMoment(type) || Encoding.isText(type);
    if (!simple || !isConstant(expression) || !isTimeless(expression)) {
      return Optional.empty();
    }
    try {
      Object value =
          Evaluator.exact(schema)
              .formula(expression, List.of())
              .value(Snapshot.empty(schema), List.of());
      return Optional.of(of(new Literal(type, value)));
    } catch (CannotTell doubt) {
      return Optional.empty();
    } catch (SqlFailure failure) {
      throw new Unprovable("a constant fails");
    }
  }

  /** Whether its value is the same at any time and in any time zone. */
  static boolean isTimeless(Expression expression) {
    return !Effects.readsClock(expression)
        && expression.all(Expression.class).stream()
            .noneMatch(
                part ->
                    part instanceof Call call
                        ? call.routine().has(Trait.STABLE) || call.routine().has(Trait.USER_DEFINED)
                        : part instanceof Cast cast && (isZoned(cast) || isZoned(cast.operand())));
  }

  private static boolean isZoned(Expression expression) {
    return expression.type().equals(Type.TIMESTAMPTZ) || expression.type().equals(Type.TIMETZ);
  }

  private static boolean isConstant(Expression expression) {
    if (expression instanceof Call call) {
      return call.arguments().stream().allMatch(ConstantTranslator::isConstant)
          && !call.routine().has(Trait.SET)
          && (SAFE_ON_TEXT.contains(call.routine().name())
              || call.routine().parameters().stream().noneMatch(Type::isString));
    }
    return expression instanceof Literal
        || (expression instanceof Cast cast && isConstant(cast.operand()));
  }

  /** The infinities are held as dates far outside these years. */
  private static boolean isOrdinary(LocalDate date) {
    return date.getYear() >= 1 && date.getYear() <= 9_999;
  }
}
