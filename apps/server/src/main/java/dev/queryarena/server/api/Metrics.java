package dev.queryarena.server.api;

import dev.queryarena.engine.EngineKind;
import dev.queryarena.env.rewrite.Verdict;
import io.javalin.http.Context;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** What Prometheus reads at {@code /metrics}. No label holds a client's text. */
public final class Metrics {
  private final PrometheusRegistry registry = new PrometheusRegistry();

  private final Counter requests =
      Counter.builder()
          .name("queryarena_requests")
          .help("Requests and WebSocket messages answered")
          .labelNames("route", "outcome")
          .withoutExemplars()
          .register(registry);

  private final Histogram grades =
      Histogram.builder()
          .name("queryarena_grade_seconds")
          .help("Time spent on a grade, without its wait in the queue")
          .labelNames("engine", "verdict")
          .classicOnly()
          .withoutExemplars()
          .register(registry);

  public Metrics() {
    Runtime jvm = Runtime.getRuntime();
    gauge(
        "heap_used_bytes",
        "Heap in use, garbage included",
        () -> (double) (jvm.totalMemory() - jvm.freeMemory()));
  }

  public void gauge(String name, String help, DoubleSupplier value) {
    GaugeWithCallback.builder()
        .name("queryarena_" + name)
        .help(help)
        .callback(reading -> reading.call(value.getAsDouble()))
        .register(registry);
  }

  public void answered(String route, @Nullable ApiError error) {
    requests.labelValues(route, error == null ? "ok" : error.reason.label()).inc();
  }

  public void graded(EngineKind engine, Verdict verdict, long nanos) {
    grades.labelValues(engine.toString(), verdict.toString()).observe(nanos / 1e9);
  }

  public void scrape(Context context) throws IOException {
    PrometheusTextFormatWriter writer = PrometheusTextFormatWriter.create();
    writer.write(context.contentType(writer.getContentType()).outputStream(), registry.scrape());
  }
}
