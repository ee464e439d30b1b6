package dev.queryarena.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** A loopback server that plays scripted responses in the providers' documented shapes. */
public final class MockProvider implements AutoCloseable {
  /** What a client sent. */
  public record Request(String path, Headers headers, JsonNode body) {}

  private record Response(int status, String body, Map<String, String> headers) {}

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int HANG_UP = -1;

  public final List<Request> requests = new CopyOnWriteArrayList<>();
  private final Queue<Response> script = new ConcurrentLinkedQueue<>();
  private final HttpServer server;

  public MockProvider() throws IOException {
    server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  public MockProvider then(int status, String body) {
    return then(status, body, Map.of());
  }

  public MockProvider then(int status, String body, Map<String, String> headers) {
    script.add(new Response(status, body, headers));
    return this;
  }

  public MockProvider thenHangUp() {
    return then(HANG_UP, "");
  }

  public static String completion(String text, String finishReason) {
    return """
        {"id":"chatcmpl-1","object":"chat.completion","created":1,"model":"mock",
         "choices":[{"index":0,"message":{"role":"assistant","content":%s},"finish_reason":"%s"}],
         "usage":{"prompt_tokens":11,"completion_tokens":7,"total_tokens":18}}"""
        .formatted(json(text), finishReason);
  }

  /** A reply that only calls tools: each by a name and the text of its arguments. */
  public static String toolCalls(String... namesAndArguments) {
    List<Object> calls = new ArrayList<>();
    for (int i = 0; i < namesAndArguments.length; i += 2) {
      Object function = Map.of("name", namesAndArguments[i], "arguments", namesAndArguments[i + 1]);
      calls.add(Map.of("id", "call_" + i / 2, "type", "function", "function", function));
    }
    return completion("", "tool_calls")
        .replace("\"content\":\"\"", "\"content\":null,\"tool_calls\":" + json(calls));
  }

  public static String openAiError(String code, String message) {
    return json(Map.of("error", Map.of("message", message, "type", code, "code", code)));
  }

  public static String anthropicError(String type, String message) {
    return json(Map.of("type", "error", "error", Map.of("type", type, "message", message)));
  }

  private static String json(Object value) {
    return JSON.valueToTree(value).toString();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      requests.add(
          new Request(
              exchange.getRequestURI().getPath(),
              exchange.getRequestHeaders(),
              JSON.readTree(exchange.getRequestBody())));
      Response response = script.remove();
      if (response.status() != HANG_UP) {
        byte[] body = response.body().getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        response.headers().forEach(exchange.getResponseHeaders()::set);
        exchange.sendResponseHeaders(response.status(), body.length);
        exchange.getResponseBody().write(body);
      }
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
