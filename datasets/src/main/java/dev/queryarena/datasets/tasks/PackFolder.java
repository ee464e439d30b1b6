package dev.queryarena.datasets.tasks;

import dev.queryarena.InputException;
import dev.queryarena.datasets.generate.TaskData;
import dev.queryarena.datasets.records.CsvFile;
import dev.queryarena.io.UserFiles;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a folder of schema.sql, NAME.sql, NAME.reference.sql and TABLE.csv files as a pack. */
final class PackFolder {
  private static final String SCHEMA = "schema";
  private static final String REFERENCE = ".reference.sql";

  /** A file of this name lets agents see the rows of the CSV files. */
  private static final String SHOW_ROWS = "show_rows";

  private PackFolder() {}

  static List<TaskFamily> read(Path folder) {
    List<Path> files = list(folder);
    Map<String, Path> references = take(files, REFERENCE);
    Map<String, Path> queries = take(files, ".sql");
    Map<String, Path> tables = take(files, ".csv");
    tables.putAll(take(files, ".csv.gz"));
    Path schema = queries.remove(SCHEMA);
    if (schema == null || queries.isEmpty()) {
      throw new InputException(
          folder
              + (schema == null ? ": there is no schema.sql" : ": there is no query")
              + "; a folder of tasks holds schema.sql and one .sql file for each slow query");
    }
    TaskData data =
        TaskData.loaded(
            UserFiles.read(schema),
            schema.toString(),
            read -> byTable(read, tables),
            Files.exists(folder.resolve(SHOW_ROWS)));
    List<TaskFamily> families = new ArrayList<>();
    queries.forEach(
        (id, file) -> {
          Path reference = references.remove(id);
          TaskFamily.Template template =
              TaskFamily.Template.bare(
                  id,
                  file.toString(),
                  UserFiles.read(file).strip(),
                  reference == null ? null : UserFiles.read(reference).strip());
          families.add(new TaskFamily(template, TaskVariants.NONE, data));
        });
    references.forEach(
        (id, file) -> {
          throw new InputException(file + ": there is no " + id + ".sql to be the reference for");
        });
    return families;
  }

  /** Without the hidden files that editors and macOS leave. */
  private static List<Path> list(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .filter(file -> !file.getFileName().toString().startsWith("."))
          .filter(Files::isRegularFile)
          .collect(Collectors.toCollection(ArrayList::new));
    } catch (IOException e) {
      throw UserFiles.unreadable(folder, e);
    }
  }

  /**
   * Removes the files with that ending from the list, and gives them by the rest of their names.
   */
  private static Map<String, Path> take(List<Path> files, String ending) {
    Map<String, Path> taken = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Path file : List.copyOf(files)) {
      String name = file.getFileName().toString();
      if (name.toLowerCase(Locale.ROOT).endsWith(ending)) {
        files.remove(file);
        Path twin = taken.put(name.substring(0, name.length() - ending.length()), file);
        if (twin != null) {
          throw new InputException(file + ": its name differs only in case from " + twin);
        }
      }
    }
    return taken;
  }

  private static Map<String, Path> byTable(Schema schema, Map<String, Path> files) {
    List<String> names = schema.tables().stream().map(TableDef::name).toList();
    Map<String, Path> byTable = new HashMap<>();
    files.forEach(
        (stem, file) -> {
          String table =
              Stream.concat(
                      names.stream().filter(stem::equals),
                      names.stream().filter(name -> CsvFile.key(name).equals(CsvFile.key(stem))))
                  .findFirst()
                  .orElseThrow(
                      () ->
                          new InputException(
                              "%s: a CSV file here is named after its table, one of %s"
                                  .formatted(file, String.join(", ", names))));
          byTable.put(table, file);
        });
    return byTable;
  }
}
