package dev.queryarena.datasets.tasks;

import com.google.common.base.Suppliers;
import dev.queryarena.datasets.generate.TaskData;
import dev.queryarena.datasets.generate.TpcBenchmark;
import dev.queryarena.datasets.records.PackNode;
import dev.queryarena.env.rewrite.Difficulty;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads one YAML or JSON pack. docs/tasks.md describes the format. */
final class PackReader {
  private static final int VERSION = 1;
  private static final List<String> DATA_FIELDS =
      List.of("schema_ddl", "schema_file", "data", "tpch_scale", "show_rows");
  private static final List<String> PACK_FIELDS = withDataFields("version", "tasks");
  private static final List<String> TASK_FIELDS =
      withDataFields(
          "task_id",
          "name",
          "difficulty",
          "split",
          "task_description",
          "hints",
          "slow_query",
          "tpch_query",
          "reference_query",
          "already_good",
          "traps",
          "parameters",
          "sample_data");

  private final Path file;
  private final Function<Path, String> texts;
  private final double tpchScale;

  /**
   * Makes a reader.
   *
   * @param texts reads the pack and its schema file
   * @param tpchScale for packs whose {@code tpch_scale} is {@code chosen}
   */
  PackReader(Path file, Function<Path, String> texts, double tpchScale) {
    this.file = file;
    this.texts = texts;
    this.tpchScale = tpchScale;
  }

  List<TaskFamily> read() {
    PackNode pack = PackNode.parse(texts.apply(file), file.toString());
    if (!pack.isList() && !pack.isMapping()) {
      throw pack.error(
          "this is not a pack; give YAML or JSON with tasks, or a folder of .sql files");
    }
    if (pack.isList() || pack.find("task_id").isPresent()) {
      return families(pack, Optional.empty());
    }
    if (pack.number("version", VERSION, 1, Integer.MAX_VALUE) > VERSION) {
      throw pack.get("version")
          .error("this pack needs a newer QueryArena; this one reads version " + VERSION);
    }
    pack.allowOnly(PACK_FIELDS);
    return families(pack.get("tasks"), data(pack));
  }

  private List<TaskFamily> families(PackNode tasks, Optional<TaskData> common) {
    if (tasks.items().isEmpty()) {
      throw tasks.error("the list of tasks is empty");
    }
    List<TaskFamily> families = new ArrayList<>();
    for (PackNode task : tasks.items()) {
      task.allowOnly(TASK_FIELDS);
      TaskData data =
          data(task)
              .or(() -> common)
              .orElseThrow(
                  () -> task.error("the task or its pack needs schema_ddl or schema_file"));
      families.add(family(task, data));
    }
    return families;
  }

  /** The schema and rows that a pack or task gives, if it does. */
  private Optional<TaskData> data(PackNode owner) {
    if (DATA_FIELDS.stream().allMatch(field -> owner.find(field).isEmpty())) {
      return Optional.empty();
    }
    owner.allowOneOf("schema_ddl", "schema_file");
    owner.allowOneOf("data", "tpch_scale");
    Optional<Path> schemaFile = owner.find("schema_file").map(this::neighbour);
    String ddl = schemaFile.map(texts).orElseGet(() -> owner.get("schema_ddl").text());
    String source =
        schemaFile
            .map(Path::toString)
            .orElseGet(() -> owner.get("schema_ddl").place() + ": schema_ddl");
    if (owner.find("tpch_scale").isPresent()) {
      return Optional.of(TaskData.tpch(ddl, source, tpchFactor(owner)));
    }
    Map<String, PackNode> tables = owner.find("data").map(PackNode::fields).orElse(Map.of());
    return Optional.of(
        TaskData.described(ddl, source, tables, this::neighbour, owner.flag("show_rows")));
  }

  private double tpchFactor(PackNode owner) {
    PackNode scale = owner.get("tpch_scale");
    double factor =
        scale.text().equals("chosen") ? tpchScale : owner.number("tpch_scale", 0, 0, 1000);
    return scale.blame(() -> TpcBenchmark.TPCH.checkInMemory(factor));
  }

  private Path neighbour(PackNode name) {
    try {
      return file.resolveSibling(name.text().strip());
    } catch (InvalidPathException e) {
      throw name.error("this is not the name of a file: " + e.getReason());
    }
  }

  private static List<String> withDataFields(String... fields) {
    return Stream.concat(Stream.of(fields), DATA_FIELDS.stream()).toList();
  }

  private static TaskFamily family(PackNode task, TaskData data) {
    task.allowOneOf("slow_query", "tpch_query");
    String id = task.get("task_id").text().strip();
    if (id.isEmpty() || id.lines().count() > 1) {
      throw task.get("task_id").error("task_id must be one line of text");
    }
    TaskFamily.Template template =
        new TaskFamily.Template(
            id,
            task.place(),
            task.text("name").orElse(id),
            task.choice("difficulty", Difficulty.MEDIUM),
            task.choice("split", Split.TRAIN),
            task.text("task_description").orElse(TaskFamily.Template.USUAL_DESCRIPTION),
            task.texts("hints"),
            slowQuery(task),
            task.text("reference_query").orElse(null),
            task.flag("already_good"),
            task.texts("traps"),
            task.text("sample_data").orElse(null));
    return new TaskFamily(
        template, task.find("parameters").map(TaskVariants::read).orElse(TaskVariants.NONE), data);
  }

  private static Supplier<String> slowQuery(PackNode task) {
    if (task.find("tpch_query").isPresent()) {
      int number = (int) task.number("tpch_query", 0, 1, TpchQueries.COUNT);
      return Suppliers.memoize(() -> TpchQueries.text(number));
    }
    String text = task.get("slow_query").text().strip();
    return () -> text;
  }
}
