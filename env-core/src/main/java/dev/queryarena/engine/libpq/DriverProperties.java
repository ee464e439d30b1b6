package dev.queryarena.engine.libpq;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.postgresql.PGProperty;

/** What the JDBC driver is told for one attempt on one server. */
final class DriverProperties {
  private static final Map<ConnectionKeyword, PGProperty> SAME_MEANING =
      Map.of(
          ConnectionKeyword.USER, PGProperty.USER,
          ConnectionKeyword.DBNAME, PGProperty.PG_DBNAME,
          ConnectionKeyword.APPLICATION_NAME, PGProperty.APPLICATION_NAME,
          ConnectionKeyword.SSLMODE, PGProperty.SSL_MODE,
          ConnectionKeyword.SSLNEGOTIATION, PGProperty.SSL_NEGOTIATION,
          ConnectionKeyword.CHANNEL_BINDING, PGProperty.CHANNEL_BINDING,
          ConnectionKeyword.GSSENCMODE, PGProperty.GSS_ENC_MODE,
          ConnectionKeyword.KRBSRVNAME, PGProperty.KERBEROS_SERVER_NAME,
          ConnectionKeyword.GSSLIB, PGProperty.GSS_LIB);

  private static final List<String> LOGINS =
      List.of("password", "md5", "gss", "sspi", "scram-sha-256", "none", "oauth");

  private DriverProperties() {}

  static Properties of(ConnectionSettings settings, ServerAddress server, String password) {
    Properties properties = new Properties();
    SAME_MEANING.forEach(
        (keyword, property) -> {
          if (settings.has(keyword)) {
            property.set(properties, settings.get(keyword));
          }
        });
    PGProperty.PG_HOST.set(properties, nameToVerify(server));
    PGProperty.PG_PORT.set(properties, server.port());
    // Even an empty one keeps the driver from reading a password file in its own way.
    PGProperty.PASSWORD.set(properties, password);
    PGProperty.TCP_KEEP_ALIVE.set(properties, settings.number(ConnectionKeyword.KEEPALIVES, 1) > 0);
    // The application's name then goes with the login, and not in a SET after it.
    PGProperty.ASSUME_MIN_SERVER_VERSION.set(properties, "9.4");
    String options = SessionOptions.in(settings).atLogin();
    if (!options.isEmpty()) {
      PGProperty.OPTIONS.set(properties, options);
    }
    if (settings.has(ConnectionKeyword.REQUIRE_AUTH)) {
      PGProperty.REQUIRE_AUTH.set(properties, String.join(",", allowedLogins(settings)));
    }
    if (settings.has(ConnectionKeyword.CONNECT_TIMEOUT)) {
      int seconds = settings.number(ConnectionKeyword.CONNECT_TIMEOUT, 0);
      PGProperty.CONNECT_TIMEOUT.set(properties, seconds);
      PGProperty.LOGIN_TIMEOUT.set(properties, seconds);
      // With a limit of its own, the driver would turn to plain text when TLS is slow to answer.
      PGProperty.SSL_RESPONSE_TIMEOUT.set(properties, 0);
    }
    if (server.isSocket()) {
      PGProperty.SSL_MODE.set(properties, "disable");
      if (!settings.get(ConnectionKeyword.GSSENCMODE).equals("require")) {
        PGProperty.GSS_ENC_MODE.set(properties, "disable");
      }
    }
    PGProperty.SOCKET_FACTORY.set(properties, ServerSockets.class.getName());
    PGProperty.SSL_FACTORY.set(properties, TlsSockets.class.getName());
    settings
        .with("host", server.host())
        .with("hostaddr", server.ip())
        .with("port", Integer.toString(server.port()))
        .storeIn(properties);
    properties.putAll(settings.driverProperties());
    properties.remove(PGProperty.TARGET_SERVER_TYPE.getName());
    return properties;
  }

  /** The driver compares it, as text, with the names in the server's certificate. */
  private static String nameToVerify(ServerAddress server) {
    String name = server.name();
    if (server.isSocket()) {
      return "localhost";
    }
    return InetAddresses.isInetAddress(name) && name.contains(":")
        ? "[" + InetAddresses.forString(name).getHostAddress() + "]"
        : name;
  }

  /** Spelled out, since the driver allows every method where all of them are forbidden. */
  static List<String> allowedLogins(ConnectionSettings settings) {
    String list = settings.get(ConnectionKeyword.REQUIRE_AUTH);
    if (list.isEmpty()) {
      return LOGINS;
    }
    String negation = list.startsWith("!") ? "!" : "";
    List<String> items = Splitter.on(',').trimResults().splitToList(list);
    List<String> named = LOGINS.stream().filter(login -> items.contains(negation + login)).toList();
    if (named.size() != items.size()) {
      throw ConnectionText.refused(
          "require_auth must list some of " + LOGINS + " once, all with a ! or none");
    }
    List<String> allowed = new ArrayList<>(LOGINS);
    allowed.removeIf(login -> named.contains(login) != negation.isEmpty() || login.equals("oauth"));
    if (allowed.isEmpty()) {
      throw ConnectionText.refused(
          "require_auth leaves no method but oauth, which is not supported");
    }
    return allowed;
  }
}
