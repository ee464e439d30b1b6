package dev.queryarena.agents.rules.union;

import static dev.queryarena.agents.rules.edit.Conditions.common;
import static dev.queryarena.agents.rules.edit.Conditions.minus;
import static dev.queryarena.agents.rules.edit.Edits.concat;
import static dev.queryarena.sql.model.Expressions.and;

import com.google.common.collect.Streams;
import dev.queryarena.agents.rules.edit.Conditions;
import dev.queryarena.agents.rules.edit.DerivedBuilder;
import dev.queryarena.agents.rules.edit.Existence;
import dev.queryarena.agents.rules.edit.FlatSelect;
import dev.queryarena.agents.rules.edit.Surroundings;
import dev.queryarena.agents.rules.edit.Totals;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.analysis.Comparison;
import dev.queryarena.sql.analysis.Disjointness;
import dev.queryarena.sql.model.Case;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import dev.queryarena.sql.model.Values;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gives the rows of a set operation with less work. */
final class SetOperations {
  private SetOperations() {}

  /** A UNION whose branches cannot give the same row twice needs no pass to remove duplicates. */
  static Optional<Relation> toUnionAll(SetOperation set, Surroundings around) {
    List<FlatSelect> branches = set.all() ? List.of() : branches(set, around);
    for (int i = 0; i < branches.size(); i++) {
      FlatSelect branch = branches.get(i);
      if (!hasTypesOf(set, branch.select())
          || !around.facts().isUniqueOn(branch.select(), branch.values())
          || !branches.subList(0, i).stream().allMatch(earlier -> shareNoRow(earlier, branch))) {
        return Optional.empty();
      }
    }
    return union(true, branches.stream().map(FlatSelect::select).toList())
        .map(union -> union.withColumns(set.columns()));
  }

  private static boolean shareNoRow(FlatSelect one, FlatSelect other) {
    boolean differInALabel =
        Streams.zip(
                one.values().stream(),
                other.values().stream(),
                (a, b) -> new Comparison(a, "<>", b))
            .anyMatch(labels -> labels.outcome().orElse(false));
    // Equal rows of the result would come from one joined row, which cannot pass both filters.
    return differInALabel
        || filtersOfSameRows(one, other)
            .filter(filters -> Disjointness.holds(one.select().where(), and(filters)))
            .filter(
                filters ->
                    one.withWhere(common(one.where(), filters)).given(one.values()).fixesRow())
            .isPresent();
  }

  /** Branches that differ only in their filters become one scan with OR. */
  static Optional<Relation> toOr(SetOperation set, Surroundings around) {
    List<FlatSelect> branches = new ArrayList<>(branches(set, around));
    for (int later = 1; later < branches.size(); later++) {
      for (int earlier = 0; earlier < later; earlier++) {
        FlatSelect kept = branches.get(earlier);
        // UNION ALL gives twice a row that passes both.
        Optional<List<Expression>> filters =
            filtersOfSameRows(kept, branches.get(later))
                .filter(
                    other -> !set.all() || Disjointness.holds(kept.select().where(), and(other)));
        if (filters.isPresent() && branches.stream().allMatch(b -> hasTypesOf(set, b.select()))) {
          branches.set(
              earlier,
              kept.withWhere(
                  Conditions.either(List.of(kept.where(), filters.get()), around.facts())));
          branches.remove(later);
          return union(set.all(), branches.stream().map(FlatSelect::select).toList())
              .map(
                  union ->
                      union instanceof Select only
                          ? only.withDistinct(!set.all(), List.of())
                          : union)
              .map(union -> union.withColumns(set.columns()));
        }
      }
    }
    return Optional.empty();
  }

  /** The other's WHERE over the first's tables, if the two differ in nothing else. */
  private static Optional<List<Expression>> filtersOfSameRows(FlatSelect one, FlatSelect other) {
    return other
        .alignedTo(one)
        .filter(
            aligned ->
                one.isSimple() && aligned.isSimple() && aligned.values().equals(one.values()))
        .map(FlatSelect::where);
  }

  /**
   * A UNION ALL of one-row totals over the same tables becomes one scan, whose columns are then
   * dealt out to the rows. GROUP BY would not do: it gives no row for a filter that nothing passes.
   */
  static Optional<Relation> mergeTotals(SetOperation set, Surroundings around) {
    List<FlatSelect> branches = set.all() ? branches(set, around) : List.of();
    List<FlatSelect> lines =
        branches.stream()
            .filter(branch -> Totals.isOneRow(branch) && !branch.isCorrelated())
            .filter(branch -> !branch.canFail(concat(branch.where(), branch.select().aggregates())))
            .flatMap(branch -> branch.alignedTo(branches.get(0)).stream())
            .toList();
    if (lines.isEmpty() || lines.size() < branches.size()) {
      return Optional.empty();
    }
    List<Expression> shared =
        Conditions.shared(lines.stream().map(FlatSelect::where).toList(), around.facts());
    if (!lines.stream()
        .allMatch(line -> Totals.fitFilterClauses(line, minus(line.where(), shared)))) {
      return Optional.empty();
    }
    DerivedBuilder totals = new DerivedBuilder(lines.get(0).tables().get(0).nameWith("totals"));
    Column number = new Column("line_no", ColumnType.of(Type.INTEGER));
    List<Output> outputs = new ArrayList<>();
    for (Column column : set.columns()) {
      List<Case.When> cases = new ArrayList<>();
      for (FlatSelect line : lines) {
        List<Expression> own = minus(line.where(), shared);
        Expression value =
            Totals.formula(
                line.values().get(outputs.size()),
                call -> totals.expose(Totals.filtered(call, own)));
        cases.add(
            new Case.When(
                Expressions.call("=", number, Literal.of(cases.size() + 1L)),
                Conversions.convert(value, column.type())));
      }
      outputs.add(new Output(column, new Case(cases, Literal.nullOf(column.type()))));
    }
    List<List<Expression>> numbers =
        IntStream.rangeClosed(1, lines.size())
            .mapToObj(n -> List.<Expression>of(Literal.of(n)))
            .toList();
    return Optional.of(
        Select.of(
            outputs,
            List.of(
                totals.build(
                    lines.get(0).withWhere(shared).rows().withGroupingSets(List.of(List.of()))),
                new Derived(new Values(numbers, List.of(number)), "report_lines"))));
  }

  /** INTERSECT and EXCEPT become EXISTS and NOT EXISTS, which look up only the left side's rows. */
  static Optional<Relation> toExists(SetOperation set, Surroundings around) {
    List<FlatSelect> sides =
        Stream.of(set.left(), set.right())
            .flatMap(side -> FlatSelect.of(side, around).stream())
            .filter(
                side ->
                    side.isSimple()
                        && hasTypesOf(set, side.select())
                        && !side.canFail(side.values()))
            .toList();
    if (set.all() || set.operator() == SetOperation.Operator.UNION || sides.size() < 2) {
      return Optional.empty();
    }
    List<Expression> matches = new ArrayList<>();
    for (int i = 0; i < set.columns().size(); i++) {
      Expression left = sides.get(0).values().get(i);
      Expression right = sides.get(1).values().get(i);
      // A set operation takes two NULLs to be equal.
      if (!sides.get(0).neverNull(left) && !sides.get(1).neverNull(right)) {
        return Optional.empty();
      }
      matches.add(Expressions.call("=", right, left));
    }
    Expression test =
        new Existence(sides.get(1), set.operator() == SetOperation.Operator.EXCEPT)
            .where(concat(matches, sides.get(1).where()));
    return Optional.of(
        sides
            .get(0)
            .andWhere(List.of(test))
            .select()
            .withDistinct(true, List.of())
            .withColumns(set.columns()));
  }

  static Optional<Relation> union(boolean all, List<? extends Relation> branches) {
    return branches.stream()
        .map(Relation.class::cast)
        .reduce((left, right) -> SetOperation.of(SetOperation.Operator.UNION, all, left, right));
  }

  /** All that a whole chain of unions puts together; none unless rules can look into each. */
  private static List<FlatSelect> branches(SetOperation set, Surroundings around) {
    if (around.reader() instanceof SetOperation chain
        && chain.operator() == set.operator()
        && chain.all() == set.all()) {
      return List.of();
    }
    List<FlatSelect> branches = new ArrayList<>();
    Deque<Relation> waiting = new ArrayDeque<>(List.of(set));
    while (!waiting.isEmpty()) {
      Relation next = waiting.pop();
      if (next instanceof SetOperation inner
          && inner.operator() == SetOperation.Operator.UNION
          && (inner.all() || !set.all())
          && hasTypesOf(set, inner)) {
        waiting.push(inner.right());
        waiting.push(inner.left());
      } else if (FlatSelect.of(next, around).map(branches::add).isEmpty()) {
        return List.of();
      }
    }
    return branches;
  }

  private static boolean hasTypesOf(SetOperation set, Relation branch) {
    return Expressions.types(branch.columns()).equals(Expressions.types(set.columns()));
  }
}
