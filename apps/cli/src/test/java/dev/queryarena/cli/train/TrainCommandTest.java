package dev.queryarena.cli.train;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.cli.Cli;
import dev.queryarena.commands.train.Trainer;
import dev.queryarena.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrainCommandTest {
  @TempDir Path folder;

  @BeforeAll
  static void requireTheTrainer() {
    Prerequisites.require(
        ServiceLoader.load(Trainer.class).findFirst().isPresent(), "-Dlean leaves training out");
  }

  @Test
  void aTrainedPolicyOutranksRandomPlayOnTheLeaderboard() throws IOException {
    Path policy = folder.resolve("my policy");
    Cli trained =
        run(
            "train --algorithm ppo --dataset shop --name pupil --steps 2e4 --set actor_layers=32 --set critic_layers=32 --out",
            policy);

    assertThat(trained.status()).as(trained.err()).isZero();
    assertThat(trained.err()).contains("left-deep+cartesian mode on 72 queries", "100%");
    assertThat(trained.out())
        .contains("joins run --agent '" + policy + "' --dataset shop --split test --cartesian");
    assertThat(Files.readAllLines(policy.resolve("learning-curve.csv")))
        .extracting(line -> line.substring(0, line.indexOf(',')))
        .containsExactly("steps", "0", "20480");

    Path played = folder.resolve("played");
    Path report = folder.resolve("report");
    run(
        "joins run --dataset shop --split test --cartesian --agent random --agent",
        policy,
        "--out",
        played);
    assertThat(run("report", policy, played, "--out", report).status()).isZero();
    assertThat(report.resolve("curves.jsonl"))
        .content()
        .contains("Learning curve of pupil on shop");
    assertThat(report.resolve("join-leaderboard.csv"))
        .content()
        .contains("pupil,shop,left-deep+cartesian,test,false,all,1,")
        .contains("random,shop,left-deep+cartesian,test,false,all,2,");
  }

  @Test
  void seedsAreTrainedAndPlayedAsOne() throws IOException {
    Cli trained =
        run(
            "train --algorithm search --dataset shop --templates 1,2 --steps 512 --set critic_layers=8 --seed 3 --seeds 5 --json --out",
            folder);

    assertThat(trained.status()).as(trained.err()).isZero();
    List<JsonNode> lines = trained.jsonLines();
    assertThat(lines.subList(0, 5))
        .extracting(line -> line.path("seed").asInt())
        .containsExactly(3, 4, 5, 6, 7);
    assertThat(lines.get(5).at("/geometric_mean/interval/low").asDouble())
        .isBetween(1.0, lines.get(5).at("/geometric_mean/value").asDouble());
    assertThat(run("joins run --dataset shop --split val --agent", folder).out())
        .contains("search-seed7", "search, interquartile mean of 5 seeds", "95% interval");
  }

  @Test
  void takesUpstreamsModeFlagsAndASubsetOfTemplates() throws IOException {
    Cli trained =
        run(
            "train --algorithm dqn --dataset shop --enable-bushy --disable-cartesian-product --templates 1,2 --prioritized-replay --steps 100 --seed 5 --json --out",
            folder);

    assertThat(trained.err()).contains("on 24 queries of shop, validating on 8");
    JsonNode summary = trained.jsonLines().get(0);
    assertThat(summary.path("mode").asText()).isEqualTo("bushy");
    assertThat(summary.path("seed").asLong()).isEqualTo(5);
    assertThat(folder.resolve("run.json")).content().contains("\"prioritized_replay\" : \"true\"");
  }

  @Test
  void showsTheSettingsWithTheUsersChanges() {
    assertThat(
            run("train --algorithm td3 --preset upstream --set log_costs=true --show-settings")
                .out())
        .contains(
            "log_costs=true", "log_inputs=false", "target_share=0.005", "actor_layers=128,64");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          --algorithm a2c                          | --algorithm
          --algorithm ppo --prioritized-replay     | ppo has no setting 'prioritized_replay'
          --algorithm dqn --preset best            | there are tuned and upstream
          --algorithm dqn --seeds 0                | --seeds must be from 1
          --algorithm search --enable-bushy        | only left-deep
          --algorithm search --preset upstream     | no settings for search
          --algorithm dqn --template 99            | shop has no template '99'
          --algorithm dqn --set evaluate_every=100 | evaluate_every must be from 448
          """)
  void badInputWritesNothing(String options, String message) {
    Cli refused = run("train --dataset shop " + options + " --out", folder);

    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains(message);
    assertThat(folder).isEmptyDirectory();
  }

  private static Cli run(String words, Object... more) {
    return Cli.run(Stream.concat(Arrays.stream(words.split(" ")), Arrays.stream(more)).toArray());
  }
}
