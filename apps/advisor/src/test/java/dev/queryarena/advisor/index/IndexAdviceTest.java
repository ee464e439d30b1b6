package dev.queryarena.advisor.index;

import static dev.queryarena.advisor.Advised.actions;
import static dev.queryarena.advisor.Advised.indexes;
import static dev.queryarena.advisor.Advised.settings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.advisor.Action;
import dev.queryarena.advisor.Action.Evidence;
import dev.queryarena.advisor.Advice;
import dev.queryarena.advisor.Advised;
import dev.queryarena.advisor.Advisor;
import dev.queryarena.advisor.QueryAdvice;
import dev.queryarena.advisor.TestServer;
import dev.queryarena.advisor.demo.DemoDatabase;
import dev.queryarena.advisor.plan.Bottleneck;
import dev.queryarena.advisor.workload.Workload;
import dev.queryarena.advisor.workload.WorkloadFile;
import dev.queryarena.testing.Prerequisites;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IndexAdviceTest {
  private static TestServer server;
  private static TestServer withoutHypoPg;

  @BeforeAll
  static void addTablesOfOtherKinds() {
    withoutHypoPg = TestServer.demo();
    server =
        TestServer.demo()
            .withHypoPg()
            .run(
                "CREATE SCHEMA \"Sales Team\"",
                """
                CREATE TABLE "Sales Team"."Order" AS
                SELECT id, user_id AS "User", jsonb_build_object('n', id) AS doc FROM orders""",
                "CREATE VIEW logins AS SELECT id, email AS login FROM users",
                "CREATE INDEX ON products (name)",
                "CREATE TABLE jobs AS SELECT id, id % 5 AS queue, id % 23 > 0 AS done, order_date AS due FROM orders",
                "ANALYZE jobs",
                "VACUUM ANALYZE \"Sales Team\".\"Order\"");
  }

  @Test
  void reportsTheScanAndTestsTheIndexWithoutBuildingIt() {
    QueryAdvice advice = Advised.on(server, settings(), DemoDatabase.QUERY);

    assertThat(advice.analysis().bottlenecks().get(0).kind())
        .isEqualTo(Bottleneck.Kind.SEQUENTIAL_SCAN);
    assertThat(actions(advice, Action.Type.CREATE_INDEX))
        .singleElement()
        .extracting(Action::ddl, Action::undo, Action::evidence)
        .containsExactly(
            "CREATE INDEX CONCURRENTLY users_email_idx ON public.users (email)",
            "DROP INDEX CONCURRENTLY public.users_email_idx",
            Evidence.ESTIMATED);
    assertThat(advice.metrics().improvementPct()).isGreaterThan(90);
    assertThat(advice.metrics().finalTimeMs()).isNull();
    assertThat(advice.finalAnalysis().plan().indexNames()).containsExactly("users_email_idx");
    assertThat(server.indexes()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          users ((lower(status))) | SELECT * FROM users WHERE lower(status) = 'suspended'
          users ((lower(email))) | SELECT * FROM users WHERE lower(email) = lower('A@b.example') LIMIT 1
          users ((lower(email))) | SELECT * FROM users WHERE lower(email) = lower(?) LIMIT 1
          (country, created_at DESC, id) WHERE last_login IS NULL | SELECT * FROM users WHERE country = 'DE' AND last_login IS NULL ORDER BY created_at DESC, id LIMIT 1
          ((doc ->> 'n')) | SELECT * FROM "Sales Team"."Order" WHERE doc->>'n' = '7'
          users (email) | SELECT * FROM users WHERE email = $1
          users (email) | SELECT * FROM logins WHERE login = 'user5@example.com'
          users (email text_pattern_ops) | SELECT * FROM users WHERE email LIKE 'user5000%'
          users (country, created_at) | SELECT * FROM users WHERE country = $1 AND created_at BETWEEN $2 AND $3
          orders (user_id, total_amount DESC) | SELECT * FROM orders ORDER BY user_id, total_amount DESC LIMIT 9
          WHERE status = 'pending' | SELECT * FROM orders WHERE status = 'pending' AND total_amount < 100
          (order_date) INCLUDE (total_amount) | SELECT sum(total_amount) FROM orders WHERE order_date < '2024-02-01'
          (queue, due) WHERE NOT done | SELECT * FROM jobs WHERE queue = 1 AND done = false ORDER BY due LIMIT 1 FOR UPDATE
          (queue, due) WHERE NOT done | SELECT * FROM jobs WHERE queue = ? AND done <> true ORDER BY due LIMIT 1 FOR UPDATE
          users (email text_pattern_ops) | SELECT * FROM users WHERE starts_with(email, 'user5000')
          "Sales Team"."Order" ("User") | SELECT * FROM "Sales Team"."Order" WHERE "User" = 5
          """)
  void choosesTheFormThatFitsTheQuery(String index, String sql) {
    assertThat(indexes(Advised.on(server, settings(), sql)))
        .singleElement()
        .asString()
        .endsWith(index);
  }

  @Test
  void aParameterNeverEntersAPartialIndex() {
    try (Advisor advisor = new Advisor(server.url(), settings().build())) {
      QueryAdvice advice =
          advisor.advise(
              "SELECT * FROM orders WHERE status = $1 AND total_amount < 100", "pending");

      assertThat(indexes(advice)).containsExactly("public.orders (status, total_amount)");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          DELETE FROM orders WHERE user_id IS NOT DISTINCT FROM 5 | user_id = 5 | ON public.orders (user_id);
          SELECT * FROM "Sales Team"."Order" WHERE doc->>$1 = $2 | doc ->> $1 | --param
          """)
  void aNoteSaysWhatStandsInTheWayOfAnIndex(String sql, String filter, String remedy) {
    try (Advisor advisor = new Advisor(server.url(), settings().goal(10, 1).build())) {
      assertThat(advisor.advise(Workload.of(sql)).notes())
          .singleElement()
          .asString()
          .contains(filter, remedy);
    }
  }

  @Test
  void anOrGetsAnIndexForEachSide() {
    String sql = "SELECT * FROM orders WHERE user_id = 5 OR product_id = 7";

    assertThat(indexes(Advised.on(server, settings(), sql)))
        .containsExactly("public.orders (user_id)", "public.orders (product_id)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT * FROM orders
          SELECT * FROM orders WHERE status = 'delivered'
          SELECT * FROM products WHERE name = 'Product 7'
          SELECT * FROM users WHERE id = 7
          SELECT * FROM orders ORDER BY abs(total_amount - 50) LIMIT 1
          """)
  void advisesNoIndexThatWouldNotHelp(String sql) {
    assertThat(indexes(Advised.on(server, settings(), sql))).isEmpty();
  }

  @Test
  void turnsDownAnIndexThatOnlyLooksCheaperToThePlanner() {
    TestServer scattered =
        TestServer.empty()
            .withHypoPg()
            .run(
                "CREATE TABLE region AS SELECT n AS id, 'r' || n AS name FROM generate_series(0, 5) n",
                "CREATE TABLE shop AS SELECT n AS id, n % 6 AS region FROM generate_series(0, 199) n",
                "CREATE TABLE sale AS SELECT n % 200 AS shop, md5(n::text) AS note FROM generate_series(1, 40000) n",
                "ANALYZE region, shop, sale");
    String sql =
        """
        SELECT max(note) FROM sale, shop, region
        WHERE sale.shop = shop.id AND shop.region = region.id AND region.name = 'r1'""";

    QueryAdvice advice = Advised.on(scattered, settings(), sql);

    assertThat(indexes(advice)).isEmpty();
    assertThat(advice.rejected())
        .anyMatch(lost -> lost.reasoning().contains("likely to be slower"));
  }

  @Test
  void whatCannotBeTestedIsMarkedSoAndMeetsNoGoal() {
    QueryAdvice plain = Advised.on(withoutHypoPg, settings().goal(50, 50), DemoDatabase.QUERY);
    QueryAdvice inverted =
        Advised.on(
            server,
            settings().goal(50, 50),
            "SELECT * FROM \"Sales Team\".\"Order\" WHERE doc @> '{\"n\": 7}'");

    assertThat(indexes(plain)).containsExactly("public.users (email)");
    assertThat(indexes(inverted))
        .singleElement()
        .asString()
        .endsWith("USING gin (doc jsonb_path_ops)");
    for (QueryAdvice advice : List.of(plain, inverted)) {
      assertThat(actions(advice, Action.Type.CREATE_INDEX).get(0).evidence())
          .isEqualTo(Evidence.UNTESTED);
      assertThat(advice.success()).isFalse();
    }
  }

  @Test
  void aTrialBuildIsMeasuredAndRolledBack() {
    QueryAdvice advice = Advised.on(withoutHypoPg, settings().allowBuild(true), DemoDatabase.QUERY);

    assertThat(actions(advice, Action.Type.CREATE_INDEX).get(0).evidence())
        .isEqualTo(Evidence.MEASURED);
    assertThat(advice.finalAnalysis().plan().indexNames()).containsExactly("users_email_idx");
    assertThat(advice.metrics().finalTimeMs()).isPositive();
    assertThat(withoutHypoPg.indexes()).isEmpty();
  }

  @Test
  void aSizeBudgetGoesToTheHeavierQuery() {
    Workload workload =
        new Workload(
            List.of(
                new Workload.Entry("rare", "SELECT * FROM orders WHERE user_id = 5", 1, List.of()),
                new Workload.Entry(
                    "often", "SELECT * FROM orders WHERE product_id = $1", 99, List.of("7"))));
    try (Advisor advisor = new Advisor(server.url(), settings().sizeBudgetBytes(900_000).build())) {
      Advice advice = advisor.advise(workload);

      assertThat(advice.statements()).singleElement().asString().contains("(product_id)");
      assertThat(advice.indexBytes()).isBetween(1L, 900_000L);
      assertThat(advice.queries().get(0).rejected().get(0).reasoning()).contains("size budget");
    }
  }

  @Test
  @Tag("slow")
  void everyExampleQueryIsValidAndGetsCheaper() {
    Workload examples =
        WorkloadFile.read(Prerequisites.checkout().resolve("apps/advisor/demo-queries.sql"));
    try (Advisor advisor = new Advisor(server.url(), settings().validate(true).build())) {
      assertThat(advisor.advise(examples).queries())
          .hasSize(8)
          .allSatisfy(
              query -> {
                assertThat(query.validation().issues()).isEmpty();
                assertThat(query.metrics().improvementPct()).as(query.name()).isGreaterThan(10);
              });
    }
  }

  @Test
  void takesAWorkloadFromStatementStatistics() {
    TestServer busy =
        TestServer.demo()
            .withHypoPg()
            .run(
                "CREATE EXTENSION pg_stat_statements",
                "SELECT * FROM orders WHERE user_id = 1",
                "SELECT * FROM orders WHERE user_id = 2",
                """
                SELECT extract(year FROM created_at) FROM users
                WHERE created_at > date '2023-12-30' - interval '1' day""",
                """
                SELECT date_trunc('month', order_date), sum(CASE WHEN status = 'pending' THEN 1 ELSE 0 END)
                FROM orders WHERE order_date > now() - interval '1 day' AND product_id = 3
                GROUP BY date_trunc('month', order_date)""",
                "UPDATE products SET stock = 1 WHERE name = 'Product 1'");
    try (Advisor advisor = new Advisor(busy.url(), settings().build())) {
      Workload workload = advisor.slowestStatements(5);

      assertThat(workload.entries())
          .extracting(Workload.Entry::weight)
          .containsExactlyInAnyOrder(2.0, 1.0, 1.0, 1.0);
      assertThat(advisor.advise(workload).statements())
          .extracting(Action::undo)
          .contains("DROP INDEX CONCURRENTLY public.orders_user_id_idx");
      assertThat(advisor.slowestStatements(5).entries()).hasSize(4);
    }
  }
}
