package dev.queryarena.graders.search.generate;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** Seeded choices. */
final class RandomChoices implements RandomGenerator {
  private final SplittableRandom random;

  RandomChoices(long seed) {
    this.random = new SplittableRandom(seed);
  }

  @Override
  public long nextLong() {
    return random.nextLong();
  }

  boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  int oneOf(int... choices) {
    return choices[random.nextInt(choices.length)];
  }

  /** One of the percentages, as a probability. */
  double percent(int... choices) {
    return oneOf(choices) / 100.0;
  }

  <T> List<T> shuffled(Collection<T> items) {
    List<T> list = new ArrayList<>(items);
    for (int i = list.size() - 1; i > 0; i--) {
      Collections.swap(list, i, random.nextInt(i + 1));
    }
    return list;
  }
}
