package dev.queryarena.advisor.validation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.queryarena.InputException;
import dev.queryarena.advisor.Advisor;
import dev.queryarena.advisor.AdvisorSettings;
import dev.queryarena.advisor.TestServer;
import dev.queryarena.graders.consistency.Check.Status;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValidationTest {
  private static TestServer server;

  @BeforeAll
  static void shrinkTheDemo() {
    server =
        TestServer.demo()
            .run(
                "DELETE FROM orders WHERE user_id > 900",
                "DELETE FROM users WHERE id > 1000",
                "CREATE TABLE events (id int PRIMARY KEY, payload jsonb, tags text[], at timestamptz)",
                """
                INSERT INTO events
                SELECT n, jsonb_build_object('n', n % 7), ARRAY['t' || n % 3], now()
                FROM generate_series(1, 50) n""",
                "CREATE VIEW pending AS SELECT * FROM orders WHERE status = 'pending'",
                "CREATE INDEX ON orders (status)",
                "CREATE SCHEMA other",
                "CREATE TABLE other.users AS SELECT n AS id, NULL::int AS n FROM generate_series(1, 2) n",
                "VACUUM FULL ANALYZE users, orders");
  }

  private static Validation validate(TestServer on, String sql) {
    try (Advisor advisor = new Advisor(on.url(), AdvisorSettings.DEFAULT)) {
      return advisor.validate(sql);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          NULL_COMPARISON | last_login is null in | SELECT * FROM users WHERE last_login = NULL
          NULL_COMPARISON | is null in | SELECT CASE last_login WHEN NULL THEN 1 END FROM users
          NOT_IN_NULLABLE | | SELECT * FROM users WHERE id NOT IN (1, NULL)
          NOT_IN_NULLABLE | Today the subquery returns | SELECT id FROM products WHERE id NOT IN (SELECT product_id FROM orders)
          AND_OR_PRECEDENCE | as written | SELECT id FROM orders WHERE status = 'pending' OR status = 'shipped' AND total_amount > 900
          JOIN_IGNORES_FOREIGN_KEY | does not relate | SELECT u.email FROM users u JOIN orders o ON o.id = u.id
          OUTER_JOIN_CANCELLED | without a match | SELECT u.id FROM users u LEFT JOIN orders o ON o.user_id = u.id WHERE o.status = 'pending'
          MISSING_JOIN_CONDITION | combinations | SELECT * FROM users u, orders o, products p WHERE o.product_id = p.id
          NOT_IN_NULLABLE | Today the subquery returns | SELECT id FROM products WHERE id NOT IN (SELECT n FROM (SELECT o.id AS n FROM users u LEFT JOIN orders o ON o.user_id = u.id) x)
          LIMIT_WITHOUT_TOTAL_ORDER | cut, tie | SELECT u.id FROM users u LEFT JOIN orders o ON o.user_id = u.id ORDER BY o.id DESC LIMIT 5
          MISSING_JOIN_CONDITION | combinations | SELECT count(*) FROM users a JOIN users b USING (id), products p
          NULL_COMPARISON | | DELETE FROM users WHERE last_login = NULL
          NULL_COMPARISON | is null in 2 rows | SELECT 1 FROM users JOIN other.users o USING (id) WHERE o.n = NULL
          LIMIT_WITHOUT_TOTAL_ORDER | tie | SELECT * FROM users LIMIT 5
          LIMIT_WITHOUT_TOTAL_ORDER | cut, tie | SELECT * FROM orders WHERE id > 5 ORDER BY status LIMIT 5
          LIMIT_WITHOUT_TOTAL_ORDER | tie | SELECT user_id, count(*) FROM orders GROUP BY 1 ORDER BY 2 DESC LIMIT 3
          """)
  void findsTheMistakeAndDoesNotBlameTheEngine(Issue.Type type, String evidence, String sql) {
    Validation validation = validate(server, sql);

    assertThat(validation.passed()).isFalse();
    assertThat(validation.issues()).extracting(Issue::issueType).containsExactly(type);
    if (evidence != null) {
      assertThat(validation.issues().get(0).evidence()).contains(evidence);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "WITH big AS (SELECT * FROM orders WHERE total_amount > 900) SELECT id FROM big WHERE status = 'shipped'",
        "SELECT id FROM users WHERE country = 'DE' UNION ALL SELECT id FROM products WHERE stock = 0",
        "SELECT count(*) FILTER (WHERE status = 'pending') FROM orders WHERE total_amount > 10",
        "SELECT id FROM orders WHERE status = 'pending' AND order_date > '2024-06-01'",
        "SELECT id FROM users u WHERE EXISTS (SELECT 1 FROM orders o WHERE o.user_id = u.id)",
        "SELECT id FROM users WHERE username ~ 'user\\d\\d$'",
        "SELECT count(*) FROM orders WHERE product_id > 100",
        "SELECT id FROM users WHERE id = 1 OR id BETWEEN 5 AND 9 OR (country = 'DE' AND id < 99)",
        "SELECT DISTINCT country FROM users WHERE last_login > '2024-06-01'",
        "SELECT payload, tags FROM events WHERE payload @> '{\"n\": 1}' AND tags && ARRAY['t1']",
        "SELECT id FROM events WHERE payload ? 'n' AND at > now() - interval '1 day'",
        "SELECT user_id, avg(total_amount) FROM pending WHERE id > 9 GROUP BY 1 HAVING count(*) > 1",
        "SELECT u.id FROM users u LEFT JOIN orders o ON o.user_id = u.id WHERE o.id IS NULL",
        "SELECT id FROM users WHERE id NOT IN (SELECT user_id FROM orders)",
        "SELECT o.id FROM orders o, (SELECT avg(total_amount) a FROM orders) t WHERE total_amount > a AND id < 99",
        "SELECT id FROM users WHERE (country = 'DE' AND id < 9) OR (country = 'US' AND id > 9)"
      })
  void passesValidSqlAndReallyChecksIt(String sql) {
    Validation validation = validate(server, sql);

    assertThat(validation.issues()).isEmpty();
    assertThat(validation.metadata().checks())
        .isNotEmpty()
        .allMatch(check -> check.status() == Status.PASSED);
    assertThat(validation.engineConsistency().reason()).contains("not whether the query means");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          LIMIT | SELECT id FROM orders WHERE status = 'pending' ORDER BY order_date, id LIMIT 5
          LIMIT | SELECT * FROM users WHERE id = 7 LIMIT 1
          random() | SELECT id FROM users WHERE random() < 0.5
          window | SELECT rank() OVER (ORDER BY id) FROM users WHERE id < 9
          no WHERE | SELECT count(*) FROM users
          cannot read | SELECT current_user FROM users WHERE id = 1
          --param | SELECT id FROM users WHERE email = $1
          """)
  void saysWhyTheEngineWasNotChecked(String reason, String sql) {
    Validation validation = validate(server, sql);

    assertThat(validation.issues()).isEmpty();
    assertThat(validation.engineConsistency().status()).isEqualTo(Status.NOT_CHECKED);
    assertThat(validation.engineConsistency().reason()).contains(reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SYNTAX_ERROR | SELEC nonsense
          RELATION_NOT_FOUND | SELECT * FROM nowhere
          RELATION_NOT_FOUND | SELECT nothing FROM users
          line 1, column 22 | SELECT id FROM users 5
          """)
  void whatCannotBeReadIsAnErrorAndNeverAPass(String message, String sql) {
    assertThatThrownBy(() -> validate(server, sql))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void findsAnIndexThatHasMissedAWrite() {
    String setReady = "UPDATE pg_index SET indisready = %s WHERE indexrelid = 'by_n'::regclass";
    TestServer corrupt =
        TestServer.empty()
            .run(
                "CREATE TABLE t AS SELECT n FROM generate_series(1, 5000) n",
                "CREATE INDEX by_n ON t (n)",
                "ANALYZE t")
            .run(setReady.formatted(false))
            .run("INSERT INTO t VALUES (42)")
            .run(setReady.formatted(true));

    Validation validation = validate(corrupt, "SELECT n FROM t WHERE n = 42");

    assertThat(validation.metadata().checks())
        .hasSize(2)
        .allMatch(check -> check.status() == Status.FAILED);
    assertThat(validation.issues())
        .allMatch(issue -> issue.issueType() == Issue.Type.ENGINE_INCONSISTENCY)
        .allMatch(issue -> issue.evidence().contains("WHERE n = 42"));
  }
}
