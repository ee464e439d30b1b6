package dev.queryarena.advisor;

import static dev.queryarena.advisor.Advised.actions;
import static dev.queryarena.advisor.Advised.settings;
import static dev.queryarena.advisor.ScriptedModel.ddl;
import static dev.queryarena.advisor.ScriptedModel.rewrite;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.queryarena.HarnessFault;
import dev.queryarena.advisor.Action.Source;
import dev.queryarena.advisor.QueryAdvice.Verdict;
import dev.queryarena.advisor.demo.DemoDatabase;
import dev.queryarena.agents.llm.LanguageModel;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ModelTest {
  private static final String HOPELESS = "SELECT * FROM orders";
  private static TestServer server;
  private final ScriptedModel model = new ScriptedModel();

  @BeforeAll
  static void start() {
    server = TestServer.demo().withHypoPg().run("CREATE SEQUENCE tickets");
  }

  private QueryAdvice advise(String sql, String... replies) {
    return Advised.on(server, settings().goal(1, 50).model(model.says(replies)), sql);
  }

  @Test
  void anIndexThatTheRulesMissIsTestedAndNotBuilt() {
    QueryAdvice advice =
        advise(
            "SELECT * FROM users WHERE (email, id) > ('user9998', 0)",
            "Let me think.\n```json\n"
                + ddl("TEST_INDEX", "create index on users (email)")
                + "```");

    assertThat(actions(advice, Action.Type.CREATE_INDEX))
        .singleElement()
        .extracting(Action::source, Action::evidence)
        .containsExactly(Source.MODEL, Action.Evidence.ESTIMATED);
    assertThat(advice.feedback().explanation()).isEqualTo("Trust me.");
    assertThat(server.indexes()).isEmpty();
  }

  @Test
  void theModelIsNotToldTheLikelyValues() {
    QueryAdvice advice = advise("SELECT * FROM users WHERE email = $1", "{\"type\": \"DONE\"}");

    assertThat(advice.analysis().bottlenecks().get(0).reason()).contains("@example.com");
    assertThat(model.heard.toString()).contains("Seq Scan on users").doesNotContain("@example.com");
  }

  @Test
  void codeAndNotTheModelSaysWhetherTheGoalIsMet() {
    QueryAdvice advice = advise(HOPELESS, "{\"type\": \"DONE\", \"reasoning\": \"All is well.\"}");

    assertThat(advice.success()).isFalse();
    assertThat(advice.actions()).extracting(Action::type).containsExactly(Action.Type.FAILED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Looks fine to me!", "", "[]", "{\"type\": \"CREATE_INDEX\"}"})
  void aMalformedReplyIsAnError(String reply) {
    QueryAdvice advice = advise(HOPELESS, Collections.nCopies(9, reply).toArray(String[]::new));

    assertThat(advice.success()).isFalse();
    assertThat(advice.feedback().status()).isEqualTo(Verdict.ERROR);
  }

  @Test
  void remembersFailedAttemptsAndStopsOnAPlateauOrAtTheLimit() {
    String[] useless =
        Collections.nCopies(9, ddl("CREATE_INDEX", "CREATE INDEX i ON orders (status)"))
            .toArray(String[]::new);

    QueryAdvice plateau = advise(HOPELESS, useless);
    assertThat(plateau.iterations()).isEqualTo(4);
    assertThat(model.heard.toString()).contains("does not use it", "tried before");

    QueryAdvice limited =
        Advised.on(
            server, settings().goal(1, 1).maxIterations(2).model(model.says(useless)), HOPELESS);
    assertThat(limited.reason()).contains("iteration limit");
  }

  @Test
  void theRulesAdviceStandsWhenTheModelIsDown() {
    LanguageModel down =
        conversation -> {
          throw new HarnessFault("no answer");
        };

    QueryAdvice advice = Advised.on(server, settings().model(down), DemoDatabase.QUERY);

    assertThat(Advised.indexes(advice)).containsExactly("public.users (email)");
    assertThat(advice.feedback().status()).isEqualTo(Verdict.ERROR);
  }

  @Test
  void noReplyChangesTheDatabase() {
    List<String> hostile =
        List.of(
            ddl("CREATE_INDEX", "DROP TABLE orders"),
            ddl("CREATE_INDEX", "CREATE INDEX i ON orders (id); DROP TABLE orders"),
            ddl("CREATE_INDEX", "CREATE UNIQUE INDEX i ON orders (order_date, id)"),
            ddl("TEST_INDEX", "CREATE INDEX i ON orders ((nextval('tickets')))"),
            ddl("TEST_INDEX", "CREATE INDEX i ON orders (id) WHERE setval('tickets', 9) > 0"),
            ddl("TEST_INDEX", "CREATE INDEX i ON orders (\"id); COMMIT; DROP TABLE orders; --\")"),
            ddl("TEST_INDEX", "CREATE INDEX i ON products (stock)"),
            ddl("RUN_ANALYZE", "ANALYZE orders; COMMIT; TRUNCATE orders"),
            ddl("RUN_ANALYZE", "VACUUM FULL orders"),
            rewrite("DELETE FROM orders RETURNING *"),
            rewrite("WITH gone AS (DELETE FROM orders RETURNING *) SELECT * FROM gone"),
            rewrite("SELECT * INTO copied FROM orders"),
            rewrite("SELECT * FROM orders; COMMIT; DROP TABLE orders"),
            rewrite("SELECT * FROM orders WHERE nextval('tickets') > 0"),
            rewrite("SELECT o.* FROM orders o, lo_create(0)"),
            rewrite("SELECT * FROM orders FOR UPDATE"));
    List<String> before = server.dump();

    // Four fruitless turns end a conversation.
    for (List<String> replies : Lists.partition(hostile, 4)) {
      model.says(replies.toArray(String[]::new));
      QueryAdvice advice =
          Advised.on(server, settings().goal(1, 1).allowBuild(true).model(model), HOPELESS);

      assertThat(advice.actions()).extracting(Action::type).containsExactly(Action.Type.FAILED);
      assertThat(advice.rejected()).hasSize(4);
    }
    assertThat(server.dump()).isEqualTo(before);
  }
}
