package dev.queryarena.agents.play;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.queryarena.InputException;
import dev.queryarena.io.Json;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The file of a run's episodes. Each is on disk before the next is added, so an interrupted run
 * loses only those under way.
 */
public final class Journal implements Closeable {
  private static final String LINE_START = "{\"format_version\":";

  private final Path file;
  private final FileChannel channel;
  private final List<Episode> earlier = new ArrayList<>();

  private Journal(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /**
   * Opens or creates the file, and holds it against other processes.
   *
   * @throws InputException leaving the file as it is, if it holds anything but episodes
   */
  public static Journal open(Path file) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new InputException(file + ": not a file; name one such as answers.jsonl");
    }
    Files.createDirectories(file.toAbsolutePath().getParent());
    Journal journal = new Journal(file, FileChannel.open(file, CREATE, READ, WRITE));
    try {
      journal.read();
      return journal;
    } catch (IOException | RuntimeException e) {
      journal.close();
      throw e;
    }
  }

  // Closing any other handle on the file would release the lock, so this reads through its own.
  private void read() throws IOException {
    if (channel.tryLock() == null) {
      throw new InputException(file + ": another run is writing to it");
    }
    byte[] bytes = Channels.newInputStream(channel).readAllBytes();
    int whole = bytes.length;
    while (whole > 0 && bytes[whole - 1] != '\n') {
      whole--;
    }
    List<String> lines = new String(bytes, 0, whole, UTF_8).lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      if (!lines.get(i).isBlank()) {
        earlier.add(parse(lines.get(i), i + 1));
      }
    }
    String torn = new String(bytes, whole, bytes.length - whole, UTF_8);
    if (!torn.startsWith(LINE_START) && !LINE_START.startsWith(torn)) {
      throw foreign(lines.size() + 1);
    }
    channel.position(whole);
  }

  private Episode parse(String line, int number) {
    try {
      JsonNode tree = Json.MAPPER.readTree(line);
      if (tree.path("format_version").asInt() > Episode.FORMAT_VERSION) {
        throw InputException.at(
            file, number, "written by a newer QueryArena; upgrade to resume it");
      }
      if (!(tree instanceof ObjectNode fields)) {
        throw foreign(number);
      }
      // The first version kept none.
      fields.putIfAbsent("transcript", fields.arrayNode());
      return Json.MAPPER
          .reader()
          .with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
          .treeToValue(tree, Episode.class);
    } catch (JsonProcessingException e) {
      throw foreign(number);
    }
  }

  private InputException foreign(int line) {
    return InputException.at(file, line, "not a line that 'agent' wrote; choose another --out");
  }

  Path file() {
    return file;
  }

  /** The episodes that the file held when it was opened. */
  List<Episode> earlier() {
    return earlier;
  }

  /** Writes over a line that an interruption left unfinished. */
  synchronized void append(Episode episode) {
    try {
      channel.truncate(channel.position());
      ByteBuffer line = UTF_8.encode(Json.line(episode) + "\n");
      while (line.hasRemaining()) {
        channel.write(line);
      }
      channel.force(false);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
