package dev.queryarena.agents.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.datasets.tasks.AdHocTasks;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.env.rewrite.Difficulty;
import dev.queryarena.env.rewrite.RewriteObservation;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.testing.Shared;
import java.util.List;
import org.junit.jupiter.api.Test;

class RuleAgentTest {
  private static final Engine H2 = Shared.h2(Engines::h2);

  private static Rewrite answer(String sql) {
    return new RuleAgent(H2)
        .rewrite(
            new RewriteObservation(
                "",
                0,
                Difficulty.EASY,
                RuleCase.DDL,
                sql,
                "",
                "",
                List.of(),
                "",
                List.of(),
                1,
                0,
                null));
  }

  @Test
  void takesTheRewriteThatDoesLessWork() {
    assertThat(
            answer("SELECT (SELECT COUNT(*) FROM players o WHERE o.age > p.age) FROM players p")
                .sql())
        .contains("rank() OVER");
  }

  @Test
  void passesOverACheaperRewriteThatIsWrong() {
    String slow = "SELECT id FROM players WHERE badge NOT IN (SELECT points FROM goals)";
    Rewrite wrong = new Rewrite("SELECT id FROM players WHERE id < 0", List.of("unnest"));
    Snapshot rows = AdHocTasks.of("test", RuleCase.DDL, slow).workload().get();

    assertThat(new RuleAgent(H2).choose(slow, List.of(wrong), rows).sql()).isEqualTo(slow);
  }

  @Test
  void leavesAGoodQueryExactlyAsItIs() {
    String good = "select name from players where id = 7";

    assertThat(answer(good)).isEqualTo(new Rewrite(good, List.of()));
  }
}
