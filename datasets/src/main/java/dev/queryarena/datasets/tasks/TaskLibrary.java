package dev.queryarena.datasets.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.io.Resources;
import dev.queryarena.InputException;
import dev.queryarena.datasets.generate.TpcBenchmark;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.env.rewrite.TaskSource;
import dev.queryarena.io.UserFiles;
import dev.queryarena.schema.Snapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The built-in tasks, or those of a user's pack. Thread-safe. */
public final class TaskLibrary implements TaskSource {
  /** Small, but large enough for all 22 queries to have rows: at 0.01, Q17 matches no part. */
  public static final double DEFAULT_TPCH_SCALE = 0.015;

  private static final List<String> BUILT_IN_PACKS =
      List.of("shop.yaml", "tpch.yaml", "imdb.yaml", "fleet.yaml", "tpch-queries.yaml");
  private static final Supplier<TaskLibrary> BUILT_IN =
      Suppliers.memoize(() -> readBuiltIn(DEFAULT_TPCH_SCALE));

  /** Splits that are read only when one is named, or an id that starts with its name. */
  private static final Map<Split, Supplier<TaskLibrary>> FURTHER_SPLITS =
      Map.of(
          Split.TPCDS, onDemand(() -> FetchedSplits.tpcds(TpcdsQueries.fetched())),
          Split.JOB, onDemand(() -> FetchedSplits.job(resource(Path.of("imdb.sql")))),
          Split.CHALLENGE, onDemand(() -> readPack("challenge.yaml", DEFAULT_TPCH_SCALE)));

  private final Map<String, TaskFamily> families;
  private final Map<Split, Supplier<TaskLibrary>> further;
  private final List<String> listed;
  private final Split drawnSplit;
  private final List<String> drawn;

  private TaskLibrary(
      Map<String, TaskFamily> families,
      Map<Split, Supplier<TaskLibrary>> further,
      Predicate<Split> listed,
      Split drawnSplit) {
    this.families = families;
    this.further = further;
    this.drawnSplit = drawnSplit;
    this.drawn = families.keySet().stream().filter(id -> splitOf(id) == drawnSplit).toList();
    this.listed = families.keySet().stream().filter(id -> listed.test(splitOf(id))).toList();
  }

  public static TaskLibrary builtIn() {
    return BUILT_IN.get();
  }

  /** With the 22 queries of TPC-H at that scale factor. */
  public static TaskLibrary builtIn(double tpchScale) {
    TpcBenchmark.TPCH.checkInMemory(tpchScale);
    return tpchScale == DEFAULT_TPCH_SCALE ? builtIn() : readBuiltIn(tpchScale);
  }

  /**
   * Reads a YAML or JSON pack, or a folder.
   *
   * @throws InputException with the file, line and cause of a mistake
   */
  public static TaskLibrary load(Path pack) {
    return load(pack, DEFAULT_TPCH_SCALE);
  }

  /** With the scale factor for a pack that leaves TPC-H's to be chosen. */
  public static TaskLibrary load(Path pack, double tpchScale) {
    List<TaskFamily> families =
        Files.isDirectory(pack)
            ? PackFolder.read(pack)
            : new PackReader(pack, UserFiles::read, tpchScale).read();
    families.forEach(family -> family.data.vet());
    List<String> mistakes = new ArrayList<>();
    for (TaskFamily family : families) {
      try {
        family.vet();
      } catch (InputException e) {
        mistakes.add(e.getMessage());
      }
    }
    if (!mistakes.isEmpty()) {
      throw new InputException(String.join("\n", mistakes));
    }
    return of(families, Map.of()).everything();
  }

  /** The tasks of every split, but those that are played only by name. */
  @Override
  public List<String> taskIds() {
    return listed;
  }

  /** The train split, or the one that {@link #split} chose. */
  @Override
  public List<String> drawnIds() {
    if (drawn.isEmpty()) {
      throw new InputException("no task is in the train split; name a task or another split");
    }
    return drawn;
  }

  @Override
  public RewriteTask task(String taskId, long seed) {
    return family(taskId).instance(seed);
  }

  public boolean contains(String taskId) {
    return absence(taskId).isEmpty();
  }

  /** Why there is no such task, if there is none. */
  public Optional<String> absence(String taskId) {
    try {
      family(taskId);
      return Optional.empty();
    } catch (InputException e) {
      return Optional.ofNullable(e.getMessage());
    }
  }

  /** Whether a task of the user's may not have this id. One in a split read on demand is free. */
  public boolean reserves(String taskId) {
    return families.containsKey(taskId);
  }

  /** The same tasks, with those of TPC-H listed too. */
  public TaskLibrary everything() {
    return new TaskLibrary(families, further, split -> true, drawnSplit);
  }

  /** The splits that have tasks, which one whose queries are not yet fetched has not. */
  public Set<Split> splits() {
    Set<Split> splits = EnumSet.noneOf(Split.class);
    families.keySet().forEach(id -> splits.add(splitOf(id)));
    for (Split split : further.keySet()) {
      try {
        splits.add(split(split).drawnSplit);
      } catch (InputException notFetched) {
        // Naming the split says what to do.
      }
    }
    return splits;
  }

  /** The tasks of one split, and no others. */
  public TaskLibrary split(Split split) {
    if (further.containsKey(split)) {
      return further.get(split).get().split(split);
    }
    Map<String, TaskFamily> chosen = new LinkedHashMap<>(families);
    chosen.values().removeIf(family -> family.template.split() != split);
    if (chosen.isEmpty()) {
      throw new InputException("no task is in the " + split + " split");
    }
    return new TaskLibrary(chosen, Map.of(), any -> true, split);
  }

  public Split splitOf(String taskId) {
    return family(taskId).template.split();
  }

  /** How many different instances the task has; seeds from 0 up to that number give them all. */
  public long variantCount(String taskId) {
    return family(taskId).variants.count();
  }

  /** The task's data at {@code scale} times the size of its workload, made anew. For timing. */
  public Snapshot data(String taskId, double scale) {
    return family(taskId).scaled(scale);
  }

  /** The rows of the instance's {@code sample_data}; generated ones if its pack wrote that text. */
  public Snapshot sample(String taskId, long seed) {
    return family(taskId).sample(seed);
  }

  /** Changes whenever a row that the task loads from a file does. */
  public String loadedRowsDigest(String taskId) {
    return family(taskId).data.loadedRowsDigest();
  }

  /** Tempting rewrites of the instance that are wrong. */
  public List<String> traps(String taskId, long seed) {
    return family(taskId).traps(seed);
  }

  /** What the task's DDL declares that is not honoured, each with its file and line. */
  public List<String> caveats(String taskId) {
    return family(taskId).data.schema().caveats();
  }

  private TaskFamily family(String taskId) {
    TaskFamily family = families.get(taskId);
    for (Map.Entry<Split, Supplier<TaskLibrary>> split : further.entrySet()) {
      if (family == null && taskId.startsWith(split.getKey() + "_")) {
        family = split.getValue().get().families.get(taskId);
      }
    }
    if (family == null) {
      throw new InputException(
          "there is no task '"
              + taskId
              + "'; `queryarena tasks` lists them, and --tasks names a pack");
    }
    return family;
  }

  private static TaskLibrary readBuiltIn(double tpchScale) {
    List<TaskFamily> families = new ArrayList<>();
    for (String name : BUILT_IN_PACKS) {
      families.addAll(readPack(name, tpchScale));
    }
    return of(families, FURTHER_SPLITS);
  }

  private static List<TaskFamily> readPack(String name, double tpchScale) {
    return new PackReader(Path.of(name), TaskLibrary::resource, tpchScale).read();
  }

  private static Supplier<TaskLibrary> onDemand(Supplier<List<TaskFamily>> families) {
    return Suppliers.memoize(() -> of(families.get(), Map.of()));
  }

  private static TaskLibrary of(List<TaskFamily> all, Map<Split, Supplier<TaskLibrary>> further) {
    Map<String, TaskFamily> families = new LinkedHashMap<>();
    for (TaskFamily family : all) {
      TaskFamily earlier = families.put(family.template.id(), family);
      if (earlier != null) {
        throw new InputException(
            "%s: the task id %s is already used at %s"
                .formatted(
                    family.template.place(), family.template.id(), earlier.template.place()));
      }
    }
    return new TaskLibrary(families, further, split -> split != Split.TPCH, Split.TRAIN);
  }

  private static String resource(Path name) {
    try {
      return Resources.toString(Resources.getResource(TaskLibrary.class, name.toString()), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
