package dev.queryarena.benchmarks.latency;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.queryarena.benchmarks.latency.FilterSolver.Solutions;
import dev.queryarena.engine.Database;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.SqlTree;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.PlainSelect;
import org.jspecify.annotations.Nullable;

/**
 * Synthetic rows on which JOB's queries find something. Random rows never pass a dozen filters at
 * once, so each query is dealt rows of its own from a skewed background. Those rows get values that
 * pass its filters, and some are linked up as its joins ask.
 */
final class JobData {
  private static final long SEED = 113;
  private static final String KEY = "id";

  /** A table this small is a list of kinds, such as info_type: it gains rows but none changes. */
  private static final int LOOKUP_ROWS = 50;

  private final Random random = new Random(SEED);
  private final Schema schema;
  private final FilterSolver solver;
  private final Map<String, List<List<@Nullable Object>>> rows = new HashMap<>();
  private final Map<String, Deque<List<@Nullable Object>>> undealt = new HashMap<>();
  private final Multiset<String> uses = HashMultiset.create();

  private JobData(Snapshot background, FilterSolver solver) {
    this.schema = background.schema();
    this.solver = solver;
    for (TableDef table : schema.tables()) {
      List<List<@Nullable Object>> copies = new ArrayList<>();
      background.rows(table).forEach(row -> copies.add(new ArrayList<>(row)));
      rows.put(table.name(), copies);
      if (copies.size() > LOOKUP_ROWS || !table.foreignKeys().isEmpty()) {
        List<List<@Nullable Object>> shuffled = new ArrayList<>(copies);
        Collections.shuffle(shuffled, random);
        undealt.put(table.name(), new ArrayDeque<>(shuffled));
      }
    }
  }

  static Snapshot plant(Snapshot background, Collection<Query> queries) {
    try (Engine h2 = Engines.h2();
        Database scratch = h2.open(new Schema(List.of(), List.of()))) {
      JobData data = new JobData(background, new FilterSolver(scratch));
      queries.forEach(
          query -> tables(query).forEach(table -> data.uses.add(SqlText.name(table.getName()))));
      queries.forEach(data::plant);
      return new Snapshot(background.schema(), data.rows);
    }
  }

  private void plant(Query query) {
    List<Expression> filters = new ArrayList<>();
    List<Link> links = new ArrayList<>();
    for (Expression condition : SqlTree.conjuncts(((PlainSelect) query.tree()).getWhere())) {
      if (condition instanceof EqualsTo equality
          && equality.getLeftExpression() instanceof Column left
          && equality.getRightExpression() instanceof Column right) {
        links.add(new Link(Cell.of(left), Cell.of(right)));
      } else {
        filters.add(condition);
      }
    }
    Map<String, Hand> hands = new LinkedHashMap<>();
    for (Table from : tables(query)) {
      String alias = SqlText.name(from.getAlias().getName());
      TableDef table = schema.table(SqlText.name(from.getName())).orElseThrow();
      List<Expression> own =
          filters.stream()
              .filter(
                  filter ->
                      Cell.of(SqlTree.descendants(filter, Column.class).get(0))
                          .alias()
                          .equals(alias))
              .toList();
      Solutions solutions = solver.solve(table, alias, own);
      if (solutions.rows().isEmpty()) {
        return;
      }
      hands.put(alias, deal(table, solutions));
    }
    int largest = hands.values().stream().mapToInt(hand -> hand.rows().size()).max().orElse(1);
    int matches = 1 + random.nextInt(1 + largest / 4);
    for (int match = 0; match < matches; match++) {
      link(links, hands, match);
    }
  }

  /** Half of a table's rows are shared out among the queries that read it. */
  private Hand deal(TableDef table, Solutions solutions) {
    List<List<@Nullable Object>> all = requireNonNull(rows.get(table.name()));
    Deque<List<@Nullable Object>> deck = undealt.get(table.name());
    if (deck == null) {
      List<List<@Nullable Object>> passing =
          all.stream()
              .filter(row -> solutions.rows().contains(values(table, row, solutions)))
              .toList();
      return new Hand(
          table, passing.isEmpty() ? List.of(fill(table, newRow(table, all), solutions)) : passing);
    }
    List<List<@Nullable Object>> dealt = new ArrayList<>();
    int share = Math.max(1, all.size() / (2 * uses.count(table.name())));
    for (int i = 0; i < share; i++) {
      dealt.add(fill(table, deck.isEmpty() ? newRow(table, all) : deck.remove(), solutions));
    }
    return new Hand(table, dealt);
  }

  private List<@Nullable Object> newRow(TableDef table, List<List<@Nullable Object>> all) {
    int key = table.position(KEY);
    List<@Nullable Object> row = new ArrayList<>(all.get(random.nextInt(all.size())));
    row.set(
        key,
        1 + all.stream().mapToLong(other -> (Long) requireNonNull(other.get(key))).max().orElse(0));
    all.add(row);
    return row;
  }

  private List<@Nullable Object> fill(
      TableDef table, List<@Nullable Object> row, Solutions solutions) {
    List<@Nullable Object> values = solutions.rows().get(random.nextInt(solutions.rows().size()));
    for (int i = 0; i < values.size(); i++) {
      row.set(table.position(solutions.columns().get(i)), values.get(i));
    }
    return row;
  }

  /** Keys never change, so their values spread along the joins. */
  private static void link(List<Link> links, Map<String, Hand> hands, int match) {
    Set<Cell> settled = new HashSet<>();
    hands.keySet().forEach(alias -> settled.add(new Cell(alias, KEY)));
    for (int pass = 0; pass < links.size(); pass++) {
      for (Link link : links) {
        if (settled.contains(link.left()) != settled.contains(link.right())) {
          Cell from = settled.contains(link.left()) ? link.left() : link.right();
          Cell to = from.equals(link.left()) ? link.right() : link.left();
          Hand source = requireNonNull(hands.get(from.alias()));
          Hand target = requireNonNull(hands.get(to.alias()));
          target
              .row(match)
              .set(
                  target.table().position(to.column()),
                  source.row(match).get(source.table().position(from.column())));
          settled.add(to);
        }
      }
    }
  }

  private static List<@Nullable Object> values(
      TableDef table, List<@Nullable Object> row, Solutions solutions) {
    List<@Nullable Object> values = new ArrayList<>();
    solutions.columns().forEach(column -> values.add(row.get(table.position(column))));
    return values;
  }

  private static List<Table> tables(Query query) {
    return SqlTree.descendants(query.tree(), Table.class);
  }

  /** The rows that one alias of one query may use. */
  private record Hand(TableDef table, List<List<@Nullable Object>> rows) {
    List<@Nullable Object> row(int match) {
      return rows.get(match % rows.size());
    }
  }

  private record Cell(String alias, String column) {
    static Cell of(Column column) {
      return new Cell(
          SqlText.name(column.getTable().getName()), SqlText.name(column.getColumnName()));
    }
  }

  private record Link(Cell left, Cell right) {}
}
