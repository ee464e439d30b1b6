package dev.queryarena.advisor.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.queryarena.advisor.TestServer;
import dev.queryarena.advisor.plan.Bottleneck.Kind;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.postgres.PostgresServer;
import dev.queryarena.io.Json;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One run in both formats: EXPLAIN gives its text, while auto_explain sends its JSON. */
class SameRunTest {
  /** Only some builds of PostgreSQL have a JIT compiler. */
  private static final Set<Kind> REACHED = EnumSet.complementOf(EnumSet.of(Kind.JIT));

  @Test
  void theTextOfVersion18GetsTheDiagnosisOfItsJson() throws IOException, SQLException {
    try (PostgresServer server = PostgresServer.embedded()) {
      assertThat(compare(server.url(), List.of("ANALYZE"))).containsAll(REACHED);
    }
  }

  @Test
  @Tag("slow")
  void soDoesThatOfVersion15WithAnyOptions() throws IOException, SQLException {
    List<String> options =
        List.of("ANALYZE", "ANALYZE, VERBOSE, SETTINGS, WAL", "ANALYZE, TIMING OFF");
    assertThat(compare(TestServer.empty().url(), options)).containsAll(REACHED);
  }

  /** Returns the kinds of finding that came up. */
  static Set<Kind> compare(ConnectionUrl url, List<String> options)
      throws IOException, SQLException {
    Set<Kind> found = EnumSet.noneOf(Kind.class);
    try (Connection connection = url.connect();
        Statement statement = connection.createStatement()) {
      statement.execute(resource("tables.sql"));
      statement.execute("LOAD 'auto_explain'");
      connection.setAutoCommit(false);
      for (String line : resource("queries.txt").lines().filter(l -> !l.startsWith("#")).toList()) {
        String[] settingsAndSql = line.split("\\|", 2);
        // The embedded server is built without XML.
        for (String option :
            line.contains("XML") && !hasXml(statement) ? List.<String>of() : options) {
          statement.execute(settingsAndSql[0].isEmpty() ? "" : "SET " + settingsAndSql[0]);
          for (String costs : List.of("COSTS ON", "COSTS OFF")) {
            assertSame(
                explain(statement, costs, settingsAndSql[1]),
                explain(statement, costs + ", FORMAT JSON", settingsAndSql[1]));
          }
          statement.execute(
              """
              SET auto_explain.log_level = notice; SET auto_explain.log_format = json;
              SET auto_explain.log_analyze = on; SET auto_explain.log_buffers = on;
              SET auto_explain.log_triggers = on; SET auto_explain.log_timing = %s;
              SET auto_explain.log_verbose = %s; SET auto_explain.log_min_duration = 0"""
                  .formatted(!option.contains("TIMING"), option.contains("VERBOSE")));
          String text = explain(statement, option + ", BUFFERS, SUMMARY OFF", settingsAndSql[1]);
          String json = statement.getWarnings().getMessage();
          assertSame(text, json.substring(json.indexOf('{')))
              .bottlenecks()
              .forEach(bottleneck -> found.add(bottleneck.kind()));
          connection.rollback();
        }
      }
    }
    return found;
  }

  private static boolean hasXml(Statement statement) throws SQLException {
    return statement
        .executeQuery("SELECT FROM pg_config WHERE setting LIKE '%with-libxml%'")
        .next();
  }

  private static Analysis assertSame(String text, String json) {
    Analysis ofText = Analysis.of(PlanReader.parse(text, text));
    Analysis ofJson = Analysis.of(PlanReader.parse(json, json));
    assertThat(Json.line(ofText)).as(text).isEqualTo(Json.line(ofJson));
    // Only the text lists grouping sets among a node's own keys.
    if (!json.contains("Grouping Sets")) {
      assertThat(PlanTree.text(ofText.plan())).as(text).isEqualTo(PlanTree.text(ofJson.plan()));
    }
    return ofText;
  }

  private static String explain(Statement statement, String options, String sql)
      throws SQLException {
    StringJoiner lines = new StringJoiner("\n");
    try (ResultSet rows = statement.executeQuery("EXPLAIN (" + options + ")" + sql)) {
      while (rows.next()) {
        lines.add(rows.getString(1));
      }
    }
    return lines.toString();
  }

  private static String resource(String name) throws IOException {
    return Resources.toString(Resources.getResource(SameRunTest.class, name), UTF_8);
  }
}
