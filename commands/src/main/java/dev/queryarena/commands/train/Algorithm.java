package dev.queryarena.commands.train;

import java.util.Locale;

/** What {@code train} offers: four kinds of deep RL, and a search over learned costs. */
public enum Algorithm {
  DQN,
  PPO,
  SAC,
  TD3,
  SEARCH;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
