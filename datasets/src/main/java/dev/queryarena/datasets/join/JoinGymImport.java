package dev.queryarena.datasets.join;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.datasets.records.ArchiveFiles;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.env.join.JoinSchema;
import dev.queryarena.io.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Imports JOB and JoinGym from one pinned commit of kaiwenw/JoinGym into the user's cache. */
public final class JoinGymImport {
  private static final Pattern DATA_FILE =
      Pattern.compile("(?:.*/)?imdb/(schema\\.txt|(?:job|joingym)/q[0-9_]+\\.json)");

  public static final String COMMIT = "028edcda552603630b27491ed1ab286b3dc8601f";
  public static final String URL =
      "https://github.com/kaiwenw/JoinGym/archive/" + COMMIT + ".tar.gz";

  /** The schema, 113 JOB queries and 3,300 JoinGym queries. */
  private static final int FILE_COUNT = 3414;

  /**
   * GitHub does not promise an archive's bytes, so this covers the imported files alone. In {@code
   * imdb/}: {@code sha256sum schema.txt job/* joingym/* | LC_ALL=C sort -k2 | sha256sum}.
   */
  private static final String DIGEST =
      "33a853be38b9850ead0fb7d4aa1732246055957b91f6619965e886065be24a97";

  private static final int QUEUED_FILES = 32;

  private final String from;
  private final SortedMap<String, HashCode> digests = new TreeMap<>();
  private final SortedMap<String, Future<QueryFile>> parsed = new TreeMap<>();
  private String schemaText = "";

  private JoinGymImport(String from) {
    this.from = from;
  }

  /**
   * Replaces the cached datasets, or leaves them as they were if anything fails.
   *
   * @param from a URL, an archive or a folder; null downloads from GitHub
   * @return JOB and JoinGym
   */
  public static List<JoinDataset> run(@Nullable String from) {
    return run(from == null ? URL : from, DIGEST, JoinDatasets.fetchedFile());
  }

  static List<JoinDataset> run(String from, String digest, Path target) {
    List<JoinDataset> datasets = new JoinGymImport(from).parse(digest);
    try {
      JoinStore.write(target, datasets);
    } catch (IOException e) {
      throw new HarnessFault(
          "cannot write %s (%s); set QUERYARENA_CACHE to another folder".formatted(target, e), e);
    }
    return datasets;
  }

  /** JOB and JoinGym from an archive or a folder, with the cache left as it is. */
  public static List<JoinDataset> read(Path from) {
    return new JoinGymImport(from.toString()).parse(DIGEST);
  }

  private List<JoinDataset> parse(String digest) {
    // When the parsers fall behind, the reading thread parses too, which bounds the memory.
    int parsers = Math.max(Runtime.getRuntime().availableProcessors() - 1, 1);
    ExecutorService pool =
        new ThreadPoolExecutor(
            parsers,
            parsers,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(QUEUED_FILES),
            new ThreadPoolExecutor.CallerRunsPolicy());
    try {
      new ArchiveFiles(from, DATA_FILE, (name, bytes) -> accept(name, bytes, pool)).read();
      verify(digest);
      return bind();
    } finally {
      pool.shutdownNow();
    }
  }

  private void accept(String name, byte[] bytes, ExecutorService pool) {
    if (digests.put(name, Hashing.sha256().hashBytes(bytes)) != null) {
      throw new InputException(from + " holds imdb/" + name + " twice; name one copy of JoinGym");
    }
    if (name.equals(JoinFolder.SCHEMA_FILE)) {
      schemaText = new String(bytes, UTF_8);
    } else {
      parsed.put(name, pool.submit(() -> QueryFile.parse(Json.MAPPER.createParser(bytes), name)));
    }
  }

  private void verify(String expected) {
    if (digests.isEmpty()) {
      throw new InputException(from + " holds no JoinGym data: it has no imdb/schema.txt");
    }
    Hasher hasher = Hashing.sha256().newHasher();
    digests.forEach((name, digest) -> hasher.putString(digest + "  " + name + "\n", UTF_8));
    if (!hasher.hash().toString().equals(expected)) {
      String cause =
          digests.size() != FILE_COUNT
              ? "it has %d data files, not %d".formatted(digests.size(), FILE_COUNT)
              : schemaText.contains("\r")
                  ? "its line ends were changed to CRLF"
                  : "the contents of its data files differ";
      throw new InputException(
          "%s is not JoinGym at commit %s: %s. Nothing was imported; give other queries to --dataset as a folder"
              .formatted(from, COMMIT, cause));
    }
  }

  private List<JoinDataset> bind() {
    JoinQueryReader reader = new JoinQueryReader(JoinSchema.parse(schemaText));
    List<JoinDataset> datasets = new ArrayList<>();
    for (String dataset : List.of(JoinDatasets.JOB, JoinDatasets.JOINGYM)) {
      List<JoinQuery> queries = new ArrayList<>();
      for (Map.Entry<String, Future<QueryFile>> file : parsed.entrySet()) {
        String name = file.getKey();
        if (name.startsWith(dataset + "/")) {
          String id = JoinFolder.queryId(name.substring(dataset.length() + 1)).orElseThrow();
          queries.add(reader.bind(id, await(file.getValue()), name));
        }
      }
      datasets.add(new JoinDataset(dataset, queries));
    }
    return datasets;
  }

  private static QueryFile await(Future<QueryFile> file) {
    try {
      return file.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new HarnessFault("the import was interrupted", e);
    } catch (ExecutionException e) {
      Throwables.throwIfInstanceOf(Throwables.getRootCause(e), InputException.class);
      throw new HarnessFault("the import failed: " + e.getCause(), e);
    }
  }
}
