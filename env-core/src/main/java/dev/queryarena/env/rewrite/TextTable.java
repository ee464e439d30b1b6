package dev.queryarena.env.rewrite;

import com.google.common.base.Strings;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Rows for display.
 *
 * @param rows the first of them; a null cell is SQL's NULL
 * @param rowCount how many there are in all
 */
public record TextTable(
    String title, List<String> columns, List<List<@Nullable String>> rows, int rowCount) {
  private static final int MAX_ROWS = 50;

  public static TextTable of(
      String title, List<String> columns, List<List<@Nullable Object>> values) {
    List<List<@Nullable String>> rows =
        values.stream().limit(MAX_ROWS).map(TextTable::cells).toList();
    return new TextTable(title, columns, rows, values.size());
  }

  private static List<@Nullable String> cells(List<@Nullable Object> row) {
    return row.stream().map(value -> value == null ? null : SqlText.display(value)).toList();
  }

  /** The same, with no cell longer than so many characters. */
  public TextTable narrowed(int characters) {
    List<List<@Nullable String>> shorter = new ArrayList<>();
    for (List<@Nullable String> row : rows) {
      shorter.add(row.stream().map(cell -> cell == null ? null : cut(cell, characters)).toList());
    }
    return new TextTable(title, columns, shorter, rowCount);
  }

  /** Shortens text for display, and never between the halves of a character. */
  public static String cut(String text, int characters) {
    if (text.length() <= characters) {
      return text;
    }
    int end = characters - "...".length();
    return text.substring(0, Character.isLowSurrogate(text.charAt(end)) ? end - 1 : end) + "...";
  }

  /** The title, and the rows in columns under it. */
  public String draw() {
    if (rowCount == 0) {
      return title + " no rows.";
    }
    List<List<String>> lines = new ArrayList<>(List.of(columns));
    rows.forEach(row -> lines.add(row.stream().map(TextTable::cell).toList()));
    int[] widths = new int[columns.size()];
    lines.forEach(line -> Arrays.setAll(widths, i -> Math.max(widths[i], line.get(i).length())));
    StringBuilder text = new StringBuilder(title + ":");
    for (List<String> line : lines) {
      StringJoiner cells = new StringJoiner(" | ", "\n  ", "");
      for (int i = 0; i < widths.length; i++) {
        cells.add(Strings.padEnd(line.get(i), widths[i], ' '));
      }
      text.append(cells.toString().stripTrailing());
    }
    int hidden = rowCount - rows.size();
    return hidden == 0 ? text.toString() : text + "\n  and " + hidden + " more";
  }

  /** Quotes text that padding would hide, or that would pass for NULL. */
  private static String cell(@Nullable String value) {
    if (value == null) {
      return "NULL";
    }
    boolean isPlain = !value.isEmpty() && value.equals(value.strip()) && !value.equals("NULL");
    return isPlain ? value : SqlText.literal(value);
  }
}
