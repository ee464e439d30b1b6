package dev.queryarena.reports.text;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A table for a terminal or for Markdown. Whatever is in a cell stays text, on one line. */
public final class TextColumns {
  private static final Pattern MARKDOWN_SYNTAX = Pattern.compile("[\\\\`*_\\[\\]<>|&~@#$:]");

  private static final Escaper LATEX =
      Escapers.builder()
          .addEscape('\\', "\\textbackslash{}")
          .addEscape('~', "\\textasciitilde{}")
          .addEscape('^', "\\textasciicircum{}")
          .addEscape('<', "\\textless{}")
          .addEscape('>', "\\textgreater{}")
          .addEscape('|', "\\textbar{}")
          // At the start of a row, these two would be arguments of the line break before it.
          .addEscape('[', "{[}")
          .addEscape('*', "{*}")
          .build();

  private final List<List<String>> rows = new ArrayList<>();

  public TextColumns(String... headings) {
    add(headings);
  }

  public void add(String... cells) {
    rows.add(List.of(cells).stream().map(TextColumns::printable).toList());
  }

  /** The text with no control characters, which a terminal would obey. */
  public static String printable(String text) {
    return CharMatcher.javaIsoControl().replaceFrom(text, ' ');
  }

  public String text() {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        line.append("  ").append(Strings.padEnd(row.get(i), widths[i], ' '));
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }

  public String markdown() {
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      lines.add(row.stream().map(TextColumns::escape).collect(joining(" | ", "| ", " |\n")));
    }
    lines.add(1, "|" + "---|".repeat(rows.get(0).size()) + "\n");
    return String.join("", lines);
  }

  public String markdown(String title) {
    return "**" + escape(printable(title)) + "**\n\n" + markdown();
  }

  /** A floating table that needs no package. All columns but the first are set to the right. */
  public String latex(String caption) {
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      lines.add(row.stream().map(TextColumns::forLatex).collect(joining(" & ", "", " \\\\\n")));
    }
    lines.add(1, "\\hline\n");
    return """
        \\begin{table}
        \\centering
        \\caption{%s}
        \\begin{tabular}{l%s}
        \\hline
        %s\\hline
        \\end{tabular}
        \\end{table}
        """
        .formatted(
            forLatex(printable(caption)),
            "r".repeat(rows.get(0).size() - 1),
            String.join("", lines));
  }

  private static String forLatex(String text) {
    return text.chars()
        .mapToObj(
            c ->
                "#$%&_{}".indexOf(c) >= 0
                    ? "\\" + (char) c
                    : LATEX.escape(String.valueOf((char) c)))
        .collect(joining());
  }

  private static String escape(String cell) {
    return MARKDOWN_SYNTAX.matcher(cell).replaceAll("\\\\$0");
  }
}
