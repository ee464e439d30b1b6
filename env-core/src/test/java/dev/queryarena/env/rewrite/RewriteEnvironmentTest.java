package dev.queryarena.env.rewrite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.queryarena.InputException;
import dev.queryarena.env.EpisodeState;
import dev.queryarena.env.Reset;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RewriteEnvironmentTest {
  private static final TaskSource TASKS =
      new TaskSource() {
        @Override
        public List<String> taskIds() {
          return List.of("a", "b", "c");
        }

        @Override
        public RewriteTask task(String id, long seed) {
          return new RewriteTask(
              id,
              seed,
              id,
              Difficulty.EASY,
              "",
              "",
              "",
              "",
              List.of(),
              "hidden",
              false,
              () -> null,
              () -> null);
        }
      };

  /** Reads the submission as its own total. */
  private static final Grader GRADER =
      (task, total) ->
          new Grade(
              Verdict.CORRECT,
              Double.parseDouble(total),
              1,
              0,
              0,
              "",
              null,
              null,
              null,
              List.of(),
              false);

  @Test
  void aTaskThatCannotBeGradedEndsTheEpisode() {
    RewriteEnvironment environment =
        new RewriteEnvironment(TASKS, (task, sql) -> Grade.ungradable(Verdict.UNGRADED, ""), 3);
    environment.reset(Reset.task("a"));

    assertThat(environment.step(new RewriteAction("")).terminated()).isTrue();
  }

  @Test
  void rewardsSumToTheBestTotalAndRunningOutOfStepsTruncates() {
    RewriteEnvironment environment = new RewriteEnvironment(TASKS, GRADER, 3);
    environment.reset(Reset.task("a"));
    var steps =
        Stream.of("0.5", "0.25", "0.75").map(RewriteAction::new).map(environment::step).toList();

    assertThat(steps).map(step -> step.reward().value()).containsExactly(0.5, 0.0, 0.25);
    assertThat(steps).map(step -> step.truncated()).containsExactly(false, false, true);
    assertThat(steps).noneMatch(step -> step.terminated());
    assertThat(environment.state()).isEqualTo(new EpisodeState("a", 3, true));
  }

  @Test
  void anEpisodeIsOneStepByDefault() {
    RewriteEnvironment environment = new RewriteEnvironment(TASKS, GRADER);
    RewriteAction action = new RewriteAction("0.5");
    assertThatThrownBy(() -> environment.step(action)).isInstanceOf(InputException.class);
    assertThat(environment.reset(Reset.task("b")).toString()).doesNotContain("hidden");
    assertThat(environment.step(action).terminated()).isTrue();
    assertThatThrownBy(() -> environment.step(action)).hasMessageContaining("reset");
  }

  @Test
  void aSeedFixesTheTaskAndTheEpisodesAfterIt() {
    RewriteEnvironment one = new RewriteEnvironment(TASKS, GRADER);
    RewriteEnvironment other = new RewriteEnvironment(TASKS, GRADER);
    assertThat(one.reset(Reset.seeded(7))).isEqualTo(other.reset(Reset.seeded(7)));
    assertThat(one.reset(Reset.any())).isEqualTo(other.reset(Reset.any()));
    assertThat(LongStream.range(0, 30).mapToObj(seed -> one.reset(Reset.seeded(seed)).taskId()))
        .contains("a", "b", "c");
  }
}
