package dev.queryarena.graders.prove;

import com.google.common.base.CharMatcher;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.value.Interval;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The functions of dates and text that rewriters trade for each other. */
final class KnownFunctions {
  private static final CharMatcher WILDCARD = CharMatcher.anyOf("%_\\");

  private KnownFunctions() {}

  /** Null if nothing is known of this call. */
  static @Nullable Expr term(Call call, Valuation at) {
    int arguments = call.arguments().size();
    if (arguments == 0) {
      return null;
    }
    Type first = call.argument(0).type();
    Expression last = call.argument(arguments - 1);
    if (arguments == 2 && Encoding.isLocalMoment(first) && (call.is("+") || call.is("-"))) {
      return shifted(call, at);
    } else if (Encoding.isLocalMoment(last.type())) {
      Symbol part = datePart(call);
      return part == null ? null : part.of(term(last, at));
    } else if (call.is("~~") && constant(last) instanceof String pattern) {
      return like(call.argument(0), pattern, at);
    } else if (first.equals(Type.TEXT) && constant(last) instanceof Long length && length >= 0) {
      if (call.is("left")) {
        return characters(1, length).of(term(call.argument(0), at));
      } else if (arguments == 3
          && (call.is("substr") || call.is("substring"))
          && constant(call.argument(1)) instanceof Long start) {
        return characters(start, length).of(term(call.argument(0), at));
      }
    }
    return null;
  }

  private static @Nullable Symbol datePart(Call call) {
    String unit =
        constant(call.argument(0)) instanceof String text ? text.toLowerCase(Locale.ROOT) : "";
    if (call.is("extract")) {
      return unit.equals("year") ? Encoding.YEAR : unit.equals("month") ? Encoding.MONTH : null;
    }
    return call.is("date_trunc")
        ? Encoding.truncation(unit)
        : call.is("date") ? Encoding.truncation("day") : null;
  }

  /** Without a time zone all days are equally long, though months are not. */
  private static @Nullable Expr shifted(Call call, Valuation at) {
    Expression distance = call.argument(1);
    Expr micros;
    if (distance.type().isInteger()) {
      micros = Algebra.times(Expr.of(Encoding.DAY), term(distance, at));
    } else if (distance.type().equals(Type.INTERVAL)
        && constant(distance) instanceof String text
        && Interval.parse(text).months() == 0) {
      Interval interval = Interval.parse(text);
      Expr days = Algebra.times(Expr.of(Encoding.DAY), Expr.of(interval.days()));
      micros = Algebra.plus(days, Expr.of(interval.micros()));
    } else {
      return null;
    }
    Expr moment =
        Algebra.plus(term(call.argument(0), at), call.is("-") ? Algebra.negated(micros) : micros);
    at.risks().hasLooseEnds |= micros.number() == null;
    at.overflowsIfBeyond("the calendar", moment);
    return moment;
  }

  /** The padding of a char(n) is seen by LIKE, but only by a pattern that reaches it. */
  private static @Nullable Expr like(Expression text, String pattern, Valuation at) {
    boolean open = pattern.endsWith("%");
    String start = open ? pattern.substring(0, pattern.length() - 1) : pattern;
    boolean unpadded =
        text.type().equals(Type.TEXT)
            || (text.type().equals(Type.CHAR) && open && !start.endsWith(" "));
    if (!unpadded || WILDCARD.matchesAnyOf(start)) {
      return null;
    }
    Expr whole = term(text, at);
    Expr compared = open ? characters(1, start.codePoints().count()).of(whole) : whole;
    return ConditionTranslator.compare("=", compared, Expr.of(start)).value();
  }

  private static Symbol characters(long start, long length) {
    return Symbol.plain(length + " characters from " + start);
  }

  private static @Nullable Object constant(Expression expression) {
    return expression instanceof Literal literal ? literal.value() : null;
  }

  private static Expr term(Expression expression, Valuation at) {
    return ScalarTranslator.value(expression, at).term();
  }
}
