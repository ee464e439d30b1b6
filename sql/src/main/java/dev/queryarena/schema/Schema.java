package dev.queryarena.schema;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What queries may read and call. An engine keeps it all in one namespace, so each object has a
 * <em>stored name</em>: its own, or {@code namespace.name} where another object has that already.
 *
 * @param tables parents before the tables that refer to them, as far as cycles allow
 * @param views each after the views it reads
 * @param types enums, opaque types, and domains as their base types, by stored name
 * @param origins the qualified name of each stored name, unless it is that name in {@code public}
 * @param heirs for a table, those that inherit from it at any remove
 * @param restrictions what limits the rows beyond the constraints that the tables list
 * @param suspensions what must be out of the way while rows go into the user's own database
 * @param caveats what the DDL declares that is not honoured here, each with its source and line
 */
public record Schema(
    List<TableDef> tables,
    List<View> views,
    Map<String, ColumnType> types,
    List<FunctionDef> functions,
    Set<String> extensions,
    Map<String, QualifiedName> origins,
    Map<String, List<String>> heirs,
    List<Restriction> restrictions,
    List<Suspension> suspensions,
    List<String> caveats) {
  /**
   * A view.
   *
   * @param columns the names it gives its query's columns; empty if it keeps theirs
   */
  public record View(String name, List<String> columns, String query) {}

  /**
   * A NOT VALID constraint or a trigger, which rows from before its time need not obey.
   *
   * @param tables those whose new rows it applies to
   * @param lift the statement that takes it away in the user's database; no engine runs it
   * @param restore the one that puts it back
   */
  public record Suspension(List<String> tables, String lift, String restore) {}

  public Schema {
    tables = List.copyOf(tables);
    views = List.copyOf(views);
    types = ImmutableMap.copyOf(types);
    functions = List.copyOf(functions);
    extensions = ImmutableSet.copyOf(extensions);
    origins = ImmutableMap.copyOf(origins);
    heirs = ImmutableMap.copyOf(heirs);
    restrictions = List.copyOf(restrictions);
    suspensions = List.copyOf(suspensions);
    caveats = List.copyOf(caveats);
  }

  public Schema(
      List<TableDef> tables,
      List<View> views,
      Map<String, ColumnType> types,
      List<FunctionDef> functions,
      Set<String> extensions,
      Map<String, QualifiedName> origins,
      Map<String, List<String>> heirs,
      List<String> caveats) {
    this(
        tables, views, types, functions, extensions, origins, heirs, List.of(), List.of(), caveats);
  }

  public Schema(List<TableDef> tables, List<View> views, List<String> caveats) {
    this(tables, views, Map.of(), List.of(), Set.of(), Map.of(), Map.of(), caveats);
  }

  public Schema(List<TableDef> tables, List<View> views) {
    this(tables, views, List.of());
  }

  public Optional<TableDef> table(String storedName) {
    return tables.stream().filter(table -> table.name().equals(storedName)).findFirst();
  }

  public Optional<View> view(String storedName) {
    return views.stream().filter(view -> view.name().equals(storedName)).findFirst();
  }

  /** The stored name that a name in a query stands for, whether or not there is such an object. */
  public String storedName(@Nullable String namespace, String name) {
    String whole =
        new QualifiedName(requireNonNullElse(namespace, QualifiedName.PUBLIC), name).asOneName();
    boolean bare =
        namespace == null
            ? origins.containsKey(name) || !origins.containsKey(whole)
            : !origins.containsKey(whole) && origin(name).namespace().equals(namespace);
    return bare ? name : whole;
  }

  public QualifiedName origin(String storedName) {
    return origins.getOrDefault(storedName, new QualifiedName(QualifiedName.PUBLIC, storedName));
  }
}
