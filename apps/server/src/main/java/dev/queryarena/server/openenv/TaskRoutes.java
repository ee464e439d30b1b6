package dev.queryarena.server.openenv;

import dev.queryarena.server.api.ApiError;
import dev.queryarena.server.api.ApiError.Reason;
import dev.queryarena.server.api.Request;
import dev.queryarena.server.api.Routes;
import dev.queryarena.server.game.Game;
import dev.queryarena.server.game.TaskList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * OpenEnv's task API, and the flat dialect's list of tasks.
 *
 * @param games those that a path may name
 */
record TaskRoutes(Game home, List<Game> games) {
  private record SplitName(String name, String type) {
    /** OpenEnv knows three types, and TPC-H is for testing. */
    static SplitName of(String name) {
      return new SplitName(name, name.equals("train") || name.equals("validation") ? name : "test");
    }
  }

  void register(Routes routes) {
    routes.now("GET", "/tasks", call -> home.catalog(call.parameters()).listing(call.parameters()));
    routes.now(
        "GET", "/list_environments", call -> games.stream().map(game -> game.api.name()).toList());
    routes.now(
        "GET",
        "/{env}/splits",
        call ->
            game(call).catalog(call.parameters()).splits().stream().map(SplitName::of).toList());
    post(routes, "tasks", "tasks", (catalog, body) -> catalog.describe(catalog.ids(body)));
    post(routes, "num_tasks", "num_tasks", (catalog, body) -> catalog.ids(body).size());
    post(
        routes,
        "task",
        "task",
        (catalog, body) -> catalog.describe(List.of(catalog.indexed(body))).get(0));
    post(
        routes,
        "task_range",
        "tasks",
        (catalog, body) -> catalog.describe(slice(catalog.ids(body), body)));
  }

  private void post(
      Routes routes, String route, String field, BiFunction<TaskList, Request, Object> answer) {
    routes.now(
        "POST",
        "/{env}/" + route,
        call -> {
          Game game = game(call);
          Request body = call.body();
          return Map.of(field, answer.apply(game.catalog(body), body), "env_name", game.api.name());
        });
  }

  private Game game(Routes.Call call) {
    String name = call.parameters().text("env");
    return games.stream()
        .filter(game -> game.api.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new ApiError(
                    Reason.NOT_FOUND,
                    "there is no environment '" + name + "'; see /list_environments"));
  }

  /** As Python slices a list. */
  private static List<String> slice(List<String> ids, Request body) {
    int start = bound(body, "start", 0, ids.size());
    return ids.subList(start, Math.max(start, bound(body, "stop", ids.size(), ids.size())));
  }

  private static int bound(Request body, String name, int absent, int size) {
    int index = body.has(name) ? body.integer(name) : absent;
    return index < 0 ? Math.max(size + index, 0) : Math.min(index, size);
  }
}
