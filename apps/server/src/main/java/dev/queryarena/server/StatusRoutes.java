package dev.queryarena.server;

import com.google.common.collect.ImmutableMap;
import dev.queryarena.io.Json;
import dev.queryarena.server.api.Api;
import dev.queryarena.server.grading.Sandbox;
import io.javalin.http.Context;
import java.util.Map;
import java.util.Set;

/** What the server says of itself, under each game's path. */
record StatusRoutes(ServerSettings settings, Intake intake, Sandbox sandbox, Set<String> datasets) {
  void register(HttpTransport transport) {
    Api api = transport.api();
    transport.routes().get(api.path() + "/health", this::health, Access.Role.OPEN);
    transport
        .routes()
        .get(
            api.path() + "/openapi.json",
            context -> context.contentType("application/json").result(Json.line(api.openApi())),
            Access.Role.OPEN);
    transport.now("GET", "/metadata", call -> metadata(api));
  }

  private void health(Context context) {
    boolean healthy = !intake.draining() && sandbox.enginesAreAvailable();
    HttpTransport.write(
        context.status(healthy ? 200 : 503), Map.of("status", healthy ? "healthy" : "unhealthy"));
  }

  private Map<String, Object> metadata(Api api) {
    return ImmutableMap.of(
        "name", api.name(),
        "description", api.summary(),
        "version", api.version(),
        "engines", sandbox.engineKinds(),
        "datasets", datasets,
        "limits",
            ImmutableMap.of(
                "body_bytes", ServerSettings.BODY_BYTES,
                "batch_size", api.schema("Batch").get("maxItems"),
                "episodes", settings.maxEpisodes(),
                "idle_seconds", settings.idleTime().toSeconds(),
                "reply_seconds", settings.replyTime().toSeconds(),
                "workers", settings.workers(),
                "queue", settings.queueSize()));
  }
}
