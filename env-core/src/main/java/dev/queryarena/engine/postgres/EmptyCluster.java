package dev.queryarena.engine.postgres;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/**
 * What initdb writes, kept in the user's cache, since initdb takes longer than a whole grade. As a
 * ZIP file it appears at once and has checksums, so a concurrent or damaged cache does no harm.
 */
final class EmptyCluster {
  /** A cluster's files suit one major version on one kind of processor. */
  static final int MAJOR_VERSION = 18;

  private final Path archive;

  EmptyCluster(Path cache) {
    this.archive =
        cache.resolve("cluster-" + MAJOR_VERSION + "-" + System.getProperty("os.arch") + ".zip");
  }

  /** Fills an empty folder and returns true, or leaves it empty. */
  boolean restore(Path data) throws IOException {
    try (ZipFile whole = new ZipFile(archive.toFile());
        ZipInputStream zip =
            new ZipInputStream(new BufferedInputStream(Files.newInputStream(archive), 1 << 16))) {
      // Only the stream checks the sums, and only the file knows how many entries there must be.
      for (int left = whole.size(); left > 0; left--) {
        ZipEntry entry = zip.getNextEntry();
        if (entry == null || whole.getEntry(entry.getName()) == null) {
          throw new IOException("damaged");
        }
        Path target = data.resolve(entry.getName());
        if (entry.isDirectory()) {
          Files.createDirectory(target);
        } else {
          Files.copy(zip, target);
        }
      }
      return true;
    } catch (IOException | IllegalArgumentException absentOrDamaged) {
      MoreFiles.deleteDirectoryContents(data, RecursiveDeleteOption.ALLOW_INSECURE);
      return false;
    }
  }

  /** Call it before a server has run in the folder. */
  void save(Path data) {
    Path partial = archive.resolveSibling(data.getFileName() + ".zip");
    try {
      try (ZipOutputStream zip =
              new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(partial)));
          Stream<Path> paths = Files.walk(data)) {
        zip.setLevel(Deflater.BEST_SPEED);
        for (Path path : paths.skip(1).toList()) {
          boolean folder = Files.isDirectory(path);
          zip.putNextEntry(new ZipEntry(data.relativize(path) + (folder ? "/" : "")));
          if (!folder) {
            Files.copy(path, zip);
          }
        }
      }
      Files.move(partial, archive, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException fullDisk) {
      // The next start runs initdb again.
      var unused = partial.toFile().delete();
    }
  }
}
