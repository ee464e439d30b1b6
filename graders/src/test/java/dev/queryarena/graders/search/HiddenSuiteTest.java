package dev.queryarena.graders.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.graders.search.CheckResult.Different;
import dev.queryarena.graders.search.CheckResult.Failed;
import dev.queryarena.graders.search.CheckResult.NoDifference;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.InsertScript;
import dev.queryarena.sql.Query;
import dev.queryarena.testing.Shared;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class HiddenSuiteTest {
  private static final Schema SCHEMA =
      SchemaReader.read(
          """
          CREATE TABLE teams (id INT PRIMARY KEY, name VARCHAR(20) NOT NULL);
          CREATE TABLE games (
            id INT PRIMARY KEY, team_id INT REFERENCES teams, points INT,
            venue VARCHAR(8) NOT NULL CHECK (venue IN ('home', 'away', 'neutral')));""");

  private static final Query SLOW =
      Query.parse(
          """
          SELECT t.name, (SELECT sum(points) FROM games g WHERE g.team_id = t.id AND venue <> 'home')
          FROM teams t
          WHERE (SELECT count(*) FROM games g WHERE g.team_id = t.id AND venue <> 'home') >= 2""");

  private static final String GOOD =
      """
      SELECT t.name, sum(g.points) FROM teams t JOIN games g ON g.team_id = t.id
      WHERE g.venue <> 'home' GROUP BY t.id, t.name HAVING count(*) >= 2""";

  private static Engine h2;
  private static HiddenSuite suite;

  @BeforeAll
  static void prepare() {
    h2 = Shared.h2(Engines::h2);
    suite = new HiddenSuite(h2, SCHEMA, SLOW, List.of(Query.parse(GOOD)));
  }

  @Test
  void isSmallValidAndTheSameEveryTime() {
    List<Snapshot> again =
        new HiddenSuite(h2, SCHEMA, SLOW, List.of(Query.parse(GOOD))).databases();

    assertThat(suite.databases())
        .hasSizeBetween(2, 120)
        .allMatch(each -> h2.replay(each, List.of(SLOW)).get(0) instanceof ResultTable);
    assertThat(again.stream().map(InsertScript::text))
        .containsExactlyElementsOf(suite.databases().stream().map(InsertScript::text).toList());
  }

  @ParameterizedTest
  @CsvSource({"''", "' AND now() IS NOT NULL'"})
  void showsOnlyTheRowsAndTheOddValuesThatMatter(String beyondTheEvaluator) {
    Query unsigned =
        Query.parse(GOOD.replace("sum(g.points)", "sum(abs(g.points))") + beyondTheEvaluator);

    Snapshot shown = ((Different) suite.judge(unsigned)).counterexample().database();

    List<List<Object>> games = shown.rows(SCHEMA.table("games").orElseThrow());
    assertThat(shown.rows(SCHEMA.table("teams").orElseThrow())).containsExactly(List.of(1L, "a"));
    assertThat(games).extracting(game -> game.get(0)).containsExactlyInAnyOrder(1L, 2L);
    assertThat(games).anyMatch(game -> game.get(2) instanceof Long points && points < 0);
  }

  @Test
  void passesACorrectRewriteThatItHasNotSeen() {
    Query other =
        Query.parse(GOOD.replace("<> 'home'", "IN ('away', 'neutral')").replace(">= 2", "> 1"));

    assertThat(suite.judge(other)).isInstanceOf(NoDifference.class);
    assertThat(suite.judgeDeeply(other)).isInstanceOf(NoDifference.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          t.id, t.name | t.name
          count(*)     | count(g.points)
          sum(g.points) | coalesce(sum(g.points), 0)
          sum(g.points) | sum(DISTINCT g.points)
          >= 2         | >= 2 AND count(*) < 300
          >= 2         | >= 2 LIMIT 2000
          >= 2         | >= 2 AND (SELECT count(*) FROM games) <> 1500
          >= 2         | >= 2 AND (SELECT count(*) FROM teams) <> 200
          t.name, sum  | trim(t.name), sum
          'home'       | 'home' AND (g.points IS NULL OR g.points * 3 + 1 <> 22222)
          'home'       | 'home' AND t.name NOT LIKE 'zz%q'
          """)
  void refutesSlipsAndWhatTheCandidateBrings(String good, String bad) {
    assertThat(suite.judge(Query.parse(GOOD.replace(good, bad)))).isInstanceOf(Different.class);
  }

  @Test
  void aNearMissIsNearerThanAConstant() {
    Different near =
        (Different) suite.judge(Query.parse(GOOD.replace("count(*)", "count(g.points)")));
    Different constant = (Different) suite.judge(Query.parse("SELECT 'a', 2"));

    assertThat(near.constant()).isFalse();
    assertThat(constant.constant()).isTrue();
    assertThat(near.nearness()).isGreaterThan(constant.nearness()).isLessThan(1);
  }

  @Test
  void aCandidateThatFailsEverywhereHasFailed() {
    assertThat(suite.judge(Query.parse("SELECT 'a', 1 / 0"))).isInstanceOf(Failed.class);
  }

  @Test
  void shrinksADifferenceOnTheWorkload() {
    List<List<@Nullable Object>> games =
        LongStream.range(0, 1_500)
            .mapToObj(id -> Arrays.<@Nullable Object>asList(id, 1L, id, "away"))
            .toList();
    Snapshot workload =
        new Snapshot(SCHEMA, Map.of("teams", List.of(Arrays.asList(1L, "a")), "games", games));
    HiddenSuite.Workload known =
        suite.on(workload, (ResultTable) h2.measure(workload, SLOW, 10_000_000).outcome());
    Query good = Query.parse(GOOD);
    Query bad = Query.parse(GOOD.replace("'home'", "'home' AND g.id <> 777"));

    assertThat(known.judge(good, h2.measure(workload, good, 1_000_000).outcome())).isEmpty();
    assertThat(known.judge(bad, h2.measure(workload, bad, 1_000_000).outcome()))
        .hasValueSatisfying(
            found ->
                assertThat(((CheckResult.Different) found).counterexample().database().rowCount())
                    .isEqualTo(3));
  }

  @Test
  @Tag("slow")
  void killsTheMutantsThatTheDeepSearchRefutes() {
    KillRate rate = suite.killRate();

    assertThat(rate.killed()).isGreaterThan(20);
    assertThat(rate.missed()).isEmpty();
  }

  @Test
  @Tag("slow")
  void callsNoEquivalentPairWrongOnH2() {
    for (LabelledPair pair :
        CounterexampleSearchTest.bundled().filter(each -> !each.different()).toList()) {
      assertThat(new HiddenSuite(h2, pair.schema(), pair.original(), List.of()).judge(pair.other()))
          .as(pair.id())
          .isInstanceOfSatisfying(
              NoDifference.class, same -> assertThat(same.withRows()).isPositive());
    }
  }
}
