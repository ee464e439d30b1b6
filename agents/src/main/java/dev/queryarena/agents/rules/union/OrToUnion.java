package dev.queryarena.agents.rules.union;

import static dev.queryarena.sql.model.Expressions.conjuncts;
import static dev.queryarena.sql.model.Expressions.disjuncts;

import com.google.common.collect.Streams;
import dev.queryarena.agents.rules.edit.DerivedBuilder;
import dev.queryarena.agents.rules.edit.FlatSelect;
import dev.queryarena.agents.rules.edit.JoinedTable;
import dev.queryarena.agents.rules.edit.Totals;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.analysis.Comparison;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.InList;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Quantified;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An OR of conditions that different indexes could serve becomes a UNION ALL. Each branch leaves
 * out the rows of those before it, so that duplicates stay exactly as they were.
 */
final class OrToUnion {
  private static final int MAX_BRANCHES = 4;

  private OrToUnion() {}

  static Optional<FlatSelect> split(FlatSelect block) {
    return block.around().reader() instanceof SetOperation || block.isCorrelated()
        ? Optional.empty()
        : block.where().stream()
            .filter(condition -> pays(block, disjuncts(condition)))
            .findFirst()
            .map(condition -> split(block.withoutWhere(List.of(condition)), disjuncts(condition)));
  }

  private static FlatSelect split(FlatSelect block, List<Expression> choices) {
    DerivedBuilder matches = new DerivedBuilder(block.tables().get(0).nameWith("matches"));
    FlatSelect reader =
        matches.passOn(block.select().inputs(), block.withTables(List.of()).withWhere(List.of()));
    List<Select> branches = new ArrayList<>();
    FlatSelect remaining = block;
    for (Expression choice : choices) {
      branches.add(matches.select(remaining.andWhere(List.of(choice)).rows()));
      remaining = remaining.andWhere(List.of(new Is(choice, Is.Test.NOT_TRUE)));
    }
    Derived union = matches.named(SetOperations.union(true, branches).orElseThrow());
    return Totals.regrouped(reader.joining(List.of(JoinedTable.required(union))));
  }

  private static boolean pays(FlatSelect block, List<Expression> choices) {
    // Values of one column are found in one pass over its index, but its NULLs need another.
    return choices.size() > 1
        && choices.size() <= MAX_BRANCHES
        && !block.canFail(choices)
        && (choices.stream().map(Nodes::freeColumns).distinct().count() > 1
            || choices.stream().anyMatch(Is.class::isInstance))
        && choices.stream()
            .allMatch(
                choice ->
                    conjuncts(choice).stream()
                        .flatMap(OrToUnion::sought)
                        .anyMatch(value -> leadsAnIndex(block, value)));
  }

  private static Stream<Expression> sought(Expression condition) {
    if (condition instanceof InList in) {
      return Stream.of(in.operand());
    } else if (condition instanceof Quantified in && in.isIn()) {
      return in.operands().stream();
    } else if (condition instanceof Is is && is.test() == Is.Test.NULL) {
      return Stream.of(is.operand());
    } else if (condition instanceof Call like && like.is("~~")) {
      return Stream.of(like.argument(0));
    }
    return Comparison.readings(condition).stream()
        .filter(test -> test.isEquality() || test.isOrdering())
        .map(Comparison::left);
  }

  /** Across two tables an equality is worth a branch even without one, as it allows a hash join. */
  private static boolean leadsAnIndex(FlatSelect block, Expression value) {
    if (!(Conversions.withoutImplicitCasts(value) instanceof Column column)) {
      return false;
    }
    return block.tables().size() > 1
        || (block.tables().get(0).source() instanceof Scan scan
            && Streams.concat(
                    Stream.of(scan.table().primaryKey()),
                    scan.table().uniqueKeys().stream(),
                    scan.table().indexes().stream().map(TableDef.Index::columns))
                .anyMatch(key -> !key.isEmpty() && scan.column(key.get(0)).equals(column)));
  }
}
