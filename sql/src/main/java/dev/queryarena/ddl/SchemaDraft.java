package dev.queryarena.ddl;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.queryarena.InputException;
import dev.queryarena.schema.QualifiedName;
import dev.queryarena.sql.bind.TypeNames;
import dev.queryarena.sql.syntax.Name;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.Tokens;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the statements read so far would leave in a database. */
final class SchemaDraft {
  private record Caveat(int line, String text) {}

  final Object source;
  final Set<String> extensions = new LinkedHashSet<>();

  /** The collations under which strings that differ may be equal. */
  final Set<String> looseCollations = new HashSet<>();

  List<String> searchPath = List.of(QualifiedName.PUBLIC);
  Script.Part statement = new Script.Part("", 1);

  /** Whether it is unknown if the statement at hand would run. */
  boolean uncertain;

  private final Set<Declared> objects = new LinkedHashSet<>();
  private final ListMultimap<String, Declared> byName = ArrayListMultimap.create();
  private final List<Caveat> caveats = new ArrayList<>();

  SchemaDraft(Object source) {
    this.source = source;
  }

  <T> List<T> all(Class<T> kind) {
    return objects.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** The objects of any kind and namespace that have this name. */
  List<Declared> named(String name) {
    return List.copyOf(byName.get(name));
  }

  <T extends Declared> List<T> named(QualifiedName name, Class<T> kind) {
    return byName.get(name.name()).stream()
        .filter(object -> kind.isInstance(object) && object.name.equals(name))
        .map(kind::cast)
        .toList();
  }

  boolean has(Declared object) {
    return objects.contains(object);
  }

  /** The name that a new object gets. */
  QualifiedName qualify(Name name) {
    return new QualifiedName(requireNonNullElse(name.qualifier(), searchPath.get(0)), name.last());
  }

  /** What PostgreSQL finds under a name. */
  <T extends Declared> @Nullable T find(Name name, Class<T> kind) {
    return namespaces(name).stream()
        .flatMap(namespace -> named(new QualifiedName(namespace, name.last()), kind).stream())
        .findFirst()
        .orElse(null);
  }

  List<String> namespaces(Name name) {
    return name.qualifier() != null ? List.of(qualify(name).namespace()) : searchPath;
  }

  /** Also looks off the search path, which a migration tool may set outside the script. */
  <T extends Declared> @Nullable T findAnywhere(Name name, Class<T> kind) {
    T found = find(name, kind);
    List<Declared> others = named(name.last()).stream().filter(kind::isInstance).toList();
    return found == null && name.qualifier() == null && others.size() == 1 && isLocal(others.get(0))
        ? kind.cast(others.get(0))
        : found;
  }

  /** The table or view whose name comes next. */
  TableDraft table(Tokens in) {
    Name name = Name.read(in);
    TableDraft table = findAnywhere(name, TableDraft.class);
    if (table == null) {
      throw SqlError.invalid("there is no table " + name).at(name.at());
    }
    return table;
  }

  /** The table whose name comes next. One in another namespace may have been made elsewhere. */
  TableDraft tableOrOutside(Tokens in) {
    Name name = Name.read(in);
    TableDraft table = findAnywhere(name, TableDraft.class);
    if (table == null && name.qualifier() == null) {
      throw SqlError.invalid("there is no table " + name).at(name.at());
    } else if (table == null) {
      table = new TableDraft(qualify(name), line(in));
      table.outside = true;
      add(table);
    }
    return table;
  }

  void add(Declared object) {
    if (!(object instanceof FunctionDraft)) {
      for (Declared other : named(object.name, object.getClass())) {
        if (isLocal(other)) {
          throw SqlError.invalid(object + " is defined twice");
        }
        // What referred to it before it was defined finds it by its name.
        remove(other);
      }
    }
    objects.add(object);
    byName.put(object.name.name(), object);
  }

  void remove(Declared object) {
    objects.remove(object);
    byName.remove(object.name.name(), object);
  }

  /** Reads RENAME TO or SET SCHEMA, if one comes next. */
  boolean acceptNewName(Tokens in, Declared object) {
    QualifiedName old = object.name;
    if (in.accept("rename", "to")) {
      rename(object, new QualifiedName(old.namespace(), in.label()));
    } else if (in.accept("set", "schema")) {
      rename(object, new QualifiedName(in.label(), old.name()));
    } else {
      return false;
    }
    return true;
  }

  void rename(Declared object, QualifiedName name) {
    if (!(object instanceof FunctionDraft) && !named(name, object.getClass()).isEmpty()) {
      throw SqlError.invalid(name + " exists already");
    }
    byName.remove(object.name.name(), object);
    object.name = name;
    byName.put(name.name(), object);
  }

  /** Drops an object with all that depends on it, as CASCADE does. */
  void drop(Declared object) {
    remove(object);
    for (TableDraft table : all(TableDraft.class)) {
      if (table.parents.contains(object) || (table.query != null && table.query.uses(object))) {
        drop(table);
      }
      table.constraints.removeIf(constraint -> constraint.uses(object));
      table.hooks.removeIf(hook -> object.equals(hook.function));
      List.copyOf(table.columns).stream()
          .filter(column -> object.equals(column.type.declared()))
          .forEach(column -> drop(table, column));
    }
  }

  void drop(TableDraft table, ColumnDraft column) {
    table.columns.remove(column);
    table.constraints.removeIf(constraint -> constraint.uses(column));
    for (TableDraft other : all(TableDraft.class)) {
      other.constraints.removeIf(constraint -> constraint.referenced.contains(column));
      if (other.query != null && other.query.uses(column)) {
        drop(other);
      }
    }
  }

  /** Drops the foreign keys that refer to a key. */
  void dropReferences(TableDraft parent, ConstraintDraft key) {
    for (TableDraft table : all(TableDraft.class)) {
      table.constraints.removeIf(
          other ->
              parent.equals(other.parent)
                  && Set.copyOf(other.referenced).equals(Set.copyOf(key.columns())));
    }
  }

  /**
   * Its name on an engine. Of the objects that share a name, the first on the search path keeps it.
   * None does where PostgreSQL's own object of that name would hide it.
   */
  String storedName(Declared object) {
    String name = object.name.name();
    List<Declared> rivals = byName.get(name).stream().filter(SchemaDraft::isLocal).toList();
    QualifiedName first =
        rivals.stream()
            .filter(rival -> rank(rival) >= 0)
            .min(
                Comparator.comparing((Declared rival) -> rival instanceof FunctionDraft)
                    .thenComparing(this::rank))
            .or(
                () ->
                    rivals.stream()
                        .findFirst()
                        .filter(
                            one -> rivals.stream().allMatch(rival -> rival.name.equals(one.name))))
            .map(rival -> rival.name)
            .orElse(null);
    boolean hidden =
        name.startsWith("pg_") || (object instanceof TypeDraft && TypeNames.isPostgres(name));
    return object.name.equals(first) && !hidden ? name : object.name.asOneName();
  }

  private int rank(Declared object) {
    int place = searchPath.indexOf(object.name.namespace());
    return place < 0 && object.name.namespace().equals(QualifiedName.PUBLIC)
        ? searchPath.size()
        : place;
  }

  private static boolean isLocal(Declared object) {
    return !(object instanceof TableDraft table && table.outside);
  }

  int line(Tokens in) {
    return statement.lineAt(in.offset());
  }

  void caveat(int line, String text) {
    caveats.add(new Caveat(line, text));
  }

  List<String> caveats() {
    return caveats.stream()
        .distinct()
        .sorted(Comparator.comparing(Caveat::line))
        .map(caveat -> source + ":" + caveat.line() + ": " + caveat.text())
        .toList();
  }

  InputException error(int line, String cause) {
    return InputException.at(source, line, cause);
  }
}
