package dev.queryarena.engine.libpq;

import com.google.common.base.Throwables;
import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.ssl.PGjdbcHostnameVerifier;

/**
 * Tries each address of each host in turn. As in libpq, a server that cannot be reached or has the
 * wrong role is passed over, and one that refuses the login ends the search.
 */
public final class Dialer {
  /** Unable to connect, and the server is starting or stopping. */
  private static final Set<String> UNREACHABLE = Set.of("08001", "57P03");

  /** It would print what the failure says anyway. A logger forgets its level unless it is held. */
  private static final Logger VERIFIER_LOG =
      Logger.getLogger(PGjdbcHostnameVerifier.class.getName());

  static {
    VERIFIER_LOG.setLevel(Level.OFF);
  }

  private final ConnectionSettings settings;
  private final Set<String> failures = new LinkedHashSet<>();
  private @Nullable Exception lastFailure;

  private Dialer(ConnectionSettings settings) {
    this.settings = settings;
  }

  public static Connection connect(ConnectionSettings settings) {
    return new Dialer(settings).search();
  }

  private Connection search() {
    for (ServerRole role : ServerRole.wanted(settings)) {
      for (ServerAddress listed : inOrder(ServerAddress.listedIn(settings))) {
        for (ServerAddress server : inOrder(lookUp(listed))) {
          Optional<Connection> connection = attempt(server, role);
          if (connection.isPresent()) {
            return connection.get();
          }
        }
      }
    }
    throw fault();
  }

  private List<ServerAddress> inOrder(List<ServerAddress> servers) {
    List<ServerAddress> ordered = new ArrayList<>(servers);
    if (settings.get(ConnectionKeyword.LOAD_BALANCE_HOSTS).equals("random")) {
      Collections.shuffle(
          ordered, new Random(settings.number(ConnectionKeyword.LOAD_BALANCE_SEED, 0)));
    }
    return ordered;
  }

  private List<ServerAddress> lookUp(ServerAddress server) {
    try {
      return server.lookUp();
    } catch (UnknownHostException e) {
      failures.add(server + ": no such host is known");
      lastFailure = e;
      return List.of();
    }
  }

  private Optional<Connection> attempt(ServerAddress server, ServerRole role) {
    if (server.host().isEmpty() && settings.get(ConnectionKeyword.SSLMODE).equals("verify-full")) {
      throw ConnectionText.refused("sslmode=verify-full needs a host beside hostaddr");
    }
    PasswordFile.Lookup secret = PasswordFile.passwordFor(server, settings);
    try {
      Optional<Connection> connection = keepIf(role, logIn(settings, server, secret.password()));
      if (connection.isEmpty()) {
        failures.add(server + ": target_session_attrs asks for a " + role + " server");
      }
      return connection;
    } catch (SQLException e) {
      if (Throwables.getRootCause(e) instanceof InputException ofAFile) {
        throw ofAFile;
      }
      lastFailure = e;
      boolean unreachable = UNREACHABLE.contains(String.valueOf(e.getSQLState()));
      String reason = String.valueOf((unreachable ? Throwables.getRootCause(e) : e).getMessage());
      if (secret.password().isEmpty() && reason.contains("password")) {
        reason = "the server asks for a password; " + secret.whyNone();
      }
      failures.add(server + ": " + reason);
      if (!unreachable) {
        throw fault();
      }
      return Optional.empty();
    }
  }

  private static Connection logIn(
      ConnectionSettings settings, ServerAddress server, String password) throws SQLException {
    try {
      return Objects.requireNonNull(
          new Driver()
              .connect("jdbc:postgresql://", DriverProperties.of(settings, server, password)));
    } catch (SQLException e) {
      if (!(e.getCause() instanceof SSLException)
          || !settings.get(ConnectionKeyword.SSLMODE).equals("prefer")) {
        throw e;
      }
      // Here libpq goes on without TLS, and the driver gives up.
      try {
        return logIn(settings.with("sslmode", "disable"), server, password);
      } catch (SQLException plain) {
        throw new SQLException(
            e.getMessage() + "; without TLS: " + plain.getMessage(), plain.getSQLState(), plain);
      }
    }
  }

  private Optional<Connection> keepIf(ServerRole role, Connection connection) throws SQLException {
    boolean kept = false;
    try {
      SessionOptions.in(settings).apply(connection);
      kept = role.isPlayedBy(connection);
      return kept ? Optional.of(connection) : Optional.empty();
    } finally {
      if (!kept) {
        connection.close();
      }
    }
  }

  private HarnessFault fault() {
    return new HarnessFault(
        "cannot connect to " + settings + ": " + String.join("; ", failures), lastFailure);
  }
}
