package dev.queryarena.advisor.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.advisor.TestServer;
import dev.queryarena.advisor.live.Guards;
import dev.queryarena.advisor.live.LiveDatabase;
import dev.queryarena.advisor.live.LiveSession;
import dev.queryarena.advisor.live.Subject;
import dev.queryarena.graders.consistency.Check;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocalSettingsTest {
  private static TestServer server;

  @BeforeAll
  static void startInBerlin() {
    server = TestServer.empty();
    server.run(
        "ALTER DATABASE " + server.name() + " SET timezone = 'Europe/Berlin'",
        "CREATE TABLE t (id int PRIMARY KEY, name text COLLATE \"en-x-icu\", at timestamptz)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          FAILED | Europe/Berlin | at::date = '2024-03-05' | at >= '2024-03-05 00:00+00' AND at < '2024-03-06 00:00+00'
          FAILED | 2024-04-01 00:00 | at::date = '2024-03-31' | at >= '2024-03-31'::date AND at < '2024-03-31'::timestamptz + interval '24 hours'
          PASSED | | at::date = '2024-03-31' | at >= '2024-03-31'::date AND at < '2024-04-01'::date
          NOT_CHECKED | time zone | extract(hour FROM at) = id | extract(hour FROM at AT TIME ZONE 'UTC') = id
          NOT_CHECKED | en-x-icu | name LIKE 'ab%' | name >= 'ab' AND name < 'ac'
          NOT_CHECKED | en-x-icu | lower(name) = 'i' | name IN ('i', 'I')
          PASSED | | name > 'a' AND (id = 1 OR id = 2) | id IN (1, 2) AND name > 'a'
          """)
  void objectsToWhatHoldsOnlyInCAndUtc(
      Check.Status status, String reason, String before, String after) {
    try (LiveDatabase database = LiveDatabase.connect(server.url(), Guards.DEFAULT);
        LiveSession session = database.read()) {
      Optional<Check> objection =
          LocalSettings.objection(
              session,
              Subject.of(session, "SELECT id FROM t WHERE " + before, List.of()),
              Subject.of(session, "SELECT id FROM t WHERE " + after, List.of()));

      assertThat(objection.map(Check::status).orElse(Check.Status.PASSED)).isEqualTo(status);
      objection.ifPresent(check -> assertThat(check.reason()).contains(reason));
    }
  }
}
