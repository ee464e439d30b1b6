package dev.queryarena.agents.rules.edit;

import dev.queryarena.sql.analysis.Facts;
import dev.queryarena.sql.analysis.Ties;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One source of a {@link FlatSelect}.
 *
 * @param optional it is the right side of a LEFT JOIN
 * @param on that join's conditions; those of a required table are in WHERE
 */
public record JoinedTable(Source source, boolean optional, List<Expression> on) {
  public static JoinedTable required(Source source) {
    return new JoinedTable(source, false, List.of());
  }

  public static JoinedTable leftJoined(Source source, List<Expression> on) {
    return new JoinedTable(source, true, on);
  }

  public List<Column> columns() {
    return source.columns();
  }

  public boolean owns(Expression value) {
    return value instanceof Column column && columns().contains(column);
  }

  public boolean isReadBy(Node node) {
    return node.all(Column.class).stream().anyMatch(columns()::contains);
  }

  public JoinedTable withSource(Source other) {
    return new JoinedTable(other, optional, on);
  }

  /** A name for something that is made of its rows, such as {@code orders_totals}. */
  public String nameWith(String suffix) {
    return (source instanceof Scan scan ? scan.table().name() : source.alias()) + "_" + suffix;
  }

  /** The other's column for each of its own, if both sources have the same rows. */
  public Optional<Map<Column, Column>> columnsIn(JoinedTable other, Facts facts) {
    return Nodes.alike(source, other.source) && Ties.isDeterministic(source, facts)
        ? Optional.of(Edits.pairs(columns(), other.columns()))
        : Optional.empty();
  }
}
