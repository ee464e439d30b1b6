package dev.queryarena.engine.libpq;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;

/**
 * What {@code target_session_attrs}, or the driver's {@code targetServerType}, asks of a server.
 */
enum ServerRole {
  ANY(""),
  READ_WRITE("current_setting('transaction_read_only') = 'off'"),
  READ_ONLY("current_setting('transaction_read_only') = 'on'"),
  PRIMARY("NOT pg_is_in_recovery()"),
  STANDBY("pg_is_in_recovery()");

  private final String condition;

  ServerRole(String condition) {
    this.condition = condition;
  }

  /** The best first. */
  static List<ServerRole> wanted(ConnectionSettings settings) {
    String ofDriver = settings.driverProperties().get("targetServerType");
    if (ofDriver != null) {
      return switch (ofDriver) {
        case "any" -> List.of(ANY);
        case "primary", "master" -> List.of(READ_WRITE);
        case "secondary", "slave" -> List.of(READ_ONLY);
        case "preferPrimary" -> List.of(READ_WRITE, ANY);
        case "preferSecondary", "preferSlave" -> List.of(READ_ONLY, ANY);
        default -> throw ConnectionText.refused("targetServerType has an unknown value");
      };
    }
    String attributes = settings.get(ConnectionKeyword.TARGET_SESSION_ATTRS);
    return switch (attributes) {
      case "" -> List.of(ANY);
      case "prefer-standby" -> List.of(STANDBY, ANY);
      default -> List.of(valueOf(attributes.toUpperCase(Locale.ROOT).replace('-', '_')));
    };
  }

  boolean isPlayedBy(Connection connection) throws SQLException {
    if (this == ANY) {
      return true;
    }
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT " + condition)) {
      return row.next() && row.getBoolean(1);
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
