package dev.queryarena.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.BaseEncoding;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.queryarena.InputException;
import dev.queryarena.server.api.ApiError;
import dev.queryarena.server.api.ApiError.Reason;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.Header;
import io.javalin.security.RouteRole;
import java.net.URI;
import java.net.URISyntaxException;
import java.security.MessageDigest;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Who may call the server: the token's holders, and pages of its own or an allowed origin. */
final class Access {
  /** Marks what needs no token: it tells nothing of tasks or episodes. */
  enum Role implements RouteRole {
    OPEN
  }

  private final @Nullable String token;
  private final List<URI> allowedOrigins;
  private final boolean onLoopback;

  Access(ServerSettings settings, boolean onLoopback) {
    this.token = settings.token();
    this.onLoopback = onLoopback;
    this.allowedOrigins =
        settings.allowedOrigins().stream()
            .map(
                text ->
                    origin(text)
                        .orElseThrow(
                            () ->
                                new InputException(
                                    "--allow-origin takes the form https://host[:port], not '"
                                        + text
                                        + "'")))
            .toList();
  }

  void guard(JavalinConfig config) {
    config.routes.beforeMatched(
        context -> {
          if (!context.routeRoles().contains(Role.OPEN)
              && !context.method().equals(HandlerType.OPTIONS)) {
            check(context);
          }
        });
    config.routes.wsBeforeUpgrade(this::check);
    if (!allowedOrigins.isEmpty()) {
      config.bundledPlugins.enableCors(
          cors ->
              cors.addRule(
                  rule -> {
                    allowedOrigins.forEach(site -> rule.allowHost(site.toString()));
                    rule.exposeHeader(Header.RETRY_AFTER);
                  }));
    }
  }

  private void check(Context context) {
    checkOrigin(context);
    checkToken(context);
  }

  /** Browsers send a form or open a WebSocket without asking first, so CORS alone is not enough. */
  private void checkOrigin(Context context) {
    String host =
        Objects.requireNonNullElse(context.header(Header.HOST), "").toLowerCase(Locale.ROOT);
    String from = context.header(Header.ORIGIN);
    if (from != null
        && origin(from)
            .filter(site -> host.equals(site.getAuthority()) || allowedOrigins.contains(site))
            .isEmpty()) {
      throw new ApiError(
          Reason.FORBIDDEN, "pages of other sites may not call this server; see --allow-origin");
    }
    // A site can point its own name at 127.0.0.1, which makes its pages look like ours.
    if (onLoopback
        && token == null
        && !isLoopback(host)
        && allowedOrigins.stream().noneMatch(site -> host.equals(site.getAuthority()))) {
      throw new ApiError(
          Reason.FORBIDDEN,
          "this server answers to localhost only; behind a proxy, name its address with --allow-origin");
    }
  }

  /** OpenEnv's client cannot set a header, but it sends a URL's password as Basic credentials. */
  private void checkToken(Context context) {
    if (token == null) {
      return;
    }
    String offered =
        credential(Objects.requireNonNullElse(context.header(Header.AUTHORIZATION), ""));
    if (!MessageDigest.isEqual(offered.getBytes(UTF_8), token.getBytes(UTF_8))) {
      throw new ApiError(
          Reason.UNAUTHORIZED, "send the server's token as 'Authorization: Bearer TOKEN'");
    }
  }

  private static String credential(String authorization) {
    int space = authorization.indexOf(' ');
    String value = authorization.substring(space + 1).strip();
    return switch (authorization.substring(0, space + 1).toLowerCase(Locale.ROOT)) {
      case "bearer " -> value;
      case "basic " -> password(value);
      default -> "";
    };
  }

  private static String password(String basic) {
    if (!BaseEncoding.base64().canDecode(basic)) {
      return "";
    }
    String userAndPassword = new String(BaseEncoding.base64().decode(basic), UTF_8);
    return userAndPassword.substring(userAndPassword.indexOf(':') + 1);
  }

  private static boolean isLoopback(String hostHeader) {
    String name = hostHeader.isEmpty() ? "localhost" : HostAndPort.fromString(hostHeader).getHost();
    return name.equals("localhost")
        || (InetAddresses.isInetAddress(name) && InetAddresses.forString(name).isLoopbackAddress());
  }

  private static Optional<URI> origin(String text) {
    try {
      URI uri = new URI(text.toLowerCase(Locale.ROOT));
      return uri.getScheme() == null || uri.getHost() == null
          ? Optional.empty()
          : Optional.of(
              new URI(uri.getScheme(), null, uri.getHost(), uri.getPort(), null, null, null));
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
  }
}
