package dev.queryarena.engine.libpq;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.queryarena.InputException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.PGProperty;

/**
 * The parameters that a connection string gives, under libpq's names where it has them and under
 * the JDBC driver's where not. Any piece of a mistyped string may be a password, so no message
 * quotes one.
 */
final class ConnectionText {
  private static final String JDBC = "jdbc:postgresql:";

  /** java.net.URI rejects lists of hosts and underscores, and quotes the password in its errors. */
  private static final Pattern URL =
      Pattern.compile(
          "(?s)postgres(?:ql)?://(?:(?<login>[^/@]*+(?:@[^/?@]*+(?=@))*+)@)?"
              + "(?<hosts>[^/?]*)(?:/(?<dbname>[^?@]*))?(?:\\?(?<query>.*))?");

  private static final Pattern HOST =
      Pattern.compile("(?:\\[(?<ipv6>[^]]+)]|(?<name>[^:\\[]*))(?::(?<port>\\d*))?");

  private static final Pattern PAIR =
      Pattern.compile(
          "(?s)\\G(?<key>\\w+)\\s*=\\s*+"
              + "(?:'(?<quoted>(?:[^'\\\\]++|\\\\.)*+)'|(?!')(?<bare>(?:[^\\s\\\\]++|\\\\.?)*+))\\s*");

  private static final Map<String, ConnectionKeyword> DRIVER_NAMES =
      Map.of(
          "ApplicationName", ConnectionKeyword.APPLICATION_NAME,
          "connectTimeout", ConnectionKeyword.CONNECT_TIMEOUT,
          "channelBinding", ConnectionKeyword.CHANNEL_BINDING,
          "requireAuth", ConnectionKeyword.REQUIRE_AUTH,
          "sslNegotiation", ConnectionKeyword.SSLNEGOTIATION,
          "gssEncMode", ConnectionKeyword.GSSENCMODE,
          "kerberosServerName", ConnectionKeyword.KRBSRVNAME,
          "PGHOST", ConnectionKeyword.HOST,
          "PGPORT", ConnectionKeyword.PORT,
          "PGDBNAME", ConnectionKeyword.DBNAME);

  private final Map<String, String> parameters = new HashMap<>();
  private final boolean isJdbc;
  private boolean afterPassword;

  ConnectionText(String text) {
    isJdbc = text.startsWith(JDBC);
    if (isJdbc) {
      String rest = text.substring(JDBC.length());
      readUrl(
          "postgresql:"
              + (rest.startsWith("//") ? "" : rest.startsWith("/") ? "//" : "///")
              + rest);
    } else if (text.matches("(?s)postgres(ql)?://.*")) {
      readUrl(text);
    } else if (text.matches("[\\p{L}\\w-]+")) {
      put("dbname", text);
    } else {
      readPairs(text);
    }
  }

  Map<String, String> parameters() {
    return parameters;
  }

  boolean isJdbc() {
    return isJdbc;
  }

  /** libpq's name for a property of the driver, if it has one. */
  static String keyOf(String name) {
    ConnectionKeyword keyword = DRIVER_NAMES.get(name);
    return keyword == null ? name : keyword.key();
  }

  private void readPairs(String text) {
    Matcher pair = PAIR.matcher(text);
    int end = 0;
    while (pair.find()) {
      String value = Objects.requireNonNullElse(pair.group("quoted"), pair.group("bare"));
      putNamed(pair.group("key"), value.replaceAll("(?s)\\\\(.?)", "$1"));
      end = pair.end();
    }
    if (end == 0 || end < text.length()) {
      throw malformed();
    }
  }

  private void readUrl(String text) {
    Matcher url = URL.matcher(text);
    String login = url.matches() ? Objects.requireNonNullElse(url.group("login"), "") : null;
    // In host?password=a@b, libpq takes all before the @ for the login, and b for the host.
    if (login == null || login.matches("(?s).*[?&](user|(ssl)?password)=.*")) {
      throw malformed();
    }
    String[] userAndPassword = login.split(":", 2);
    putUnlessEmpty("user", decode(userAndPassword[0], false));
    putUnlessEmpty("password", userAndPassword.length < 2 ? "" : decode(userAndPassword[1], false));
    readHosts(url.group("hosts"));
    putUnlessEmpty("dbname", decode(Objects.requireNonNullElse(url.group("dbname"), ""), isJdbc));
    String query = Objects.requireNonNullElse(url.group("query"), "");
    for (String pair : Splitter.on('&').omitEmptyStrings().split(query)) {
      String[] nameAndValue = (isJdbc && !pair.contains("=") ? pair + "=" : pair).split("=", 2);
      if (nameAndValue.length < 2 || !decode(nameAndValue[0], false).matches("[\\w.-]+")) {
        throw malformed();
      }
      putNamed(decode(nameAndValue[0], false), decode(nameAndValue[1], isJdbc));
    }
  }

  private void readHosts(String list) {
    List<String> hosts = new ArrayList<>();
    List<String> ports = new ArrayList<>();
    for (String address : Splitter.on(',').split(list)) {
      Matcher host = HOST.matcher(address);
      if (!host.matches()) {
        throw malformed();
      }
      hosts.add(decode(Objects.requireNonNullElse(host.group("ipv6"), host.group("name")), false));
      ports.add(Objects.requireNonNullElse(host.group("port"), ""));
    }
    putUnlessEmpty("host", String.join(",", hosts));
    putUnlessEmpty("port", String.join(",", ports));
    if (isJdbc && !list.isEmpty()) {
      // To the driver this is the whole address, which no variable can change.
      parameters.putIfAbsent("port", "");
      parameters.put("hostaddr", "");
    }
  }

  private void putNamed(String name, String value) {
    switch (name) {
      case "requiressl" -> put("sslmode", value.startsWith("1") ? "require" : "prefer");
      case "ssl" -> putSsl(value);
      case "tcpKeepAlive" -> put("keepalives", Boolean.parseBoolean(value) ? "1" : "0");
      case "loadBalanceHosts" ->
          put("load_balance_hosts", Boolean.parseBoolean(value) ? "random" : "disable");
      case "sslmode" -> put(name, value.toLowerCase(Locale.ROOT));
      default -> put(keyOf(name), value);
    }
    afterPassword = name.endsWith("password");
  }

  /** The driver verifies the server for {@code ssl=true}, and libpq does not. */
  private void putSsl(String value) {
    if (isJdbc && (value.isEmpty() || Boolean.parseBoolean(value))) {
      parameters.putIfAbsent("sslmode", "verify-full");
    } else if (value.equals("true")) {
      put("sslmode", "require");
    } else if (!value.equalsIgnoreCase("false")) {
      throw refused("ssl must be true or false");
    }
  }

  private void putUnlessEmpty(String key, String value) {
    if (!value.isEmpty()) {
      put(key, value);
    }
  }

  private void put(String key, String value) {
    ConnectionKeyword keyword = ConnectionKeyword.named(key).orElse(null);
    if (keyword == null && PGProperty.forName(key) == null) {
      throw refused(
          (afterPassword || value.contains("@") ? "what follows the password" : key)
              + " is a parameter of neither libpq nor the JDBC driver");
    }
    String objection = keyword == null ? null : keyword.objection(value).orElse(null);
    if (objection != null) {
      throw refused(objection);
    }
    parameters.put(key, value);
  }

  private static String decode(String text, boolean plusIsBlank) {
    try {
      String decoded = URLDecoder.decode(plusIsBlank ? text : text.replace("+", "%2B"), UTF_8);
      // A zero byte would end the value in the message that opens a session, and begin another.
      if (decoded.indexOf(0) < 0) {
        return decoded;
      }
    } catch (IllegalArgumentException quotesTheText) {
      // Refused below, without this cause.
    }
    throw malformed();
  }

  static InputException refused(String why) {
    return new InputException("in the connection, " + why);
  }

  private static InputException malformed() {
    return new InputException(
        "the connection must read postgresql://user:password@host:port/database?name=value, with"
            + " special characters percent-encoded, or \"host=... dbname=... password='...'\", or"
            + " be a JDBC URL");
  }
}
