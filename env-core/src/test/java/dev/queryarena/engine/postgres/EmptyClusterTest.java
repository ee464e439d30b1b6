package dev.queryarena.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class EmptyClusterTest {
  @TempDir Path root;

  @Test
  void isNamedForTheEmbeddedVersion() {
    Engine engine = Shared.postgres(Engines::postgres);

    assertThat(engine.info().version()).startsWith(EmptyCluster.MAJOR_VERSION + ".");
  }

  @Test
  void comesBackWholeOrNotAtAllHoweverItIsDamaged() throws IOException {
    Path cache = Files.createDirectory(root.resolve("cache"));
    Path data = Files.createDirectories(root.resolve("data/empty")).getParent();
    Files.writeString(data.resolve("PG_VERSION"), "eighteen");
    EmptyCluster cluster = new EmptyCluster(cache);
    assertThat(cluster.restore(Files.createTempDirectory(root, "none"))).isFalse();
    cluster.save(data);
    assertThat(cluster.restore(Files.createTempDirectory(root, "sound"))).isTrue();
    Path archive;
    try (Stream<Path> files = Files.list(cache)) {
      archive = files.findFirst().orElseThrow();
    }
    byte[] sound = Files.readAllBytes(archive);

    for (int at = 0; at < sound.length; at++) {
      byte[] flipped = sound.clone();
      flipped[at] ^= 1;
      for (byte[] damaged : new byte[][] {flipped, Arrays.copyOf(sound, at)}) {
        Files.write(archive, damaged);
        Path copy = Files.createTempDirectory(root, "copy");
        if (cluster.restore(copy)) {
          assertThat(copy.resolve("PG_VERSION")).as("byte %s", at).hasContent("eighteen");
          assertThat(copy.resolve("empty")).isEmptyDirectory();
        } else {
          assertThat(copy).isEmptyDirectory();
        }
      }
    }
  }
}
