package dev.queryarena.advisor;

import static dev.queryarena.advisor.Advised.actions;
import static dev.queryarena.advisor.Advised.settings;
import static dev.queryarena.advisor.ScriptedModel.rewrite;
import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.advisor.live.Guards;
import dev.queryarena.advisor.live.LiveDatabase;
import dev.queryarena.advisor.live.LiveSession;
import dev.queryarena.advisor.live.Subject;
import dev.queryarena.advisor.rewrite.LiveAgreement;
import dev.queryarena.graders.consistency.Check;
import dev.queryarena.graders.consistency.Check.Status;
import dev.queryarena.sql.Query;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RewriteTest {
  private static final ScriptedModel MODEL = new ScriptedModel();
  private static TestServer server;
  private static Advisor advisor;

  @BeforeAll
  static void start() {
    server = TestServer.demo();
    advisor = new Advisor(server.url(), settings().goal(1, 1).model(MODEL).build());
  }

  @AfterAll
  static void stop() {
    if (advisor != null) {
      advisor.close();
    }
  }

  private static QueryAdvice advise(String sql, String... replies) {
    MODEL.says(replies);
    return advisor.advise(sql);
  }

  @Test
  void offersARulesRewriteThatPassesBothChecks() {
    QueryAdvice advice =
        advise(
            """
            SELECT u.id, (SELECT count(*) FROM orders o WHERE o.user_id = u.id) AS orders
            FROM users u WHERE u.id <= 100""");

    assertThat(actions(advice, Action.Type.REWRITE_QUERY)).hasSize(1);
    assertThat(advice.finalQuery()).containsIgnoringCase("join");
    assertThat(advice.rewriteAgreement().status()).isEqualTo(Status.PASSED);
    assertThat(advice.rewriteAgreement().reason())
        .startsWith("Proved equivalent")
        .contains("same 100 rows");
    assertThat(advice.proved()).isTrue();
  }

  @Test
  void offersAFormThatAnIndexServesTogetherWithThatIndex() {
    server.run(
        "CREATE TABLE posts AS SELECT id, ARRAY['t' || user_id] AS tags FROM orders",
        "ANALYZE posts");

    QueryAdvice advice = advise("SELECT * FROM posts WHERE 't77' = ANY (tags)");

    assertThat(advice.finalQuery())
        .isEqualToNormalizingWhitespace("SELECT * FROM posts WHERE tags @> ARRAY['t77']");
    assertThat(Advised.indexes(advice)).containsExactly("public.posts USING gin (tags)");
    assertThat(actions(advice, Action.Type.REWRITE_QUERY).get(0).evidence())
        .isEqualTo(Action.Evidence.UNTESTED);
  }

  @Test
  void turnsDownAConstant() {
    QueryAdvice advice = advise("SELECT * FROM orders", rewrite("SELECT 1"));

    assertThat(advice.success()).isFalse();
    assertThat(advice.finalQuery()).isEqualTo("SELECT * FROM orders");
    assertThat(advice.rewriteAgreement().status()).isEqualTo(Status.FAILED);
  }

  @Test
  void turnsDownARewriteThatIsRightOnlyOnTodaysData() {
    String original = "SELECT id FROM users WHERE email = 'user77@example.com'";
    String lucky = "SELECT id FROM users WHERE id = 77";
    assertThat(liveAgreement(original, lucky).status()).isEqualTo(Status.PASSED);

    QueryAdvice advice = advise(original, rewrite(lucky));

    assertThat(advice.finalQuery()).isEqualTo(original);
    assertThat(advice.rejected().get(0).reasoning()).contains("INSERT INTO users");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          FAILED | SELECT 'a ' AS v | SELECT 'a' AS v
          FAILED | SELECT 12345678901234567.01 AS v | SELECT 12345678901234567.02 AS v
          FAILED | SELECT 12345678901234567.01 / 1 AS v | SELECT 12345678901234567.02 / 1 AS v
          FAILED | SELECT 1::int AS v | SELECT 1::bigint AS v
          FAILED | SELECT '[1]'::jsonb AS v | SELECT '[1]'::json AS v
          FAILED | SELECT country FROM users | SELECT DISTINCT country FROM users
          FAILED | SELECT id FROM users ORDER BY id | SELECT id FROM users ORDER BY id DESC
          PASSED | SELECT id FROM users ORDER BY country | SELECT id FROM users ORDER BY country, id DESC
          PASSED | SELECT 0.1::float8 + 0.2::float8 AS v | SELECT 0.3::float8 AS v
          """)
  void comparesTypesRowsAndRequestedOrder(Status expected, String original, String other) {
    assertThat(liveAgreement(original, other).status()).isEqualTo(expected);
  }

  private static Check liveAgreement(String original, String other) {
    try (LiveDatabase database = LiveDatabase.connect(server.url(), Guards.DEFAULT);
        LiveSession session = database.read()) {
      return LiveAgreement.check(
          session, Subject.of(session, original, List.of()), Query.parse(other));
    }
  }
}
