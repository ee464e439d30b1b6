package dev.queryarena.graders.prove;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Engines;
import dev.queryarena.graders.search.CheckResult;
import dev.queryarena.graders.search.CounterexampleSearch;
import dev.queryarena.graders.search.LabelledPair;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import dev.queryarena.testing.Shared;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ProverTest {
  private static final String JOINED = "SELECT c.x FROM c JOIN p ON p.id = c.p_id";
  private static final String PLAIN = "CREATE TABLE t (a int, b int, s text)";

  static List<LabelledPair> laws() {
    return LabelledPair.bundled("/dev/queryarena/graders/prove/laws.sql");
  }

  static List<LabelledPair> analytic() {
    return LabelledPair.bundled("/dev/queryarena/graders/prove/analytic.sql");
  }

  @ParameterizedTest
  @MethodSource("laws")
  void provesTheLawsAndNotTheirNearMisses(LabelledPair pair) {
    assertThat(isProved(pair)).isEqualTo(!pair.different());
  }

  @ParameterizedTest
  @MethodSource("analytic")
  @Tag("slow")
  void provesRewritesOfAnalyticQueries(LabelledPair pair) {
    assertThat(isProved(pair)).isEqualTo(pair.id().startsWith("-- proved:"));
  }

  @Test
  @Tag("slow")
  void provesMostPublicPairs() throws IOException {
    assertThat(LabelledPair.shared("public-pairs.jsonl", "equivalent"))
        .filteredOn(ProverTest::isProved)
        .hasSizeGreaterThanOrEqualTo(470);
  }

  @Test
  void namesOnlyTheConstraintsThatItNeeds() {
    String ddl =
        "CREATE TABLE p (id int PRIMARY KEY, name text NOT NULL UNIQUE);"
            + "CREATE TABLE c (x int PRIMARY KEY CHECK (x > 0), p_id int NOT NULL REFERENCES p)";

    assertThat(prove(ddl, JOINED, "SELECT x FROM c").orElseThrow().summary())
        .startsWith("Proved equivalent given FOREIGN KEY c (p_id) REFERENCES p; NOT NULL c.p_id;")
        .contains("PRIMARY KEY p (id)")
        .doesNotContain("name", "CHECK", "c (x)");
    assertThat(prove(ddl, JOINED, "SELECT x FROM p, c WHERE p_id = id").orElseThrow().constraints())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | ALTER TABLE c ADD FOREIGN KEY (p_id) REFERENCES p NOT DEFERRABLE
          false | ALTER TABLE c ADD FOREIGN KEY (p_id) REFERENCES p NOT VALID
          false | ALTER TABLE c ADD FOREIGN KEY (p_id) REFERENCES p NOT ENFORCED
          false | ALTER TABLE c ADD FOREIGN KEY (p_id) REFERENCES p DEFERRABLE
          false | ALTER TABLE c ADD FOREIGN KEY (p_id) REFERENCES p INITIALLY DEFERRED
          false | ALTER TABLE c ADD CONSTRAINT k FOREIGN KEY (p_id) REFERENCES p; ALTER TABLE c ALTER CONSTRAINT k DEFERRABLE
          false | ALTER TABLE c ADD FOREIGN KEY (p_id) REFERENCES p; CREATE TABLE heir () INHERITS (p)
          false | ALTER TABLE c ADD FOREIGN KEY (p_id) REFERENCES p; ALTER TABLE p ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY; CREATE POLICY few ON p USING (id > 5)
          """)
  void reliesOnlyOnWhatAlwaysHolds(boolean proved, String constraint) {
    String ddl = "CREATE TABLE p (id int PRIMARY KEY); CREATE TABLE c (x int, p_id int NOT NULL);";

    assertThat(prove(ddl + constraint, JOINED, "SELECT x FROM c").isPresent()).isEqualTo(proved);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          CREATE TABLE t (a int PRIMARY KEY DEFERRABLE) | SELECT a FROM t | SELECT DISTINCT a FROM t
          CREATE TABLE t (a date CHECK (a <= current_date)) | SELECT a FROM t WHERE a > current_date | SELECT a FROM t WHERE FALSE
          CREATE TABLE t (s text) | SELECT s FROM t WHERE s > 'a' | SELECT s FROM t WHERE s > 'a' AND s > 'B'
          CREATE COLLATION loose (provider = icu, locale = 'und', deterministic = false); CREATE TABLE t (s text COLLATE loose) | SELECT s FROM t WHERE s = 'a' | SELECT 'a' FROM t WHERE s = 'a'
          CREATE TABLE t (s text COLLATE "C", u text) | SELECT 1 FROM t WHERE s = u AND s < 'a' | SELECT 1 FROM t WHERE s = u AND u < 'a'
          CREATE DOMAIN code AS text COLLATE "C"; CREATE TABLE t (s code, u text) | SELECT 1 FROM t WHERE s = u AND s < 'a' | SELECT 1 FROM t WHERE s = u AND u < 'a'
          CREATE TYPE pair AS (a int, b int); CREATE TABLE t (p pair) | SELECT 1 FROM t WHERE p IS NOT NULL | SELECT 1 FROM t WHERE NOT p IS NULL
          CREATE TABLE t (a int) | SELECT (SELECT a FROM t ORDER BY a) IS NULL | SELECT TRUE
          CREATE TABLE t (a int) | SELECT array_agg(a) FROM (SELECT a FROM t ORDER BY a) x | SELECT array_agg(a) FROM t
          CREATE TABLE t (a int) | WITH x AS (SELECT a FROM t LIMIT 1) SELECT * FROM x, x y | SELECT * FROM (SELECT a FROM t LIMIT 1) x, (SELECT a FROM t LIMIT 1) y
          """)
  void leavesAloneWhatTheModelDoesNotSettle(String ddl, String original, String rewrite) {
    assertThat(prove(ddl, original, rewrite)).isEmpty();
  }

  @Test
  void aCollationMattersOnlyWhereItsColumnIsRead() {
    String ddl = "CREATE TABLE t (s text COLLATE \"C\", u text COLLATE pg_catalog.\"default\")";

    assertThat(prove(ddl, "SELECT 1 FROM t WHERE u > 'a'", "SELECT 1 FROM t WHERE 'a' < u"))
        .isPresent();
  }

  @Test
  void aProofSkipsTheSearchUnlessThePlanMatters() {
    CheckResult.NoDifference plain =
        (CheckResult.NoDifference)
            check("SELECT a FROM t WHERE b > 1", "SELECT a FROM t WHERE b >= 2");
    CheckResult.NoDifference dividing =
        (CheckResult.NoDifference)
            check("SELECT a / b FROM t WHERE b > 1", "SELECT a / b FROM t WHERE b >= 2");

    assertThat(plain.proved()).isTrue();
    assertThat(plain.databases()).isLessThan(10);
    assertThat(plain.summary()).startsWith("Proved equivalent");
    assertThat(dividing.proved()).isTrue();
    assertThat(dividing.databases()).isGreaterThan(100);
  }

  @Test
  void aFailureThatOnlyThePlanBringsIsStillADifference() {
    assertThat(
            check(
                "SELECT a FROM t WHERE b <> 0 AND a / b = 1",
                "SELECT a FROM t WHERE a / b = 1 AND b + 0 + 0 + 0 <> 0"))
        .isInstanceOf(CheckResult.Different.class);
  }

  private static CheckResult check(String original, String rewrite) {
    return new CounterexampleSearch(Shared.postgres(Engines::postgres))
        .check(SchemaReader.read(PLAIN), Query.parse(original), Query.parse(rewrite));
  }

  private static Optional<Proof> prove(String ddl, String original, String rewrite) {
    Schema schema = SchemaReader.read(ddl);
    return Prover.THOROUGH.proveOrFail(
        schema, Query.parse(original).model(schema), Query.parse(rewrite).model(schema));
  }

  private static boolean isProved(LabelledPair pair) {
    Schema schema = pair.schema();
    return Prover.THOROUGH
        .proveOrFail(schema, pair.original().model(schema), pair.other().model(schema))
        .isPresent();
  }
}
