package dev.queryarena.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import dev.queryarena.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reading alone. {@code LikePsqlTest} connects. */
class ConnectionUrlTest {
  private static ConnectionUrl parse(String text, String variables) {
    Map<String, String> values =
        Splitter.on(' ').omitEmptyStrings().withKeyValueSeparator('=').split(variables);
    return ConnectionUrl.parse(text, name -> Optional.ofNullable(values.get(name)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgresql://ann:se%2Fc%20r@t+@db_1:5433/shop",
        "postgres://ann@db_1:5433/shop?password=se/c%20r@t+",
        "postgresql://bob@elsewhere/other?host=db_1&port=5433&dbname=shop&user=ann&password=se%2Fc%20r%40t%2B",
        " host = db_1 port=5433\n dbname='shop' user=ann password=se/c\\ r@t+ ",
        "jdbc:postgresql://db_1:5433/shop?user=ann&password=se%2Fc+r%40t%2B",
        "jdbc:postgresql:shop?PGHOST=db_1&PGPORT=5433&user=ann&password=se%2Fc+r%40t%2B"
      })
  void everySpellingGivesOneLoginAndHidesThePassword(String text) {
    ConnectionUrl url = ConnectionUrl.exactly(text);

    assertThat(url).hasToString("postgresql://ann@db_1:5433/shop");
    assertThat(url.withSecrets()).contains("&password=se%2Fc%20r%40t%2B&");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          postgresql://                     | PGHOST=h PGPORT=1 | postgresql://ann@h:1/ann
          shop                              | PGHOST=h          | postgresql://ann@h:5432/shop
          postgresql://a,[::1]:2,b/shop     | PGPORT=1          | postgresql://ann@a:5432,[::1]:2,b:5432/shop
          host=a,b port=2                   | PGDATABASE=shop   | postgresql://ann@a:2,b:2/shop
          postgresql://%2Frun%2Fpg/shop     | PGPORT=1          | postgresql://ann@%2Frun%2Fpg:1/shop
          postgresql://bob@corp:pw@h/shop   | PGPORT=1          | postgresql://bob@corp@h:1/shop
          postgresql://bob:p?w@h/shop       | PGPORT=1          | postgresql://bob@h:1/shop
          jdbc:postgresql://h/shop          | PGPORT=1          | postgresql://ann@h:5432/shop
          jdbc:postgresql:shop              | PGPORT=1          | postgresql://ann@localhost:1/shop
          """)
  void variablesFillWhatTheTextLeavesOut(String text, String variables, String expected) {
    assertThat(parse(text, variables + " PGUSER=ann")).hasToString(expected);
  }

  @Test
  void withNoHostItIsTheLocalSocket() {
    assertThat(ConnectionUrl.exactly("postgresql://ann@/shop").toString())
        .matches("postgresql://ann@%2F(tmp|var%2Frun%2Fpostgresql):5432/shop");
  }

  @Test
  void aChildProcessGetsEverySettingWithoutTheVariables() {
    ConnectionUrl url =
        parse("host=a,b load_balance_hosts=random", "PGPASSWORD=p&w PGTZ=Asia/Tokyo HOME=/home/ann")
            .with("currentSchema", "a b");

    assertThat(ConnectionUrl.exactly(url.withSecrets()).withSecrets())
        .isEqualTo(url.withSecrets())
        .contains("p%26w", "Tokyo", "root.crt", "currentSchema=a%20b", "load_balance_seed");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "mysql://ann:secret@db/shop",
        "ann:secret@db/shop",
        "postgresql://ann:secret%@db/shop",
        "postgresql://ann:secret/shop",
        "postgresql://ann:12/secret@db/shop",
        "postgresql://ann:p@w?secret=x@db/shop",
        "postgresql://ann:secret%00@db/shop",
        "postgresql://db:5432?password=p@secret",
        "postgresql://db/shop&password=secret",
        "postgresql://db/shop?password=p&secret=x",
        "postgresql://db/shop?password=p&secret",
        "jdbc:postgresql://db/shop?user=ann;password=secret",
        "host= password=secret",
        "host=db password=p secret",
        "host=db password='secret",
        "host=db oauth_client_secret=secret"
      })
  void aMistakeNeverEchoesThePassword(String text) {
    assertThatThrownBy(() -> ConnectionUrl.exactly(text))
        .isInstanceOf(InputException.class)
        .satisfies(
            e ->
                assertThat(Throwables.getStackTraceAsString(e)).doesNotContainPattern("\\bsecret"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sslmod=require",
        "sslmode=verify",
        "sslmode=",
        "sslrootcert=system&sslmode=require",
        "sslnegotiation=direct",
        "sslcertmode=require",
        "sslcompression=1",
        "sslkeylogfile=keys",
        "ssl_max_protocol_version=TLSv1.1",
        "client_encoding=LATIN1",
        "replication=database",
        "min_protocol_version=3.2",
        "tcp_user_timeout=100",
        "gssdelegation=1",
        "requirepeer=postgres",
        "require_auth=oauth",
        "require_auth=md5,!gss",
        "require_auth=!password,!md5,!gss,!sspi,!scram-sha-256,!none",
        "oauth_issuer=x",
        "scram_client_key=x",
        "connect_timeout=soon",
        "port=70000",
        "port=1,2",
        "hostaddr=db",
        "targetServerType=nearest"
      })
  void whatCannotBeHonouredIsRefusedByName(String parameters) {
    assertThatThrownBy(() -> ConnectionUrl.exactly("postgresql:///shop?" + parameters))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(parameters.substring(0, parameters.indexOf('=')));
  }

  @ParameterizedTest
  @CsvSource({"PGSSLMODE,on", "PGDATESTYLE,German", "PGCLIENTENCODING,LATIN1", "PGGSSDELEGATION,1"})
  void soIsAVariable(String name, String value) {
    assertThatThrownBy(() -> parse("host=db", name + "=" + value))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(name);
  }

  @ParameterizedTest
  @CsvSource({
    "hots=db, hots is not a parameter",
    "password secret, expected name=value",
    "sslmode=on, sslmode must be",
    "service=other, a service cannot refer",
    "ldap://directory/x, a service cannot refer"
  })
  void aMistakeInAServiceNamesItsLine(String line, String cause, @TempDir Path folder)
      throws IOException {
    Path file = Files.writeString(folder.resolve("services"), "[other]\nunread\n[shop]\n" + line);

    assertThatThrownBy(() -> parse("service=shop", "PGSERVICEFILE=" + file))
        .hasMessageStartingWith(file + ":4: " + cause)
        .hasMessageNotContaining("secret");
  }
}
