package dev.queryarena.agents.policy;

import static java.util.Objects.requireNonNull;

import dev.queryarena.io.StoredFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The finished runs of one recipe that differ only in their seeds, each in a folder of its own. */
public record SeedList(String format, int formatVersion, String name, List<Long> seeds) {
  private static final String FILE_NAME = "seeds.json";
  private static final StoredFormat FORMAT = new StoredFormat("queryarena-seeds", 1);

  public SeedList {
    requireNonNull(name, "name");
    seeds = List.copyOf(seeds);
    if (seeds.isEmpty()) {
      throw new IllegalArgumentException("it lists no seeds");
    }
  }

  public static void write(Path folder, String name, List<Long> seeds) throws IOException {
    StoredFormat.write(
        folder.resolve(FILE_NAME), new SeedList(FORMAT.name(), FORMAT.version(), name, seeds));
  }

  /** While runs are being replaced, no list may pool the new with the old. */
  public static void delete(Path folder) throws IOException {
    Files.deleteIfExists(folder.resolve(FILE_NAME));
  }

  /** Whether the folder holds such runs, and no single one that was trained there since. */
  public static boolean isIn(Path folder) {
    return Files.exists(folder.resolve(FILE_NAME))
        && !Files.exists(folder.resolve(Checkpoint.FILE_NAME));
  }

  public static SeedList read(Path folder) {
    return FORMAT.read(folder.resolve(FILE_NAME), SeedList.class);
  }

  public static Path folderOf(Path folder, long seed) {
    return folder.resolve("seed-" + seed);
  }
}
