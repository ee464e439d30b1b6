package dev.queryarena.agents.rules;

import dev.queryarena.agents.rules.facts.Types;
import dev.queryarena.agents.rules.tree.Block;
import dev.queryarena.agents.rules.tree.Comparison;
import dev.queryarena.agents.rules.tree.Draft;
import dev.queryarena.agents.rules.tree.Literals;
import dev.queryarena.agents.rules.tree.Sql;
import dev.queryarena.schema.ColumnType.Kind;
import dev.queryarena.sql.syntax.SqlText;
import java.util.List;
import java.util.Optional;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;

/** {@code LEFT(name, 3) = 'abc'} becomes {@code name LIKE 'abc%'}, which an index can serve. */
final class PrefixToLike implements Rule {
  @Override
  public boolean apply(Block block) {
    return Rule.replaceComparison(block, test -> asLike(block.draft(), test));
  }

  private static Optional<Expression> asLike(Draft draft, Comparison equality) {
    List<Expression> arguments = Sql.arguments(equality.left(), "left");
    List<Expression> slice =
        Sql.concat(
            Sql.arguments(equality.left(), "substring"), Sql.arguments(equality.left(), "substr"));
    if (slice.size() == 3 && Literals.is(slice.get(1), 1)) {
      arguments = List.of(slice.get(0), slice.get(2));
    }
    if (!equality.isEquality()
        || arguments.size() != 2
        || !(arguments.get(0) instanceof Column column)
        || Types.of(draft, column) != Kind.TEXT) {
      return Optional.empty();
    }
    Expression length = arguments.get(1);
    return Literals.text(equality.right())
        .filter(prefix -> Literals.is(length, prefix.codePointCount(0, prefix.length())))
        .filter(prefix -> prefix.chars().noneMatch(c -> c == '%' || c == '_' || c == '\\'))
        .map(prefix -> Sql.expression("%s LIKE %s", column, SqlText.literal(prefix + "%")));
  }
}
