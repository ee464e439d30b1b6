package dev.queryarena.sql.bind;

import static java.util.Objects.requireNonNull;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Casts;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Frame;
import dev.queryarena.sql.model.Frame.Edge;
import dev.queryarena.sql.model.Frame.Unit;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.Window;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.Term;
import dev.queryarena.sql.syntax.Term.FrameClause;
import dev.queryarena.sql.syntax.Term.Over;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds what follows OVER. */
final class WindowBinder {
  private WindowBinder() {}

  static Window bind(Over written, Scope scope) {
    Clause around = scope.level().clause;
    Over over = writtenOut(written, List.copyOf(scope.level().windows.keySet()), scope);
    scope.in(Clause.WINDOW);
    List<Expression> partition =
        TermBinder.bindAll(over.partition(), scope).stream().map(TermBinder::key).toList();
    List<SortKey> order =
        TermBinder.sortKeys(over.order(), key -> TermBinder.key(TermBinder.bind(key, scope)));
    Frame frame =
        over.frame() == null ? Frame.DEFAULT : frame(over.frame(), order, scope.in(Clause.FRAME));
    scope.in(around);
    return new Window(partition, order, frame);
  }

  /** A named window may build only on those before it. */
  private static Over writtenOut(Over over, List<String> visible, Scope scope) {
    if (over.base() == null) {
      return over;
    }
    int position = visible.indexOf(over.base());
    if (position < 0) {
      throw SqlError.invalid("window \"" + over.base() + "\" does not exist").at(over.at());
    }
    Over named = requireNonNull(scope.level().windows.get(over.base()));
    Over base =
        scope
            .binding()
            .at(named.at(), () -> writtenOut(named, visible.subList(0, position), scope));
    if (over.bare()) {
      return base;
    } else if (!over.partition().isEmpty()
        || base.frame() != null
        || (!over.order().isEmpty() && !base.order().isEmpty())) {
      throw SqlError.invalid(
              "cannot override the partition, order or frame of window \"" + over.base() + '"')
          .at(over.at());
    }
    return new Over(
        over.at(),
        null,
        false,
        base.partition(),
        over.order().isEmpty() ? base.order() : over.order(),
        over.frame());
  }

  private static Frame frame(FrameClause written, List<SortKey> order, Scope scope) {
    Unit unit = Unit.valueOf(written.unit());
    Edge start = Edge.valueOf(written.start());
    Edge end = Edge.valueOf(written.end());
    if (start == Edge.UNBOUNDED_FOLLOWING
        || end == Edge.UNBOUNDED_PRECEDING
        || start.compareTo(end) > 0) {
      throw SqlError.invalid("a frame cannot end before it starts");
    } else if (unit == Unit.GROUPS && order.isEmpty()) {
      throw SqlError.invalid("GROUPS mode requires an ORDER BY clause");
    }
    return new Frame(
        unit,
        start,
        offset(written.startOffset(), unit, order, scope),
        end,
        offset(written.endOffset(), unit, order, scope),
        Frame.Exclusion.valueOf(written.exclusion()));
  }

  private static @Nullable Expression offset(
      @Nullable Term term, Unit unit, List<SortKey> order, Scope scope) {
    if (term == null) {
      return null;
    }
    Expression offset = SelectBinder.withoutColumns(term, scope, unit.name());
    if (unit != Unit.RANGE) {
      return TermBinder.required(Type.BIGINT, offset, unit.name());
    } else if (order.size() != 1) {
      throw SqlError.invalid(
          "RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column");
    }
    Type key = order.get(0).value().type();
    boolean temporal = key.category() == Type.Category.DATETIME || key.equals(Type.INTERVAL);
    Type distance =
        temporal
            ? Type.INTERVAL
            : key.isFloat()
                ? Type.DOUBLE
                : key.isInteger() && offset.type().equals(Type.BIGINT)
                    ? Type.BIGINT
                    : key.equals(Type.SMALLINT) ? Type.INTEGER : key;
    if (!(temporal || key.isNumeric()) || !Casts.isImplicit(offset.type(), distance)) {
      throw SqlError.invalid(
          "RANGE with offset is not supported for column type "
              + key
              + " and offset type "
              + offset.type());
    }
    return Conversions.convert(offset, distance);
  }
}
