package dev.queryarena.agents.rules.join;

import dev.queryarena.agents.rules.edit.Edits;
import dev.queryarena.agents.rules.edit.FlatSelect;
import dev.queryarena.agents.rules.edit.JoinedTable;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.analysis.Comparison;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A join along a foreign key.
 *
 * @param childColumns the one that equals each of the parent's
 * @param conditions these equalities
 */
record ParentLink(
    JoinedTable child, Map<Column, Column> childColumns, List<Expression> conditions) {
  /** The foreign keys to a required table that WHERE follows in full. */
  static List<ParentLink> to(FlatSelect block, JoinedTable parent) {
    List<ParentLink> links = new ArrayList<>();
    for (JoinedTable child : block.without(List.of(parent)).tables()) {
      if (parent.source() instanceof Scan theirs && child.source() instanceof Scan own) {
        for (TableDef.ForeignKey key : own.table().foreignKeys()) {
          if (key.parent().equals(theirs.table().name())) {
            Map<Column, Column> columns =
                Edits.pairs(
                    key.parentColumns().stream().map(theirs::column).toList(),
                    key.columns().stream().map(own::column).toList());
            followed(block, child, columns).ifPresent(links::add);
          }
        }
      }
    }
    return links;
  }

  private static Optional<ParentLink> followed(
      FlatSelect block, JoinedTable child, Map<Column, Column> columns) {
    List<Expression> conditions = new ArrayList<>();
    columns.forEach(
        (theirs, own) ->
            block.where().stream()
                .filter(
                    test ->
                        Comparison.equalities(List.of(test))
                            .contains(new Comparison(theirs, "=", own)))
                .findFirst()
                .ifPresent(conditions::add));
    return conditions.size() == columns.size()
        ? Optional.of(new ParentLink(child, columns, conditions))
        : Optional.empty();
  }
}
