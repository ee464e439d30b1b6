package dev.queryarena.datasets.generate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.datasets.join.JoinGymImport;
import dev.queryarena.datasets.tasks.Split;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Database;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.io.Json;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.analysis.Effects;
import dev.queryarena.sql.analysis.Facts;
import dev.queryarena.sql.analysis.Ties;
import dev.queryarena.sql.bind.Binder;
import dev.queryarena.sql.bind.BoundQuery;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.print.SqlPrinter;
import dev.queryarena.testing.Prerequisites;
import dev.queryarena.testing.Shared;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A query printed from its model has the same rows and column types on PostgreSQL and on H2. */
@Tag("slow")
class RoundTripTest {
  private static final TaskLibrary LIBRARY =
      TaskLibrary.builtIn(TpchData.SMALLEST_SCALE).everything();

  /** Of the queries that PostgreSQL ran, those for which H2 lacks a feature or is too slow. */
  private static final List<String> BEYOND_H2 = new ArrayList<>();

  private static int ran;

  @Test
  void theLibraryAndTpch() throws SQLException {
    Map<Snapshot, List<String>> queries = new LinkedHashMap<>();
    for (String id : LIBRARY.taskIds()) {
      RewriteTask task = LIBRARY.task(id, 0);
      List<String> own = queries.computeIfAbsent(task.workload().get(), data -> new ArrayList<>());
      own.addAll(LIBRARY.traps(id, 0));
      Stream.of(task.slowQuery(), task.referenceQuery()).filter(Objects::nonNull).forEach(own::add);
    }
    for (var entry : queries.entrySet()) {
      roundTrip(entry.getKey(), entry.getValue());
    }
  }

  @Test
  void theJoinOrderBenchmark() throws SQLException {
    String imdb =
        LIBRARY.taskIds().stream().filter(id -> id.startsWith("imdb_")).findFirst().orElseThrow();
    roundTrip(
        LIBRARY.data(imdb, 1),
        JoinGymImport.read(Prerequisites.sharedData("joingym.tar.gz")).get(0).queries().stream()
            .map(query -> query.sql())
            .toList());
  }

  @Test
  @EnabledIfSystemProperty(
      named = "fetched",
      matches = "tpcds",
      disabledReason = "needs `datasets fetch tpcds`, and then -Dfetched=tpcds")
  void tpcds() throws SQLException {
    int known = BEYOND_H2.size();
    for (String id : LIBRARY.split(Split.TPCDS).taskIds()) {
      RewriteTask task = LIBRARY.task(id, 0);
      roundTrip(task.workload().get(), List.of(task.slowQuery()));
    }
    // H2 has no hash join, and this schema few indexes.
    BEYOND_H2.subList(known, BEYOND_H2.size()).clear();
  }

  @ParameterizedTest
  @ValueSource(strings = {"public-pairs.jsonl", "hard-pairs.jsonl", "field-pairs.jsonl"})
  void sharedPairs(String file) throws Exception {
    Map<String, List<String>> queries = new LinkedHashMap<>();
    for (String line : Files.readAllLines(Prerequisites.sharedData(file))) {
      JsonNode pair = Json.MAPPER.readTree(line);
      if (!pair.path("label").asText().equals("error")) {
        queries
            .computeIfAbsent(pair.get("ddl").asText(), ddl -> new ArrayList<>())
            .addAll(List.of(pair.get("left").asText(), pair.get("right").asText()));
      }
    }
    for (var entry : queries.entrySet()) {
      roundTrip(
          DataGenerator.generate(SchemaReader.read(entry.getKey()), Map.of(), 0.1),
          entry.getValue());
    }
  }

  private static void roundTrip(Snapshot data, List<String> queries) throws SQLException {
    assertThat(queries).isNotEmpty();
    try (Database database = Shared.postgres(Engines::postgres).open(data.schema())) {
      database.load(data);
      for (String query : queries) {
        BoundQuery bound = Binder.bind(query, data.schema());
        String printed = SqlPrinter.print(bound.root());

        assertThat(Nodes.alike(Binder.bind(printed, data.schema()).root(), bound.root()))
            .as(printed)
            .isTrue();
        boolean steady =
            Ties.isDeterministic(bound.root(), Facts.of(bound.root()))
                && !Effects.readsClock(bound.root());
        assertThat(result(database, printed, steady))
            .as(printed)
            .isEqualTo(result(database, bound.engineText(), steady));
        sameOnH2(data, Query.trusted(query), database, steady);
      }
    }
  }

  private static void sameOnH2(Snapshot data, Query query, Database postgres, boolean steady) {
    Outcome onH2 = Shared.h2(Engines::h2).measure(data, query, 3_000_000).outcome();
    if (postgres.query(query, Duration.ofMinutes(1)) instanceof ResultTable expected) {
      ran++;
      if (onH2 instanceof ResultTable actual) {
        assertThat(actual.columns()).as(query.text()).isEqualTo(expected.columns());
        assertThat(lines(actual, steady)).as(query.text()).isEqualTo(lines(expected, steady));
      } else {
        assertThat(((QueryFailure) onH2).kind())
            .as(query + ": " + onH2)
            .isIn(QueryFailure.Kind.UNSUPPORTED, QueryFailure.Kind.TIMEOUT);
        BEYOND_H2.add(query + ": " + onH2);
      }
    }
  }

  @AfterAll
  static void nearlyAllRunOnH2() {
    assertThat(BEYOND_H2).hasSizeLessThanOrEqualTo(ran / 20);
  }

  private static List<String> lines(ResultTable table, boolean steady) {
    return table.rows().stream()
        .map(row -> steady ? row.stream().map(RoundTripTest::rounded).toList().toString() : "")
        .sorted()
        .toList();
  }

  private static String rounded(@Nullable Object value) {
    return value instanceof BigDecimal || (value instanceof Double real && Double.isFinite(real))
        ? new BigDecimal(value.toString(), new MathContext(12)).stripTrailingZeros().toString()
        : String.valueOf(value);
  }

  /** The columns' types and the rows, of which only the number counts where ties may show. */
  private static List<String> result(Database database, String query, boolean steady) {
    List<String> lines = new ArrayList<>();
    try (Statement statement = database.connection().createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      int width = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        StringBuilder line = new StringBuilder();
        for (int i = 1; steady && i <= width; i++) {
          line.append(rows.getString(i)).append('|');
        }
        lines.add(line.toString());
      }
      Collections.sort(lines);
      for (int i = 1; i <= width; i++) {
        lines.add(rows.getMetaData().getColumnTypeName(i));
      }
      return lines;
    } catch (SQLException e) {
      assertThat(e.getSQLState())
          .as("an error that the data causes, in " + query)
          .matches("2[12].*");
      return List.of(e.getSQLState());
    }
  }
}
