package dev.queryarena.agents.rules.edit;

import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.SetOperation;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * A function from a query to one with the same result on every database that the schema allows. It
 * makes its edit in one place, and gives nothing if there is no such place.
 *
 * @param isChoice whether it pays depends on the data and the engine. Otherwise it is a cleanup,
 *     which only takes something away.
 * @param undoes the choices after which it is not worth trying
 */
public record RewriteRule(
    String name,
    String summary,
    Function<EditedQuery, Optional<Relation>> edit,
    boolean isChoice,
    Set<String> undoes) {
  public static RewriteRule onQuery(
      String name, String summary, Function<EditedQuery, Optional<Relation>> edit) {
    return new RewriteRule(name, summary, edit, false, Set.of());
  }

  public static RewriteRule onSelect(
      String name, String summary, Function<FlatSelect, Optional<FlatSelect>> edit) {
    return onQuery(name, summary, query -> query.editSelect(edit));
  }

  /** For a part of WHERE, whose replacement need only be true in the same rows. */
  public static RewriteRule onTest(
      String name, String summary, BiFunction<FlatSelect, Expression, Optional<Expression>> edit) {
    return onSelect(name, summary, block -> block.rewriteWhere(test -> edit.apply(block, test)));
  }

  public static RewriteRule onSetOperation(
      String name,
      String summary,
      BiFunction<SetOperation, Surroundings, Optional<Relation>> edit) {
    return onQuery(name, summary, query -> query.editSetOperation(edit));
  }

  public RewriteRule asChoice(String... undone) {
    return new RewriteRule(name, summary, edit, true, Set.of(undone));
  }
}
