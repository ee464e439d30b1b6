package dev.queryarena.datasets.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.env.join.JoinGame;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.graders.join.JoinGrader;
import dev.queryarena.io.Json;
import dev.queryarena.io.UserFiles;
import dev.queryarena.testing.Prerequisites;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the game and the optima to what was recorded from JoinGym and computed from its data. */
@Tag("slow")
class JoinGymFidelityTest {
  private static List<JoinDataset> datasets;

  @BeforeAll
  static void importAndReadBack(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("joingym.joins");
    JoinStore.write(file, JoinGymImport.read(Prerequisites.sharedData("joingym.tar.gz")));
    datasets = JoinStore.read(file);
  }

  private static JoinDataset dataset(String name) {
    return datasets.stream().filter(each -> each.name().equals(name)).findAny().orElseThrow();
  }

  @Test
  void jobsQueriesHaveTheBenchmarksOwnNames() {
    Map<String, String> texts = FetchedJob.byName(dataset(JoinDatasets.JOB));

    assertThat(texts.keySet()).hasSize(113).startsWith("1a", "1b").endsWith("33c").contains("6f");
    assertThat(texts.get("1a")).contains("'top 250 rank'", "(presents)");
  }

  @Test
  void recordedEpisodesReplay() throws IOException {
    List<String> episodes =
        UserFiles.read(Prerequisites.sharedData("joingym-traces.jsonl.gz")).lines().toList();
    // One game plays many episodes, so anything that a reset left behind would show.
    Map<List<Object>, JoinGame> games = new HashMap<>();
    for (String line : episodes) {
      JsonNode episode = Json.MAPPER.readTree(line);
      JoinDataset dataset = dataset(episode.get("dataset").asText());
      JoinMode mode =
          new JoinMode(episode.get("bushy").asBoolean(), episode.get("cartesian").asBoolean());
      replay(
          episode,
          games.computeIfAbsent(
              List.of(dataset, mode), key -> JoinGame.create(dataset.queries(), mode)));
    }
    assertThat(episodes).hasSize(400);
    assertThat(games).hasSize(8);
  }

  private static void replay(JsonNode episode, JoinGame game) {
    game.reset(game.indexOf(episode.get("query_id").asText()));
    String name = game.query() + " " + game.mode().label();
    assertEquals(episode.get("min_plan_cost").asDouble(), game.referenceCost(), name);
    assertState(episode.get("reset_obs"), episode.get("reset_legal"), game, name);
    for (JsonNode step : episode.get("steps")) {
      double reward = game.step(step.get("action").asInt());
      assertEquals(step.get("reward").asDouble(), reward, 1e-12, name);
      double logCardinality = step.get("log_cardinality").asDouble(Double.NEGATIVE_INFINITY);
      assertEquals(logCardinality, game.logCardinality(), 1e-12, name);
      assertEquals(step.get("done").asBoolean(), game.terminated(), name);
      assertState(step.get("obs"), step.get("legal"), game, name);
    }
    double cost = episode.get("cumulative_cardinality").asDouble();
    assertEquals(cost, game.cumulativeCardinality(), cost * 1e-12, name);
    assertEquals(cost, game.query().upstreamCost(game.plan()), cost * 1e-12, name);
  }

  private static void assertState(JsonNode nonZero, JsonNode legal, JoinGame game, String name) {
    float[] observation = new float[314];
    nonZero.forEachEntry(
        (index, value) -> observation[Integer.parseInt(index)] = value.floatValue());
    assertArrayEquals(observation, game.observation(), name);
    boolean[] mask = new boolean[game.mode().bushy() ? 378 : 28];
    legal.forEach(action -> mask[action.asInt()] = true);
    assertArrayEquals(mask, game.mask(), name);
    assertEquals(legal.valueStream().map(JsonNode::asInt).toList(), game.legalActions(), name);
  }

  @ParameterizedTest
  @CsvSource({
    "left_nocp, false, false",
    "bushy_nocp, true, false",
    "left_cp_components, false, true",
    "bushy_cp_components, true, true"
  })
  void optimaEqualTheReference(String column, boolean bushy, boolean cartesian) throws IOException {
    JoinGrader grader = new JoinGrader(new JoinMode(bushy, cartesian));
    CSVFormat format = CSVFormat.DEFAULT.builder().setHeader().setSkipHeaderRecord(true).get();
    try (Reader text = UserFiles.open(Prerequisites.sharedData("joingym-optima.csv"))) {
      List<CSVRecord> rows = format.parse(text).getRecords();
      assertThat(rows).hasSize(3413);
      for (CSVRecord row : rows) {
        JoinQuery query = dataset(row.get("dataset")).query(row.get("query"));
        double expected = Double.parseDouble(row.get(column));
        assertThat(grader.grade(query, grader.optimalPlan(query)).cost())
            .as(query.id())
            .isCloseTo(expected, within(expected * 1e-9));
      }
    }
  }

  @Test
  void splitsAreUpstreams() {
    JoinDataset joinGym = dataset("joingym");
    for (JoinQuery query : joinGym.queries()) {
      int instance = Integer.parseInt(query.id().substring(query.id().indexOf('_') + 1));
      assertEquals(
          instance < 60 ? JoinSplit.TRAIN : instance < 80 ? JoinSplit.VAL : JoinSplit.TEST,
          joinGym.split(query));
    }
    JoinDataset job = dataset("job");
    assertThat(job.queries(JoinSplit.TRAIN)).hasSize(47);
    assertThat(job.queries(JoinSplit.VAL)).hasSize(33).startsWith(job.query("2"), job.query("6"));
    assertThat(job.queries(JoinSplit.TEST)).hasSize(33).endsWith(job.query("111"));
    assertThat(job.template(job.query("102"))).isEqualTo("29");
    assertThat(job.query("1").stored().plans()).hasSize(12).containsKey("dphyp");
  }
}
