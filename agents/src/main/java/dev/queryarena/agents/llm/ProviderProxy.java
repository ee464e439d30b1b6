package dev.queryarena.agents.llm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.google.common.primitives.Ints;
import dev.queryarena.InputException;
import java.math.BigInteger;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The proxy that HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and NO_PROXY choose for an address, by curl's
 * rules. Java itself reads none of them. Not a record, so that nothing prints the password.
 */
final class ProviderProxy {
  final String variable;
  private final URI url;

  private ProviderProxy(String variable, String value) {
    this.variable = variable;
    url =
        parse(value.contains("://") ? value : "http://" + value)
            .filter(uri -> "http".equalsIgnoreCase(uri.getScheme()) && uri.getHost() != null)
            .filter(uri -> uri.getPort() <= 65_535)
            .orElseThrow(
                () ->
                    new InputException(
                        variable
                            + " must look like http://[user:password@]host:port, since Java has no"
                            + " other kind of proxy; to go without it, put the provider in NO_PROXY"));
  }

  static Optional<ProviderProxy> of(URI target, ProviderVariables variables) {
    String scheme = target.getScheme().toLowerCase(Locale.ROOT);
    HostAndPort server =
        HostAndPort.fromString(target.getAuthority().toLowerCase(Locale.ROOT))
            .withDefaultPort(scheme.equals("https") ? 443 : 80);
    boolean exempt =
        spellings("no_proxy")
            .flatMap(name -> variables.get(name).stream())
            .limit(1)
            .flatMap(Splitter.on(CharMatcher.anyOf(", ")).omitEmptyStrings()::splitToStream)
            .anyMatch(entry -> covers(entry.toLowerCase(Locale.ROOT), server));
    // Unlike curl: a proxy could read the key, and its own loopback is not where the model is.
    if (exempt || (scheme.equals("http") && isLoopback(server.getHost()))) {
      return Optional.empty();
    }
    return Stream.of(scheme + "_proxy", "all_proxy")
        .flatMap(ProviderProxy::spellings)
        .filter(name -> variables.get(name).isPresent())
        .findFirst()
        .map(name -> new ProviderProxy(name, variables.get(name).orElseThrow()));
  }

  InetSocketAddress address() {
    return new InetSocketAddress(url.getHost(), url.getPort() < 0 ? 80 : url.getPort());
  }

  /** The value of Proxy-Authorization. */
  Optional<String> credentials() {
    return Optional.ofNullable(url.getUserInfo())
        .map(login -> login.contains(":") ? login : login + ":")
        .map(login -> "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
  }

  private static Stream<String> spellings(String name) {
    return Stream.of(name, name.toUpperCase(Locale.ROOT));
  }

  /** An entry is {@code *}, a network, or a domain or address that may have a port. */
  private static boolean covers(String entry, HostAndPort server) {
    if (entry.contains("/")) {
      return isInNetwork(server.getHost(), Splitter.on('/').splitToList(entry));
    }
    HostAndPort named;
    try {
      named = HostAndPort.fromString(entry);
    } catch (IllegalArgumentException meantForAnotherProgram) {
      return false;
    }
    String domain = CharMatcher.anyOf("*.").trimFrom(named.getHost());
    return entry.equals("*")
        || (named.getPortOrDefault(server.getPort()) == server.getPort()
            && ("." + server.getHost()).endsWith("." + domain));
  }

  private static boolean isInNetwork(String host, List<String> network) {
    int prefixBits = Objects.requireNonNullElse(Ints.tryParse(network.get(1)), -1);
    if (prefixBits < 0
        || !InetAddresses.isInetAddress(host)
        || !InetAddresses.isInetAddress(network.get(0))) {
      return false;
    }
    byte[] own = InetAddresses.forString(host).getAddress();
    byte[] base = InetAddresses.forString(network.get(0)).getAddress();
    return own.length == base.length
        && new BigInteger(1, own).xor(new BigInteger(1, base)).bitLength()
            <= own.length * Byte.SIZE - prefixBits;
  }

  private static boolean isLoopback(String host) {
    return host.equals("localhost")
        || (InetAddresses.isInetAddress(host) && InetAddresses.forString(host).isLoopbackAddress());
  }

  private static Optional<URI> parse(String text) {
    try {
      return Optional.of(new URI(text));
    } catch (URISyntaxException quotesThePassword) {
      return Optional.empty();
    }
  }

  @Override
  public String toString() {
    return "the proxy in " + variable;
  }
}
