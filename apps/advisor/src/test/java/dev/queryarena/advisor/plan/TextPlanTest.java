package dev.queryarena.advisor.plan;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.queryarena.InputException;
import dev.queryarena.advisor.plan.Bottleneck.Kind;
import dev.queryarena.io.Json;
import dev.queryarena.testing.Fuzz;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What surrounds a text plan, and what can befall it. {@link SameRunTest} has real ones. */
class TextPlanTest {
  private static final String PLAN =
      """
      Hash Join  (cost=1.00..90.00 rows=5 width=8) (actual time=1.000..40.000 rows=5.00 loops=1)
        Hash Cond: (a.id = "B".id)
        ->  Seq Scan on a  (cost=0.00..80.00 rows=5 width=4) (actual time=0.100..30.000 rows=5.00 loops=1)
              Disabled: true
              Filter: ((x || y) = '{"Key": "+|"}'::text)
              Rows Removed by Filter: 50000
        ->  Hash  (cost=1.00..1.00 rows=5 width=4) (actual time=0.500..0.500 rows=5.00 loops=1)
              Buckets: 1024 (originally 1024)  Batches: 4 (originally 1)  Memory Usage: 9kB
              ->  Seq Scan on "B"  (cost=0.00..1.00 rows=5 width=4) (actual time=0.100..0.200 rows=5.00 loops=1)
      JIT:
        Functions: 4
        Timing: Generation 1.000 ms (Deform 0.100 ms), Inlining 0.000 ms, Emission 8.000 ms, Total 9.000 ms
      Execution Time: 41.000 ms""";

  private static final String QUERY = "SELECT '{\"Plan\": 1}'\n  FROM a";
  private static final String MESSAGE =
      "duration: 41.000 ms  plan:\nQuery Text: " + QUERY + "\n" + PLAN.replaceAll("\nExec.*", "");

  private static String each(String text, UnaryOperator<String> change) {
    return text.lines().map(change).collect(joining("\n", "", "\n"));
  }

  private static String csv(String text) {
    return '"' + text.replace("\"", "\"\"") + '"';
  }

  static List<String> saved() {
    AtomicInteger n = new AtomicInteger(5);
    String log = "2026-01-01 10:00:00 UTC [77] LOG:  " + MESSAGE.replace("\n", "\n\t") + "\n";
    return List.of(
        "db=# explain select '{\"A\": 1}';\n QUERY PLAN\n-----\n"
            + each(PLAN, l -> " " + l)
            + "(13 rows)\n\nTime: 3 ms",
        each(PLAN, l -> " " + l).strip(),
        each(PLAN, l -> "    " + l.replace("  ", "\u00a0 ") + "\r\n"),
        "+----+\n" + each(PLAN, "| %-120s |"::formatted) + "+----+\n(13 rows)",
        "╔═══╗\n" + each(PLAN, "║ %-120s ║"::formatted) + "╚═══╝",
        each(PLAN, l -> "-[ RECORD " + n.incrementAndGet() + " ]---\nQUERY PLAN | " + l),
        each(PLAN, l -> " " + l.replaceAll("(.{40})(?=.)", "$1.\n.")),
        "\"QUERY PLAN\"\n" + each(PLAN, TextPlanTest::csv),
        Json.line(PLAN.lines().map(l -> Map.of("QUERY PLAN", l)).toList()),
        "```\n" + each(PLAN, l -> "> " + l) + "```\nWhy is this slow?",
        each(PLAN, l -> " " + l) + "(13 rows)\n\n" + each(PLAN, l -> " " + l.replace("41.", "99.")),
        "NOTICE:  " + MESSAGE + "\n count\n-------\n     5\n",
        log + log.replace("41.", "99."),
        log.replace("\t", "        ") + "2026-01-01 10:00:01 UTC [77] LOG:  checkpoint starting",
        each(log, l -> "\033[36mdb-1  |\033[0m " + l),
        "-".repeat(40) + "\n" + each(PLAN, l -> l.replaceAll("(.{40})(?=.)", "$1.\n")),
        each(
            log,
            l ->
                "Jan  1 10:00:00 h postgres[77]: [3-"
                    + n.addAndGet(4)
                    + "] "
                    + l.replace("\t", "#011")),
        "2026-01-01,\"ann\",LOG,00000," + csv(MESSAGE) + ",,,,\"psql\"\n",
        Json.line(Map.of("message", "connection received"))
            + "\n"
            + Json.line(Map.of("message", MESSAGE)));
  }

  private static Analysis diagnose(String text) {
    return Analysis.of(PlanReader.parse(text, "saved"));
  }

  @Test
  void findsWhatThePlanShows() {
    assertThat(diagnose(PLAN).bottlenecks())
        .extracting(Bottleneck::kind)
        .containsExactly(Kind.SEQUENTIAL_SCAN, Kind.DISABLED_NODE, Kind.JIT, Kind.HASH_SPILL);
  }

  @ParameterizedTest
  @MethodSource("saved")
  void whateverSurroundsItChangesNothing(String text) {
    Analysis analysis = diagnose(text);

    assertThat(Json.line(analysis)).isEqualTo(Json.line(diagnose(PLAN)));
    assertThat(PlanTree.text(analysis.plan())).isEqualTo(PlanTree.text(diagnose(PLAN).plan()));
    if (text.contains("Query Text")) {
      assertThat(analysis.plan().queryText()).isEqualToIgnoringWhitespace(QUERY);
    }
  }

  @Test
  void aTerminalMayWrapItAtAnyWidth() {
    for (int width = 42; width < 110; width++) {
      String cut = "(.{" + width + "})(?=.)";
      String wrapped = each(PLAN, line -> (" " + line).replaceAll(cut, "$1\n"));
      // Two dots around a break are psql's own mark, and a break in a constant may be meant.
      if (!wrapped.contains(".\n.") && !wrapped.matches("(?s).*= '[^']*\n.*")) {
        assertThat(Json.line(diagnose(wrapped))).as(wrapped).isEqualTo(Json.line(diagnose(PLAN)));
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          `(?m)^ +`                  | ``       | saved:1: this node's figures are not whole
          `(?m)^ +`                  | ` `      | saved:1: this node's figures are not whole
          `(?s)  ->  Hash .*`        | ``       | saved:1: an input of this node is missing
          `(?s)=0.500.*`             | ``       | saved:7: this node's figures are not whole
          ` \\(actual time=0.100..3.*` | ``       | saved:3: this node lacks figures
          `(?m)^  ->  Hash `         | `->  Hash ` | saved:7: this line interrupts the plan
          `^.*\\n.*\\n`              | ``       | saved:1: the plan's top node is missing
          """)
  void aDamagedPlanIsRefusedAtItsLine(String part, String replacement, String message) {
    assertThatThrownBy(() -> diagnose(PLAN.replaceAll(part, replacement)))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith(message);
  }

  @Test
  void beforeVersion18ADisabledNodeShowsInItsCostWhichRanksWithoutThat() {
    Analysis analysis =
        diagnose(
            """
            Sort  (cost=10000000100.00..10000000100.00 rows=9 width=4)
              ->  Seq Scan on t  (cost=10000000000.00..10000000010.00 rows=9 width=4)""");

    assertThat(analysis.summary()).endsWith("Sort accounts for 90% of the cost.");
    assertThat(analysis.bottlenecks())
        .singleElement()
        .extracting(Bottleneck::kind, Bottleneck::table)
        .containsExactly(Kind.DISABLED_NODE, "t");
  }

  @Test
  void anyDamageGivesAPlanOrAMessage() {
    Fuzz.run(
        saved(),
        2000,
        InputException.class,
        text -> assertThat(diagnose(text).summary()).isNotBlank());
  }
}
