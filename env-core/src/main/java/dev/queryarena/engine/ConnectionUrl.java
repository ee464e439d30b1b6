package dev.queryarena.engine;

import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.engine.libpq.ConnectionSettings;
import dev.queryarena.engine.libpq.Dialer;
import java.sql.Connection;
import java.util.Optional;
import java.util.function.Function;

/** Where a PostgreSQL server is and how to log in. Its string form never holds a password. */
public final class ConnectionUrl {
  private final ConnectionSettings settings;

  private ConnectionUrl(ConnectionSettings settings) {
    this.settings = settings;
  }

  /**
   * Reads what a user would give to psql, or a JDBC URL. What it leaves out comes from libpq's
   * variables and files.
   *
   * @throws InputException if it is malformed, or asks for something that cannot be honoured
   */
  public static ConnectionUrl parse(String text) {
    return parse(text, name -> Optional.ofNullable(System.getenv(name)));
  }

  /** With these variables in place of the environment's. */
  public static ConnectionUrl parse(String text, Function<String, Optional<String>> variables) {
    Optional<String> home =
        variables.apply("HOME").or(() -> Optional.of(System.getProperty("user.home")));
    return new ConnectionUrl(
        ConnectionSettings.resolve(
            text, name -> name.equals("HOME") ? home : variables.apply(name)));
  }

  /** For a server of our own, or from {@link #withSecrets}: no variable or default file applies. */
  public static ConnectionUrl exactly(String text) {
    return new ConnectionUrl(ConnectionSettings.resolve(text, name -> Optional.empty()));
  }

  /** A message that may quote a misplaced connection string, without the password in that. */
  public static String hidePasswords(String message) {
    return message
        .replaceAll("(postgres(?:ql)?:/+[^\\s:/]*:)\\S*@", "$1***@")
        .replaceAll("(password=)(?:'(?:[^'\\\\]++|\\\\.)*+'|[^\\s&]*)", "$1***");
  }

  /** The same server and database with another login. */
  public ConnectionUrl as(String user, String password) {
    return with("user", user).with("password", password);
  }

  /** Another database of the same server. */
  public ConnectionUrl withDatabase(String database) {
    return with("dbname", database);
  }

  /** Sets a parameter of libpq or a property of the JDBC driver. {@code options} add up. */
  public ConnectionUrl with(String name, String value) {
    return new ConnectionUrl(settings.with(name, value));
  }

  /**
   * The driver names no prepared statement. A name outlives its transaction, so behind a pooler it
   * would be missing from the next one, and in the way of other clients.
   */
  public ConnectionUrl poolable() {
    return with("prepareThreshold", "0");
  }

  /**
   * Opens a connection.
   *
   * @throws HarnessFault if the server cannot be reached or refuses the login
   * @throws InputException if a certificate or a key that TLS needs cannot be read
   */
  public Connection connect() {
    return Dialer.connect(settings);
  }

  /** Whether the user chose a time zone. If not, the driver gives sessions this machine's. */
  public boolean namesTimeZone() {
    return settings.namesTimeZone();
  }

  /** For a child process, which reads it with {@link #exactly}. Never print it. */
  public String withSecrets() {
    return settings.urlWithSecrets();
  }

  @Override
  public String toString() {
    return settings.toString();
  }
}
