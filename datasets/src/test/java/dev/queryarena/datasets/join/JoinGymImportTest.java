package dev.queryarena.datasets.join;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import com.sun.net.httpserver.HttpServer;
import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.io.AtomicFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JoinGymImportTest {
  private static final Map<String, String> DATA =
      Map.of(
          "schema.txt", SampleQuery.SCHEMA,
          "job/q1.json", SampleQuery.JSON,
          "joingym/q1_0.json",
              SampleQuery.JSON.replace(": 40", ": 1.84467e+19").replace(": 7}", ": 0.1}"));

  @TempDir Path folder;

  private static String digest() {
    StringBuilder listing = new StringBuilder();
    new TreeMap<>(DATA)
        .forEach(
            (name, text) ->
                listing.append(Hashing.sha256().hashString(text, UTF_8) + "  " + name + "\n"));
    return Hashing.sha256().hashString(listing, UTF_8).toString();
  }

  /** The data among other files, as GitHub's archive has it. */
  private static Map<String, String> repository() {
    Map<String, String> files = new TreeMap<>();
    DATA.forEach((name, text) -> files.put("JoinGym-main/imdb/" + name, text));
    files.put("JoinGym-main/README.md", "JoinGym");
    files.put("JoinGym-main/imdb/query_template/1.sql", "SELECT 1");
    return files;
  }

  private static byte[] tarGz(Map<String, String> files) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(new GZIPOutputStream(bytes))) {
      for (Map.Entry<String, String> file : files.entrySet()) {
        TarArchiveEntry entry = new TarArchiveEntry(file.getKey());
        entry.setSize(file.getValue().length());
        tar.putArchiveEntry(entry);
        tar.write(file.getValue().getBytes(UTF_8));
        tar.closeArchiveEntry();
      }
    }
    return bytes.toByteArray();
  }

  private Path cache() {
    return folder.resolve("cache/joingym.joins");
  }

  private List<JoinDataset> importFrom(Object from) {
    return JoinGymImport.run(from.toString(), digest(), cache());
  }

  private void assertImports(Object from) throws IOException {
    Files.deleteIfExists(cache());
    List<JoinDataset> imported = importFrom(from);

    List<JoinDataset> stored = JoinStore.read(cache());
    assertThat(stored).map(JoinDataset::name).containsExactly("job", "joingym");
    assertThat(JoinFolder.json(stored.get(1).query("1_0")))
        .isEqualTo(JoinFolder.json(imported.get(1).query("1_0")))
        .contains("18446700000000000000", "0.1");
  }

  @Test
  void aDownloadFollowsRedirectsAndReportsFailures() throws IOException {
    byte[] archive = tarGz(repository());
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          switch (exchange.getRequestURI().getPath()) {
            case "/moved" -> {
              exchange.getResponseHeaders().add("Location", "/archive");
              exchange.sendResponseHeaders(302, -1);
            }
            case "/archive", "/half" -> {
              boolean whole = exchange.getRequestURI().getPath().equals("/archive");
              exchange.sendResponseHeaders(200, 0);
              exchange
                  .getResponseBody()
                  .write(archive, 0, whole ? archive.length : archive.length / 2);
            }
            default -> exchange.sendResponseHeaders(404, -1);
          }
          exchange.close();
        });
    server.start();
    try {
      String base = "http://localhost:" + server.getAddress().getPort();
      assertImports(base + "/moved");
      assertThatThrownBy(() -> importFrom(base + "/gone"))
          .isInstanceOf(HarnessFault.class)
          .hasMessageContaining("404");
      assertThatThrownBy(() -> importFrom(base + "/half"))
          .isInstanceOf(HarnessFault.class)
          .hasMessageContaining("cannot download");
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aZipOrAnyLevelOfACheckoutImports() throws IOException {
    Path zip = folder.resolve("main.zip");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip))) {
      for (Map.Entry<String, String> file : repository().entrySet()) {
        out.putNextEntry(new ZipEntry(file.getKey()));
        out.write(file.getValue().getBytes(UTF_8));
        AtomicFiles.write(folder.resolve("unpacked").resolve(file.getKey()), file.getValue());
      }
    }
    assertImports(zip);
    assertImports(zip.toUri());
    for (String level :
        List.of("unpacked", "unpacked/JoinGym-main", "unpacked/JoinGym-main/imdb")) {
      assertImports(folder.resolve(level));
    }
  }

  @Test
  void otherContentsAreRefusedAndTheCacheIsKept() throws IOException {
    Path archive = Files.write(folder.resolve("a.tar.gz"), tarGz(repository()));
    importFrom(archive);
    byte[] before = Files.readAllBytes(cache());
    Map<String, String> changed = repository();
    changed.put("JoinGym-main/imdb/job/q1.json", SampleQuery.JSON.replace(": 40", ": 41"));

    Files.write(archive, tarGz(changed));
    assertThatThrownBy(() -> importFrom(archive))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("is not JoinGym at commit");
    Files.write(archive, Arrays.copyOf(tarGz(repository()), 200));
    assertThatThrownBy(() -> importFrom(archive)).isInstanceOf(InputException.class);
    Files.writeString(archive, "<html>Sign in</html>");
    assertThatThrownBy(() -> importFrom(archive)).hasMessageContaining("not a .tar.gz");

    assertThat(cache()).hasBinaryContent(before);
  }

  @Test
  void aCacheThatVersion010WroteReadsWhole() throws URISyntaxException {
    Path file = Path.of(Resources.getResource(getClass(), "0.1.0.joins").toURI());

    JoinDataset dataset = JoinStore.read(file).get(0);

    JoinQuery query = dataset.query("1_0");
    assertThat(dataset.name()).isEqualTo("joingym");
    assertThat(dataset.schema().slots()).containsExactlyInAnyOrder("movie", "role", "actor");
    assertThat(query.sql()).endsWith("r.actor_id = a.id AND m.title > 'É'");
    assertThat(List.of(0b001, 0b010, 0b100, 0b011, 0b110, 0b111))
        .map(query.sizes()::of)
        .containsExactly(4d, 100d, 5d, 1.84467e19, 25d, 0.1);
    assertThat(List.of(0, 1, 2))
        .map(query.statistics()::unfilteredRows)
        .containsExactly(10d, 100d, 20d);
    assertThat(JoinFolder.json(query)).contains("{\"left\":\"r.actor_id\",\"right\":\"a.id\"}");
    assertThat(query.stored())
        .isEqualTo(
            new JoinQuery.Stored(47, OptionalDouble.of(32), Map.of("goo", "((a join r) join m)")));
  }

  @Test
  void aDamagedOrNewerCacheIsRefused() throws IOException {
    importFrom(Files.write(folder.resolve("a.tar.gz"), tarGz(repository())));
    byte[] bytes = Files.readAllBytes(cache());

    bytes[bytes.length / 2]++;
    Files.write(cache(), bytes);
    assertThatThrownBy(() -> JoinStore.read(cache()))
        .hasMessageContainingAll("damaged", JoinDatasets.FETCH_COMMAND);
    bytes[11] = JoinStore.VERSION + 1;
    Files.write(cache(), bytes);
    assertThatThrownBy(() -> JoinStore.read(cache()))
        .hasMessageContaining("format version " + bytes[11]);
  }
}
