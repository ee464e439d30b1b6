package dev.queryarena.env.join;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import dev.queryarena.InputException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The table slots and columns that number a game's actions and observations. A table that one query
 * uses twice needs two slots.
 */
public final class JoinSchema {
  /** Bushy games have an action for each pair of slots. */
  public static final int MAX_SLOTS = 1024;

  private final ImmutableMap<String, List<String>> columnsBySlot;
  private final Map<String, Integer> slotNumbers = new HashMap<>();
  private final Map<String, Integer> columnNumbers = new HashMap<>();

  private JoinSchema(Map<String, List<String>> columnsBySlot) {
    if (columnsBySlot.isEmpty() || columnsBySlot.size() > MAX_SLOTS) {
      throw new InputException(
          "a schema needs 1 to " + MAX_SLOTS + " tables, not " + columnsBySlot.size());
    }
    ImmutableMap.Builder<String, List<String>> copy = ImmutableMap.builder();
    columnsBySlot.forEach(
        (slot, columns) -> {
          copy.put(slot, List.copyOf(columns));
          slotNumbers.put(slot, slotNumbers.size());
          for (String column : columns) {
            if (columnNumbers.put(slot + "." + column, columnNumbers.size()) != null) {
              throw new InputException("the schema lists " + slot + "." + column + " twice");
            }
          }
        });
    this.columnsBySlot = copy.buildOrThrow();
  }

  /** Slots are numbered in the map's order. */
  public static JoinSchema of(Map<String, List<String>> columnsBySlot) {
    return new JoinSchema(columnsBySlot);
  }

  /** Reads JoinGym's schema text: one {@code table(column, column)} on each line. */
  public static JoinSchema parse(String text) {
    return parse(text, "schema");
  }

  /** As {@link #parse(String)}, naming the source in messages. */
  public static JoinSchema parse(String text, Object source) {
    Map<String, List<String>> columnsBySlot = new LinkedHashMap<>();
    List<String> lines = text.lines().map(String::strip).toList();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      if (line.isEmpty()) {
        continue;
      }
      int open = line.indexOf('(');
      if (open < 1 || !line.endsWith(")")) {
        throw InputException.at(source, i + 1, "expected table(column, column, ...)");
      }
      String slot = line.substring(0, open).strip();
      List<String> columns =
          Splitter.on(',')
              .trimResults()
              .omitEmptyStrings()
              .splitToList(line.substring(open + 1, line.length() - 1));
      if (columnsBySlot.put(slot, columns) != null) {
        throw InputException.at(source, i + 1, "table " + slot + " is listed twice");
      }
    }
    try {
      return new JoinSchema(columnsBySlot);
    } catch (InputException e) {
      throw new InputException(source + ": " + e.getMessage(), e);
    }
  }

  /** Whether the schema's text, and {@code alias.column}, can hold a table or column so named. */
  public static boolean canName(String name) {
    return name.equals(name.strip()) && CharMatcher.anyOf("(),.\r\n").matchesNoneOf(name);
  }

  /** What {@link #parse} reads. */
  public String text() {
    return columnsBySlot.entrySet().stream()
        .map(slot -> slot.getKey() + "(" + String.join(", ", slot.getValue()) + ")\n")
        .collect(Collectors.joining());
  }

  public List<String> slots() {
    return columnsBySlot.keySet().asList();
  }

  public List<String> columns(String slot) {
    return columnsBySlot.values().asList().get(slotNumber(slot));
  }

  public int columnCount() {
    return columnNumbers.size();
  }

  public int observationSize() {
    return 2 * columnCount() + slotNumbers.size();
  }

  public int actionCount(JoinMode mode) {
    int slots = slotNumbers.size();
    return mode.bushy() ? slots * (slots - 1) / 2 : slots;
  }

  /** The bushy action that merges the trees holding two different slots. */
  public int pairAction(int slot, int otherSlot) {
    int low = Math.min(slot, otherSlot);
    int high = Math.max(slot, otherSlot);
    return low * (2 * slotNumbers.size() - 1 - low) / 2 + high - low - 1;
  }

  int slotNumber(String slot) {
    Integer number = slotNumbers.get(slot);
    if (number == null) {
      throw new InputException("the schema has no table " + slot);
    }
    return number;
  }

  int columnNumber(String slot, String column) {
    Integer number = columnNumbers.get(slot + "." + column);
    if (number == null) {
      throw new InputException("the schema has no column " + slot + "." + column);
    }
    return number;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof JoinSchema schema
            && slots().equals(schema.slots())
            && columnsBySlot.equals(schema.columnsBySlot));
  }

  @Override
  public int hashCode() {
    return slots().hashCode();
  }
}
