package dev.queryarena.benchmarks.latency;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class RotationJobsTest {
  @Test
  void aBusySpellDoesNotChangeAQuerysSample() {
    List<Double> threeLapsOfTwoQueries = List.of(2.0, 20.0, 2.1, 10.0, 1.0, 21.0);
    assertThat(RotationJobs.fastestTurn(threeLapsOfTwoQueries, 0, 2)).isEqualTo(1.0);
    assertThat(RotationJobs.fastestTurn(threeLapsOfTwoQueries, 1, 2)).isEqualTo(10.0);
  }
}
