package dev.queryarena.server.game;

import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.server.api.Api;
import dev.queryarena.server.api.Request;
import dev.queryarena.server.grading.Sandbox;
import java.util.Map;

/** One of the games, as the server offers it. Thread-safe. */
public abstract class Game {
  public final Api api;

  Game(Api api) {
    this.api = api;
  }

  public static Game rewrites(TaskLibrary tasks, Sandbox sandbox) {
    return new RewriteGame(tasks, sandbox);
  }

  /** The first dataset is the default. Clients choose among these by name, and never by path. */
  public static Game joins(Map<String, JoinDataset> datasets, Sandbox sandbox) {
    return new JoinOrderGame(datasets, sandbox);
  }

  public abstract TaskList catalog(Request request);

  abstract Seat newPlayer();
}
