package dev.queryarena.graders.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.engine.Engines;
import dev.queryarena.testing.Shared;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Time zones, NaN, JSON, citext, inheritance and hashes. */
final class AwkwardValuesTest {
  static List<LabelledPair> pairs() {
    return LabelledPair.bundled("values.sql");
  }

  @ParameterizedTest
  @MethodSource("pairs")
  void agreesWithTheLabel(LabelledPair pair) {
    Budget budget = Budget.DEFAULT.times(pair.different() ? 1 : 0.1);

    CheckResult result =
        new CounterexampleSearch(Shared.postgres(Engines::postgres))
            .searchOnly(pair.schema(), pair.original(), pair.other(), budget);

    assertThat(result)
        .isInstanceOf(
            pair.different() ? CheckResult.Different.class : CheckResult.NoDifference.class);
  }
}
