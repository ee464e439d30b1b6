package dev.queryarena.advisor.benchmark;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.queryarena.advisor.plan.Figures;
import java.util.ArrayList;
import java.util.List;

/** How the advice for an application's queries compares with the best indexes known. */
public record ApplicationResult(String server, List<Row> queries) {
  private static final double CLOSE = 2;
  private static final double TARGET_SHARE = 0.9;

  /**
   * One query's fastest times.
   *
   * @param advice the advised statements, and any rewrite
   */
  public record Row(
      String name, double beforeMs, double advisedMs, double bestMs, List<String> advice) {
    @JsonProperty("close_to_best")
    public boolean isCloseToBest() {
      return advisedMs <= CLOSE * bestMs;
    }

    @JsonProperty("slower")
    public boolean isSlower() {
      return !advice.isEmpty() && advisedMs > TpchTrial.SLOWER * beforeMs;
    }
  }

  @JsonProperty("meets_target")
  public boolean meetsTarget() {
    return close() >= TARGET_SHARE * queries.size() && slower() == 0;
  }

  /** In Markdown. */
  public String table() {
    List<String> lines = new ArrayList<>();
    lines.add("| Query | Before | Advised | Best known | Advised / best | Advice |");
    lines.add("|---|--:|--:|--:|--:|---|");
    for (Row row : queries) {
      lines.add(
          TpchResult.cells(
              row.name(),
              Figures.time(row.beforeMs()),
              Figures.time(row.advisedMs()),
              Figures.time(row.bestMs()),
              TpchResult.ratio(row.advisedMs() / row.bestMs()),
              String.join("; ", row.advice()).replace('\n', ' ')));
    }
    lines.add(
        "\nOn %s, the advice is within 2 times of the best on %d of %d queries, and slows %d."
            .formatted(server, close(), queries.size(), slower()));
    return String.join("\n", lines);
  }

  private long close() {
    return queries.stream().filter(Row::isCloseToBest).count();
  }

  private long slower() {
    return queries.stream().filter(Row::isSlower).count();
  }
}
