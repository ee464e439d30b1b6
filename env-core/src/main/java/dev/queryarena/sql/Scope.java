package dev.queryarena.sql;

import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.WithItem;
import org.jspecify.annotations.Nullable;

/** The names that one level of a query can see. */
final class Scope {
  final Map<String, WithItem<?>> ctes = new HashMap<>();
  final List<Relation> relations = new ArrayList<>();

  /** What {@code *} stands for: a column that USING merges appears once, and first. */
  final List<Binding> star = new ArrayList<>();

  private final @Nullable Scope outer;

  Scope(@Nullable Scope outer) {
    this.outer = outer;
  }

  Optional<WithItem<?>> cte(String name) {
    WithItem<?> own = ctes.get(name);
    return own != null || outer == null ? Optional.ofNullable(own) : outer.cte(name);
  }

  Optional<Relation> relation(String name) {
    for (Relation relation : relations) {
      if (relation.name().equals(name)) {
        return Optional.of(relation);
      }
    }
    return outer == null ? Optional.empty() : outer.relation(name);
  }

  Optional<Binding> resolve(Column column) {
    String name = SqlText.name(column.getColumnName());
    if (column.getTableName() != null) {
      return relation(SqlText.name(column.getTableName()))
          .filter(relation -> relation.columns().contains(name))
          .map(relation -> new Binding(relation, name));
    }
    Optional<Binding> own = find(star, name);
    return own.isPresent() || outer == null ? own : outer.resolve(column);
  }

  static Optional<Binding> find(List<Binding> candidates, String name) {
    for (Binding candidate : candidates) {
      if (candidate.column().equals(name)) {
        return Optional.of(candidate);
      }
    }
    return Optional.empty();
  }
}
