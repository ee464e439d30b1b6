package dev.queryarena.engine.h2.dialect;

import static java.util.Objects.requireNonNull;

import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.value.CannotTell;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Powers and logarithms that {@link Routines} leaves open, to PostgreSQL's first 15 digits. */
final class InexactFunctions {
  private static final MathContext DIGITS = new MathContext(15);
  private static final Map<String, DoubleBinaryOperator> BY_NAME =
      Map.of(
          "^", StrictMath::pow,
          "pow", StrictMath::pow,
          "power", StrictMath::pow,
          "exp", (x, unused) -> StrictMath.exp(x),
          "ln", (x, unused) -> StrictMath.log(x),
          "log10", (x, unused) -> StrictMath.log10(x),
          "log",
              (x, y) ->
                  Double.isNaN(y) ? StrictMath.log10(x) : StrictMath.log(y) / StrictMath.log(x));

  private InexactFunctions() {}

  static boolean has(Routine routine) {
    return routine.is(routine.name()) && BY_NAME.containsKey(routine.name());
  }

  /** For arguments that are not NULL. */
  static Object apply(Routine routine, List<@Nullable Object> arguments) {
    double[] numbers =
        arguments.stream()
            .mapToDouble(value -> ((Number) requireNonNull(value)).doubleValue())
            .toArray();
    double result =
        requireNonNull(BY_NAME.get(routine.name()))
            .applyAsDouble(numbers[0], numbers.length > 1 ? numbers[1] : Double.NaN);
    boolean underflow = result == 0 && numbers[0] != 0 && !routine.name().startsWith("l");
    CannotTell.unless(
        Double.isFinite(result) && !underflow && Arrays.stream(numbers).allMatch(Double::isFinite),
        routine.name() + " outside its range");
    return routine.result().isFloat() ? result : new BigDecimal(result, DIGITS);
  }
}
