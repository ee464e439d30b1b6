package dev.queryarena.benchmarks.latency;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.queryarena.benchmarks.latency.FilterSolver.Solutions;
import dev.queryarena.datasets.join.JoinSql;
import dev.queryarena.env.join.JoinShape;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Scan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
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
  private final Map<String, List<List<@Nullable Object>>> rows = new HashMap<>();
  private final Map<String, Deque<List<@Nullable Object>>> undealt = new HashMap<>();
  private final Multiset<String> uses = HashMultiset.create();

  private JobData(Snapshot background) {
    this.schema = background.schema();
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
    JobData data = new JobData(background);
    List<JoinSql> joins =
        queries.stream().map(query -> new JoinSql(query, background.schema())).toList();
    joins.forEach(query -> query.scans().forEach(scan -> data.uses.add(scan.table().name())));
    joins.forEach(data::plant);
    return new Snapshot(background.schema(), data.rows);
  }

  private void plant(JoinSql query) {
    List<Hand> hands = new ArrayList<>();
    for (Scan scan : query.scans()) {
      int own = 1 << hands.size();
      Solutions solutions =
          FilterSolver.solve(scan, Expressions.and(query.conditions(set -> set == own)), schema);
      if (solutions.rows().isEmpty()) {
        return;
      }
      hands.add(deal(scan.table(), solutions));
    }
    int largest = hands.stream().mapToInt(hand -> hand.rows().size()).max().orElse(1);
    int matches = 1 + random.nextInt(1 + largest / 4);
    for (int match = 0; match < matches; match++) {
      link(query.equalities(), hands, match);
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
  private static void link(List<JoinShape.Condition> links, List<Hand> hands, int match) {
    Set<JoinShape.Column> settled = new HashSet<>();
    IntStream.range(0, hands.size())
        .forEach(relation -> settled.add(new JoinShape.Column(relation, KEY)));
    for (int pass = 0; pass < links.size(); pass++) {
      for (JoinShape.Condition link : links) {
        if (settled.contains(link.left()) != settled.contains(link.right())) {
          JoinShape.Column from = settled.contains(link.left()) ? link.left() : link.right();
          JoinShape.Column to = from.equals(link.left()) ? link.right() : link.left();
          Hand source = hands.get(from.relation());
          Hand target = hands.get(to.relation());
          Object value = source.row(match).get(source.table().position(from.name()));
          target.row(match).set(target.table().position(to.name()), value);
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

  /** The rows that one alias of one query may use. */
  private record Hand(TableDef table, List<List<@Nullable Object>> rows) {
    List<@Nullable Object> row(int match) {
      return rows.get(match % rows.size());
    }
  }
}
