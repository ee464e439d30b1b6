package dev.queryarena.graders.prove;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultiset;
import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.graders.search.LabelledPair;
import dev.queryarena.graders.search.generate.Constraints;
import dev.queryarena.graders.search.generate.DatabaseGenerator;
import dev.queryarena.graders.search.generate.QuerySurvey;
import dev.queryarena.graders.search.mutate.Mutants;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryRejected;
import dev.queryarena.sql.eval.Answer;
import dev.queryarena.sql.eval.Evaluator;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.value.SqlFailure;
import dev.queryarena.testing.RandomQueries;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Runs each pair that is proved, in the evaluator. {@code -Dprove.seed=N} tries other pairs, and
 * {@code -Dprove.pairs=N} more.
 */
@Tag("slow")
class ProverSoundnessTest {
  private static final long SEED = Long.getLong("prove.seed", 0) * 1_000_000;

  /** Most of these pairs differ, and a failed attempt may use up all its steps. */
  private static final Prover HASTY = new Prover(Long.getLong("prove.steps", 3_000), true);

  private final List<String> falseProofs = new ArrayList<>();
  private int pairs;
  private int proved;

  @Test
  void onNearMisses() {
    List<Snapshot> databases = IntStream.range(0, 40).mapToObj(NearMisses::database).toList();
    for (long seed = SEED; pairs < Integer.getInteger("prove.pairs", 15_000); seed++) {
      int longest = seed % 20 == 0 ? 350 : Integer.getInteger("prove.length", 130);
      List<Query> family =
          NearMisses.family(seed, 30, longest).stream().map(Query::trusted).toList();
      for (int i = 0; i < Math.min(4, family.size()); i++) {
        check(
            NearMisses.SCHEMA,
            family.get(i),
            family.subList(i + 1, family.size()),
            () -> databases);
      }
    }

    assertSound(pairs / 25);
  }

  @Test
  void onMutantsOfRandomQueries() {
    Schema schema = SchemaReader.read(RandomQueries.DDL);
    RandomQueries random = new RandomQueries(SEED, 0);
    while (pairs < Integer.getInteger("prove.pairs", 15_000) / 19) {
      Query query = Query.trusted(random.next());
      if (query.text().length() < 400 && model(query, schema) != null) {
        check(schema, query, Mutants.of(query, schema), generated(schema, query));
      }
    }

    assertSound(pairs / 50);
  }

  @Test
  void onMutantsOfRewrites() {
    for (LabelledPair pair : LabelledPair.bundled("/dev/queryarena/graders/prove/laws.sql")) {
      Schema schema = pair.schema();
      check(
          schema,
          pair.original(),
          Mutants.of(pair.other(), schema),
          generated(schema, pair.original(), pair.other()));
    }

    assertThat(pairs).isGreaterThan(500);
    assertSound(50);
  }

  @Test
  void onConditionsOnDatesAndText() {
    Schema schema = SchemaReader.read("CREATE TABLE t (d date, at timestamp, s text, p char(3))");
    List<List<Object>> rows = new ArrayList<>(List.of(Arrays.asList(null, null, null, null)));
    List<String> texts = List.of("", "a", "a ", "ab", "abc", "a%", "a b", "Ab", "b", "é", "😀b");
    for (int i = 0; i < 900; i++) {
      LocalDateTime moment = LocalDateTime.of(2023, 12, 1, 0, 0).plusHours(12L * i);
      String text = texts.get(i % texts.size());
      rows.add(List.of(moment.toLocalDate(), moment, text, text.stripTrailing()));
    }
    List<Snapshot> database = List.of(new Snapshot(schema, Map.of("t", rows)));
    for (String column : List.of("d", "at")) {
      checkEachPair(
          schema,
          column,
          database,
          "extract(year FROM #) = 2024 AND extract(month FROM #) = 2",
          "extract(year FROM #) = 2024 AND extract(month FROM #) <= 2",
          "extract(year FROM #) >= 2024 AND extract(month FROM #) = 2",
          "extract(year FROM #) = 2024 AND extract(month FROM #) <> 1 AND # < '2024-03-01'",
          "# BETWEEN '2024-01-01' AND '2025-01-01' AND extract(month FROM #) = 1",
          "# >= '2024-01-01' AND # < '2024-02-01'",
          "# >= '2024-01-01' AND # < '2024-03-01'",
          "# >= '2024-02-01' AND # < '2024-03-01'",
          "# BETWEEN '2024-02-01' AND '2024-02-29'",
          "date_trunc('month', #::timestamp) = '2024-02-01'",
          "#::date + 1 > '2024-03-01'",
          "# + interval '1 day' > '2024-03-01'",
          "# + interval '12 hours' > '2024-03-01'",
          "# - interval '1 day -24 hours' >= '2024-03-01'",
          "# + interval '1 month' >= '2024-04-01'",
          "# + interval '30 days' >= '2024-04-01'",
          "# >= '2024-03-01'",
          "# > '2024-02-29'");
    }
    for (String column : List.of("s", "p")) {
      checkEachPair(
          schema,
          column,
          database,
          "# LIKE 'a%'",
          "# LIKE 'a %'",
          "# LIKE 'a_%'",
          "# LIKE 'a\\%'",
          "# LIKE 'a'",
          "# LIKE '%'",
          "# LIKE '😀%'",
          "# NOT LIKE 'a%'",
          "# = 'a'",
          "# IS NOT NULL",
          "left(#, 0) = ''",
          "left(#, 1) = 'a'",
          "left(#, 1) <> 'a'",
          "left(#, -1) = 'a'",
          "left(#, 1) = '😀'",
          "left(#, 2) = '😀'",
          "left(#, 2) = 'a '",
          "substr(#, 0, 1) = 'a'",
          "substring(# FROM 1 FOR 1) = 'a'",
          "substring(# FROM 1) = 'a'");
    }

    assertSound(60);
  }

  @Test
  void onTheSharedPairsThatDiffer() throws IOException {
    for (String file : List.of("public", "hard", "field")) {
      for (LabelledPair pair : LabelledPair.shared(file + "-pairs.jsonl", "different")) {
        pairs++;
        assertThat(Prover.THOROUGH.prove(pair.schema(), pair.original(), pair.other()))
            .as(pair.id())
            .isEmpty();
      }
    }

    assertThat(pairs).isEqualTo(317);
  }

  private void checkEachPair(
      Schema schema, String column, List<Snapshot> databases, String... conditions) {
    List<Query> queries =
        Stream.of(conditions)
            .map(test -> Query.trusted(("SELECT # FROM t WHERE " + test).replace("#", column)))
            .toList();
    for (Query query : queries) {
      List<Query> others = queries.stream().filter(other -> !other.equals(query)).toList();
      assertThat(answers(schema, query.model(schema), databases))
          .allMatch(Answer.Rows.class::isInstance);
      check(schema, query, others, () -> databases);
    }
  }

  private void assertSound(int fewestProved) {
    System.out.printf("%d of %d pairs proved%n", proved, pairs);
    assertThat(falseProofs).isEmpty();
    assertThat(proved).isGreaterThan(fewestProved);
  }

  private void check(
      Schema schema, Query original, List<Query> others, Supplier<List<Snapshot>> databases) {
    Relation first = model(original, schema);
    if (first == null) {
      return;
    }
    Supplier<List<Answer>> expected =
        Suppliers.memoize(() -> answers(schema, first, databases.get()));
    for (Query other : others) {
      Relation second = model(other, schema);
      pairs += second == null ? 0 : 1;
      if (second != null && HASTY.proveOrFail(schema, first, second).isPresent()) {
        proved++;
        List<Answer> actual = answers(schema, second, databases.get());
        IntStream.range(0, actual.size())
            .filter(i -> differ(expected.get().get(i), actual.get(i)))
            .limit(1)
            .forEach(
                i ->
                    falseProofs.add(
                        "\n" + original + "\n" + other + "\n" + databases.get().get(i)));
      }
    }
  }

  private static Supplier<List<Snapshot>> generated(Schema schema, Query... queries) {
    return Suppliers.memoize(
        () -> {
          Constraints constraints = new Constraints(schema);
          DatabaseGenerator generator =
              new DatabaseGenerator(
                  constraints,
                  List.of(queries).stream()
                      .map(query -> new QuerySurvey(constraints, query))
                      .toList());
          return IntStream.range(0, 24).mapToObj(generator::database).toList();
        });
  }

  private static List<Answer> answers(Schema schema, Relation query, List<Snapshot> databases) {
    Evaluator.Program program = Evaluator.exact(schema).compile(query);
    return databases.stream().map(program::run).toList();
  }

  /** Each run of rows that the original leaves in any order must be in the same place. */
  private static boolean differ(Answer expected, Answer actual) {
    if (!(expected instanceof Answer.Rows wanted) || !(actual instanceof Answer.Rows given)) {
      return expected instanceof Answer.Rows
          && actual instanceof Answer.Failure failure
          && failure.state() != SqlFailure.State.NUMERIC_VALUE_OUT_OF_RANGE;
    }
    return wanted.rows().size() != given.rows().size()
        || !ranked(wanted, wanted.ranks()).equals(ranked(given, wanted.ranks()));
  }

  private static HashMultiset<List<Object>> ranked(Answer.Rows answer, List<Integer> ranks) {
    HashMultiset<List<Object>> rows = HashMultiset.create();
    for (List<Object> row : answer.rows()) {
      List<Object> values = new ArrayList<>(List.of(ranks.get(rows.size())));
      row.forEach(value -> values.add(byValue(value)));
      rows.add(values);
    }
    return rows;
  }

  private static Object byValue(Object value) {
    if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      return new BigDecimal(number.toString()).round(MathContext.DECIMAL64).stripTrailingZeros();
    }
    return value instanceof LocalDate date ? date.atStartOfDay() : value;
  }

  private static Relation model(Query query, Schema schema) {
    try {
      return query.model(schema);
    } catch (QueryRejected invalid) {
      return null;
    }
  }
}
