package dev.queryarena.agents.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.agents.rules.edit.RewriteRule;
import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RuleRewriterTest {
  @ParameterizedTest
  @MethodSource("dev.queryarena.agents.rules.RuleCase#all")
  void givesTheExpectedRewrite(RuleCase example) {
    List<Rewrite> rewrites = RuleRewriter.explore(example.query(), RuleCase.SCHEMA);

    assertThat(rewrites).isNotEmpty();
    assertThat(
            rewrites.stream()
                .filter(rewrite -> rewrite.rules().containsAll(example.rules()))
                .findFirst()
                .map(rewrite -> RuleCase.oneLine(rewrite.sql())))
        .isEqualTo(example.expected());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void everyRuleHasACaseWhereItAppliesAndOneWhereItMustNot(boolean applies) {
    assertThat(
            RuleCase.all().stream()
                .filter(example -> example.expected().isPresent() == applies)
                .flatMap(example -> example.rules().stream()))
        .hasSameElementsAs(RuleRewriter.RULES.stream().map(RewriteRule::name).toList());
  }

  @Test
  void theManualListsEveryRule() {
    assertThat(Path.of("../docs/agents.md"))
        .content(UTF_8)
        .contains(
            RuleRewriter.RULES.stream()
                .map(rule -> "`" + rule.name() + "` | " + rule.summary())
                .toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DISTINCT id | name
          abs         | my_function
          players     | no_such_table
          DISTINCT id | DISTINCT (SELECT COUNT(badge) FROM teams WHERE id = 1)
          """)
  void proposesNothingForAGoodOrUnknownQueryOrAnOuterAggregate(String part, String replacement) {
    String wasteful = "SELECT DISTINCT id FROM players WHERE abs(age) > 20";

    assertThat(RuleRewriter.candidates(Query.parse(wasteful), RuleCase.SCHEMA)).isNotEmpty();
    assertThat(
            RuleRewriter.candidates(
                Query.parse(wasteful.replace(part, replacement)), RuleCase.SCHEMA))
        .isEmpty();
  }

  @Test
  void keepsTheSchemaOfATable() {
    Schema schema = SchemaReader.read("CREATE TABLE sales.orders (id int PRIMARY KEY)");

    assertThat(RuleRewriter.candidates(Query.parse("SELECT DISTINCT id FROM sales.orders"), schema))
        .containsExactly(new Rewrite("SELECT id\nFROM sales.orders", List.of("needless-distinct")));
  }

  @Test
  void takesALongChainOfCtesApartButLeavesAHugeOneAlone() {
    assertThat(RuleRewriter.candidates(chain(90), RuleCase.SCHEMA))
        .extracting(Rewrite::sql)
        .containsExactly("SELECT id\nFROM players");
    assertThat(RuleRewriter.candidates(chain(300), RuleCase.SCHEMA)).isEmpty();
  }

  private static Query chain(int length) {
    return Query.parse(
        IntStream.range(0, length)
            .mapToObj(i -> ", c%d AS (SELECT id FROM c%d)".formatted(i + 1, i))
            .collect(
                joining("", "WITH c0 AS (SELECT id FROM players)", " SELECT id FROM c" + length)));
  }
}
