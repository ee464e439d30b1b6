package dev.queryarena.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import com.google.common.reflect.Reflection;
import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.datasets.join.JoinDatasets;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.engine.Engines;
import dev.queryarena.io.Json;
import dev.queryarena.schema.Snapshot;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A real server on loopback, over one H2 that all tests share, and a client for it. */
final class TestServer implements AutoCloseable {
  static final String EASY = "easy_select_optimization";
  static final String MEDIUM = "medium_join_optimization";
  static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  static final Supplier<JoinDataset> SHOP =
      Suppliers.memoize(() -> JoinDatasets.load(JoinDatasets.SHOP));

  static final Supplier<Engine> H2 = Suppliers.memoize(Engines::h2);
  private static final Supplier<TestServer> SHARED = Suppliers.memoize(() -> new Builder().start());

  /** Runs before each call on the engine: a test's way to stall it or make it fail. */
  interface Hindrance {
    void beforeEngineCall() throws InterruptedException;
  }

  static final class Builder {
    TaskLibrary tasks = TaskLibrary.builtIn();
    String token;
    List<String> origins = List.of();
    int maxEpisodes = 1000;
    Duration idleTime = Duration.ofMinutes(10);
    int workers = 2;
    int queueSize = 1000;

    TestServer start() {
      return new TestServer(
          tasks,
          new ServerSettings(
              "127.0.0.1",
              0,
              token,
              origins,
              maxEpisodes,
              idleTime,
              workers,
              queueSize,
              Duration.ofMinutes(2)));
    }
  }

  record Reply(int status, JsonNode body, HttpResponse<String> response) {
    String text(String pointer) {
      return body.at(pointer).asText();
    }
  }

  final ArenaServer server;
  volatile Snapshot lastPlannedOn;
  volatile Hindrance hindrance = () -> {};
  volatile boolean engineAvailable = true;

  private TestServer(TaskLibrary tasks, ServerSettings settings) {
    server =
        new ArenaServer(
            settings,
            tasks,
            Map.of("shop", SHOP.get()),
            List.of(EngineKind.H2),
            kind -> borrowedEngine());
  }

  static TestServer shared() {
    return SHARED.get();
  }

  static String reference(String taskId) {
    return TaskLibrary.builtIn().task(taskId, 0).referenceQuery();
  }

  /** Right columns, no rows. */
  static String wrong(String taskId) {
    return "SELECT * FROM (" + reference(taskId).strip().replaceAll(";$", "") + ") q WHERE 1 = 0";
  }

  private Engine borrowedEngine() {
    return Reflection.newProxy(
        Engine.class,
        (proxy, method, arguments) -> {
          if (method.getName().equals("close")) {
            return null;
          }
          if (method.getName().equals("isAvailable")) {
            return engineAvailable;
          }
          hindrance.beforeEngineCall();
          if (List.of("explain", "analyze").contains(method.getName())) {
            lastPlannedOn = (Snapshot) arguments[0];
          }
          try {
            return method.invoke(H2.get(), arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        });
  }

  URI uri(String path) {
    return server.url().resolve(path);
  }

  Reply get(String path, String... headers) {
    return send(request(path, headers));
  }

  /** A string is sent as it is, anything else as JSON. */
  Reply post(String path, Object body, String... headers) {
    return send(request(path, headers).POST(HttpRequest.BodyPublishers.ofString(json(body))));
  }

  static String json(Object body) {
    return body instanceof String text ? text : Json.line(body);
  }

  HttpRequest.Builder request(String path, String... headers) {
    HttpRequest.Builder request = HttpRequest.newBuilder(uri(path));
    return headers.length == 0 ? request : request.headers(headers);
  }

  static Reply send(HttpRequest.Builder request) {
    try {
      HttpResponse<String> response =
          HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
      boolean isJson = response.headers().firstValue("Content-Type").orElse("").contains("json");
      return new Reply(
          response.statusCode(), Json.MAPPER.readTree(isJson ? response.body() : ""), response);
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  TestSocket socket(String path, String... headers) {
    return new TestSocket(URI.create("ws://" + server.url().getAuthority() + path), headers);
  }

  @Override
  public void close() {
    server.close();
  }
}
