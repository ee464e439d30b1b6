package dev.queryarena.datasets.join;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.env.join.Cardinalities;
import dev.queryarena.env.join.JoinGraph;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.env.join.JoinSchema;
import dev.queryarena.env.join.JoinShape;
import dev.queryarena.graders.join.DynamicProgramming;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Turns SQL join queries into a join-order dataset by counting every connected set of their
 * relations on a database. The SQL is trusted. Equal counts are asked for once. Not thread-safe.
 */
public final class CardinalityCounter {
  /** Told after each set how many of all the queries' sets are counted. */
  public interface Progress {
    void counted(long sets, long total);
  }

  private record Pending(String id, Query query, JoinSql sql) {}

  private static final String CANCELLED = "57014";

  private final Connection connection;
  private final Duration timeout;
  private final Set<String> tables = new HashSet<>();
  private final Map<String, Double> counts = new HashMap<>();
  private long setsCounted;

  /** The timeout is for one count. */
  public CardinalityCounter(Connection connection, Duration timeout) {
    this.connection = connection;
    this.timeout = timeout;
  }

  /** The queries, over one schema, with their exact optima as the stored costs. */
  public List<JoinQuery> count(Map<String, Query> queriesById, Progress progress) {
    // Every query is checked before the first count, since counting can take hours.
    List<Pending> pending = new ArrayList<>();
    queriesById.forEach(
        (id, query) -> pending.add(new Pending(id, query, inQuery(id, () -> takeApart(query)))));
    JoinSchema schema = schema(pending);
    Map<JoinShape, JoinGraph> shared = new HashMap<>();
    Map<Pending, JoinGraph> graphs = new LinkedHashMap<>();
    for (Pending each : pending) {
      JoinShape shape = each.sql().shape(slots(each.sql()));
      graphs.put(
          each,
          inQuery(each.id(), () -> shared.computeIfAbsent(shape, s -> new JoinGraph(schema, s))));
    }
    long total = graphs.values().stream().mapToLong(JoinGraph::connectedCount).sum();
    setsCounted = 0;
    Runnable tick = () -> progress.counted(++setsCounted, total);
    List<JoinQuery> queries = new ArrayList<>();
    graphs.forEach(
        (each, graph) -> queries.add(inQuery(each.id(), () -> count(each, graph, tick))));
    return queries;
  }

  private JoinQuery count(Pending query, JoinGraph graph, Runnable tick) {
    Cardinalities sizes =
        Cardinalities.tabulate(
            graph,
            set -> {
              double rows = count(query.sql().countSql(set));
              tick.run();
              return rows;
            });
    double[] unfiltered = new double[graph.size()];
    Arrays.setAll(unfiltered, relation -> count(query.sql().unfilteredCountSql(relation)));
    JoinQuery.Stored optima =
        new JoinQuery.Stored(
            sizes.cost(DynamicProgramming.cheapestPlan(sizes, JoinMode.LEFT_DEEP)),
            OptionalDouble.of(sizes.cost(DynamicProgramming.cheapestPlan(sizes, JoinMode.BUSHY))),
            Map.of());
    return new JoinQuery(query.id(), query.query().text(), sizes, unfiltered, optima);
  }

  private double count(String sql) {
    return counts.computeIfAbsent(sql, this::run);
  }

  /** Takes a query apart, asking the database for the columns of the tables that it names. */
  public JoinSql takeApart(Query query) {
    try {
      JoinSql parts = new JoinSql(query, DescribedTables.of(query.text(), connection));
      tables.addAll(parts.tableNames());
      return parts;
    } catch (SQLException e) {
      throw failure(e, query.text());
    }
  }

  private JoinSchema schema(List<Pending> queries) {
    Map<String, List<String>> columnsBySlot = new TreeMap<>();
    for (Pending query : queries) {
      List<String> slots = slots(query.sql());
      for (int i = 0; i < slots.size(); i++) {
        TableDef table = query.sql().scans().get(i).table();
        columnsBySlot.put(
            slots.get(i),
            table.columns().stream().map(ColumnDef::name).filter(JoinSchema::canName).toList());
      }
    }
    return JoinSchema.of(columnsBySlot);
  }

  /** As in JoinGym, the second use of {@code title} is {@code title2}, unless a table is. */
  private List<String> slots(JoinSql query) {
    Multiset<String> uses = HashMultiset.create();
    List<String> slots = new ArrayList<>();
    for (String table : query.tableNames()) {
      if (!JoinSchema.canName(table)) {
        throw new InputException(
            "JoinGym's format cannot name the table " + table + "; use a view");
      }
      int use = uses.add(table, 1) + 1;
      String slot = use == 1 ? table : table + use;
      while (use > 1 && tables.contains(slot)) {
        slot += "_";
      }
      slots.add(slot);
    }
    return slots;
  }

  private double run(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.setQueryTimeout(Math.toIntExact(timeout.toSeconds()));
      try (ResultSet rows = statement.executeQuery(sql)) {
        return rows.next() ? rows.getDouble(1) : 0;
      }
    } catch (SQLException e) {
      throw failure(e, sql);
    }
  }

  private RuntimeException failure(SQLException e, String sql) {
    String state = Objects.requireNonNullElse(e.getSQLState(), "");
    if (state.equals(CANCELLED)) {
      return new InputException(
          "this took more than %d s, the limit for one count: %s"
              .formatted(timeout.toSeconds(), sql),
          e);
    }
    // These classes of SQLSTATE are the connection, resources, shutdown and the system.
    return state.matches("(08|53|57|58|XX).*")
        ? new HarnessFault("the database failed: " + e.getMessage(), e)
        : new InputException(
            String.valueOf(e.getMessage()).lines().findFirst().orElse("") + ", in: " + sql, e);
  }

  private static <T> T inQuery(String id, Supplier<T> work) {
    try {
      return work.get();
    } catch (InputException e) {
      throw new InputException("query " + id + ": " + e.getMessage(), e);
    }
  }
}
