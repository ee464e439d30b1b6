package dev.queryarena.datasets.records;

import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.io.UserFiles;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveException;
import org.apache.commons.compress.archivers.ArchiveInputStream;
import org.apache.commons.compress.archivers.ArchiveStreamFactory;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.FilenameUtils;

/**
 * Streams a dataset's files out of a download, an archive or a checkout. Nothing is unpacked to
 * disk, and the rest of the repository is passed over.
 */
public final class ArchiveFiles {

  // Several times what the real data needs, so that a wrong archive cannot fill the memory.
  private static final int MAX_FILE_BYTES = 16 << 20;
  private static final long MAX_TOTAL_BYTES = 512L << 20;
  private static final int MAX_FILES = 10_000;

  private static final int BUFFER_BYTES = 1 << 16;
  private static final Duration NETWORK_TIMEOUT = Duration.ofSeconds(30);

  private final String from;
  private final Pattern wanted;
  private final BiConsumer<String, byte[]> files;
  private final byte[] buffer = new byte[MAX_FILE_BYTES + 1];
  private long totalBytes;
  private int fileCount;

  /** Files whose path matches are handed over by the pattern's first group. */
  public ArchiveFiles(String from, Pattern wanted, BiConsumer<String, byte[]> files) {
    this.from = from;
    this.wanted = wanted;
    this.files = files;
  }

  public void read() {
    String lowerCase = from.toLowerCase(Locale.ROOT);
    if (lowerCase.startsWith("https://") || lowerCase.startsWith("http://")) {
      download();
      return;
    }
    Path path = lowerCase.startsWith("file:/") ? Path.of(uri().getPath()) : Path.of(from);
    try {
      if (Files.isDirectory(path)) {
        readFolder(path.toRealPath());
      } else {
        readArchive(Files.newInputStream(path));
      }
    } catch (IOException e) {
      throw UserFiles.unreadable(path, e);
    }
  }

  private URI uri() {
    try {
      return URI.create(from);
    } catch (IllegalArgumentException e) {
      throw new InputException("not a valid URL: " + e.getMessage(), e);
    }
  }

  /** HttpURLConnection, unlike HttpClient, times out when a body stalls halfway. */
  private void download() {
    try {
      HttpURLConnection connection = (HttpURLConnection) uri().toURL().openConnection();
      connection.setConnectTimeout((int) NETWORK_TIMEOUT.toMillis());
      connection.setReadTimeout((int) NETWORK_TIMEOUT.toMillis());
      if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) {
        throw new IOException("the server answered with status " + connection.getResponseCode());
      }
      readArchive(connection.getInputStream());
    } catch (IOException e) {
      throw new HarnessFault(
          "cannot download %s (%s); get it another way and name the file with --from"
              .formatted(from, e),
          e);
    }
  }

  private void readArchive(InputStream raw) throws IOException {
    try (raw;
        ArchiveInputStream<?> archive = openArchive(new BufferedInputStream(raw, BUFFER_BYTES))) {
      for (ArchiveEntry entry; (entry = archive.getNextEntry()) != null; ) {
        Matcher name = wanted.matcher(entry.getName());
        if (name.matches()) {
          accept(name.group(1), archive);
        }
      }
    }
  }

  private ArchiveInputStream<?> openArchive(BufferedInputStream bytes) throws IOException {
    bytes.mark(2);
    byte[] magic = bytes.readNBytes(2);
    bytes.reset();
    InputStream unpacked =
        GzipCompressorInputStream.matches(magic, magic.length)
            ? new BufferedInputStream(new GZIPInputStream(bytes, BUFFER_BYTES), BUFFER_BYTES)
            : bytes;
    try {
      return new ArchiveStreamFactory().createArchiveInputStream(unpacked);
    } catch (ArchiveException e) {
      throw new InputException(from + ": not a .tar.gz, .tar or .zip archive", e);
    }
  }

  /** The folder is the data's own, the checkout, or the folder that was unpacked into. */
  private void readFolder(Path folder) throws IOException {
    List<Path> found;
    try (Stream<Path> paths = Files.walk(folder, 6)) {
      found = paths.toList();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    for (Path file : found) {
      Matcher name = wanted.matcher(FilenameUtils.separatorsToUnix(file.toString()));
      if (name.matches()) {
        try (InputStream contents = Files.newInputStream(file)) {
          accept(name.group(1), contents);
        }
      }
    }
  }

  private void accept(String name, InputStream contents) throws IOException {
    byte[] bytes = Arrays.copyOf(buffer, contents.readNBytes(buffer, 0, buffer.length));
    totalBytes += bytes.length;
    if (bytes.length > MAX_FILE_BYTES || totalBytes > MAX_TOTAL_BYTES || ++fileCount > MAX_FILES) {
      throw new InputException(from + ": far larger than the dataset, at " + name);
    }
    files.accept(name, bytes);
  }
}
