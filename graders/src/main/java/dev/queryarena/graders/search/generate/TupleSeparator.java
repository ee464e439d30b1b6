package dev.queryarena.graders.search.generate;

import dev.queryarena.schema.ColumnType.Kind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Changes values until tuples differ from one another, without breaking any goal. */
final class TupleSeparator {
  private static final int TRIES = 16;
  private static final int MAX_FAILURES = 12;
  private static final int RADIX = 36;

  /** A larger goal is an aggregate of many rows, which would be computed again for each of them. */
  private static final int LARGEST_GOAL = 1_000;

  private final ValuePool pool;
  private final RandomChoices random;
  private final Map<List<Object>, List<? extends Quantity>> taken = new HashMap<>();

  /** The last value given to each column, from which a long series goes on. */
  private final Map<TableColumn, BigDecimal> cursors = new HashMap<>();

  private int serial;
  private int failures;

  TupleSeparator(ValuePool pool, RandomChoices random) {
    this.pool = pool;
    this.random = random;
  }

  /** Makes the tuple differ from those added before, if it can. */
  void add(List<? extends Quantity> tuple) {
    List<? extends Quantity> rival = taken.putIfAbsent(key(tuple), tuple);
    if (rival == null || failures > MAX_FAILURES) {
      return;
    }
    Set<Variable> own = Variable.in(tuple);
    own.removeAll(Variable.in(rival));
    for (Variable variable : own) {
      if (!variable.pinned && separate(variable, tuple)) {
        taken.put(key(tuple), tuple);
        return;
      }
    }
    failures += own.isEmpty() ? 0 : 1;
  }

  private boolean separate(Variable variable, List<? extends Quantity> tuple) {
    Object present = variable.value();
    int burden = GoalSolver.burden(variable, LARGEST_GOAL);
    BooleanSupplier isFree =
        () ->
            variable.value() != null
                && !taken.containsKey(key(tuple))
                && GoalSolver.burden(variable, LARGEST_GOAL) <= burden;
    Object start = present == null ? pool.drawValue(variable) : present;
    boolean found =
        variable.domain.isOrdered()
            ? walk(variable, variable.domain.position(start), isFree)
            : rename(variable, String.valueOf(start), isFree);
    found = found || takeConstant(variable, isFree);
    if (!found) {
      variable.set(present);
    }
    return found;
  }

  /** For a value that must be one of a list. */
  private boolean takeConstant(Variable variable, BooleanSupplier isFree) {
    for (Goal goal : variable.goals) {
      for (Known constant : goal.condition().find(Known.class)) {
        variable.set(variable.domain.fit(constant.value()));
        if (isFree.getAsBoolean()) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean walk(Variable variable, @Nullable BigDecimal start, BooleanSupplier isFree) {
    if (start == null) {
      return false;
    }
    Domain domain = variable.domain;
    for (BigDecimal stride : domain.strides()) {
      for (BigDecimal base : List.of(cursors.getOrDefault(variable.place, start), start)) {
        for (int i = 2; i < 2 * TRIES + 2; i++) {
          long steps = i % 2 == 0 ? i / 2 : -(i / 2);
          BigDecimal position = base.add(stride.multiply(BigDecimal.valueOf(steps)));
          variable.set(domain.at(position));
          if (isFree.getAsBoolean()) {
            cursors.put(variable.place, position);
            return true;
          }
        }
      }
    }
    return false;
  }

  private boolean rename(Variable variable, String start, BooleanSupplier isFree) {
    for (int i = 0; i < TRIES; i++) {
      String tag = Integer.toString(++serial + 9, RADIX);
      List<Optional<Object>> names = new ArrayList<>();
      names.add(Optional.ofNullable(pool.invent(variable)));
      if (variable.domain.type().kind() == Kind.UUID) {
        names.add(Optional.of(StockValues.uuid(serial)));
      } else {
        int cut = random.nextInt(start.length() + 1);
        String head = start.substring(0, cut);
        String rest = start.substring(Math.min(start.length(), cut + tag.length()));
        List.of(
                start + tag,
                head + tag + start.substring(cut),
                head + tag.toUpperCase(Locale.ROOT) + rest,
                head + serial % 10 + start.substring(Math.min(start.length(), cut + 1)),
                tag)
            .forEach(name -> names.add(Optional.of(name)));
      }
      for (Optional<Object> name : names) {
        variable.set(variable.domain.fit(name.orElse(null)));
        if (isFree.getAsBoolean()) {
          return true;
        }
      }
    }
    return false;
  }

  /** An unknown function stands for its arguments, which is right if it keeps them apart. */
  private static List<Object> key(List<? extends Quantity> tuple) {
    List<Object> key = new ArrayList<>(tuple.size());
    for (Quantity quantity : tuple) {
      Object value = quantity.value();
      if (value == Quantity.UNKNOWN) {
        key.add(key(quantity.find(Variable.class)));
      } else {
        key.add(value == null ? Optional.empty() : Constraints.comparable(value, quantity.type()));
      }
    }
    return key;
  }
}
