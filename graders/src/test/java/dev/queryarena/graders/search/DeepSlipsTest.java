package dev.queryarena.graders.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Engines;
import dev.queryarena.graders.search.CheckResult.Different;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import dev.queryarena.testing.Shared;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Slips that show only when many conditions hold at once, which chance rarely brings about. */
final class DeepSlipsTest {
  private static final Schema SCHEMA =
      SchemaReader.read(
          """
          CREATE TABLE depots (id INT PRIMARY KEY, city TEXT NOT NULL);
          CREATE TABLE drivers (id INT PRIMARY KEY, name TEXT NOT NULL, depot INT NOT NULL REFERENCES depots);
          CREATE TABLE legs (
            trip INT, leg INT, driver INT NOT NULL REFERENCES drivers, km NUMERIC(9, 2) NOT NULL,
            due DATE NOT NULL, done DATE NOT NULL, PRIMARY KEY (trip, leg));""");

  private static final String JOINED =
      "legs l JOIN drivers r ON r.id = l.driver JOIN depots d ON d.id = r.depot";

  @Test
  void aFilterIsLostFromOneOfTwoTotals() {
    String query =
        """
        SELECT l.trip FROM %1$s WHERE d.city = 'Ghent' GROUP BY l.trip
        HAVING sum(l.km) > (SELECT sum(l.km) * 0.0001 FROM %1$s WHERE l.leg > 0%2$s)""";

    assertRefuted(query.formatted(JOINED, " AND d.city = 'Ghent'"), query.formatted(JOINED, ""));
  }

  @Test
  void theLastOfFourSortKeysIsLost() {
    String query =
        "SELECT d.city, r.name, l.leg, count(*) AS n FROM %s GROUP BY 1, 2, 3 ORDER BY n DESC, 1, 2%s";

    assertRefuted(query.formatted(JOINED, ", 3 DESC"), query.formatted(JOINED, ""));
  }

  @Test
  void aLimitIsLostWhoseRowsMustShareNothing() {
    String query =
        """
        SELECT r.name, count(*) FROM %s
        WHERE l.done > l.due AND d.city = 'Ghent'
          AND EXISTS (SELECT FROM legs o WHERE o.trip = l.trip AND o.driver <> l.driver)
          AND NOT EXISTS (
            SELECT FROM legs o WHERE o.trip = l.trip AND o.driver <> l.driver AND o.done > o.due)
        GROUP BY r.name ORDER BY 2 DESC, 1 %s""";

    assertRefuted(query.formatted(JOINED, "LIMIT 80"), query.formatted(JOINED, ""));
  }

  @Test
  void onlyAnInfiniteDateTellsThemApart() {
    String query = "SELECT %s(extract(year FROM l.due)) FROM %s WHERE d.city LIKE 'G%%'";

    assertRefuted(query.formatted("", JOINED), query.formatted("abs", JOINED));
  }

  private static void assertRefuted(String original, String slip) {
    HiddenSuite suite =
        new HiddenSuite(
            Shared.postgres(Engines::postgres), SCHEMA, Query.parse(original), List.of());

    assertThat(suite.judge(Query.parse(slip))).isInstanceOf(Different.class);
  }
}
