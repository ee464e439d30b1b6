package dev.queryarena.learning;

import static dev.queryarena.learning.Stars.DATASET;
import static java.util.Comparator.comparingDouble;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.queryarena.InputException;
import dev.queryarena.agents.join.JoinAgent;
import dev.queryarena.agents.join.JoinAgents;
import dev.queryarena.agents.policy.Checkpoint;
import dev.queryarena.agents.policy.PolicyAgent;
import dev.queryarena.benchmarks.join.JoinScorer;
import dev.queryarena.commands.train.Algorithm;
import dev.queryarena.commands.train.Evaluation;
import dev.queryarena.commands.train.Trainer;
import dev.queryarena.commands.train.Trainer.Job;
import dev.queryarena.commands.train.Trainer.Recipe;
import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.datasets.join.JoinSplit;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.reports.run.RunWriter.Existing;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class DeepTrainerTest {
  private static final Map<String, String> BRIEF = Map.of("steps", "2048", "evaluate_every", "512");
  private static final Recipe BRIEF_PPO = Stars.recipe(Algorithm.PPO, BRIEF);

  @TempDir Path folder;

  static Stream<Arguments> everyAlgorithmAndMode() {
    return Stream.of(Algorithm.values())
        .filter(algorithm -> algorithm != Algorithm.SEARCH)
        .flatMap(algorithm -> JoinMode.ALL.stream().map(mode -> Arguments.of(algorithm, mode)));
  }

  @ParameterizedTest
  @MethodSource("everyAlgorithmAndMode")
  @Tag("slow")
  void beatsRandomPlayOnUnseenQueries(Algorithm algorithm, JoinMode mode) throws IOException {
    train(job(Stars.recipe(algorithm, Map.of()), mode, 1, folder, Existing.KEEP));

    assertThat(testMultiple(JoinAgents.named("random", DATASET, mode, 0), mode)).isGreaterThan(10);
    assertThat(testMultiple(policy(), mode)).isLessThan(2);
  }

  @ParameterizedTest
  @EnumSource(names = {"DQN", "SAC", "TD3"})
  void learnsFromPrioritizedReplay(Algorithm algorithm) throws IOException {
    train(job(Stars.recipe(algorithm, Map.of("prioritized_replay", "true")), folder));

    assertThat(testMultiple(policy(), JoinMode.LEFT_DEEP)).isLessThan(2);
  }

  @Test
  void searchLearnsWhereIndependenceMisleads() throws IOException {
    JoinDataset data = Stars.MISLEADING;
    JoinMode mode = JoinMode.LEFT_DEEP;
    Trainer.Course course =
        new Trainer.Course(data, mode, data.queries(JoinSplit.TRAIN), data.queries(JoinSplit.VAL));
    Recipe recipe = Stars.recipe(Algorithm.SEARCH, Map.of("batch_size", "32"));
    train(new Job(recipe, course, 1, "pupil", folder, Existing.KEEP));

    assertThat(testMultiple(JoinAgents.named("independence", data, mode, 0), data, mode))
        .isGreaterThan(10);
    assertThat(testMultiple(policy(), data, mode)).isLessThan(1.5);
  }

  @Test
  void learnsFromUpstreamsInputsAndRewards() throws IOException {
    Map<String, String> upstreams =
        Map.of(
            "log_inputs", "false",
            "input_ramps", "0",
            "log_costs", "false",
            "optimum_rewards", "false",
            "double_q", "true");
    train(job(Stars.recipe(Algorithm.DQN, upstreams), folder));

    assertThat(testMultiple(policy(), JoinMode.LEFT_DEEP)).isLessThan(2);
  }

  @ParameterizedTest
  @EnumSource(names = {"DQN", "PPO", "SAC", "TD3"})
  void theUpstreamPresetRuns(Algorithm algorithm) throws IOException {
    Map<String, String> changes =
        algorithm == Algorithm.PPO
            ? Map.of("steps", "512")
            : Map.of("steps", "512", "learning_starts", "400");
    List<Evaluation> curve = train(job(new Recipe(algorithm, "upstream", changes), folder));

    assertThat(curve).extracting(Evaluation::steps).containsExactly(0L, 512L);
    Checkpoint checkpoint = Checkpoint.read(folder);
    assertThat(checkpoint.encoder().width()).isEqualTo(DATASET.schema().observationSize());
    assertThat(checkpoint.sampled()).isEqualTo(algorithm == Algorithm.PPO);
  }

  @ParameterizedTest
  @EnumSource
  void aResumedRunEndsAsAnUnbrokenOneDoes(Algorithm algorithm) throws IOException {
    Recipe recipe = Stars.recipe(algorithm, BRIEF);
    if (Stars.replays(algorithm)) {
      // The memory wraps round before the interruption.
      recipe.changes().putAll(Map.of("prioritized_replay", "true", "replay_size", "900"));
    }
    Job broken = job(recipe, folder.resolve("broken"));
    Job unbroken = job(recipe, folder.resolve("unbroken"));
    train(unbroken);
    interruptAt(1024, broken);

    assertThat(train(broken)).extracting(Evaluation::steps).containsExactly(1536L, 2048L);
    assertThat(learnerState(broken)).isEqualTo(learnerState(unbroken));
    for (String file : List.of(Checkpoint.FILE_NAME, "results.jsonl")) {
      assertThat(broken.folder().resolve(file))
          .hasSameBinaryContentAs(unbroken.folder().resolve(file));
    }
    assertThat(Files.readAllLines(broken.folder().resolve(LearningCurve.FILE_NAME))).hasSize(6);
    assertThat(train(broken)).as("a finished run learns no more").isEmpty();
  }

  @Test
  void keepsTheCheckpointThatValidatesBest() throws IOException {
    List<JoinQuery> validation = Stars.MISLEADING.queries(JoinSplit.VAL);
    Trainer.Course course =
        new Trainer.Course(
            DATASET, JoinMode.LEFT_DEEP, DATASET.queries(JoinSplit.TRAIN), validation);
    Recipe recipe = Stars.recipe(Algorithm.PPO, Map.of());
    List<Evaluation> curve = train(new Job(recipe, course, 1, "pupil", folder, Existing.KEEP));

    Evaluation best = Collections.min(curve, comparingDouble(Evaluation::geometricMean));
    Evaluation last = curve.get(curve.size() - 1);
    assertThat(last.trainGeometricMean()).isLessThan(best.trainGeometricMean());
    assertThat(Checkpoint.read(folder).steps()).isEqualTo(best.steps()).isLessThan(last.steps());
  }

  @Test
  void anotherSeedReplacesARunOnlyIfAskedTo() throws IOException {
    train(job(BRIEF_PPO, folder));
    Path policy = folder.resolve(Checkpoint.FILE_NAME);
    String first = Files.readString(policy);

    assertThatThrownBy(() -> train(job(BRIEF_PPO, JoinMode.LEFT_DEEP, 2, folder, Existing.KEEP)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("--overwrite");
    assertThat(policy).content().isEqualTo(first);

    train(job(BRIEF_PPO, JoinMode.LEFT_DEEP, 2, folder, Existing.REPLACE));
    assertThat(policy).content().isNotEqualTo(first);
  }

  @Test
  void aDamagedOrMissingStateCostsNoPolicy() throws IOException {
    Job job = job(BRIEF_PPO, folder);
    interruptAt(1024, job);
    String policy = Files.readString(folder.resolve(Checkpoint.FILE_NAME));
    Path state = folder.resolve(StateFile.FILE_NAME);
    byte[] bytes = Files.readAllBytes(state);
    bytes[bytes.length / 2]++;

    Files.write(state, bytes);
    assertThatThrownBy(() -> train(job))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("training-state.zip: cannot be read");
    Files.delete(state);
    assertThatThrownBy(() -> train(job))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("policy.json is in the way");
    assertThat(folder.resolve(Checkpoint.FILE_NAME)).content().isEqualTo(policy);
  }

  private static Job job(Recipe recipe, Path folder) {
    return job(recipe, JoinMode.LEFT_DEEP, 1, folder, Existing.KEEP);
  }

  private static Job job(Recipe recipe, JoinMode mode, long seed, Path folder, Existing existing) {
    Trainer.Course course =
        new Trainer.Course(
            DATASET, mode, DATASET.queries(JoinSplit.TRAIN), DATASET.queries(JoinSplit.VAL));
    return new Job(recipe, course, seed, "pupil", folder, existing);
  }

  private static List<Evaluation> train(Job job) throws IOException {
    List<Evaluation> heard = new ArrayList<>();
    new DeepTrainer().train(job, heard::add);
    return heard;
  }

  private static void interruptAt(long step, Job job) {
    assertThatThrownBy(
            () ->
                new DeepTrainer()
                    .train(
                        job,
                        point -> {
                          if (point.steps() == step) {
                            throw new CancellationException();
                          }
                        }))
        .isInstanceOf(CancellationException.class);
  }

  private static byte[] learnerState(Job job) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(job.folder().resolve(StateFile.FILE_NAME))) {
      return Files.readAllBytes(zip.getPath("learner.bin"));
    }
  }

  private JoinAgent policy() {
    return new PolicyAgent(Checkpoint.read(folder), 0);
  }

  private static double testMultiple(JoinAgent agent, JoinMode mode) {
    return testMultiple(agent, DATASET, mode);
  }

  private static double testMultiple(JoinAgent agent, JoinDataset dataset, JoinMode mode) {
    JoinScorer contest = new JoinScorer(dataset, mode);
    return StatUtils.geometricMean(
        dataset.queries(JoinSplit.TEST).stream()
            .mapToDouble(query -> contest.play(agent, query).multiple())
            .toArray());
  }
}
