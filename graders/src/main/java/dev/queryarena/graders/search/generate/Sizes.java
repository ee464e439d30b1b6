package dev.queryarena.graders.search.generate;

import static dev.queryarena.graders.search.generate.QuerySurvey.MAX_THRESHOLD;

import dev.queryarena.graders.search.generate.Target.Counted;
import dev.queryarena.graders.search.generate.Target.Threshold;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Frame;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.WindowCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The numbers of rows at which conditions and windows change their behaviour. */
final class Sizes {
  private static final int MAX_RECURSION = 150;

  private Sizes() {}

  /** How many rows away a window function's frame or offset looks. */
  static long reach(WindowCall call) {
    Frame frame = call.window().frame();
    int offset = call.is("ntile") ? 0 : 1;
    boolean looksAway = call.routine().has(Trait.WINDOW) && offset < call.arguments().size();
    long reach = looksAway ? count(call.arguments().get(offset)) : 0;
    return frame.unit() == Frame.Unit.RANGE
        ? reach
        : Math.max(reach, Math.max(count(frame.startOffset()), count(frame.endOffset())));
  }

  /** How far a RANGE frame extends along the sort key. */
  static List<Expression> spans(WindowCall call) {
    Frame frame = call.window().frame();
    return Stream.of(frame.startOffset(), frame.endOffset())
        .filter(offset -> offset != null && frame.unit() == Frame.Unit.RANGE)
        .toList();
  }

  /** A constant number of rows, or else 0. */
  static long count(@Nullable Expression size) {
    return size instanceof Literal literal && literal.value() instanceof Long rows
        ? Math.max(rows, 0)
        : 0;
  }

  /** Those of a comparison of counts, ranks or sums. */
  static List<Threshold> in(Call comparison, RowOrigin.Trace trace) {
    List<Threshold> sizes = new ArrayList<>();
    long crossing = trace.counted.isEmpty() && trace.summed.isEmpty() ? 0 : crossing(comparison);
    for (Counted owner : trace.counted) {
      if (crossing > 0 && (owner.unit() != Counted.Unit.ROUNDS || crossing <= MAX_RECURSION)) {
        boolean fewWillDo = Goal.isMet(counting(comparison, 1), true);
        long needed = Goal.isMet(counting(comparison, crossing), true) ? crossing : crossing + 1;
        sizes.add(new Threshold(owner, crossing, fewWillDo ? 0 : needed));
      }
    }
    for (Counted owner : trace.summed) {
      // Whether small values need many rows to reach the sum is known only with the schema.
      sizes.add(new Threshold(owner, 2, 0));
      sizes.add(
          new Threshold(
              owner, crossing > 0 && crossing <= MAX_THRESHOLD ? Math.min(crossing, 120) : 40, 0));
    }
    for (Object constant : trace.shares.isEmpty() ? Set.of() : trace.constants) {
      double share = constant instanceof Number number ? number.doubleValue() : 0;
      long rows = Math.round(1 / Math.min(share, 1 - share));
      if (rows > 0 && rows <= MAX_THRESHOLD) {
        trace.shares.forEach(owner -> sizes.add(new Threshold(owner, rows, 0)));
      }
    }
    return sizes;
  }

  /** The least count at which the comparison's two sides change order; 0 if they never do. */
  private static long crossing(Call comparison) {
    Integer atNone = orderAt(comparison, 0);
    long same = 0;
    long changed = 1;
    while (atNone != null && changed > 0 && atNone.equals(orderAt(comparison, changed))) {
      same = changed;
      changed *= 2;
    }
    if (atNone == null || changed < 0 || orderAt(comparison, changed) == null) {
      return 0;
    }
    while (changed - same > 1) {
      long middle = same + (changed - same) / 2;
      if (atNone.equals(orderAt(comparison, middle))) {
        same = middle;
      } else {
        changed = middle;
      }
    }
    return changed;
  }

  private static @Nullable Integer orderAt(Call comparison, long rows) {
    return ((Operation) counting(comparison, rows)).order();
  }

  private static Quantity counting(Call comparison, long rows) {
    Known count = new Known(Type.BIGINT, rows);
    return Operation.of(
        comparison,
        leaf ->
            leaf.type().isNumeric()
                ? Operation.cast(count, ColumnType.of(leaf.type()))
                : Known.NOTHING);
  }
}
