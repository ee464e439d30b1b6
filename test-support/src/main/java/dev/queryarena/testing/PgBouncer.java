package dev.queryarena.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * A real PgBouncer in transaction mode, on loopback, in front of every database of a test's server.
 * Like most that are deployed, it admits only the user in its own list.
 */
public final class PgBouncer implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private static final String CONFIGURATION =
      """
      [databases]
      * = host=%s port=%d
      [pgbouncer]
      listen_addr = 127.0.0.1
      listen_port = %d
      unix_socket_dir =
      auth_type = plain
      auth_file = %s
      pool_mode = transaction
      default_pool_size = %d
      server_round_robin = 1
      ignore_startup_parameters = extra_float_digits
      """;

  private final Path folder;
  private final Process process;
  private final int port;
  private final String login;

  private PgBouncer(Path folder, Process process, int port, String login) {
    this.folder = folder;
    this.process = process;
    this.port = port;
    this.login = login;
  }

  /**
   * Starts one, or skips the test where PgBouncer is not installed.
   *
   * @param server as in {@code postgresql://127.0.0.1:5432/}; only its host and port are read
   * @param poolSize with 1, every client inherits what the last one left; with more, a client's
   *     transactions go to the open server connections in turn
   */
  public static PgBouncer inFrontOf(String server, String user, String password, int poolSize) {
    Optional<Path> program = program();
    Prerequisites.require(program.isPresent(), "PgBouncer is not installed");
    URI address = URI.create(server);
    try {
      Path folder = Files.createTempDirectory("queryarena-pgbouncer");
      int port = freePort();
      Path users =
          Files.writeString(folder.resolve("users"), "\"" + user + "\" \"" + password + "\"\n");
      String configuration =
          CONFIGURATION.formatted(address.getHost(), address.getPort(), port, users, poolSize);
      if (System.getProperty("user.name").equals("root")) {
        // It will not run as root, and reads its users again after it has changed over.
        configuration += "user = nobody\n";
        Files.setOwner(
            folder,
            folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
      }
      Path file = Files.writeString(folder.resolve("pgbouncer.ini"), configuration);
      Process process =
          new ProcessBuilder(program.orElseThrow().toString(), file.toString())
              .redirectErrorStream(true)
              .redirectOutput(folder.resolve("log").toFile())
              .start();
      PgBouncer bouncer = new PgBouncer(folder, process, port, user + ":" + password);
      bouncer.awaitStart();
      return bouncer;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Debian keeps it in /usr/sbin, which is not on an ordinary user's path. */
  private static Optional<Path> program() {
    String folders = System.getenv("PATH") + File.pathSeparator + "/usr/sbin";
    return Arrays.stream(folders.split(File.pathSeparator))
        .map(folder -> Path.of(folder, "pgbouncer"))
        .filter(Files::isExecutable)
        .findFirst();
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private void awaitStart() throws IOException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!log().contains("process up")) {
      if (!process.isAlive() || System.nanoTime() > deadline) {
        String log = log();
        close();
        throw new IOException("PgBouncer did not start:\n" + log);
      }
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
    }
  }

  private String log() throws IOException {
    return Files.readString(folder.resolve("log"));
  }

  /** The way to a database through the pool, with the user's password in it. */
  public String url(String database) {
    return "postgresql://" + login + "@127.0.0.1:" + port + "/" + database;
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    for (String file : new String[] {"users", "pgbouncer.ini", "log"}) {
      Files.delete(folder.resolve(file));
    }
    Files.delete(folder);
  }
}
