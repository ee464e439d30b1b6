package dev.queryarena.agents.rules;

import static dev.queryarena.agents.rules.RuleCase.SCHEMA;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.graders.search.Budget;
import dev.queryarena.graders.search.CheckResult;
import dev.queryarena.graders.search.CounterexampleSearch;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryGate;
import dev.queryarena.testing.Shared;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RuleRewriterTest {
  private static final Budget QUICK = Budget.DEFAULT.times(0.04);

  @ParameterizedTest
  @MethodSource("dev.queryarena.agents.rules.RuleCase#all")
  void appliesTheRightRules(RuleCase example) {
    List<Rewrite> rewrites = RuleRewriter.explore(example.query(), SCHEMA);

    if (example.applies()) {
      assertThat(rewrites).anyMatch(rewrite -> rewrite.rules().containsAll(example.rules()));
    } else {
      assertThat(rewrites)
          .isNotEmpty()
          .noneMatch(rewrite -> rewrite.rules().containsAll(example.rules()));
    }
  }

  @ParameterizedTest
  @MethodSource("dev.queryarena.agents.rules.RuleCase#all")
  @Tag("slow")
  void keepsTheResult(RuleCase example) {
    Engine postgres = Shared.postgres(Engines::postgres);
    List<Rewrite> rewrites = RuleRewriter.explore(example.query(), SCHEMA);

    // The first is the query laid out afresh, which the others include.
    for (Rewrite rewrite : rewrites.subList(Math.min(1, rewrites.size() - 1), rewrites.size())) {
      Query rewritten = QueryGate.admit(rewrite.sql(), SCHEMA);
      assertThat(
              new CounterexampleSearch(postgres).check(SCHEMA, example.query(), rewritten, QUICK))
          .as("%s", rewrite)
          .isInstanceOfSatisfying(
              CheckResult.NoDifference.class, same -> assertThat(same.withRows()).isPositive());
    }
  }

  @Test
  void everyRuleHasACase() {
    assertThat(RuleCase.all().stream().filter(RuleCase::applies).flatMap(c -> c.rules().stream()))
        .hasSameElementsAs(Catalog.all().stream().map(Catalog.Entry::name).toList());
  }

  @Test
  void theManualListsEveryRule() {
    assertThat(Path.of("../docs/agents.md"))
        .content(UTF_8)
        .contains(Catalog.all().stream().map(e -> "`" + e.name() + "` | " + e.summary()).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DISTINCT id | name
          abs         | my_function
          players     | no_such_table
          """)
  void proposesNothingForAGoodOrUnknownQuery(String part, String replacement) {
    String wasteful = "SELECT DISTINCT id FROM players WHERE abs(age) > 20";

    assertThat(RuleRewriter.candidates(Query.parse(wasteful), SCHEMA)).isNotEmpty();
    assertThat(RuleRewriter.candidates(Query.parse(wasteful.replace(part, replacement)), SCHEMA))
        .isEmpty();
  }
}
