package dev.queryarena.engine.libpq;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Every parameter of libpq 18, with its variable and the values that can be honoured here. */
enum ConnectionKeyword {
  HOST("PGHOST"),
  HOSTADDR("PGHOSTADDR"),
  PORT("PGPORT", new Values("\\s*\\d{0,5}\\s*(,\\s*\\d{0,5}\\s*)*", "a list of port numbers")),
  DBNAME("PGDATABASE"),
  USER("PGUSER"),
  PASSWORD("PGPASSWORD"),
  PASSFILE("PGPASSFILE"),
  SERVICE("PGSERVICE"),
  OPTIONS("PGOPTIONS"),
  APPLICATION_NAME("PGAPPNAME"),
  FALLBACK_APPLICATION_NAME(null),
  CLIENT_ENCODING("PGCLIENTENCODING", new Values("(?i)utf[-_]?8|unicode|auto|", "UTF8 or auto")),
  REPLICATION(null, new Values("(?i)0|off|false|no|", "off")),
  MIN_PROTOCOL_VERSION("PGMINPROTOCOLVERSION", Values.of("3.0")),
  MAX_PROTOCOL_VERSION("PGMAXPROTOCOLVERSION", Values.of("3.0", "3.2", "latest")),

  CONNECT_TIMEOUT("PGCONNECT_TIMEOUT", Values.NUMBER),
  KEEPALIVES(null, Values.NUMBER),
  KEEPALIVES_IDLE(null, Values.NUMBER),
  KEEPALIVES_INTERVAL(null, Values.NUMBER),
  KEEPALIVES_COUNT(null, Values.NUMBER),
  TCP_USER_TIMEOUT(null, Values.of("0")),
  TARGET_SESSION_ATTRS(
      "PGTARGETSESSIONATTRS",
      Values.of("any", "read-write", "read-only", "primary", "standby", "prefer-standby")),
  LOAD_BALANCE_HOSTS("PGLOADBALANCEHOSTS", Values.of("disable", "random")),

  SSLMODE(
      "PGSSLMODE", Values.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full")),
  SSLNEGOTIATION("PGSSLNEGOTIATION", Values.of("postgres", "direct")),
  SSLROOTCERT("PGSSLROOTCERT"),
  SSLCRL("PGSSLCRL"),
  SSLCRLDIR("PGSSLCRLDIR"),
  SSLCERT("PGSSLCERT"),
  SSLKEY("PGSSLKEY"),
  SSLPASSWORD(null),
  SSLCERTMODE("PGSSLCERTMODE", Values.of("disable", "allow")),
  SSLSNI("PGSSLSNI", Values.of("0", "1")),
  SSLCOMPRESSION("PGSSLCOMPRESSION", Values.of("0")),
  SSL_MIN_PROTOCOL_VERSION("PGSSLMINPROTOCOLVERSION", Values.TLS_VERSION),
  SSL_MAX_PROTOCOL_VERSION("PGSSLMAXPROTOCOLVERSION", Values.TLS_VERSION),
  SSLKEYLOGFILE(null, Values.NONE),

  CHANNEL_BINDING("PGCHANNELBINDING", Values.of("disable", "prefer", "require")),
  REQUIRE_AUTH("PGREQUIREAUTH"),
  REQUIREPEER("PGREQUIREPEER"),
  GSSENCMODE("PGGSSENCMODE", Values.of("disable", "allow", "prefer", "require")),
  KRBSRVNAME("PGKRBSRVNAME"),
  GSSLIB("PGGSSLIB"),
  GSSDELEGATION("PGGSSDELEGATION", Values.of("0")),
  SCRAM_CLIENT_KEY(null, Values.NONE),
  SCRAM_SERVER_KEY(null, Values.NONE),
  OAUTH_ISSUER(null, Values.NONE),
  OAUTH_CLIENT_ID(null, Values.NONE),
  OAUTH_CLIENT_SECRET(null, Values.NONE),
  OAUTH_SCOPE(null, Values.NONE),

  // Where OpenSSL finds the authorities that sslrootcert=system stands for.
  SSL_CERT_FILE("SSL_CERT_FILE"),
  SSL_CERT_DIR("SSL_CERT_DIR"),

  /** Our own. It fixes the random order of hosts, since a run's connections share its tables. */
  LOAD_BALANCE_SEED(null, Values.NUMBER);

  private record Values(String pattern, String inWords) {
    static final Values ANY = new Values("(?s).*", "");
    static final Values NONE = new Values("", "left out, since QueryArena does not support it");
    static final Values NUMBER = new Values("\\s*[-+]?\\d{1,6}\\s*", "a whole number");
    static final Values TLS_VERSION = new Values("(?i)(TLSv1(\\.[123])?)?", "TLSv1 to TLSv1.3");

    static Values of(String... values) {
      return new Values(
          String.join("|", Arrays.stream(values).map(Pattern::quote).toList()),
          String.join(" or ", values));
    }
  }

  private final @Nullable String variable;
  private final String pattern;
  private final String expected;

  ConnectionKeyword(@Nullable String variable) {
    this(variable, Values.ANY);
  }

  ConnectionKeyword(@Nullable String variable, Values values) {
    this.variable = variable;
    this.pattern = values.pattern();
    this.expected = values.inWords();
  }

  static Optional<ConnectionKeyword> named(String key) {
    return Arrays.stream(values()).filter(keyword -> keyword.key().equals(key)).findFirst();
  }

  String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  Optional<String> variable() {
    return Optional.ofNullable(variable);
  }

  /** What is wrong with the value, in words that never repeat it. */
  Optional<String> objection(String value) {
    if (!value.matches(pattern)) {
      return Optional.of(key() + " must be " + expected);
    }
    // After a wrong separator or an empty value, messages would show it as part of a name.
    boolean mayHoldSecrets = this == PASSWORD || this == SSLPASSWORD || this == OPTIONS;
    if (!mayHoldSecrets && value.toLowerCase(Locale.ROOT).contains("password=")) {
      return Optional.of("the value of " + key() + " runs on into the password");
    }
    return Optional.empty();
  }
}
