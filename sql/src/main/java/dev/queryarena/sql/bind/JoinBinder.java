package dev.queryarena.sql.bind;

import dev.queryarena.schema.ColumnType;
import dev.queryarena.sql.bind.FromBinder.Sourced;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Join;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.syntax.FromItem.Alias;
import dev.queryarena.sql.syntax.FromItem.Joined;
import dev.queryarena.sql.syntax.SqlError;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Binds a join. USING and NATURAL become a condition, and the columns they merge expressions. */
final class JoinBinder {
  private JoinBinder() {}

  static Sourced bind(Joined join, Scope scope) {
    Join.Kind kind = Join.Kind.valueOf(join.kind());
    Sourced left = FromBinder.bind(join.left(), scope);
    Stream<Range> lateral =
        left.ranges().stream().map(range -> kind.keepsRight() ? range.asBarred() : range);
    Sourced right =
        FromBinder.bind(
            join.right(), scope.with(Stream.concat(scope.ranges().stream(), lateral).toList()));
    List<Range> inside = FromBinder.together(left.ranges(), right.ranges());

    if (join.natural()) {
      scope.binding().spelled(Spelling.NATURAL_JOIN);
    }
    List<String> merged =
        join.natural()
            ? left.top().names().stream().filter(right.top().names()::contains).toList()
            : join.using();
    if (Set.copyOf(merged).size() < merged.size()) {
      throw SqlError.invalid(
          "a column name appears more than once among those that the join merges");
    }
    List<String> names = new ArrayList<>(merged);
    List<Expression> values = new ArrayList<>();
    List<Expression> equalities = new ArrayList<>();
    for (String name : merged) {
      Expression first = shared(left, name, "left", scope);
      Expression second = shared(right, name, "right", scope);
      equalities.add(Expressions.call("=", first, second));
      values.add(merge(kind, first, second));
    }
    for (Range side : List.of(left.top(), right.top())) {
      for (int i = 0; i < side.names().size(); i++) {
        if (!merged.contains(side.names().get(i))) {
          names.add(side.names().get(i));
          values.add(side.values().get(i));
        }
      }
    }
    Expression condition =
        join.on() == null
            ? Expressions.and(equalities)
            : TermBinder.condition(join.on(), scope.with(inside).in(Clause.JOIN), "JOIN/ON");
    Source source = new Join(kind, left.source(), right.source(), condition);

    Alias alias = join.alias();
    if (alias != null) {
      if (alias.columns().size() > names.size()) {
        throw SqlError.invalid(
            "column alias list for \"" + alias.name() + "\" has too many entries");
      }
      Collections.copy(names, alias.columns());
      return new Sourced(
          source,
          List.of(new Range(alias.name(), "", Range.Shape.JOIN, names, values, true, false)));
    }
    List<Range> own = new ArrayList<>();
    if (join.usingAlias() != null) {
      own.add(
          new Range(
              join.usingAlias(),
              "",
              Range.Shape.JOIN,
              merged,
              values.subList(0, merged.size()),
              false,
              false));
    }
    own.add(new Range("", "", Range.Shape.JOIN, names, values, true, false));
    return new Sourced(
        source,
        FromBinder.together(
            inside.stream().filter(range -> !range.alias().isEmpty()).map(Range::hidden).toList(),
            own));
  }

  private static Expression shared(Sourced side, String name, String which, Scope scope) {
    Expression value = side.top().find(name);
    if (value == null) {
      throw SqlError.invalid(
          "column \""
              + name
              + "\" specified in USING clause does not exist in "
              + which
              + " table");
    }
    return scope.binding().repeated(value, 1);
  }

  private static Expression merge(Join.Kind kind, Expression left, Expression right) {
    List<Expression> both = List.of(left, right);
    ColumnType type = Expressions.sharedSize(Expressions.commonType("JOIN/USING", both), both);
    return switch (kind) {
      case INNER ->
          Conversions.cast(
              !left.sizedType().equals(type) && right.sizedType().equals(type) ? right : left,
              type);
      case LEFT -> Conversions.cast(left, type);
      case RIGHT -> Conversions.cast(right, type);
      case FULL -> Expressions.coalesce(left, right);
    };
  }
}
