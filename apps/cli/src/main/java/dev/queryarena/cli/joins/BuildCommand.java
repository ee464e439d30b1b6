package dev.queryarena.cli.joins;

import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.commands.ExitStatus;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.datasets.join.CardinalityCounter;
import dev.queryarena.datasets.join.JoinFolder;
import dev.queryarena.datasets.join.RowCounts;
import dev.queryarena.datasets.join.SqlFiles;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.sql.Query;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Makes a dataset of a user's own queries. */
@Command(
    name = "build",
    description = {
      "Count the cardinalities of your join queries on your PostgreSQL, and write them in"
          + " JoinGym's format.",
      "It runs a COUNT(*) for each connected set of tables, in one read-only transaction."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  queryarena datasets build queries/ --db-connection postgresql://me@localhost/shop --out mine",
      "  queryarena joins run --agent independence --dataset mine"
    })
final class BuildCommand implements Callable<Integer> {
  private record Built(String queryId, int relations, long sets, Number rows, Number optimum) {}

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE|DIR",
      description =
          "A .sql file with one query, a folder of them, or CSV or JSON Lines with query_id and sql.")
  private List<Path> sources;

  @Option(
      names = "--db-connection",
      required = true,
      paramLabel = "URL",
      description = "The database, as a URL or connection string for psql.")
  private String database;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "A new or empty folder.")
  private Path folder;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "For one count; 0 for no limit (default: ${DEFAULT-VALUE}).")
  private int timeoutSeconds = 600;

  @Mixin private OutputOptions output = new OutputOptions();

  private long tenthsReported;

  @Override
  public Integer call() throws IOException {
    if (timeoutSeconds < 0) {
      throw new InputException("--timeout must not be negative");
    }
    Map<String, Query> sql = SqlFiles.read(sources);
    JoinFolder.prepare(folder);
    List<JoinQuery> queries = count(sql);
    JoinFolder.write(queries, folder);
    for (JoinQuery query : queries) {
      Built built =
          new Built(
              query.id(),
              query.graph().size(),
              query.graph().joinedSets().count(),
              RowCounts.number(query.sizes().of(query.graph().all())),
              RowCounts.number(query.stored().leftDeepCost()));
      output.result(
          built,
          () ->
              "%s: %d relations, %d joins counted, %s rows, left-deep optimum %s"
                  .formatted(
                      built.queryId(),
                      built.relations(),
                      built.sets(),
                      built.rows(),
                      built.optimum()));
    }
    output.err().println("Play it with: queryarena joins run --agent greedy --dataset " + folder);
    return ExitStatus.OK;
  }

  private List<JoinQuery> count(Map<String, Query> sql) {
    try (Connection connection = ConnectionUrl.parse(database).poolable().connect();
        Statement statement = connection.createStatement()) {
      // One snapshot, so that the counts agree with each other while the database changes.
      connection.setAutoCommit(false);
      // JDBC's own call would set it for the session, and so for a pooler's other clients.
      statement.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
      return new CardinalityCounter(connection, Duration.ofSeconds(timeoutSeconds))
          .count(sql, this::report);
    } catch (SQLException e) {
      throw new HarnessFault("the database failed: " + e.getMessage(), e);
    }
  }

  private void report(long sets, long total) {
    if (10 * sets / total > tenthsReported) {
      tenthsReported = 10 * sets / total;
      output.err().println("Counted " + sets + " of " + total + " sets");
    }
  }
}
