package dev.queryarena.server.load;

import com.google.common.net.InetAddresses;
import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.env.rewrite.Verdict;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A bounded, closed-loop load for a server on this machine. All clients connect first and stay
 * connected to the end. A client stops at its first refusal or wrong reply.
 */
public final class LoadGenerator {
  private static final int MOST_CLIENTS = 10_000;
  private static final Duration LONGEST_ROUND = Duration.ofMinutes(5);

  /** As long as OpenEnv's own client waits. */
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  // Replies are handled on the thread that reads them, which leaves more of the CPU to the server.
  private final HttpClient http =
      HttpClient.newBuilder().executor(Runnable::run).proxy(HttpClient.Builder.NO_PROXY).build();
  private final int clients;
  private final Duration length;
  private final @Nullable String token;

  public LoadGenerator(int clients, Duration length, @Nullable String token) {
    if (clients < 1 || clients > MOST_CLIENTS) {
      throw new InputException("--clients must be from 1 to " + MOST_CLIENTS + ", not " + clients);
    }
    if (length.toMillis() < 1 || length.compareTo(LONGEST_ROUND) > 0) {
      throw new InputException("--seconds must be from 1 to " + LONGEST_ROUND.toSeconds());
    }
    this.clients = clients;
    this.length = length;
    this.token = token;
  }

  /**
   * Rewrite episodes.
   *
   * @param runawayEvery one client in so many sends only queries that never end; 0 for none
   */
  public Round rewrites(URI server, List<RewriteTask> tasks, EngineKind engine, int runawayEvery) {
    Rewrites rewrites = new Rewrites(tasks);
    return talk(
        "server",
        socket(server, "/ws"),
        token,
        client ->
            new RewriteConversation(
                rewrites, engine, runawayEvery > 0 && (client + 1) % runawayEvery == 0));
  }

  public Round joins(URI server, String dataset) {
    return talk(
        "server",
        socket(server, "/joins/ws"),
        token,
        client -> new JoinConversation(client, dataset));
  }

  /** Empty steps, for another OpenEnv server. It is not sent the token. */
  public Round emptySteps(URI server) {
    return talk("baseline", socket(server, "/ws"), null, client -> new EmptyConversation());
  }

  /** The submissions of {@link #rewrites}, graded with no server in between. */
  public Round inProcess(Grader grader, List<RewriteTask> tasks, int threads) {
    Rewrites rewrites = new Rewrites(tasks);
    RoundCounts tally = new RoundCounts();
    long end = System.nanoTime() + length.toNanos();
    Runnable gradeUntilEnd =
        () -> {
          while (System.nanoTime() < end) {
            Rewrites.Submission next = rewrites.next();
            long start = System.nanoTime();
            Grade grade = grader.grade(next.task(), next.sql());
            if (grade.verdict() == Verdict.CORRECT) {
              tally.step(start);
            } else {
              tally.wrong(grade.message());
            }
          }
        };
    all(Stream.generate(
                () -> CompletableFuture.runAsync(gradeUntilEnd, work -> new Thread(work).start()))
            .limit(threads))
        .join();
    return tally.round("in-process", threads);
  }

  private Round talk(
      String target, URI socket, @Nullable String bearer, IntFunction<Conversation> conversations) {
    List<SocketClient> connected = new ArrayList<>();
    try {
      while (connected.size() < clients) {
        connected.add(connect(socket, bearer, conversations.apply(connected.size())));
      }
      RoundCounts tally = new RoundCounts();
      long end = System.nanoTime() + length.toNanos();
      connected.forEach(client -> client.start(tally, end));
      waitFor(connected.stream().map(client -> client.finished), length.plus(PATIENCE));
      connected.forEach(client -> client.giveUp("no reply within " + PATIENCE.toSeconds() + " s"));
      return tally.round(target, clients);
    } finally {
      waitFor(connected.stream().map(SocketClient::close), PATIENCE);
    }
  }

  private SocketClient connect(URI socket, @Nullable String bearer, Conversation conversation) {
    SocketClient client = new SocketClient(conversation);
    WebSocket.Builder builder = http.newWebSocketBuilder().connectTimeout(PATIENCE);
    if (bearer != null) {
      builder.header("Authorization", "Bearer " + bearer);
    }
    try {
      builder.buildAsync(socket, client).join();
      return client;
    } catch (CompletionException e) {
      if (e.getCause() instanceof WebSocketHandshakeException refusal) {
        throw new InputException(
            socket
                + " answered with status "
                + refusal.getResponse().statusCode()
                + "; check --url and --token",
            e);
      }
      throw new HarnessFault(
          "cannot connect to " + socket + "; is 'queryarena serve' running there?", e);
    }
  }

  private static URI socket(URI server, String path) {
    String host = String.valueOf(server.getHost());
    boolean loopback =
        host.equals("localhost")
            || (InetAddresses.isUriInetAddress(host)
                && InetAddresses.forUriString(host).isLoopbackAddress());
    if (!"http".equals(server.getScheme()) || !loopback) {
      throw new InputException(
          "load is sent only to this machine, as in http://127.0.0.1:7860; not to " + server);
    }
    return URI.create("ws://" + server.getRawAuthority() + path);
  }

  private static void waitFor(Stream<CompletableFuture<?>> futures, Duration atMost) {
    all(futures)
        .thenApply(done -> true)
        .completeOnTimeout(false, atMost.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  private static CompletableFuture<Void> all(Stream<? extends CompletableFuture<?>> futures) {
    return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
  }
}
