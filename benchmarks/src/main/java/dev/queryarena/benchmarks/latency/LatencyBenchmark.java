package dev.queryarena.benchmarks.latency;

import dev.queryarena.benchmarks.jmh.ForkHandoff;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.schema.Schema;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/**
 * The time to parse, plan and run a query and read all of its result.
 *
 * <p>Iteration i times query i mod n of the rotation. A fork for each query would spend its life
 * loading data, and would let the JIT fit the engine to that one query, as no application does.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class LatencyBenchmark {
  /** This and the next two only label JMH's output; the fork reads its {@link QueryRotation}. */
  @Param("")
  public String suite;

  @Param("")
  public String engine;

  @Param("")
  public String rotation;

  private final List<Connection> connections = new ArrayList<>();
  private List<QueryRotation.Turn> turns;
  private QueryRotation.Turn turn;
  private int iterations;

  @Setup
  public void connect() throws IOException, SQLException {
    QueryRotation received = ForkHandoff.receive(QueryRotation.class);
    turns = received.turns();
    for (QueryRotation.Site site : received.sites()) {
      String url = site.url();
      Connection connection = url == null ? emptyH2() : ConnectionUrl.exactly(url).connect();
      connections.add(connection);
      try (Statement statement = connection.createStatement()) {
        for (String sql : site.setUp()) {
          statement.execute(sql);
        }
      }
    }
  }

  @Setup(Level.Iteration)
  public void nextQuery() {
    turn = turns.get(iterations++ % turns.size());
  }

  @Benchmark
  public void query(Blackhole values) throws SQLException {
    for (int i = 0; i < turn.executions(); i++) {
      // A new statement each time, with H2's query cache off, leaves H2 no result to reuse.
      try (Statement statement = connections.get(turn.site()).createStatement()) {
        statement.setEscapeProcessing(false);
        consume(statement.executeQuery(turn.sql()), values);
      }
    }
  }

  @TearDown
  public void disconnect() throws SQLException {
    for (Connection connection : connections) {
      connection.close();
    }
  }

  /** The engine's worker process is of no use here, and would take a core from the first turns. */
  private static Connection emptyH2() {
    try (Engine h2 = Engines.h2()) {
      return h2.open(new Schema(List.of(), List.of())).connection();
    }
  }

  private static void consume(ResultSet rows, Blackhole values) throws SQLException {
    int columns = rows.getMetaData().getColumnCount();
    while (rows.next()) {
      for (int column = 1; column <= columns; column++) {
        values.consume(rows.getObject(column));
      }
    }
  }
}
