package dev.queryarena.server.game;

import com.google.common.base.Suppliers;
import dev.queryarena.InputException;
import dev.queryarena.server.api.Request;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** A game's tasks by split. A task is described only when it is listed, as that can be costly. */
public final class TaskList {
  private final List<String> usualIds;
  private final Supplier<List<String>> drawnIds;
  private final Map<String, List<String>> idsBySplit;
  private final Function<String, Object> describe;

  /**
   * Makes a catalog.
   *
   * @param usualIds those that are listed when no split is named
   * @param drawnIds those that a reset draws from then
   */
  TaskList(
      List<String> usualIds,
      Supplier<List<String>> drawnIds,
      Map<String, List<String>> idsBySplit,
      Function<String, Object> describe) {
    this.usualIds = usualIds;
    this.drawnIds = drawnIds;
    this.idsBySplit = idsBySplit;
    this.describe = describe;
  }

  public Set<String> splits() {
    return idsBySplit.keySet();
  }

  /** Those of the request's {@code split}. */
  public List<String> ids(Request request) {
    return request.optionalText("split").map(this::idsOf).orElse(usualIds);
  }

  /** Those that a reset with these options draws from, if it names no task. */
  Supplier<List<String>> drawnIds(Request options) {
    return options.has("split") ? Suppliers.ofInstance(ids(options)) : drawnIds;
  }

  private List<String> idsOf(String split) {
    String name = split.toLowerCase(Locale.ROOT);
    List<String> ids = idsBySplit.get(name.equals("val") ? "validation" : name);
    if (ids == null) {
      throw new InputException("there is no split '" + split + "'; the splits are " + splits());
    }
    return ids;
  }

  /** The task that the request names, by {@code task_id} or by {@code index} in its split. */
  Optional<String> chosen(Request request) {
    return request
        .optionalText("task_id")
        .or(() -> request.has("index") ? Optional.of(indexed(request)) : Optional.empty());
  }

  public String indexed(Request request) {
    List<String> ids = ids(request);
    int index = request.integer("index");
    if (index < 0 || index >= ids.size()) {
      throw new InputException("index " + index + " is not from 0 to " + (ids.size() - 1));
    }
    return ids.get(index);
  }

  public List<Object> describe(List<String> ids) {
    return ids.stream().map(describe).toList();
  }

  public Map<String, List<Object>> listing(Request request) {
    return Map.of("tasks", describe(ids(request)));
  }
}
