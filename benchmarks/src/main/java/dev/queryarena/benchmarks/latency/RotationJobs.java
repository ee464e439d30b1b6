package dev.queryarena.benchmarks.latency;

import static java.math.RoundingMode.CEILING;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import dev.queryarena.HarnessFault;
import dev.queryarena.benchmarks.jmh.ForkHandoff;
import dev.queryarena.benchmarks.jmh.JmhSettings;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.ReadableDatabase;
import dev.queryarena.sql.syntax.SqlText;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Turns a rotation into a JMH job, and JMH's iterations back into each query's samples. */
final class RotationJobs {
  static final String UNIT = "ms/op";

  private static final int MIN_MEASURED_LAPS = 2;

  /** A query that passed its check may still be slow in a cold JVM, but must not hang it. */
  private static final int FORK_TIMEOUT_FACTOR = 20;

  private RotationJobs() {}

  /** PostgreSQL's tables stay where they are. H2's reach the fork as a script. */
  static QueryRotation.Site site(
      ReadableDatabase database, ForkHandoff handoff, Duration checkTimeout) {
    Duration timeout = checkTimeout.multipliedBy(FORK_TIMEOUT_FACTOR);
    Optional<ConnectionUrl> url = database.url();
    if (url.isPresent()) {
      // A workload of forced join orders has changed this setting.
      return new QueryRotation.Site(
          url.get().withSecrets(),
          List.of(
              "SET TimeZone = 'UTC'",
              "SET statement_timeout = " + timeout.toMillis(),
              "SET join_collapse_limit = " + joinCollapseLimit(database)));
    }
    String script = SqlText.literal(handoff.newFile().toString());
    try (Statement statement = database.connection().createStatement()) {
      statement.execute("SET QUERY_TIMEOUT 0; SCRIPT NOPASSWORDS NOSETTINGS DROP TO " + script);
    } catch (SQLException e) {
      throw new HarnessFault("cannot hand H2's data to the forks: " + e.getMessage(), e);
    }
    return new QueryRotation.Site(
        null, List.of("RUNSCRIPT FROM " + script, "SET QUERY_TIMEOUT " + timeout.toMillis()));
  }

  static ChainedOptionsBuilder job(
      String suite,
      String engine,
      QueryRotation rotation,
      JmhSettings settings,
      ForkHandoff handoff)
      throws IOException {
    int queries = rotation.turns().size();
    return job(suite, engine, rotation, rotation.turns(), settings, handoff)
        .warmupIterations(queries * warmUpLaps(settings, queries))
        .measurementIterations(queries * measuredLaps(settings, queries));
  }

  /**
   * The caller says how many iterations there are; those that are measured go through the turns.
   */
  static ChainedOptionsBuilder job(
      String suite,
      String engine,
      QueryRotation rotation,
      List<QueryRotation.Turn> measured,
      JmhSettings settings,
      ForkHandoff handoff)
      throws IOException {
    TimeValue turn = TimeValue.milliseconds(settings.turn().toMillis());
    return new OptionsBuilder()
        .include(Pattern.quote(LatencyBenchmark.class.getName()))
        .param("suite", suite)
        .param("engine", engine)
        .param("rotation", measured.stream().map(QueryRotation.Turn::label).collect(joining(" ")))
        .jvmArgsPrepend(handoff.send(rotation))
        .warmupTime(turn)
        .measurementTime(turn)
        .syncIterations(false);
  }

  static int warmUpLaps(JmhSettings settings, int queries) {
    return laps(settings.warmUp(), settings, queries);
  }

  static int measuredLaps(JmhSettings settings, int queries) {
    return Math.max(MIN_MEASURED_LAPS, laps(settings.measurement(), settings, queries));
  }

  /** Each fork's sample for the query at that position in a rotation of so many. */
  static List<Double> forkSamples(RunResult result, int position, int queries) {
    List<Double> samples = new ArrayList<>();
    for (BenchmarkResult fork : result.getBenchmarkResults()) {
      List<Double> turns =
          fork.getIterationResults().stream()
              .map(turn -> turn.getPrimaryResult().getScore())
              .toList();
      samples.add(fastestTurn(turns, position, queries));
    }
    return samples;
  }

  /**
   * The JIT and a machine's other tenants only ever add time, often doubling it for seconds on end.
   * A mean over the turns would measure them as much as the query.
   */
  static double fastestTurn(List<Double> turns, int position, int queries) {
    return Lists.partition(turns, queries).stream()
        .mapToDouble(lap -> lap.get(position))
        .min()
        .orElseThrow();
  }

  private static int laps(Duration least, JmhSettings settings, int queries) {
    return (int) LongMath.divide(least.toMillis(), settings.turn().toMillis() * queries, CEILING);
  }

  private static String joinCollapseLimit(ReadableDatabase database) {
    try (Statement statement = database.connection().createStatement();
        ResultSet row = statement.executeQuery("SHOW join_collapse_limit")) {
      row.next();
      return row.getString(1);
    } catch (SQLException e) {
      throw new HarnessFault("PostgreSQL failed: " + e.getMessage(), e);
    }
  }
}
