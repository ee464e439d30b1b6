package dev.queryarena.graders.search;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Database;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTables;
import dev.queryarena.graders.search.CheckResult.Different;
import dev.queryarena.graders.search.CheckResult.Failed;
import dev.queryarena.graders.search.CheckResult.NoDifference;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import dev.queryarena.testing.Shared;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

final class CounterexampleSearchTest {
  /** Enough to meet ties, NULLs and awkward values; an equivalent pair spends it all. */
  private static final Budget SHORT = Budget.DEFAULT.times(0.1);

  private static final Schema ITEMS =
      SchemaReader.read(
          "CREATE TABLE items (id INT PRIMARY KEY, name TEXT, qty INT NOT NULL CHECK (qty >= 0))");

  private static Engine postgres;

  @BeforeAll
  static void start() {
    postgres = Shared.postgres(Engines::postgres);
  }

  static Stream<LabelledPair> bundled() {
    return Stream.of("clinic.sql", "freight.sql", "tenants.sql")
        .flatMap(name -> LabelledPair.bundled(name).stream());
  }

  static Stream<LabelledPair> everyTenth() {
    List<LabelledPair> all = bundled().toList();
    return IntStream.iterate(0, i -> i < all.size(), i -> i + 10).mapToObj(all::get);
  }

  @ParameterizedTest
  @MethodSource("everyTenth")
  void agreesWithTheLabelsOfASample(LabelledPair pair) {
    assertLabel(pair);
  }

  @ParameterizedTest
  @MethodSource("bundled")
  @Tag("slow")
  void agreesWithEveryLabel(LabelledPair pair) {
    assertLabel(pair);
  }

  @Test
  @Tag("slow")
  void decidesEveryHardPair() throws IOException {
    assertThat(LabelledPair.shared("hard-pairs.jsonl", "different"))
        .hasSize(16)
        .allSatisfy(CounterexampleSearchTest::assertLabel);
    assertThat(LabelledPair.shared("hard-pairs.jsonl", "equivalent"))
        .hasSize(6)
        .allSatisfy(CounterexampleSearchTest::assertLabel);
  }

  @Test
  @Tag("slow")
  void publicPairsAreRefutedByInsertsThatReplayOverPlainJdbc() throws IOException, SQLException {
    List<LabelledPair> different = LabelledPair.shared("public-pairs.jsonl", "different");
    assertThat(different).hasSize(290);
    for (LabelledPair pair : different) {
      Counterexample found = refutation(pair);
      try (Database database = postgres.open(pair.schema());
          Statement statement = database.connection().createStatement()) {
        statement.execute(found.inserts());
        assertThat(
                HashMultiset.create(
                    ResultTables.read(statement.executeQuery(pair.original().text())).rows()))
            .as(pair.id())
            .isNotEqualTo(
                HashMultiset.create(
                    ResultTables.read(statement.executeQuery(pair.other().text())).rows()));
      }
    }
  }

  @Test
  @Tag("slow")
  void noEquivalentPublicPairIsAccused() throws IOException {
    Budget budget = SHORT.times(2);
    CounterexampleSearch search = new CounterexampleSearch(postgres);
    Map<String, CheckResult> results =
        LabelledPair.shared("public-pairs.jsonl", "equivalent").parallelStream()
            .collect(
                toMap(
                    LabelledPair::id,
                    pair ->
                        // A proof would spare most of them the search, so a third go without.
                        pair.id().hashCode() % 3 == 0
                            ? search.searchOnly(
                                pair.schema(), pair.original(), pair.other(), budget)
                            : search.check(pair.schema(), pair.original(), pair.other(), budget)));

    assertThat(results)
        .hasSize(490)
        .allSatisfy((id, result) -> assertThat(result).as(id).isInstanceOf(NoDifference.class));
    // Some pairs test the removal of a contradiction, and are empty on every database.
    assertThat(results.values())
        .filteredOn(result -> ((NoDifference) result).alwaysEmpty())
        .hasSizeLessThanOrEqualTo(12);
  }

  @Test
  void shrinksToTheRowsThatMatterAndRepeatsItself() {
    String original = "SELECT name FROM items GROUP BY name HAVING count(*) > 4";
    String other = "SELECT name FROM items GROUP BY name HAVING count(*) > 3";

    Counterexample found = ((Different) check(original, other)).counterexample();

    assertThat(found.database().rowCount()).isEqualTo(4);
    assertThat(found.describe()).contains("INSERT INTO items", "The original returns no rows.");
    assertThat(((Different) check(original, other)).counterexample().inserts())
        .isEqualTo(found.inserts());
  }

  @Test
  void saysWhenBothResultsWereAlwaysEmpty() {
    NoDifference same =
        (NoDifference)
            check("SELECT id FROM items WHERE qty < 0", "SELECT qty FROM items WHERE id IS NULL");

    assertThat(same.alwaysEmpty()).isTrue();
    assertThat(same.summary()).contains("ALWAYS EMPTY");
  }

  @Test
  void aQueryThatRunsNowhereHasFailed() {
    Failed other = (Failed) check("SELECT id FROM items", "SELECT 1 / 0");
    Failed original = (Failed) check("SELECT id FROM items GROUP BY name", "SELECT id FROM items");

    assertThat(other.original()).isFalse();
    assertThat(other.failure().kind()).isEqualTo(QueryFailure.Kind.RUNTIME_ERROR);
    assertThat(original.original()).isTrue();
    assertThat(original.failure().kind()).isEqualTo(QueryFailure.Kind.INVALID);
  }

  @Test
  void anErrorCountsOnlyWhereTheOriginalHasNone() {
    String guarded = "SELECT id / nullif(qty, 0) FROM items";
    String unguarded = "SELECT id / qty FROM items";

    assertThat(((Different) check(guarded, unguarded)).counterexample().describe())
        .contains("division by zero");
    assertThat(check(unguarded, guarded)).isInstanceOf(NoDifference.class);
  }

  @Test
  void anExtraColumnIsShownWithARow() {
    Counterexample found =
        ((Different) check("SELECT id FROM items", "SELECT id, qty FROM items")).counterexample();

    assertThat(found.difference().reason()).contains("1 column");
    assertThat(found.database().rowCount()).isEqualTo(1);
  }

  private static void assertLabel(LabelledPair pair) {
    if (pair.different()) {
      refutation(pair);
    } else {
      assertThat(
              new CounterexampleSearch(postgres)
                  .searchOnly(pair.schema(), pair.original(), pair.other(), SHORT))
          .as(pair.id())
          .isInstanceOfSatisfying(
              NoDifference.class, same -> assertThat(same.withRows()).isPositive());
    }
  }

  private static Counterexample refutation(LabelledPair pair) {
    CheckResult result =
        new CounterexampleSearch(postgres).check(pair.schema(), pair.original(), pair.other());
    assertThat(result).as(pair.id()).isInstanceOf(Different.class);
    return ((Different) result).counterexample();
  }

  private static CheckResult check(String original, String other) {
    return new CounterexampleSearch(postgres)
        .searchOnly(ITEMS, Query.parse(original), Query.parse(other), SHORT);
  }
}
