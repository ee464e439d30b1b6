package dev.queryarena.advisor.index;

import dev.queryarena.advisor.live.LiveCatalog;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.analysis.Effects;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Parameter;
import dev.queryarena.sql.model.Subquery;
import dev.queryarena.sql.model.WholeRow;
import dev.queryarena.sql.model.WindowCall;
import java.util.List;
import java.util.Set;

/** Which expressions an index can hold. */
final class IndexKeys {
  /** These measure against a constant that the next call will change. */
  private static final Set<String> SEEKING =
      Set.of(
          """
          strpos position array_position starts_with abs <-> <<-> <->> similarity word_similarity \
          levenshtein ts_rank ts_rank_cd"""
              .split(" "));

  private IndexKeys() {}

  /** Whether an index on it would serve only this call's search. */
  static boolean holdsSoughtValue(Expression key) {
    return key.all(Call.class).stream()
        .filter(call -> SEEKING.contains(call.routine().name()))
        .anyMatch(call -> !call.all(Literal.class).isEmpty());
  }

  /** Whether its value depends on nothing but the row. */
  static boolean isImmutable(Expression key, LiveCatalog catalog) {
    return key.all(Node.class).stream().noneMatch(node -> isMutable(node, catalog))
        && !Effects.readsClock(key);
  }

  private static boolean isMutable(Node node, LiveCatalog catalog) {
    if (node instanceof Call call) {
      Routine routine = call.routine();
      return routine.has(Trait.STABLE)
          || routine.has(Trait.SET)
          || (routine.has(Trait.USER_DEFINED)
              && catalog.mutableFunctions().contains(routine.name()));
    } else if (node instanceof Cast cast && !Nodes.freeColumns(cast).isEmpty()) {
      // These conversions read the time zone, the style of dates or the catalog.
      List<Type> types = List.of(cast.operand().type(), cast.type());
      return types.contains(Type.TIMESTAMPTZ)
          || (types.stream().anyMatch(Type::isString)
              && types.stream()
                  .map(Type::category)
                  .anyMatch(
                      Set.of(
                              Type.Category.DATETIME,
                              Type.Category.INTERVAL,
                              Type.Category.ENUM,
                              Type.Category.ARRAY)
                          ::contains));
    }
    return node instanceof Subquery
        || node instanceof Parameter
        || node instanceof Aggregate
        || node instanceof WindowCall
        || node instanceof WholeRow;
  }
}
