package dev.queryarena.server;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.server.api.ApiError;
import dev.queryarena.server.api.Metrics;
import dev.queryarena.server.api.Routes;
import dev.queryarena.server.game.Game;
import dev.queryarena.server.game.Sessions;
import dev.queryarena.server.grading.Sandbox;
import dev.queryarena.server.mcp.Mcp;
import dev.queryarena.server.openenv.OpenEnv;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.config.RoutesConfig;
import io.javalin.util.JavalinException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Both games over OpenEnv, with the playground. docs/server.md describes the protocol. */
public final class ArenaServer implements AutoCloseable {
  /** Trainers open their connections all at once. */
  private static final int ACCEPT_QUEUE = 4096;

  private final ServerSettings settings;
  private final InetAddress address;
  private final Sandbox sandbox;
  private final Metrics metrics = new Metrics();
  private final Intake intake;
  private final Sessions sessions;
  private final QueuedThreadPool threads = new QueuedThreadPool();
  private final Javalin http;
  private final ScheduledExecutorService expiry =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setNameFormat("queryarena-expiry").setDaemon(true).build());

  /**
   * Starts a server.
   *
   * @param datasets of the join-order game, by the names that clients use; the first is the default
   * @param kinds the engines that clients may name; the first is the default
   * @param open starts an engine, which the server then owns
   */
  public ArenaServer(
      ServerSettings settings,
      TaskLibrary tasks,
      Map<String, JoinDataset> datasets,
      List<EngineKind> kinds,
      Function<EngineKind, Engine> open) {
    this.settings = settings;
    address = resolve(settings.host());
    Access access = new Access(settings, address.isLoopbackAddress());
    sandbox = new Sandbox(tasks, kinds, open, settings.workers(), settings.queueSize(), metrics);
    intake = new Intake(settings.replyTime());
    sessions = new Sessions(settings.maxEpisodes(), settings.idleTime(), metrics);
    Game rewrites = Game.rewrites(tasks, sandbox);
    Game joins = Game.joins(datasets, sandbox);
    StatusRoutes status = new StatusRoutes(settings, intake, sandbox, datasets.keySet());
    http =
        Javalin.create(
            config -> {
              configure(config);
              access.guard(config);
              HttpTransport.handleRefusals(config.routes, metrics);
              Pages.register(config);
              config.routes.get("/metrics", metrics::scrape);
              sandbox.register(offer(config.routes, status, rewrites, List.of(rewrites, joins)));
              offer(config.routes, status, joins, List.of(joins));
            });
    try {
      http.start();
    } catch (JavalinException e) {
      close();
      throw new HarnessFault(
          "cannot listen on %s: %s; choose another --host or --port"
              .formatted(
                  HostAndPort.fromParts(settings.host(), settings.port()),
                  Throwables.getRootCause(e).getMessage()),
          e);
    }
    long sweepMillis = Math.min(1000, settings.idleTime().toMillis());
    var unused =
        expiry.scheduleWithFixedDelay(
            sessions::expireIdle, sweepMillis, sweepMillis, TimeUnit.MILLISECONDS);
  }

  private static InetAddress resolve(String host) {
    try {
      return InetAddress.getByName(host);
    } catch (UnknownHostException e) {
      throw new InputException("--host " + host + " is not an address or a known name", e);
    }
  }

  /** Offers a game over each protocol. */
  private Routes offer(RoutesConfig config, StatusRoutes status, Game game, List<Game> listed) {
    HttpTransport routes = new HttpTransport(config, game.api, intake, metrics, threads);
    Mcp mcp = new Mcp(game, sessions, metrics);
    OpenEnv openEnv = new OpenEnv(game, sessions, mcp);
    status.register(routes);
    mcp.register(routes);
    openEnv.register(routes, listed);
    socket(config, game, "/ws", openEnv::answer, OpenEnv::failure);
    socket(config, game, "/mcp", (call, own, close) -> mcp.answer(call, own), Mcp::failure);
    return routes;
  }

  private void socket(
      RoutesConfig config,
      Game game,
      String name,
      SocketConnection.Protocol protocol,
      Function<ApiError, Object> failure) {
    String path = game.api.path() + name;
    var route =
        new SocketConnection.Route(path, game, protocol, failure, sessions, intake, metrics);
    config.ws(path, route::configure);
  }

  private void configure(JavalinConfig config) {
    config.startup.showJavalinBanner = false;
    config.startup.startupWatcherEnabled = false;
    config.http.prefer405over404 = true;
    config.jetty.threadPool = threads;
    config.jetty.addConnector(
        (server, protocol) -> {
          ServerConnector connector =
              new ServerConnector(server, new HttpConnectionFactory(protocol));
          connector.setHost(address.getHostAddress());
          connector.setPort(settings.port());
          connector.setAcceptQueueSize(ACCEPT_QUEUE);
          connector.setIdleTimeout(settings.replyTime().plusSeconds(30).toMillis());
          return connector;
        });
    config.jetty.modifyWebSocketServletFactory(
        sockets -> {
          sockets.setMaxTextMessageSize(ServerSettings.BODY_BYTES);
          // Sessions expire first, with a reason. This clears away peers that have vanished.
          sockets.setIdleTimeout(settings.idleTime().plus(settings.replyTime()).plusSeconds(30));
        });
  }

  /** Where a client on this machine reaches the server. */
  public URI url() {
    String host =
        (address.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : address).getHostAddress();
    return URI.create("http://" + HostAndPort.fromParts(host, http.port()));
  }

  public boolean onLoopback() {
    return address.isLoopbackAddress();
  }

  /** Refuses new requests, answers those it has taken, and then stops the engines. */
  @Override
  public synchronized void close() {
    if (intake.draining()) {
      return;
    }
    try {
      intake.drain();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    expiry.shutdownNow();
    sessions.closeAll();
    http.stop();
    sandbox.close();
  }
}
