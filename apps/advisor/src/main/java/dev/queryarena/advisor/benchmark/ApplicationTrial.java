package dev.queryarena.advisor.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.advisor.Advisor;
import dev.queryarena.advisor.AdvisorSettings;
import dev.queryarena.advisor.QueryAdvice;
import dev.queryarena.advisor.live.Guards;
import dev.queryarena.advisor.live.LiveDatabase;
import dev.queryarena.advisor.live.LiveSession;
import dev.queryarena.advisor.live.StatementText;
import dev.queryarena.advisor.live.Statements;
import dev.queryarena.advisor.plan.Figures;
import dev.queryarena.advisor.plan.PlanReader;
import dev.queryarena.advisor.workload.Workload;
import dev.queryarena.engine.AtExit;
import dev.queryarena.engine.ConnectionUrl;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Asks for advice on each of an application's queries, which a model wrote. Three copies of the
 * database are then timed in turns: one as it is, one with the advice and one with the best indexes
 * known. The queries' file has a paragraph for each: its name, its text, those indexes, and any
 * other form that it needs to use them.
 */
public final class ApplicationTrial {
  public static final int ROWS = 100_000;

  private static final int MOST_TURNS = 40;
  private static final int FEWEST_TURNS = 5;

  /** After the fewest turns, a copy is run only until it has had this long. */
  private static final double TURNS_MS = 100;

  private static final String INDEXES =
      "SELECT format('DROP INDEX %I', indexname) FROM pg_indexes WHERE schemaname = 'public'";

  private record Variant(ConnectionUrl copy, List<String> statements, String query) {}

  private final ConnectionUrl plain;
  private final ConnectionUrl advised;
  private final ConnectionUrl best;

  private ApplicationTrial(List<ConnectionUrl> copies) {
    this.plain = copies.get(0);
    this.advised = copies.get(1);
    this.best = copies.get(2);
  }

  /**
   * Runs in three databases of its own, which it removes.
   *
   * @param only part of the names of the queries to run; empty for all
   */
  public static ApplicationResult run(
      ConnectionUrl server, int rows, String only, AdvisorSettings settings) {
    List<List<String>> cases =
        Splitter.on("\n\n")
            .splitToStream(resource("application-queries.txt"))
            .map(paragraph -> paragraph.lines().toList())
            .filter(lines -> lines.get(0).contains(only))
            .toList();
    if (cases.isEmpty()) {
      throw new InputException("no query's name contains " + only);
    }
    String stem = "queryarena_" + UUID.randomUUID().toString().substring(0, 8);
    List<String> names = List.of(stem, stem + "_advised", stem + "_best");
    Runnable drop =
        () ->
            names.forEach(
                name ->
                    execute(server, List.of("DROP DATABASE IF EXISTS " + name + " WITH (FORCE)")));
    Runnable cancelDropAtExit = AtExit.register(drop);
    try {
      settings.progress().accept("Loading five tables of " + Figures.count(rows, "row"));
      execute(server, List.of("CREATE DATABASE " + stem));
      ConnectionUrl first = server.withDatabase(stem);
      execute(
          first,
          column(
              first,
              "SELECT 'CREATE EXTENSION IF NOT EXISTS hypopg' FROM pg_available_extensions WHERE name = 'hypopg'"));
      execute(
          first, Statements.split(resource("application.sql").replace("%1$d", "" + rows).strip()));
      execute(
          server,
          names.stream()
              .skip(1)
              .map(name -> "CREATE DATABASE " + name + " TEMPLATE " + stem)
              .toList());
      ApplicationTrial trial =
          new ApplicationTrial(names.stream().map(server::withDatabase).toList());
      try (Advisor advisor = new Advisor(trial.advised, settings)) {
        return new ApplicationResult(
            advisor.describeServer(),
            cases.stream().map(lines -> trial.measure(advisor, lines)).toList());
      }
    } finally {
      drop.run();
      cancelDropAtExit.run();
    }
  }

  private ApplicationResult.Row measure(Advisor advisor, List<String> lines) {
    String query = lines.get(1);
    QueryAdvice advice =
        advisor
            .advise(new Workload(List.of(new Workload.Entry(lines.get(0), query, 1, List.of()))))
            .queries()
            .get(0);
    List<String> statements =
        advice.actions().stream().flatMap(action -> Stream.ofNullable(action.ddl())).toList();
    List<String> known = new ArrayList<>(lines.subList(2, lines.size()));
    String bestForm =
        known.get(known.size() - 1).startsWith("CREATE") ? query : known.remove(known.size() - 1);
    known.add("ANALYZE " + new StatementText(known.get(0)).token(3).text());
    List<Double> times =
        time(
            List.of(
                new Variant(plain, List.of(), query),
                new Variant(advised, statements, advice.finalQuery()),
                new Variant(best, known, bestForm)));
    return new ApplicationResult.Row(
        lines.get(0),
        times.get(0),
        times.get(1),
        times.get(2),
        Stream.concat(
                statements.stream(),
                Stream.of(advice.finalQuery()).filter(text -> !text.equals(query)))
            .toList());
  }

  /** Each variant's fastest run. Its indexes are dropped afterwards, and its changes undone. */
  private List<Double> time(List<Variant> variants) {
    List<String> original = column(plain, INDEXES);
    variants.forEach(variant -> execute(variant.copy(), variant.statements()));
    List<List<Double>> times = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    try (Connection first = plain.connect();
        Connection second = advised.connect();
        Connection third = best.connect()) {
      for (int turn = 0; turn < MOST_TURNS; turn++) {
        for (int i = 0; i < variants.size(); i++) {
          if (turn < FEWEST_TURNS || turn * Collections.min(times.get(i)) < TURNS_MS) {
            times.get(i).add(time(List.of(first, second, third).get(i), variants.get(i).query()));
          }
        }
      }
    } catch (SQLException e) {
      throw fault(e);
    }
    for (Variant variant : variants) {
      execute(
          variant.copy(),
          column(variant.copy(), INDEXES).stream()
              .filter(drop -> !original.contains(drop))
              .toList());
    }
    return times.stream().map(Collections::min).toList();
  }

  private static double time(Connection connection, String query) throws SQLException {
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement();
        ResultSet plan =
            statement.executeQuery("EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) " + query)) {
      plan.next();
      return requireNonNull(PlanReader.parse(plan.getString(1), "the server's plan").executionMs());
    } finally {
      connection.rollback();
    }
  }

  private static List<String> column(ConnectionUrl url, String query) {
    try (LiveDatabase database = LiveDatabase.connect(url, Guards.DEFAULT);
        LiveSession session = database.read()) {
      return session.lookup(query, row -> row.getString(1));
    }
  }

  private static void execute(ConnectionUrl url, List<String> statements) {
    try (Connection connection = url.connect();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw fault(e);
    }
  }

  private static HarnessFault fault(SQLException cause) {
    return new HarnessFault("the benchmark's statement failed: " + cause.getMessage(), cause);
  }

  private static String resource(String name) {
    try {
      return Resources.toString(Resources.getResource(ApplicationTrial.class, name), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
