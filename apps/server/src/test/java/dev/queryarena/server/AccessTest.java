package dev.queryarena.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.WebSocketHandshakeException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class AccessTest {
  private static final String OTHER_SITE = "https://other.example";

  private static void assertNoSocket(TestServer server, int status, String... headers) {
    assertThatThrownBy(() -> server.socket("/ws", headers))
        .cause()
        .isInstanceOfSatisfying(
            WebSocketHandshakeException.class,
            refusal -> assertThat(refusal.getResponse().statusCode()).isEqualTo(status));
  }

  @Test
  void tokenGuardsAllButHealthAndPages() {
    TestServer.Builder settings = new TestServer.Builder();
    settings.token = "s3cret";
    try (TestServer server = settings.start()) {
      for (String path :
          List.of(
              "/health",
              "/joins/health",
              "/",
              "/playground.js",
              "/shared/elements.js",
              "/codemirror/lib/codemirror.js",
              "/docs",
              "/swagger/swagger-ui.css",
              "/openapi.json")) {
        assertThat(server.get(path).status()).as(path).isEqualTo(200);
      }
      for (String path :
          List.of("/tasks", "/state", "/metrics", "/joins/tasks", "/queryarena/splits")) {
        assertThat(server.get(path).status()).as(path).isEqualTo(401);
        assertThat(server.get(path, "Authorization", "Bearer s3cre").status()).isEqualTo(401);
        assertThat(server.get(path, "Authorization", "Bearer s3cret").status()).isEqualTo(200);
      }
      assertThat(server.post("/mcp", "{}", "Authorization", "Basic ???").status()).isEqualTo(401);
      assertNoSocket(server, 401);
      assertThat(server.get("/web").response().headers().firstValue("Location")).hasValue("/");

      String basic = "Basic " + Base64.getEncoder().encodeToString("anyone:s3cret".getBytes(UTF_8));
      try (TestSocket socket = server.socket("/ws", "Authorization", basic)) {
        assertThat(socket.ask("state", Map.of()).has("step_count")).isTrue();
      }
    }
  }

  @Test
  void otherSitesAreRefusedByDefault() throws IOException {
    TestServer server = TestServer.shared();

    assertThat(server.post("/reset", "{}", "Origin", OTHER_SITE).status()).isEqualTo(403);
    assertThat(server.post("/reset", "{}", "Origin", "null").status()).isEqualTo(403);
    assertThat(server.post("/reset", "{}", "Origin", server.server.url().toString()).status())
        .isEqualTo(200);
    assertNoSocket(server, 403, "Origin", OTHER_SITE);
    assertThat(getWithHost(server, "other.example")).startsWith("HTTP/1.1 403");
    assertThat(getWithHost(server, "localhost:7860")).startsWith("HTTP/1.1 200");
    assertThat(getWithHost(server, "[::1]:7860")).startsWith("HTTP/1.1 200");
  }

  @Test
  void anAllowedSiteGetsCors() throws IOException {
    TestServer.Builder settings = new TestServer.Builder();
    settings.origins = List.of(OTHER_SITE + "/");
    try (TestServer server = settings.start()) {
      var preflight =
          server
              .request("/reset", "Origin", OTHER_SITE, "Access-Control-Request-Method", "POST")
              .method("OPTIONS", HttpRequest.BodyPublishers.noBody());

      for (TestServer.Reply reply :
          List.of(TestServer.send(preflight), server.post("/reset", "{}", "Origin", OTHER_SITE))) {
        assertThat(reply.status()).isEqualTo(200);
        assertThat(reply.response().headers().firstValue("Access-Control-Allow-Origin"))
            .hasValue(OTHER_SITE);
      }
      assertThat(server.post("/reset", "{}", "Origin", "https://third.example").status())
          .isIn(400, 403);
      assertThat(getWithHost(server, "other.example")).startsWith("HTTP/1.1 200");
    }
  }

  /** The JDK's client will not set this header. */
  private static String getWithHost(TestServer server, String host) throws IOException {
    URI url = server.server.url();
    try (Socket socket = new Socket(url.getHost(), url.getPort())) {
      socket
          .getOutputStream()
          .write(
              ("GET /state HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n")
                  .getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
