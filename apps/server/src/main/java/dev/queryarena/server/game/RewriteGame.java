package dev.queryarena.server.game;

import com.google.common.collect.ImmutableMap;
import dev.queryarena.datasets.tasks.Split;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.env.rewrite.Difficulty;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.env.rewrite.RewriteTool;
import dev.queryarena.server.api.Api;
import dev.queryarena.server.api.Request;
import dev.queryarena.server.grading.Sandbox;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The rewrite game, at the server's root. */
final class RewriteGame extends Game {
  /** The flat dialect lists a task by {@code id}; reset takes it as {@code task_id}. */
  private record Listed(
      String id, String taskId, String name, Difficulty difficulty, Split split, long variants) {}

  private final TaskLibrary library;
  private final Sandbox sandbox;
  private final TaskList catalog;

  RewriteGame(TaskLibrary library, Sandbox sandbox) {
    super(
        new Api(
            "queryarena",
            Map.of(
                "x-tools",
                Arrays.stream(RewriteTool.values()).map(RewriteGame::declared).toList())));
    this.library = library;
    this.sandbox = sandbox;
    Map<String, List<String>> idsBySplit = new LinkedHashMap<>();
    library
        .splits()
        .forEach(each -> idsBySplit.put(each.toString(), library.split(each).taskIds()));
    catalog = new TaskList(library.taskIds(), library::drawnIds, idsBySplit, this::listed);
  }

  private static Map<String, Object> declared(RewriteTool tool) {
    return ImmutableMap.of(
        "name", tool.toString(),
        "description", tool.description(),
        "inputSchema", Map.of("$ref", "#/components/schemas/ToolArguments"));
  }

  private Listed listed(String id) {
    RewriteTask task = library.task(id, 0);
    return new Listed(
        id, id, task.name(), task.difficulty(), library.splitOf(id), library.variantCount(id));
  }

  @Override
  public TaskList catalog(Request request) {
    return catalog;
  }

  @Override
  Seat newPlayer() {
    return new RewritePlayer(this, sandbox);
  }
}
