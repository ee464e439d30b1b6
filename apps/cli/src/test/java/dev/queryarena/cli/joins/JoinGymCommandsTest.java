package dev.queryarena.cli.joins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.math.Quantiles;
import dev.queryarena.cli.Cli;
import dev.queryarena.datasets.join.JoinDatasets;
import dev.queryarena.io.Json;
import dev.queryarena.io.UserFiles;
import dev.queryarena.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands on the real JOB and JoinGym, against figures that were computed independently. */
@Tag("slow")
class JoinGymCommandsTest {
  @TempDir Path folder;

  @BeforeAll
  static void fetch() throws IOException {
    Path archive = Prerequisites.sharedData("joingym.tar.gz");
    Files.deleteIfExists(JoinDatasets.fetchedFile());
    Cli early = Cli.run("joins", "optimal", "--dataset", "job");
    assertThat(early.status()).isEqualTo(2);
    assertThat(early.err()).contains("queryarena datasets fetch joingym");

    Cli fetch = Cli.run("datasets", "fetch", "joingym", "--from", archive);

    assertThat(fetch.out()).contains("job: 113 queries", "joingym: 3300 queries");
  }

  /** Other tests share the cache, and would play JoinGym if it stayed. */
  @AfterAll
  static void forget() throws IOException {
    Files.deleteIfExists(JoinDatasets.fetchedFile());
  }

  private static List<JsonNode> rows(String command) throws IOException {
    Cli run = Cli.run((Object[]) (command + " --json").split(" "));
    assertThat(run.err()).isEmpty();
    return run.jsonLines();
  }

  private static double[] column(List<JsonNode> rows, String field) {
    return rows.stream().mapToDouble(row -> row.get(field).asDouble()).toArray();
  }

  private static double mean(double[] values) {
    return Arrays.stream(values).average().orElseThrow();
  }

  private static double percentile(int percent, double[] values) {
    return Quantiles.percentiles().index(percent).compute(values);
  }

  @Test
  void greedyMatchesTheReferenceUnderBothMetrics() throws IOException {
    List<JsonNode> rows = rows("joins run --agent greedy --dataset joingym --split test");

    assertThat(rows).hasSize(660);
    assertThat(mean(column(rows, "multiple"))).isCloseTo(2.40846, within(1e-5));
    assertThat(percentile(90, column(rows, "multiple"))).isCloseTo(2.22377, within(1e-5));
    assertThat(mean(column(rows, "upstream_multiple"))).isCloseTo(1.90225, within(1e-5));
  }

  @Test
  void learnedPlansNearlyAsWellAsAnOracle() throws IOException {
    double[] multiples =
        column(rows("joins run --agent learned --dataset joingym --split test"), "multiple");

    assertThat(percentile(50, multiples)).isEqualTo(1);
    assertThat(Math.exp(mean(Arrays.stream(multiples).map(Math::log).toArray()))).isLessThan(1.3);
    assertThat(percentile(90, multiples)).isLessThan(1.5);
  }

  @Test
  void storedPlansEnterWhereTheModeAllowsThem() throws IOException {
    List<JsonNode> rows = rows("joins run --agent stored-goo --dataset job --bushy");

    assertThat(mean(column(rows, "multiple"))).isCloseTo(2.96, withinPercentage(0.2));
    assertThat(Cli.run("joins", "run", "--agent", "stored-goo", "--dataset", "job").err())
        .contains("no agent named 'stored-goo' plays job in left-deep mode", "stored-ikkbz");
  }

  @Test
  void optimalPlansReplayAtTheirCost() throws IOException {
    Cli optimal =
        Cli.run(
            "joins",
            "optimal",
            "--dataset",
            "job",
            "--bushy",
            "--cartesian",
            "--split",
            "val",
            "--json");
    Path file = Files.writeString(folder.resolve("optimal.jsonl"), optimal.out());

    List<JsonNode> replayed = Cli.run("joins", "replay", file, "--json").jsonLines();

    assertThat(optimal.out())
        .startsWith("{\"dataset\":\"job\",\"query_id\":\"2\"")
        .contains("\"cost\":18,");
    assertThat(replayed).hasSize(33).allMatch(row -> row.get("multiple").asDouble() == 1);
  }

  @Test
  void aTraceHasUpstreamsFormat() throws IOException {
    Path traces = Prerequisites.sharedData("joingym-traces.jsonl.gz");
    List<String> recorded = UserFiles.read(traces).lines().toList();

    List<JsonNode> replayed = Cli.run("joins", "replay", traces, "--trace").jsonLines();

    assertThat(replayed).hasSameSizeAs(recorded);
    for (int i = 0; i < recorded.size(); i++) {
      JsonNode actual = replayed.get(i);
      Json.MAPPER
          .readTree(recorded.get(i))
          .forEachEntry(
              (field, expected) ->
                  assertThat(expected.equals(JoinGymCommandsTest::compareLeaves, actual.get(field)))
                      .as("%s of %s", field, actual.get("query_id"))
                      .isTrue());
    }
  }

  private static int compareLeaves(JsonNode expected, JsonNode actual) {
    if (expected.isNumber() && actual.isNumber()) {
      double tolerance = 1e-12 * Math.max(1, Math.abs(expected.asDouble()));
      return Math.abs(expected.asDouble() - actual.asDouble()) <= tolerance ? 0 : 1;
    }
    return expected.equals(actual) ? 0 : 1;
  }

  @Test
  void badEpisodesAreReportedAndTheRestAreScored() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("mine.csv"),
            """
            Query ID;Bushy;Actions;Plan
            1;FALSE;10 19 16 8 26;
            1;FALSE;10 16;
            1;FALSE;10 19;
            1;maybe;10;
            114;FALSE;10;
            q1;TRUE;;((it join mi_idx) join (mc join ct)) join t
            """);

    Cli replay = Cli.run("joins", "replay", file, "--dataset", "job", "--json");

    assertThat(replay.status()).isEqualTo(2);
    assertThat(replay.jsonLines())
        .map(row -> row.path("cost").asInt())
        .containsExactly(681, 0, 0, 0, 0, 29191);
    assertThat(replay.err().lines())
        .satisfiesExactly(
            line -> assertThat(line).contains("mine.csv:3: step 2: action 16 is not legal"),
            line -> assertThat(line).contains("mine.csv:4: the actions end before"),
            line -> assertThat(line).contains("mine.csv:5: bushy must be true or false"),
            line -> assertThat(line).contains("mine.csv:6: job has no query '114'"));
  }

  @Test
  void estimatesAreScoredByQErrorAndByTheirPlans() throws IOException {
    String truth =
        Cli.run("joins", "estimate", "--dataset", "job", "--query", "1", "--source", "true").out();
    Path file =
        Files.writeString(
            folder.resolve("mine.csv"), truth.replace("1,it mi_idx,250", "1,mi_idx it,2.5e6"));

    JsonNode scored =
        Cli.run("joins", "evaluate", file, "--dataset", "job", "--json").jsonLines().get(0);

    assertThat(scored.at("/q_error/median").asDouble()).isEqualTo(1);
    assertThat(scored.at("/q_error/max").asDouble()).isEqualTo(10_000);
    assertThat(scored.get("cost").asDouble()).isEqualTo(62658 + 147 + 142 + 142);

    Files.writeString(file, truth.replace("1,it mi_idx,250", ""));
    assertThat(Cli.run("joins", "evaluate", file, "--dataset", "job").err())
        .contains("query 1 has no cardinality for [it, mi_idx]");
  }

  @Test
  void theAuditFindsTheKnownFaults() {
    Cli audit = Cli.run("datasets", "audit");

    assertThat(audit.status()).isEqualTo(1);
    assertThat(audit.out().replaceAll(" +", " "))
        .containsSubsequence(
            "job: 113 queries",
            "left-deep cost above the optimum 82",
            "joined on its id 2 4",
            "overflowed 64 bits 2 53 100, 102",
            "empty result 5",
            "joingym: 3300 queries",
            "left-deep cost above the optimum 286",
            "without products 697",
            "bushy cost above the optimum 1077",
            "joined on its id 573 17406",
            "empty result 991");
  }
}
