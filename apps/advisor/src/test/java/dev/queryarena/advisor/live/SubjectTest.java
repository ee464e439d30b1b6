package dev.queryarena.advisor.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.advisor.Advised;
import dev.queryarena.advisor.TestServer;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SubjectTest {
  private static TestServer server;

  @BeforeAll
  static void addObjectsOfEveryKind() {
    server =
        TestServer.demo()
            .withHypoPg()
            .run(
                """
                CREATE EXTENSION hstore; CREATE EXTENSION citext; CREATE SCHEMA auth;
                CREATE TYPE auth.role AS ENUM ('admin', 'guest');
                CREATE DOMAIN auth.code AS varchar(8); CREATE DOMAIN auth.short AS auth.code;
                CREATE TABLE auth.users AS
                  SELECT id, email::citext, 'guest'::auth.role, 'c'::auth.short, hstore('k', username) AS extra
                  FROM users;
                CREATE FUNCTION auth.uid(fallback int = 5) RETURNS int STABLE LANGUAGE plpgsql AS 'BEGIN RETURN 5; END';
                CREATE FUNCTION slug(text) RETURNS text IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN upper($1); END';
                CREATE VIEW mine AS SELECT *, current_user AS who FROM orders;
                CREATE VIEW everyone AS SELECT id, username AS name FROM users UNION ALL SELECT id, name FROM products;
                CREATE TABLE log (id int PRIMARY KEY, n int); CREATE TABLE log_1 () INHERITS (log);
                INSERT INTO log_1 SELECT id, user_id FROM orders;
                CREATE INDEX ON users (lower(email)) WHERE last_login IS NOT NULL;
                ANALYZE""");
  }

  private static <T> T read(String sql, Function<Subject, T> reader) {
    return inSession(server, session -> reader.apply(Subject.of(session, sql, List.of())));
  }

  private static <T> T inSession(TestServer on, Function<LiveSession, T> work) {
    try (LiveDatabase database = LiveDatabase.connect(on.url(), Guards.DEFAULT);
        LiveSession session = database.read()) {
      return work.apply(session);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a.role, a.short FROM auth.users a JOIN public.users u USING (id) WHERE a.role = 'admin'::auth.role",
        "SELECT extra -> 'k' FROM auth.users WHERE id = auth.uid() AND email = 'A' AND extra ? 'k'",
        "SELECT slug(who), current_setting('port'), random() FROM mine",
        "SELECT relname FROM pg_class WHERE relpages > 0"
      })
  void bindsTheUsersOwnObjects(String sql) {
    assertThat(read(sql, Subject::whyUnread)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          SELECT * FROM auth.users WHERE id = auth.uid() => auth.users (id)
          SELECT * FROM auth.users WHERE extra -> 'k' = 'user7' => auth.users ((extra ->
          SELECT * FROM users WHERE slug(username) = 'USER7' => public.users ((slug(
          SELECT * FROM mine WHERE user_id = 7 => public.orders (user_id)
          SELECT ctid, current_user FROM orders WHERE user_id = (SELECT 7) AND xmin::text <> '' => public.orders (user_id)
          SELECT * FROM everyone WHERE name = 'user7' AND id > 6000 => public.users (username)
          SELECT * FROM log WHERE n = 7 => public.log_1 (n)
          """)
  void advisesAnIndexWhateverTheModelCanRead(String sql, String index) {
    assertThat(Advised.indexes(Advised.on(server, Advised.settings().validate(true), sql)))
        .singleElement()
        .asString()
        .startsWith(index);
  }

  @Test
  void spellsAnExistingIndexAsItsCandidate() {
    assertThat(read("SELECT FROM users", Subject::tables).get(0).indexes().get(0))
        .extracting(LiveTable.Index::keys, LiveTable.Index::predicate)
        .containsExactly(List.of("(lower(email))"), "last_login IS NOT NULL");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          SELECT FROM orders WHERE status = $1 LIMIT $2 => status = CAST('pending' AS text) LIMIT CAST('10' AS bigint)
          SELECT FROM orders WHERE order_date >= $1 => '2024-12-
          SELECT FROM orders WHERE order_date > now() - $1 => CAST('1 day' AS interval)
          SELECT FROM orders WHERE order_date::date > current_date - $1 => CAST('1' AS integer)
          SELECT sum(CASE WHEN id > user_id THEN $1 ELSE $2 END) FROM orders => THEN CAST($1 AS integer)
          SELECT concat($1, status), $2 FROM orders WHERE $3 IS NULL => CAST($3 AS text) IS NULL
          SELECT FROM orders JOIN (VALUES ($1), ($2)) v(n) ON n = id => (CAST($2 AS integer))
          UPDATE orders SET status = concat($1, $2) WHERE user_id = $3 => FROM orders WHERE user_id = CAST('
          SELECT FROM auth.users WHERE role = ? => CAST('guest' AS auth.role)
          UPDATE orders SET status = $1 WHERE user_id IN ($2, $3) => status = $1 WHERE user_id IN (CAST('
          """)
  void givesParametersTypesAndLikelyValues(String sql, String planned) {
    assertThat(read(sql, Subject::query).text()).contains(planned);
  }

  @Test
  void sessionsHaveTheDatabasesTimeZoneUnlessTheUserNamesOne() {
    TestServer tokyo = TestServer.empty();
    tokyo.run("ALTER DATABASE " + tokyo.name() + " SET timezone = 'Asia/Tokyo'");
    TestServer chosen =
        new TestServer(tokyo.name(), tokyo.url().with("options", "-c TimeZone=America/Lima"));
    Function<LiveSession, String> zone =
        session -> session.lookup("SHOW TimeZone", row -> row.getString(1)).get(0);

    assertThat(inSession(tokyo, zone)).isEqualTo("Asia/Tokyo");
    assertThat(inSession(chosen, zone)).isEqualTo("America/Lima");
  }
}
