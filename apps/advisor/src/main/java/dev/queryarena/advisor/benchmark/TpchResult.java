package dev.queryarena.advisor.benchmark;

import static dev.queryarena.advisor.plan.Figures.time;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.queryarena.advisor.plan.Figures;
import dev.queryarena.graders.consistency.Check.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * What following the advice did to TPC-H.
 *
 * @param indexBytes of the new indexes, as built
 */
public record TpchResult(
    String server,
    List<Row> queries,
    List<String> statements,
    long indexBytes,
    double advisorTimeMs) {
  /**
   * One query's fastest times. A run that timed out counts as its limit.
   *
   * @param slower by over a fifth, and in over three turns of four
   */
  public record Row(
      String name,
      double beforeMs,
      double afterMs,
      boolean timedOutBefore,
      boolean rewritten,
      boolean slower,
      Status sameResult,
      Status engineConsistency) {}

  @JsonProperty
  public double speedup() {
    return totalBefore() / totalAfter();
  }

  @JsonProperty("sound")
  public boolean isSound() {
    return queries.stream()
        .noneMatch(
            row ->
                row.slower()
                    || row.sameResult() == Status.FAILED
                    || row.engineConsistency() == Status.FAILED);
  }

  /** In Markdown. */
  public String table() {
    List<String> lines = new ArrayList<>();
    lines.add("| Query | Before | After | Speed-up | Same result | TLP and NoREC | Note |");
    lines.add("|---|--:|--:|--:|---|---|---|");
    for (Row row : queries) {
      lines.add(
          cells(
              row.name(),
              (row.timedOutBefore() ? "over " : "") + time(row.beforeMs()),
              time(row.afterMs()),
              ratio(row.beforeMs() / row.afterMs()),
              row.sameResult().toString(),
              row.engineConsistency().toString(),
              ((row.rewritten() ? "rewritten " : "") + (row.slower() ? "slower" : "")).strip()));
    }
    lines.add(
        cells("Total", time(totalBefore()), time(totalAfter()), ratio(speedup()), "", "", ""));
    lines.add(
        "\nOn %s, the advisor took %s. Its indexes take %s:\n"
            .formatted(server, time(advisorTimeMs), Figures.size((double) indexBytes)));
    statements.forEach(statement -> lines.add("    " + statement + ";"));
    return String.join("\n", lines);
  }

  private double totalBefore() {
    return queries.stream().mapToDouble(Row::beforeMs).sum();
  }

  private double totalAfter() {
    return queries.stream().mapToDouble(Row::afterMs).sum();
  }

  static String cells(String... cells) {
    return "| " + String.join(" | ", cells) + " |";
  }

  static String ratio(double ratio) {
    return String.format(Locale.ROOT, ratio < 10 ? "%.2f" : "%,.0f", ratio);
  }
}
