package dev.queryarena.agents.llm;

import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import dev.failsafe.ExecutionContext;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.RetryPolicy;
import dev.langchain4j.http.client.HttpClient;
import dev.langchain4j.http.client.HttpClientBuilder;
import dev.langchain4j.http.client.HttpRequest;
import dev.langchain4j.http.client.SuccessfulHttpResponse;
import dev.langchain4j.http.client.sse.ServerSentEventListener;
import dev.langchain4j.http.client.sse.ServerSentEventParser;
import dev.queryarena.HarnessFault;
import java.io.IOException;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/**
 * Carries LangChain4j's requests and retries them. Its own transport drops the headers of a failed
 * response, and Retry-After with them.
 */
final class ProviderTransport implements HttpClient {
  private static final Duration FIRST_BACKOFF = Duration.ofMillis(500);
  private static final int MAX_DOUBLINGS = 6;

  /** For what is not a model's work. */
  private static final Duration LOOKUP_TIME = Duration.ofSeconds(10);

  static {
    // Java reads this once. As it comes, it drops the proxy's password from a tunnel's request.
    System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
  }

  private final ModelSettings settings;
  private final java.net.http.HttpClient http;
  private final RetryPolicy<ProviderResponse> retries;

  /** The listener hears of each pause before a retry. */
  ProviderTransport(ModelSettings settings, Consumer<Duration> pauses) {
    this.settings = settings;
    var client =
        java.net.http.HttpClient.newBuilder()
            // vLLM's server loses the body of a request that offers an upgrade to HTTP/2.
            .version(java.net.http.HttpClient.Version.HTTP_1_1)
            .connectTimeout(settings.timeout);
    if (settings.proxy != null) {
      client.proxy(ProxySelector.of(settings.proxy.address()));
    }
    http = client.build();
    retries =
        RetryPolicy.<ProviderResponse>builder()
            .handle(IOException.class, TimeoutException.class)
            .handleResultIf(response -> response != null && response.isWorthRetrying())
            .withMaxRetries(settings.maxRetries)
            .withDelayFn(ProviderTransport::pause)
            .onRetryScheduled(event -> pauses.accept(event.getDelay()))
            .build();
  }

  private static Duration pause(ExecutionContext<ProviderResponse> attempts) {
    int doublings = Math.min(attempts.getAttemptCount() - 1, MAX_DOUBLINGS);
    long backoffMillis = FIRST_BACKOFF.toMillis() << doublings;
    // Jitter keeps concurrent requests that failed together from returning together.
    long jitteredMillis = ThreadLocalRandom.current().nextLong(backoffMillis / 2, backoffMillis);
    return Optional.ofNullable(attempts.getLastResult())
        .flatMap(ProviderResponse::retryAfter)
        .orElse(Duration.ofMillis(jitteredMillis));
  }

  @Override
  public SuccessfulHttpResponse execute(HttpRequest request) {
    var post = newRequest(request.url(), request.headers());
    post.POST(BodyPublishers.ofString(request.body()));
    ProviderResponse response = succeed(Failsafe.with(retries), post.build(), settings.timeout);
    return SuccessfulHttpResponse.builder()
        .statusCode(response.status())
        .headers(response.headers().map())
        .body(response.body())
        .build();
  }

  /** The body of a GET, which is not retried. */
  String getOnce(String url, Map<String, List<String>> headers) {
    Duration time = Comparators.min(settings.timeout, LOOKUP_TIME);
    return succeed(Failsafe.none(), newRequest(url, headers).build(), time).body();
  }

  private java.net.http.HttpRequest.Builder newRequest(
      String url, Map<String, List<String>> headers) {
    var request = java.net.http.HttpRequest.newBuilder(URI.create(url));
    headers.forEach((name, values) -> values.forEach(value -> request.header(name, value)));
    Optional.ofNullable(settings.proxy)
        .flatMap(ProviderProxy::credentials)
        .ifPresent(login -> request.header("Proxy-Authorization", login));
    return request;
  }

  private ProviderResponse succeed(
      FailsafeExecutor<ProviderResponse> attempts,
      java.net.http.HttpRequest request,
      Duration time) {
    ProviderResponse response;
    try {
      response = attempts.get(() -> send(request, time));
    } catch (FailsafeException e) {
      Throwable cause = Throwables.getCausalChain(e).get(1);
      String route = settings.proxy == null ? "" : " through " + settings.proxy;
      String why = cause instanceof TimeoutException ? "timed out" : cause.toString();
      throw new HarnessFault("no answer from " + settings + route + ": " + why, cause);
    }
    if (!response.succeeded()) {
      throw response.failure(settings);
    }
    return response;
  }

  /** A request's own timeout ends with the headers, which a gateway sends before the model runs. */
  private ProviderResponse send(java.net.http.HttpRequest request, Duration time) throws Throwable {
    var response = http.sendAsync(request, BodyHandlers.ofString());
    try {
      return ProviderResponse.of(
          response.get(time.toMillis(), TimeUnit.MILLISECONDS), settings.apiKey);
    } catch (ExecutionException e) {
      throw Objects.requireNonNullElse(e.getCause(), e);
    } finally {
      response.cancel(true);
    }
  }

  @Override
  public void execute(
      HttpRequest request, ServerSentEventParser parser, ServerSentEventListener listener) {
    throw new UnsupportedOperationException("replies are never streamed");
  }

  /** LangChain4j asks for a builder, though the settings have already fixed the timeouts. */
  HttpClientBuilder asBuilder() {
    return new HttpClientBuilder() {
      @Override
      public Duration connectTimeout() {
        return settings.timeout;
      }

      @Override
      public HttpClientBuilder connectTimeout(Duration ignored) {
        return this;
      }

      @Override
      public Duration readTimeout() {
        return settings.timeout;
      }

      @Override
      public HttpClientBuilder readTimeout(Duration ignored) {
        return this;
      }

      @Override
      public HttpClient build() {
        return ProviderTransport.this;
      }
    };
  }
}
