package dev.queryarena.engine.libpq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.queryarena.InputException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;

/** All that a connection needs, so that opening one consults no variable and no default. */
public final class ConnectionSettings {
  private static final Map<ConnectionKeyword, String> FILES_AT_HOME =
      Map.of(
          ConnectionKeyword.PASSFILE, ".pgpass",
          ConnectionKeyword.SSLROOTCERT, ".postgresql/root.crt",
          ConnectionKeyword.SSLCERT, ".postgresql/postgresql.crt",
          ConnectionKeyword.SSLKEY, ".postgresql/postgresql.key");

  private static final Map<String, String> SESSION_VARIABLES =
      new TreeMap<>(Map.of("PGTZ", "timezone", "PGDATESTYLE", "datestyle", "PGGEQO", "geqo"));

  /** Where the driver hands them to the socket factories, which it makes itself. */
  private static final String CARRIER = "queryarena.settings";

  private final Map<String, String> values;

  private ConnectionSettings(Map<String, String> values) {
    this.values = new TreeMap<>(values);
    this.values.values().removeIf(String::isEmpty);
  }

  /** The string comes first, then its service, then the variables, then libpq's defaults. */
  public static ConnectionSettings resolve(
      String text, Function<String, Optional<String>> environment) {
    Function<String, Optional<String>> variables =
        name -> environment.apply(name).filter(value -> !value.isEmpty());
    ConnectionText given = new ConnectionText(text.strip());
    Map<String, String> values = new HashMap<>(given.parameters());
    Optional.ofNullable(values.get("service"))
        .or(() -> variables.apply("PGSERVICE"))
        .filter(service -> !service.isEmpty())
        .ifPresent(service -> ServiceFile.find(service, variables).forEach(values::putIfAbsent));
    addVariables(values, variables);
    values.remove("service");
    // An empty value keeps a variable out, and then stands for the default.
    values.values().removeIf(String::isEmpty);
    variables.apply("HOME").ifPresent(home -> addFiles(values, Path.of(home)));
    addDefaults(values, given.isJdbc());

    ConnectionSettings settings = new ConnectionSettings(values);
    for (Map.Entry<String, String> variable : SESSION_VARIABLES.entrySet()) {
      Optional<String> value = variables.apply(variable.getKey());
      if (value.isPresent() && !value.get().equalsIgnoreCase("default")) {
        settings = settings.with("options", SessionOptions.of(variable.getValue(), value.get()));
      }
    }
    settings.check();
    return settings;
  }

  private static void addVariables(
      Map<String, String> values, Function<String, Optional<String>> variables) {
    for (ConnectionKeyword keyword : ConnectionKeyword.values()) {
      Optional<String> value = keyword.variable().flatMap(variables);
      if (value.isPresent() && values.putIfAbsent(keyword.key(), value.get()) == null) {
        Optional<String> objection = keyword.objection(value.get());
        if (objection.isPresent()) {
          throw new InputException(keyword.variable().orElseThrow() + ": " + objection.get());
        }
      }
    }
    if (variables.apply("PGREQUIRESSL").orElse("").startsWith("1")) {
      values.putIfAbsent("sslmode", "require");
    }
  }

  private static void addFiles(Map<String, String> values, Path home) {
    FILES_AT_HOME.forEach(
        (keyword, file) -> values.putIfAbsent(keyword.key(), home.resolve(file).toString()));
    if (!values.containsKey("sslcrldir")) {
      values.putIfAbsent("sslcrl", home.resolve(".postgresql/root.crl").toString());
    }
  }

  private static void addDefaults(Map<String, String> values, boolean isJdbc) {
    if (isJdbc && !values.containsKey("hostaddr")) {
      values.putIfAbsent("host", "localhost");
    }
    values.putIfAbsent("user", System.getProperty("user.name"));
    values.putIfAbsent("dbname", values.get("user"));
    values.putIfAbsent(
        "sslmode", "system".equals(values.get("sslrootcert")) ? "verify-full" : "prefer");
    values.putIfAbsent(
        "application_name", values.getOrDefault("fallback_application_name", "queryarena"));
    if ("random".equals(values.get("load_balance_hosts"))) {
      values.putIfAbsent("load_balance_seed", "" + ThreadLocalRandom.current().nextInt(1_000_000));
    }
  }

  /** Refuses now what no server could make right. */
  private void check() {
    String mode = get(ConnectionKeyword.SSLMODE);
    if (get(ConnectionKeyword.SSLROOTCERT).equals("system") && !mode.equals("verify-full")) {
      throw ConnectionText.refused("sslrootcert=system needs sslmode=verify-full, not " + mode);
    }
    if (get(ConnectionKeyword.SSLNEGOTIATION).equals("direct")
        && List.of("disable", "allow", "prefer").contains(mode)) {
      throw ConnectionText.refused("sslnegotiation=direct needs sslmode=require, or stronger");
    }
    if (values.containsKey("localSocketAddress")) {
      throw ConnectionText.refused("localSocketAddress is not supported");
    }
    if (has(ConnectionKeyword.REQUIREPEER)
        && ServerAddress.listedIn(this).stream().anyMatch(ServerAddress::isSocket)) {
      throw ConnectionText.refused("requirepeer (PGREQUIREPEER) is not supported");
    }
    ServerAddress.listedIn(this);
    TlsSockets.versions(this);
    DriverProperties.allowedLogins(this);
    ServerRole.wanted(this);
    SessionOptions.in(this);
  }

  /** Sets a parameter of libpq or a property of the driver. {@code options} add up. */
  public ConnectionSettings with(String name, String value) {
    Map<String, String> changed = new HashMap<>(values);
    changed.merge(
        ConnectionText.keyOf(name),
        value,
        (old, given) -> name.equals("options") ? old + " " + given : given);
    return new ConnectionSettings(changed);
  }

  /** Whether PGTZ or the options name the session's time zone. */
  public boolean namesTimeZone() {
    return SessionOptions.in(this).afterLogin().containsKey("timezone");
  }

  /** Empty if it is not set. */
  String get(ConnectionKeyword keyword) {
    return values.getOrDefault(keyword.key(), "");
  }

  boolean has(ConnectionKeyword keyword) {
    return values.containsKey(keyword.key());
  }

  int number(ConnectionKeyword keyword, int otherwise) {
    return has(keyword) ? Math.max(0, Integer.parseInt(get(keyword).strip())) : otherwise;
  }

  /** As in libpq, a file that is not there counts as not given. */
  Optional<Path> existingFile(ConnectionKeyword keyword) {
    return has(keyword)
        ? Optional.of(Path.of(get(keyword))).filter(Files::exists)
        : Optional.empty();
  }

  /** Those that libpq has no name for. */
  Map<String, String> driverProperties() {
    Map<String, String> own = new TreeMap<>(values);
    own.keySet().removeIf(key -> ConnectionKeyword.named(key).isPresent());
    return own;
  }

  void storeIn(Properties properties) {
    values.forEach((key, value) -> properties.setProperty(CARRIER + key, value));
  }

  static ConnectionSettings storedIn(Properties properties) {
    Map<String, String> values = new HashMap<>();
    properties.stringPropertyNames().stream()
        .filter(name -> name.startsWith(CARRIER))
        .forEach(
            name -> values.put(name.substring(CARRIER.length()), properties.getProperty(name)));
    return new ConnectionSettings(values);
  }

  /** A URL that resolves to these very settings where no variable is set. */
  public String urlWithSecrets() {
    return values.entrySet().stream()
        .map(entry -> entry.getKey() + "=" + encode(entry.getValue()))
        .collect(joining("&", "postgresql:///?", ""));
  }

  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  @Override
  public String toString() {
    return "postgresql://%s@%s/%s"
        .formatted(
            get(ConnectionKeyword.USER),
            ServerAddress.listedIn(this).stream().map(ServerAddress::inUrl).collect(joining(",")),
            get(ConnectionKeyword.DBNAME));
  }
}
