package dev.queryarena.benchmarks.jmh;

import static java.util.Objects.requireNonNull;

import dev.queryarena.io.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;

/**
 * Passes a value to JMH's forks through a folder that only this user can read. Arguments and
 * parameters would show a password to {@code ps} and in JMH's JSON.
 */
public final class ForkHandoff implements AutoCloseable {
  private static final String PROPERTY = "queryarena.handoff";

  private final Path folder = Files.createTempDirectory("queryarena-jmh");
  private int files;

  public ForkHandoff() throws IOException {
    folder.toFile().deleteOnExit();
  }

  static boolean sent() {
    return System.getProperty(PROPERTY) != null;
  }

  /** In a fork, the value that was sent to it. */
  public static <T> T receive(Class<T> type) throws IOException {
    String file =
        requireNonNull(System.getProperty(PROPERTY), "this benchmark runs only under queryarena");
    return Json.MAPPER.readValue(Path.of(file).toFile(), type);
  }

  /** Stores the value, and gives the JVM argument that leads a fork to it. */
  public String send(Object value) throws IOException {
    return "-D" + PROPERTY + "=" + Files.writeString(newFile(), Json.line(value));
  }

  /** A name for a file that goes when this is closed. */
  public Path newFile() {
    Path file = folder.resolve(Integer.toString(++files));
    file.toFile().deleteOnExit();
    return file;
  }

  @Override
  public void close() throws IOException {
    PathUtils.deleteDirectory(folder);
  }
}
