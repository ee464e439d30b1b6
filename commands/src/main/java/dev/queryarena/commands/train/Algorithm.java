package dev.queryarena.commands.train;

import java.util.Locale;

/** The deep reinforcement learning algorithms that {@code train} offers. */
public enum Algorithm {
  DQN,
  PPO,
  SAC,
  TD3;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
