package dev.queryarena.datasets.tasks;

import com.google.common.math.LongMath;
import dev.queryarena.InputException;
import dev.queryarena.datasets.records.PackNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The ways to fill in a task's placeholders. Seed 0 takes the first value of each parameter, and
 * any {@link #count} seeds in a row give every combination once.
 */
final class TaskVariants {
  static final TaskVariants NONE = new TaskVariants(List.of());

  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([\\w.]+)}");
  private static final int MAX_RANGE = 100_000;
  private static final int MAX_DIGITS = 30;

  /** For each parameter its choices, each of which gives values to one or more placeholders. */
  private final List<List<Map<String, String>>> parameters;

  private final long count;
  private final long stride;

  private TaskVariants(List<List<Map<String, String>>> parameters) {
    this.parameters = parameters;
    this.count = parameters.stream().mapToLong(List::size).reduce(1, LongMath::saturatedMultiply);
    // A stride near the golden section makes neighbouring seeds differ in most parameters.
    long candidate = Math.max(1, (long) (count * 0.618));
    while (LongMath.gcd(candidate, count) != 1) {
      candidate++;
    }
    this.stride = candidate;
  }

  static TaskVariants read(PackNode node) {
    List<List<Map<String, String>>> parameters = new ArrayList<>();
    node.fields().forEach((name, values) -> parameters.add(choices(name, values)));
    return new TaskVariants(parameters);
  }

  long count() {
    return count;
  }

  /** Fills in texts as the seed's variant does. */
  UnaryOperator<String> filler(long seed) {
    if (parameters.isEmpty()) {
      return UnaryOperator.identity();
    }
    long rest =
        BigInteger.valueOf(seed)
            .multiply(BigInteger.valueOf(stride))
            .mod(BigInteger.valueOf(count))
            .longValue();
    Map<String, String> values = new HashMap<>();
    for (List<Map<String, String>> choices : parameters) {
      values.putAll(choices.get((int) (rest % choices.size())));
      rest /= choices.size();
    }
    return text -> fill(text, values);
  }

  private static String fill(String text, Map<String, String> values) {
    return PLACEHOLDER
        .matcher(text)
        .replaceAll(
            match -> {
              String value = values.get(match.group(1));
              if (value == null) {
                throw new InputException("no parameter gives " + match.group() + " a value");
              }
              return Matcher.quoteReplacement(value);
            });
  }

  private static List<Map<String, String>> choices(String name, PackNode node) {
    List<Map<String, String>> choices = new ArrayList<>();
    if (node.isMapping()) {
      range(node).forEach(value -> choices.add(Map.of(name, value)));
    } else {
      for (PackNode item : node.items()) {
        Map<String, String> choice = choice(name, item);
        if (!choices.isEmpty() && !choices.get(0).keySet().equals(choice.keySet())) {
          throw item.error("every value of " + name + " must have the same fields");
        }
        choices.add(choice);
      }
    }
    if (choices.isEmpty()) {
      throw node.error("the parameter " + name + " has no values");
    }
    return choices;
  }

  private static Map<String, String> choice(String name, PackNode item) {
    if (!item.isMapping()) {
      return Map.of(name, item.text());
    }
    Map<String, String> linked = new LinkedHashMap<>();
    item.fields().forEach((field, value) -> linked.put(name + "." + field, value.text()));
    return linked;
  }

  private static List<String> range(PackNode node) {
    node.allowOnly(List.of("from", "to", "step"));
    String from = node.get("from").text();
    boolean dates = from.indexOf('-', 1) > 0;
    List<String> values = new ArrayList<>();
    try {
      BigDecimal step = position(node.text("step").orElse("1"), false);
      BigDecimal last = position(node.get("to").text(), dates);
      for (BigDecimal at = position(from, dates); at.compareTo(last) <= 0; at = at.add(step)) {
        values.add(dates ? LocalDate.ofEpochDay(at.longValue()).toString() : at.toPlainString());
        if (values.size() > MAX_RANGE || step.signum() <= 0) {
          throw node.error("a range needs a positive step and at most " + MAX_RANGE + " values");
        }
      }
    } catch (NumberFormatException | DateTimeException e) {
      throw node.error("from and to must both be numbers, or dates as YYYY-MM-DD; step a number");
    }
    return values;
  }

  private static BigDecimal position(String text, boolean date) {
    if (date) {
      return BigDecimal.valueOf(LocalDate.parse(text).toEpochDay());
    }
    BigDecimal number = new BigDecimal(text);
    if (number.precision() > MAX_DIGITS || Math.abs((long) number.scale()) > MAX_DIGITS) {
      throw new NumberFormatException();
    }
    return number;
  }
}
