package dev.queryarena.graders.rewrite;

import static dev.queryarena.graders.rewrite.RowCost.number;
import static dev.queryarena.graders.rewrite.RowCost.sum;
import static dev.queryarena.sql.model.Expressions.aggregate;
import static dev.queryarena.sql.model.Expressions.call;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.analysis.Facts;
import dev.queryarena.sql.analysis.JoinedRows;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.ArrayTest;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.FunctionScan;
import dev.queryarena.sql.model.Join;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scalar;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.Values;
import dev.queryarena.sql.model.With;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the query that measures the work which another one does inside values, where no count of
 * rows sees it. It adds up the {@link RowCost} of each clause over the rows that the clause is put
 * to. No plan is read, so the measure is the same on every engine.
 */
final class ValueWork {
  /** The conditions that run before all others take this many operators at most. */
  private static final int EARLY_OPERATORS = 24;

  private final Facts facts;
  private final ValueSizes sizes;
  private final double plainShare;
  private final long rowsVisited;
  private final IdentityHashMap<Relation, List<Expression>> known = new IdentityHashMap<>();
  private final @Nullable Relation probe;
  private long plainOperators;

  /**
   * @param plainShare what is charged for a plain operator, from 0 to 1
   * @param rowsVisited by the whole query, so no clause has seen more
   */
  ValueWork(Relation query, Snapshot workload, double plainShare, long rowsVisited) {
    this.facts = Facts.of(query);
    this.sizes = new ValueSizes(query, facts, workload);
    this.plainShare = plainShare;
    this.rowsVisited = rowsVisited;
    List<Expression> terms = terms(query);
    this.probe =
        terms.isEmpty()
            ? null
            : terms.size() == 1 && terms.get(0) instanceof Scalar whole
                ? whole.query()
                : row(sum(terms));
  }

  /** A query of one number, the cost in operators; none if there is nothing to charge for. */
  Optional<Relation> probe() {
    return Optional.ofNullable(probe);
  }

  /** How many the query has, whatever the rows. */
  long plainOperators() {
    return plainOperators;
  }

  /** Numbers that add up to the cost of running the query once. */
  private List<Expression> terms(Relation query) {
    List<Expression> terms = known.get(query);
    if (terms != null) {
      return terms;
    }
    terms = new ArrayList<>();
    if (query instanceof Select select) {
      terms.addAll(new Block(select).terms());
    } else if (query instanceof Values values) {
      List<Expression> cells = values.rows().stream().flatMap(List::stream).toList();
      terms.addAll(new Block(row(cells)).terms());
    } else {
      for (Node part : Nodes.children(query)) {
        terms.addAll(terms((Relation) part));
      }
    }
    if (query instanceof With with && !terms.isEmpty()) {
      terms = List.of(new Scalar(new With(with.ctes(), row(sum(terms)))));
    }
    known.put(query, terms);
    return terms;
  }

  private static Select row(Expression value) {
    return row(List.of(value));
  }

  private static Select row(List<Expression> values) {
    return Select.of(values.stream().map(value -> Output.of("cost", value)).toList(), List.of());
  }

  /** The clauses of one SELECT. */
  private final class Block {
    private final Select select;
    private final JoinedRows joined;
    private final Set<Column> inputs;
    private final List<Expression> terms = new ArrayList<>();

    /** What is computed before the rows are all joined, by the sources that it reads. */
    private final Map<List<Source>, RowCost> early = new LinkedHashMap<>();

    /** The conditions that narrow those rows first. */
    private final Set<Expression> cheapest = Sets.newIdentityHashSet();

    Block(Select select) {
      this.select = select;
      this.joined = JoinedRows.of(select);
      this.inputs = Set.copyOf(select.inputs());
    }

    List<Expression> terms() {
      joined.leaves().forEach(this::addSource);
      addConditions();
      early.forEach((sources, cost) -> charge(cost, rowsOf(sources), 1));
      Select rows = Select.of(List.of(), select.from()).withWhere(select.where());
      Set<Expression> keys = Set.copyOf(select.groupKeys());
      if (select.isGrouped()) {
        RowCost grouping = cost(Set.of());
        select.groupKeys().forEach(grouping::add);
        select.aggregates().stream().distinct().forEach(grouping::addInput);
        charge(grouping, rows, select.groupingSets().size());
        rows = rows.withGroupingSets(select.groupingSets());
        charge(cost(keys).add(select.having()), rows, 1);
      }
      RowCost results = cost(keys);
      Streams.concat(
              select.values().stream(),
              select.distinctOn().stream(),
              select.order().stream().map(SortKey::value))
          .distinct()
          .forEach(results::add);
      charge(results, rows.withHaving(select.having()), 1);
      RowCost bounds = cost(Set.of());
      Stream.of(select.limit().count(), select.limit().offset())
          .filter(Objects::nonNull)
          .forEach(bounds::add);
      charge(bounds, row(List.of()), 1);
      return terms.stream().distinct().toList();
    }

    private void addSource(Source source) {
      if (source instanceof Derived derived) {
        List<Expression> each = subquery(derived.query());
        costAt(derived.query()).measured.addAll(each);
      } else if (source instanceof FunctionScan scan) {
        RowCost cost = costAt(scan);
        scan.functions().forEach(cost::add);
        // It makes all its rows, however few of them are read.
        cost.measured.add(total(aggregate("count"), Select.allOf(scan)));
      }
    }

    private void addConditions() {
      List<Expression> conditions = new ArrayList<>(Expressions.conjuncts(select.where()));
      select.from().forEach(source -> addJoinConditions(source, conditions));
      IdentityHashMap<Expression, Long> plain = new IdentityHashMap<>();
      for (Expression condition : conditions) {
        RowCost whole = cost(Set.of()).add(condition);
        List<Expression> parts = partsOf(condition);
        if (whole.isPlain() || parts.stream().noneMatch(condition::equals)) {
          plain.put(condition, whole.isPlain() ? whole.plain : 0);
        }
        parts.forEach(part -> costAt(part).add(part));
      }
      long spent = 0;
      for (Expression condition :
          conditions.stream()
              .filter(plain::containsKey)
              .sorted(Comparator.comparing(plain::get))
              .toList()) {
        spent += plain.getOrDefault(condition, 0L);
        if (spent <= EARLY_OPERATORS) {
          cheapest.add(condition);
        }
      }
    }

    private void addJoinConditions(Source source, List<Expression> conditions) {
      if (source instanceof Join join) {
        addJoinConditions(join.left(), conditions);
        addJoinConditions(join.right(), conditions);
        conditions.addAll(Expressions.conjuncts(join.condition()));
      }
    }

    /** A hash join computes each side by itself, and an index takes a whole array at once. */
    private List<Expression> partsOf(Expression condition) {
      if (condition instanceof Call test && test.is("=")) {
        List<Source> left = read(test.argument(0));
        List<Source> right = read(test.argument(1));
        if (left.size() == 1 && right.size() == 1 && !left.equals(right)) {
          return test.arguments();
        }
      } else if (condition instanceof ArrayTest test
          && test.operator().is("=")
          && !test.all()
          && test.operand() instanceof Column column
          && AntiPatterns.leadsAnIndex(column, facts)
          && !read(test.array()).containsAll(read(column))) {
        return List.of(test.array());
      }
      return List.of(condition);
    }

    private RowCost cost(Set<Expression> groupKeys) {
      return new RowCost(
          sizes,
          value ->
              value instanceof Aggregate || (!groupKeys.isEmpty() && groupKeys.contains(value)),
          this::subquery);
    }

    private RowCost costAt(Node node) {
      return early.computeIfAbsent(read(node), sources -> cost(Set.of()));
    }

    /** One that reads no row of this block runs once for all of them. */
    private List<Expression> subquery(Relation query) {
      List<Expression> each = ValueWork.this.terms(query);
      if (each.isEmpty() || !Collections.disjoint(inputs, Nodes.freeColumns(query))) {
        return each;
      }
      terms.addAll(each);
      return List.of();
    }

    /** The sources that it reads, with those that they read. */
    private List<Source> read(Node node) {
      Set<Column> columns = Nodes.freeColumns(node);
      List<Source> sources = new ArrayList<>();
      for (Source leaf : Lists.reverse(joined.leaves())) {
        if (leaf.columns().stream().anyMatch(columns::contains)) {
          sources.add(leaf);
          columns.addAll(leaf instanceof Scan ? Set.of() : Nodes.freeColumns(leaf));
        }
      }
      return sources;
    }

    /** Their rows together, after the cheapest conditions. */
    private Supplier<Select> rowsOf(List<Source> wanted) {
      return () -> {
        boolean joinedByThemselves =
            wanted.stream().filter(source -> facts.maxRows(source) > 1).count() <= 1
                || cheapest.stream().map(this::read).anyMatch(wanted::equals);
        List<Source> sources = joinedByThemselves ? wanted : joined.leaves();
        List<Source> unpadded = sources.stream().filter(one -> !joined.isPadded(one)).toList();
        return Select.of(
                List.of(),
                select.from().stream().flatMap(item -> pruned(item, sources).stream()).toList())
            .withWhere(cheapestOn(select.where(), unpadded));
      };
    }

    private Optional<Source> pruned(Source source, List<Source> kept) {
      if (!(source instanceof Join join)) {
        return Optional.of(source).filter(kept::contains);
      }
      Optional<Source> left = pruned(join.left(), kept);
      Optional<Source> right = pruned(join.right(), kept);
      return left.isPresent() && right.isPresent()
          ? Optional.of(
              new Join(join.kind(), left.get(), right.get(), cheapestOn(join.condition(), kept)))
          : left.or(() -> right);
    }

    private Expression cheapestOn(Expression clause, List<Source> sources) {
      return Expressions.and(
          Expressions.conjuncts(clause).stream()
              .filter(
                  condition -> cheapest.contains(condition) && sources.containsAll(read(condition)))
              .toList());
    }

    private void charge(RowCost cost, Select rows, int times) {
      charge(cost, () -> rows, times);
    }

    private void charge(RowCost cost, Supplier<Select> lazyRows, int times) {
      plainOperators += times * cost.plain;
      double fixed = cost.costly + plainShare * cost.plain;
      if (fixed == 0 && cost.measured.isEmpty()) {
        return;
      }
      Select rows = lazyRows.get();
      List<Expression> parts = new ArrayList<>(cost.measured);
      parts.add(number(fixed));
      Expression each = sum(parts);
      if (rows.isGrouped() || Expressions.returnsSet(each) || !row(each).windowCalls().isEmpty()) {
        Output output = Output.of("cost", each);
        rows = Select.allOf(new Derived(rows.withOutputs(List.of(output)), "costs"));
        each = output.column();
      }
      // An aggregate that reads only outer columns would belong to the outer query.
      Expression mean =
          Collections.disjoint(rows.inputs(), Nodes.freeColumns(each))
              ? each
              : Expressions.coalesce(aggregate("avg", each), number(0));
      Expression count =
          Expressions.choice("least", List.of(aggregate("count"), Literal.of(rowsVisited)));
      terms.add(total(call("*", call("*", mean, count), number(times)), rows));
    }

    private Expression total(Expression aggregated, Select rows) {
      Select all = rows.withOutputs(List.of(Output.of("cost", aggregated)));
      return new Scalar(Nodes.copy(all.withGroupingSets(List.of(List.of()))));
    }
  }
}
