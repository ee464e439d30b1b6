package dev.queryarena.agents.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.queryarena.InputException;
import dev.queryarena.env.join.Cardinalities;
import dev.queryarena.env.join.JoinGame;
import dev.queryarena.env.join.JoinGraph;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.env.join.JoinSchema;
import dev.queryarena.env.join.JoinShape;
import dev.queryarena.env.join.JoinShape.Column;
import dev.queryarena.env.join.JoinShape.Condition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyAgentTest {
  private static final String SCHEMA = "a(id, note)\\nb(a_id, c_id)\\nc(id)";

  /** Version 1 of the format. It likes c best and b least, and a best if a is filtered. */
  private static final String POLICY =
      """
      {"format": "queryarena-policy", "format_version": 1, "policy": {
        "name": "tiny", "steps": 7, "mode": {"bushy": false, "cartesian": true},
        "schema": "%s", "log_inputs": false, "sampled": false,
        "encoder": {"copied": [], "ramps": [{"slot": 0, "low": 0.1, "high": 1.0}]},
        "layers": [{"weights": [[9.0, 0.0, 0.0]], "biases": [1.0, 0.0, 2.0]}]}}
      """
          .formatted(SCHEMA);

  /** Version 2. It trusts independence, but takes a join for empty if it leaves out a's 'x'. */
  private static final String SEARCH =
      """
      {"format": "queryarena-policy", "format_version": 2, "policy": {
        "name": "tiny", "steps": 7, "mode": {"bushy": false, "cartesian": false},
        "schema": "%s", "log_inputs": false, "sampled": false,
        "encoder": {"copied": [], "ramps": []},
        "layers": [{"weights": [[-9.0], [0.0]], "biases": [0.0]}],
        "search": {"width": 2,
          "cues": [{"slot": 1, "foreign_key": "a_id", "column": "note", "value": "x"}]}}}
      """
          .formatted(SCHEMA);

  @TempDir Path folder;

  @Test
  void takesTheBestLegalAction() throws IOException {
    PolicyAgent agent = new PolicyAgent(read(POLICY), 0);

    assertThat(plan(agent, chain(100), JoinMode.LEFT_DEEP)).isEqualTo("((c join b) join a)");
    assertThat(plan(agent, chain(10), JoinMode.LEFT_DEEP)).isEqualTo("((a join b) join c)");
    assertThat(plan(agent, chain(10), new JoinMode(false, true))).isEqualTo("((a join c) join b)");
  }

  @Test
  void aSearchReadsTheTextButNotTheRowsOfAJoin() throws IOException {
    PolicyAgent agent = new PolicyAgent(read(SEARCH), 0);

    for (int joined : new int[] {0, 1000}) {
      assertThat(plan(agent, noted("x", joined), JoinMode.LEFT_DEEP))
          .isEqualTo("((b join c) join a)");
      assertThat(plan(agent, noted("y", joined), JoinMode.BUSHY)).isEqualTo("((a join b) join c)");
    }
  }

  @Test
  void cuesAreTheValuesThatDecideAJoin() {
    List<JoinQuery> training =
        IntStream.range(0, 40)
            .mapToObj(i -> i % 8 == 0 ? noted("x", 90 + i) : noted("v" + i % 8, i % 3))
            .toList();

    assertThat(Search.fit(1, 8, training).cues()).containsExactly(new Cue(1, "a_id", "note", "x"));
  }

  @Test
  void samplesFromTheSoftmax() {
    JoinGame game = JoinGame.create(List.of(chain(100)), JoinMode.LEFT_DEEP);
    game.reset(0);
    float[] scores = {0, (float) Math.log(3), (float) Math.log(6)};
    SplittableRandom random = new SplittableRandom(1);

    float[] shares = new float[3];
    for (int i = 0; i < 10_000; i++) {
      shares[Choices.sample(game, scores, 0, random)] += 1e-4f;
    }

    assertThat(shares).containsExactly(new float[] {0.1f, 0.3f, 0.6f}, within(0.02f));
  }

  @Test
  void aFittedEncoderDropsUnusedColumnsAndRampsOverQuantiles() {
    List<JoinQuery> queries =
        IntStream.of(20, 40, 60, 100).mapToObj(PolicyAgentTest::chain).toList();
    InputEncoder encoder = InputEncoder.fit(JoinGame.create(queries, JoinMode.LEFT_DEEP), 2);
    JoinGame game = JoinGame.create(List.of(chain(30)), JoinMode.LEFT_DEEP);
    game.reset(0);
    game.step(0);

    float[] inputs = new float[encoder.width()];
    encoder.encode(game, inputs, 0);

    // Four join columns, their states, and a's ramps from 0.2 to 0.4 and from 0.4 to 1.
    assertThat(inputs)
        .containsExactly(new float[] {1, 1, 1, 1, -1, 0, 0, 0, 0.5f, 1}, within(1e-6f));
  }

  @Test
  void refusesAModeOrSchemaThatItNeverSaw() throws IOException {
    PolicyAgent agent = new PolicyAgent(read(POLICY.replace("true}", "false}")), 0);
    PolicyAgent foreign = new PolicyAgent(read(POLICY.replace("note", "memo")), 0);

    assertThatThrownBy(() -> agent.plan(chain(10), JoinMode.BUSHY))
        .hasMessageContaining("trained in left-deep mode and cannot play bushy");
    assertThatThrownBy(() -> agent.plan(chain(10), new JoinMode(false, true)))
        .hasMessageContaining("cannot play left-deep+cartesian");
    assertThatThrownBy(() -> foreign.plan(chain(10), JoinMode.LEFT_DEEP))
        .hasMessageContaining("another schema");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          queryarena-policy  | other              | not a queryarena-policy file
          _version": 1       | _version": 3       | upgrade
          ]}]}}              | ]                  | not a valid
          "layers"           | "lairs"            | layers
          [[9.0, 0.0, 0.0]]  | [null]             | not a valid
          [{"slot"           | [null, {"slot"     | not a valid
          9.0, 0.0, 0.0      | 9.0, 0.0           | do not fit
          "slot": 0          | "slot": 3          | do not fit
          """)
  void refusesADamagedFile(String sound, String damaged, String message) {
    assertThatThrownBy(() -> read(POLICY.replace(sound, damaged)))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(Checkpoint.FILE_NAME, message);
  }

  private Checkpoint read(String text) throws IOException {
    Files.writeString(folder.resolve(Checkpoint.FILE_NAME), text);
    return Checkpoint.read(folder);
  }

  private static String plan(PolicyAgent agent, JoinQuery query, JoinMode mode) {
    return agent.plan(query, mode).text(query.graph());
  }

  /** Joins a, b and c, of 100 rows each, of which a's filter keeps so many. */
  private static JoinQuery chain(int rowsOfA) {
    return chain("", set -> (set & 1) == 0 ? 100 : rowsOfA);
  }

  /** The filters keep half of a and a tenth of c, and a join with a has so many rows. */
  private static JoinQuery noted(String note, int joined) {
    return chain(
        "SELECT * FROM a, b, c WHERE a.note = '%s'".formatted(note),
        set -> set == 1 ? 50 : set == 2 ? 100 : (set & 1) == 0 ? 10 : joined);
  }

  private static JoinQuery chain(String sql, IntToDoubleFunction rows) {
    JoinShape shape =
        new JoinShape(
            Stream.of("a", "b", "c").map(name -> new JoinShape.Relation(name, name, name)).toList(),
            List.of(0b011, 0b110),
            List.of(
                new Condition(new Column(0, "id"), new Column(1, "a_id")),
                new Condition(new Column(1, "c_id"), new Column(2, "id"))));
    JoinGraph graph = new JoinGraph(JoinSchema.parse(SCHEMA.translateEscapes()), shape);
    return new JoinQuery(
        "1_" + (int) rows.applyAsDouble(1),
        sql,
        Cardinalities.tabulate(graph, rows),
        new double[] {100, 100, 100},
        new JoinQuery.Stored(1, OptionalDouble.empty(), Map.of()));
  }
}
