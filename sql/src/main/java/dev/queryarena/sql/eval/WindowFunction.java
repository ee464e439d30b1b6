package dev.queryarena.sql.eval;

import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Frame;
import dev.queryarena.sql.model.Frame.Edge;
import dev.queryarena.sql.model.Frame.Unit;
import dev.queryarena.sql.model.WindowCall;
import dev.queryarena.sql.value.CannotTell;
import dev.queryarena.sql.value.Interval;
import java.math.BigDecimal;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes one window function over partitions. */
final class WindowFunction {
  /**
   * A row of a partition.
   *
   * @param counts it passes FILTER
   * @param looks equal for rows that nothing after the windows can tell apart
   * @param results where its value is added
   */
  record Member(
      List<@Nullable Object> keys,
      List<@Nullable Object> arguments,
      boolean counts,
      Object looks,
      List<@Nullable Object> results) {}

  private final WindowCall call;
  private final Frame frame;
  private final Comparator<List<?>> order;
  private final Object startOffset;
  private final Object endOffset;
  private final boolean countsRows;

  WindowFunction(WindowCall call, Compiler compiler) {
    this.call = call;
    this.frame = call.window().frame();
    this.order = ValueOrder.ofKeys(call.window().order());
    this.startOffset = offset(frame.startOffset(), compiler);
    this.endOffset = offset(frame.endOffset(), compiler);
    this.countsRows = countsRows(call);
  }

  /** Whether rows that tie may get different values, so that it matters which is where. */
  static boolean countsRows(WindowCall call) {
    Frame frame = call.window().frame();
    boolean whole =
        frame.start() == Edge.UNBOUNDED_PRECEDING && frame.end() == Edge.UNBOUNDED_FOLLOWING;
    return switch (call.routine().name()) {
      case "row_number", "ntile", "lag", "lead" -> true;
      case "rank", "dense_rank", "percent_rank", "cume_dist" -> false;
      default -> frame.unit() == Unit.ROWS && !whole;
    };
  }

  void apply(List<Member> partition, Execution run) {
    run.spend(4L * partition.size());
    partition.sort((a, b) -> order.compare(a.keys(), b.keys()));
    int[] groups = new int[partition.size()];
    for (int i = 1; i < groups.length; i++) {
      Member previous = partition.get(i - 1);
      Member member = partition.get(i);
      boolean tied = order.compare(previous.keys(), member.keys()) == 0;
      groups[i] = groups[i - 1] + (tied ? 0 : 1);
      if (tied && (countsRows || call.routine().has(Trait.ORDER_SENSITIVE))) {
        run.requireNoChoice(
            countsRows
                ? previous.looks().equals(member.looks())
                : previous.arguments().equals(member.arguments()),
            "a tie in a window's order");
      }
    }
    for (int i = 0; i < groups.length; i++) {
      partition.get(i).results().add(value(partition, groups, i, run));
    }
  }

  private @Nullable Object value(List<Member> partition, int[] groups, int at, Execution run) {
    int size = groups.length;
    Arguments arguments = new Arguments(partition.get(at).arguments());
    String name = call.routine().name();
    return switch (name) {
      case "row_number" -> at + 1L;
      case "dense_rank" -> groups[at] + 1L;
      case "rank" -> before(groups, groups[at], run) + 1;
      case "percent_rank" -> (double) before(groups, groups[at], run) / Math.max(size - 1, 1);
      case "cume_dist" -> (double) before(groups, groups[at] + 1, run) / size;
      case "ntile" -> {
        CannotTell.unless(arguments.values().equals(partition.get(0).arguments()), "varying tiles");
        yield tile(at, size, positive(arguments.orNull(0)));
      }
      case "lag", "lead" -> {
        if (!((arguments.count() > 1 ? arguments.orNull(1) : (Object) 1L) instanceof Long steps)) {
          yield null;
        }
        long other = name.equals("lag") ? at - steps : at + steps;
        yield other >= 0 && other < size
            ? partition.get((int) other).arguments().get(0)
            : arguments.count() > 2 ? arguments.orNull(2) : null;
      }
      case "first_value", "last_value", "nth_value" -> {
        CannotTell.unless(!call.window().frame().mayStrayToCurrentRow(), "ties outside a frame");
        List<List<@Nullable Object>> rows = framed(partition, groups, at, run);
        long number =
            name.equals("nth_value")
                ? positive(arguments.orNull(1))
                : name.equals("last_value") ? rows.size() : 1;
        yield number < 1 || number > rows.size() ? null : rows.get((int) number - 1).get(0);
      }
      default -> {
        List<List<@Nullable Object>> rows = framed(partition, groups, at, run);
        rows.removeIf(row -> Aggregates.skips(call.routine(), row));
        yield Aggregates.apply(call.routine(), rows, run);
      }
    };
  }

  private static long before(int[] groups, int group, Execution run) {
    run.spend(groups.length / 8);
    return Arrays.stream(groups).filter(other -> other < group).count();
  }

  private static long positive(@Nullable Object argument) {
    if (argument instanceof Long count && count > 0) {
      return count;
    }
    throw new CannotTell("a count that is not positive");
  }

  /** The first tiles have one row more than the others. */
  private static long tile(int at, int size, long tiles) {
    long small = size / tiles;
    long inLarge = size % tiles * (small + 1);
    return 1 + (at < inLarge ? at / (small + 1) : size % tiles + (at - inLarge) / small);
  }

  private List<List<@Nullable Object>> framed(
      List<Member> partition, int[] groups, int at, Execution run) {
    run.spend(partition.size());
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int i = 0; i < groups.length; i++) {
      boolean excluded =
          switch (frame.exclusion()) {
            case NO_OTHERS -> false;
            case CURRENT_ROW -> i == at;
            case GROUP -> groups[i] == groups[at];
            case TIES -> groups[i] == groups[at] && i != at;
          };
      long distance = frame.unit() == Unit.ROWS ? i - at : groups[i] - groups[at];
      Member member = partition.get(i);
      if (!excluded
          && member.counts()
          && side(member, partition.get(at), distance, frame.start(), startOffset) >= 0
          && side(member, partition.get(at), distance, frame.end(), endOffset) <= 0) {
        rows.add(member.arguments());
      }
    }
    return rows;
  }

  /** Whether a row lies before an edge of the current row's frame, on it, or after it. */
  private int side(Member row, Member current, long distance, Edge edge, Object offset) {
    if (edge == Edge.UNBOUNDED_PRECEDING || edge == Edge.UNBOUNDED_FOLLOWING) {
      return 0;
    } else if (edge == Edge.CURRENT_ROW || frame.unit() != Unit.RANGE) {
      return Long.compare(distance, edge == Edge.PRECEDING ? -(Long) offset : (Long) offset);
    }
    Object key = current.keys().get(0);
    boolean down = (edge == Edge.PRECEDING) != call.window().order().get(0).descending();
    return order.compare(
        row.keys(), Collections.singletonList(key == null ? null : moved(key, offset, down)));
  }

  private static Object moved(Object key, Object offset, boolean down) {
    CannotTell.unless(!(key instanceof Double || key instanceof LocalTime), "a rare RANGE");
    if (offset instanceof Interval span) {
      return TimeFunctions.add(key, down ? span.negated() : span);
    } else if (offset instanceof BigDecimal amount) {
      return ((BigDecimal) key).add(down ? amount.negate() : amount);
    }
    CannotTell.unless(Math.abs((double) (Long) key) < 4e18, "a huge number");
    return (Long) key + (down ? -(Long) offset : (Long) offset);
  }

  /** PostgreSQL rejects a negative one before it has read a row. */
  private static Object offset(@Nullable Expression written, Compiler compiler) {
    Object value =
        written == null
            ? (Object) 0L
            : ExpressionCompiler.constant(compiler.expressions.pinned(written));
    if (value instanceof Interval span
        && Math.min(span.months(), Math.min(span.days(), span.micros())) >= 0) {
      return span;
    } else if (value instanceof Number n && n.doubleValue() >= 0 && n.doubleValue() < 1e18) {
      return n;
    }
    throw new CannotTell("a frame's offset that is negative or no constant");
  }
}
