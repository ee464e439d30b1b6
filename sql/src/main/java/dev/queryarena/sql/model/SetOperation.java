package dev.queryarena.sql.model;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * UNION, INTERSECT or EXCEPT. Each side's values are converted to the types of its columns. With an
 * ORDER BY or a LIMIT, it is the source of a {@link Select} that has them.
 */
public record SetOperation(
    Operator operator, boolean all, Relation left, Relation right, List<Column> columns)
    implements Relation {
  /** Its keyword. */
  public enum Operator {
    UNION,
    INTERSECT,
    EXCEPT
  }

  public SetOperation {
    columns = List.copyOf(columns);
  }

  /** With the left side's names, and the types that both sides convert to. */
  public static SetOperation of(Operator operator, boolean all, Relation left, Relation right) {
    List<Column> lefts = left.columns();
    List<Column> rights = right.columns();
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < lefts.size(); i++) {
      List<Expression> pair = List.of(lefts.get(i), rights.get(i));
      columns.add(
          new Column(
              lefts.get(i).name(),
              Expressions.sharedSize(Expressions.commonType(operator.name(), pair), pair)));
    }
    return new SetOperation(operator, all, left, right, columns);
  }

  @Override
  public SetOperation withColumns(List<Column> other) {
    return new SetOperation(operator, all, left, right, other);
  }

  /** Written out because a record's own takes many frames for each link of a long chain. */
  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof SetOperation that
            && columns.equals(that.columns)
            && operator == that.operator
            && all == that.all
            && right.equals(that.right)
            && left.equals(that.left));
  }

  @Override
  public int hashCode() {
    return columns.hashCode();
  }
}
