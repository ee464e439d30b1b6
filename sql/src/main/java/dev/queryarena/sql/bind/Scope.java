package dev.queryarena.sql.bind;

import dev.queryarena.sql.function.Catalog;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.syntax.Name;
import dev.queryarena.sql.syntax.SqlError;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an expression or a query can see: the names of its own SELECT, then of those around it. */
record Scope(
    Binding binding,
    @Nullable Scope outer,
    Level level,
    List<Range> ranges,
    Map<String, WithBinder.Entry> ctes) {
  private static final Set<String> SYSTEM_COLUMNS =
      Set.of("cmax", "cmin", "ctid", "tableoid", "xmax", "xmin");

  static Scope outermost(Binding binding) {
    return new Scope(binding, null, new Level(0), List.of(), Map.of());
  }

  /** That of a SELECT inside this one, before its FROM. */
  Scope inner() {
    return new Scope(binding, this, new Level(level.depth + 1), List.of(), Map.of());
  }

  Scope with(List<Range> visible) {
    return new Scope(binding, outer, level, visible, ctes);
  }

  Scope withCtes(Map<String, WithBinder.Entry> entries) {
    return new Scope(binding, this, level, List.of(), entries);
  }

  /** Moves its SELECT on to a clause. */
  Scope in(Clause clause) {
    level.clause = clause;
    return this;
  }

  /** Makes the columns this SELECT's, under an alias. */
  Range declare(String alias, List<Column> columns) {
    binding.count(columns.size());
    columns.forEach(column -> binding.levels.put(column, level));
    return new Range(
        alias,
        "",
        Range.Shape.ROW,
        columns.stream().map(Column::name).toList(),
        List.copyOf(columns),
        true,
        false);
  }

  boolean owns(Expression columnOrAggregate) {
    return level.equals(binding.levels.get(columnOrAggregate));
  }

  WithBinder.@Nullable Entry cte(String name) {
    return ctes.containsKey(name) || outer == null ? ctes.get(name) : outer.cte(name);
  }

  /** The column, or else the whole row, that a name stands for. */
  Expression resolve(Name name) {
    String last = name.last();
    int count = name.parts().size();
    Expression found = null;
    Range range = null;
    if (count > 1) {
      range =
          range(new Name(name.parts().subList(0, count - 1), name.starts().subList(0, count - 1)));
      found = range.find(last);
    }
    for (Scope scope = this; count == 1 && found == null && scope != null; scope = scope.outer) {
      found = scope.local(last);
    }
    if (found != null) {
      return binding.repeated(found, 1);
    }
    Range whole = count == 1 ? find(last, null) : null;
    if (whole != null) {
      return whole.whole();
    } else if (SYSTEM_COLUMNS.contains(last)) {
      throw SqlError.refused(last + " is the engine's own, and may not be read");
    } else if (range != null && isCall(last, range)) {
      throw SqlError.refused(
          "there is no column " + name + "; to call " + last + ", write parentheses");
    }
    throw SqlError.invalid("column \"" + name + "\" does not exist");
  }

  /** The column of this SELECT's own sources that has the name. */
  @Nullable Expression local(String name) {
    Expression found = null;
    for (Range range : ranges) {
      Expression value = range.exposed() ? range.find(name) : null;
      if (value != null && found != null) {
        throw Range.ambiguous(name);
      }
      found = value != null ? value : found;
    }
    return found;
  }

  /** The entry of FROM that {@code t} or {@code public.t} stands for. */
  Range range(Name name) {
    Range range =
        name.parts().size() > 2
            ? null
            : find(
                name.last(),
                name.qualifier() == null
                    ? null
                    : binding.schema.storedName(name.qualifier(), name.last()));
    if (range == null) {
      throw SqlError.invalid("missing FROM-clause entry for table \"" + name + '"');
    } else if (name.qualifier() != null) {
      binding.unqualify(name, 1);
      // Without its namespace, the name might be that of another entry.
      for (Scope scope = this; scope != null; scope = scope.outer) {
        if (scope.ranges.stream()
            .anyMatch(
                other ->
                    other.alias().equals(range.alias()) && !other.table().equals(range.table()))) {
          binding.needPrinting();
        }
      }
    }
    return range;
  }

  private @Nullable Range find(String alias, @Nullable String table) {
    Range found = null;
    for (Range range : ranges) {
      if (range.alias().equals(alias) && (table == null || range.table().equals(table))) {
        if (found != null) {
          throw SqlError.invalid("table reference \"" + alias + "\" is ambiguous");
        }
        found = range;
      }
    }
    return found != null || outer == null ? found : outer.find(alias, table);
  }

  /** Where t has no column f, PostgreSQL reads {@code t.f} as {@code f(t)}. */
  private static boolean isCall(String function, Range range) {
    try {
      return Catalog.has(function)
          && Catalog.resolve(function, List.of(range.whole().type())).is(function);
    } catch (SqlError e) {
      return false;
    }
  }

  /** The columns, of which the first are new ones with the given names. */
  static List<Column> renamed(List<Column> columns, List<String> names, String owner) {
    if (names.size() > columns.size()) {
      throw SqlError.invalid(
          "\"%s\" has %d columns available but %d columns specified"
              .formatted(owner, columns.size(), names.size()));
    }
    List<Column> renamed = new ArrayList<>(columns);
    for (int i = 0; i < names.size(); i++) {
      renamed.set(i, new Column(names.get(i), columns.get(i).sizedType()));
    }
    return renamed;
  }
}
