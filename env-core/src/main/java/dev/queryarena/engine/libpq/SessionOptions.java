package dev.queryarena.engine.libpq;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The {@code options} of a connection. The driver sends a time zone and a date style of its own,
 * which the server prefers to those in the options, so these two are set after the login. PgBouncer
 * keeps both for each client.
 *
 * @param atLogin all the other options
 */
record SessionOptions(String atLogin, Map<String, String> afterLogin) {
  private static final String WORD = "(?:[^\\s\\\\]++|\\\\.?)";
  private static final Pattern OPTION =
      Pattern.compile(
          "(?is)(?:-c\\s*|--)(?<name>timezone|datestyle)=(?<value>" + WORD + "*+)|" + WORD + "++");

  static String of(String setting, String value) {
    return "-c " + setting + "=" + value.replaceAll("[\\s\\\\]", "\\\\$0");
  }

  static SessionOptions in(ConnectionSettings settings) {
    StringBuilder atLogin = new StringBuilder();
    Map<String, String> afterLogin = new TreeMap<>();
    for (Matcher option = OPTION.matcher(settings.get(ConnectionKeyword.OPTIONS));
        option.find(); ) {
      if (option.group("name") == null) {
        atLogin.append(atLogin.isEmpty() ? "" : " ").append(option.group());
      } else {
        afterLogin.put(
            option.group("name").toLowerCase(Locale.ROOT),
            option.group("value").replaceAll("(?s)\\\\(.?)", "$1"));
      }
    }
    if (afterLogin.getOrDefault("datestyle", "").matches("(?is).*(sql|postgres|german).*")) {
      throw ConnectionText.refused("DateStyle (PGDATESTYLE) must be ISO, with any order of fields");
    }
    return new SessionOptions(atLogin.toString(), afterLogin);
  }

  void apply(Connection connection) throws SQLException {
    for (Map.Entry<String, String> setting : afterLogin.entrySet()) {
      try (PreparedStatement set = connection.prepareStatement("SELECT set_config(?, ?, false)")) {
        set.setString(1, setting.getKey());
        set.setString(2, setting.getValue());
        set.execute();
      }
    }
  }
}
