package dev.queryarena.agents.join;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.queryarena.agents.join.Filter.Atom;
import dev.queryarena.env.join.BaseStatistics;
import dev.queryarena.sql.model.And;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.InList;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Not;
import dev.queryarena.sql.model.Or;
import dev.queryarena.sql.print.SqlPrinter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Reads the filters of a query's relations from its text. */
public final class FilterReader {
  private static final LoadingCache<BaseStatistics, List<Filter>> READ =
      CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(FilterReader::read));

  private final List<Atom> atoms = new ArrayList<>();

  /** Whether the condition at hand has only compared columns with constants. */
  private boolean plain;

  private FilterReader() {}

  /** By relation. Where the text is absent or does not bind, a filter is its selectivity alone. */
  public static List<Filter> filters(BaseStatistics query) {
    return READ.getUnchecked(query);
  }

  private static List<Filter> read(BaseStatistics query) {
    Map<String, List<Expression>> conditions = conditionsByAlias(query);
    return IntStream.range(0, query.graph().size())
        .mapToObj(
            relation ->
                new FilterReader()
                    .filter(
                        query.selectivity(relation),
                        conditions.getOrDefault(query.graph().alias(relation), List.of())))
        .toList();
  }

  private static Map<String, List<Expression>> conditionsByAlias(BaseStatistics query) {
    Map<String, List<Expression>> conditions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    UntypedSql.of(query)
        .ifPresent(
            sql -> {
              for (int i = 0; i < sql.scans().size(); i++) {
                int relation = 1 << i;
                conditions.put(sql.scans().get(i).alias(), sql.conditions(set -> set == relation));
              }
            });
    return conditions;
  }

  private Filter filter(double selectivity, List<Expression> conditions) {
    Map<String, Predicate<Object>> tests = new TreeMap<>();
    for (Expression condition : conditions) {
      plain = true;
      Predicate<Object> test = test(condition, false);
      if (plain && Nodes.freeColumns(condition).size() == 1) {
        tests.merge(atoms.get(atoms.size() - 1).column(), test, Predicate::and);
      }
    }
    return new Filter(selectivity, atoms, tests);
  }

  /** The test of a value that the condition is, or that its negation is. */
  private Predicate<Object> test(Expression condition, boolean negated) {
    if (condition instanceof Not not) {
      return test(not.operand(), !negated);
    } else if (condition instanceof And and) {
      return combine(and.operands().stream().map(each -> test(each, negated)).toList(), !negated);
    } else if (condition instanceof Or or) {
      return combine(or.operands().stream().map(each -> test(each, negated)).toList(), negated);
    } else if (condition instanceof InList in) {
      return combine(
          in.values().stream().map(each -> compare(in.operand(), "=", each, negated, in)).toList(),
          negated);
    } else if (condition instanceof Call call && call.arguments().size() == 2) {
      String symbol = call.routine().name();
      return call.argument(0) instanceof Literal && Expressions.isComparison(call)
          ? compare(call.argument(1), Expressions.mirrored(symbol), call.argument(0), negated, call)
          : compare(call.argument(0), symbol, call.argument(1), negated, call);
    }
    return opaque(condition, negated);
  }

  private static Predicate<Object> combine(List<Predicate<Object>> tests, boolean all) {
    return value -> {
      for (Predicate<Object> test : tests) {
        if (test.test(value) != all) {
          return !all;
        }
      }
      return all;
    };
  }

  private Predicate<Object> compare(
      Expression left, String symbol, Expression right, boolean negated, Expression whole) {
    if (!((left instanceof Cast cast ? cast.operand() : left) instanceof Column column)
        || !(right instanceof Literal literal)
        || literal.value() == null) {
      return opaque(whole, negated);
    }
    Object constant =
        literal.value() instanceof Number number ? number.doubleValue() : literal.value();
    boolean opposite =
        negated != (symbol.equals("<>") || symbol.equals(">") || symbol.equals(">="));
    String operator =
        switch (symbol) {
          case "<", "<=", ">", ">=" -> "<=";
          case "<>" -> "=";
          default -> symbol;
        };
    atoms.add(new Atom(column.name(), operator, opposite, constant));
    return operator.equals("<=")
        ? value -> isAtMost(value, constant) != opposite
        : value -> value.equals(constant) != opposite;
  }

  @SuppressWarnings("unchecked") // A Comparable of the model's values takes its own class.
  private static boolean isAtMost(Object value, Object bound) {
    return value.getClass().equals(bound.getClass())
        && value instanceof Comparable<?> ordered
        && ((Comparable<Object>) ordered).compareTo(bound) <= 0;
  }

  private Predicate<Object> opaque(Expression condition, boolean negated) {
    plain = false;
    atoms.add(new Atom("", SqlPrinter.print(condition), negated, Filter.OTHER_VALUE));
    return value -> true;
  }
}
