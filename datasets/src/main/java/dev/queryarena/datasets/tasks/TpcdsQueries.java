package dev.queryarena.datasets.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.datasets.generate.TaskData;
import dev.queryarena.datasets.records.ArchiveFiles;
import dev.queryarena.io.AtomicFiles;
import dev.queryarena.io.Json;
import dev.queryarena.io.UserCache;
import dev.queryarena.io.UserFiles;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.QueryGate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The 99 queries of TPC-DS with their qualification parameters, as DuckDB's repository (MIT) has
 * them. They are fetched into the user's cache.
 */
public final class TpcdsQueries {
  public static final String COMMIT = "044a04a7cd39e6e8235f756597ae42dde084e5e5";
  public static final String URL = "https://github.com/duckdb/duckdb/archive/" + COMMIT + ".tar.gz";

  private static final String DIGEST =
      "2e4a6f4614d599d3b27b16d3bdf684a370838d675229986000758472215cf6b2";
  private static final int COUNT = 99;
  private static final Pattern QUERY_FILE =
      Pattern.compile("(?:.*/)?tpcds/(?:dsdgen/queries/)?(\\d\\d)\\.sql");

  /**
   * What a fetch brought.
   *
   * @param pinned false for other texts than those of {@link #COMMIT}
   */
  public record Fetched(String dataset, int queries, boolean pinned, String file) {}

  private TpcdsQueries() {}

  public static Fetched fetch(@Nullable String from) {
    List<String> texts = read(Objects.requireNonNullElse(from, URL));
    boolean pinned =
        Hashing.sha256().hashString(String.join("\0", texts), UTF_8).toString().equals(DIGEST);
    if (!pinned && from == null) {
      throw new HarnessFault(URL + " does not hold the queries that it should");
    }
    try {
      AtomicFiles.write(file(), Json.line(texts));
    } catch (IOException e) {
      throw new HarnessFault("cannot write " + file() + ": " + e.getMessage(), e);
    }
    return new Fetched(Split.TPCDS.toString(), texts.size(), pinned, file().toString());
  }

  /** The texts in their order, each of which binds to the schema. */
  static List<String> read(String from) {
    Map<Integer, byte[]> files = new HashMap<>();
    new ArchiveFiles(from, QUERY_FILE, (number, bytes) -> files.put(Integer.valueOf(number), bytes))
        .read();
    Schema schema = TaskData.tpcds().schema();
    List<String> texts = new ArrayList<>();
    for (int number = 1; number <= COUNT; number++) {
      String name = String.format(Locale.ROOT, "%02d.sql", number);
      byte[] bytes = files.get(number);
      if (bytes == null) {
        throw new InputException(
            from
                + ": no "
                + name
                + "; name DuckDB's repository, or a folder tpcds with 01.sql to 99.sql");
      }
      String text = new String(bytes, UTF_8).replace("\uFEFF", "").replace("\r\n", "\n");
      try {
        QueryGate.admit(text, schema);
      } catch (InputException e) {
        throw new InputException(from + ": " + name + ": " + e.getMessage(), e);
      }
      texts.add(text);
    }
    return texts;
  }

  static List<String> fetched() {
    if (!Files.exists(file())) {
      throw new InputException(
          "the queries of TPC-DS have not been fetched yet; run 'queryarena datasets fetch tpcds'");
    }
    try {
      return List.of(Json.MAPPER.readValue(file().toFile(), String[].class));
    } catch (IOException e) {
      throw UserFiles.unreadable(file(), e);
    }
  }

  private static Path file() {
    return UserCache.directory().resolve("tpcds-queries.json");
  }
}
