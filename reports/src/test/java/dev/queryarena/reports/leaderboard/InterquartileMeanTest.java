package dev.queryarena.reports.leaderboard;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class InterquartileMeanTest {
  @Test
  void oneFailedRunWidensTheIntervalButLeavesTheValue() {
    InterquartileMean steady = InterquartileMean.of(5, 1, 2, 3, 7);
    InterquartileMean failed = InterquartileMean.of(5, 1, 2, 3, 700);

    assertThat(failed.value()).isEqualTo(steady.value()).isEqualTo((2 + 3 + 5) / 3.0);
    assertThat(steady.interval().low()).isBetween(1.0, 2.0);
    assertThat(steady.interval().high()).isBetween(5.0, 7.0);
    assertThat(failed.interval().high()).isGreaterThan(100);
  }

  @Test
  void twoRunsHaveNoInterval() {
    assertThat(InterquartileMean.of(1, 2)).isEqualTo(new InterquartileMean(1.5, null));
  }
}
