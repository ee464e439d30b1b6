package dev.queryarena.cli;

import static com.google.common.collect.MoreCollectors.onlyElement;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.commands.ExitStatus;
import dev.queryarena.sql.syntax.QueryLimits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The archive, in a path with a space and an accent, run in the C locale by an ordinary user. */
@Timeout(600)
class DistributionIT {
  @TempDir static Path scratch;

  private static Path home;
  private static Path installed;

  @BeforeAll
  static void unpack() throws Exception {
    Files.setPosixFilePermissions(scratch, PosixFilePermissions.fromString("rwxr-xr-x"));
    home = Files.createDirectory(scratch.resolve("chez Zoë"));
    Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxrwxrwx"));
    installed = Files.createDirectory(scratch.resolve("mes programmes préférés"));
    Files.setPosixFilePermissions(installed, PosixFilePermissions.fromString("rwxr-xr-x"));
    finish(
        new ProcessBuilder(
                "tar", "xzf", System.getProperty("queryarena.archive"), "--strip-components=1")
            .directory(installed.toFile()),
        0);
  }

  private static ProcessBuilder queryarena(String... arguments) {
    List<String> command = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"));
    }
    command.add(installed.resolve("bin/queryarena").toString());
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
    builder.environment().put("QUERYARENA_CACHE", home.resolve("cache").toString());
    builder.environment().put("LC_ALL", "C");
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    return builder;
  }

  private static String finish(ProcessBuilder command, int status)
      throws IOException, InterruptedException {
    Process process = command.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isEqualTo(status);
    return output;
  }

  @Test
  void checksAPairOnTheEmbeddedPostgres() throws Exception {
    for (Path file :
        List.of(
            Files.writeString(home.resolve("schema.sql"), "CREATE TABLE t (n INT)"),
            Files.writeString(home.resolve("é.sql"), "SELECT COUNT(*) FROM t"),
            Files.writeString(home.resolve("b.sql"), "SELECT COUNT(n) FROM t"))) {
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
    }
    assertThat(
            finish(
                queryarena("check", "--schema", "schema.sql", "é.sql", "b.sql"),
                ExitStatus.FINDING))
        .contains("postgres", "INSERT INTO t VALUES (NULL)");
  }

  @Test
  void hasStackEnoughForTheDeepestQuery() throws Exception {
    int depth = QueryLimits.TREE_DEPTH - 10;
    String cases = "CASE WHEN id = 0 THEN 0 ELSE ".repeat(depth) + "id" + " END".repeat(depth);
    String sql = "SELECT " + cases + " FROM customers";

    assertThat(
            finish(
                queryarena("grade", "--task", "easy_select_optimization", "--sql", sql, "--json"),
                ExitStatus.OK))
        .contains("\"wrong\"");
  }

  @Test
  void gradesAlikeWithItsClassArchiveWholeOrDamaged() throws Exception {
    ProcessBuilder grade =
        queryarena("grade", "--task", "easy_select_optimization", "--sql", "SELECT 1", "--json");
    String first = finish(grade, ExitStatus.OK);
    assertThat(first).startsWith("{").contains("\"wrong\"").hasLineCount(1);
    assertThat(finish(grade, ExitStatus.OK)).isEqualTo(first);

    try (Stream<Path> archives = Files.list(home.resolve("cache/classes"))) {
      Path archive = archives.collect(onlyElement());
      byte[] bytes = Files.readAllBytes(archive);
      Arrays.fill(bytes, bytes.length / 4, bytes.length / 2, (byte) 7);
      Files.delete(archive);
      Files.write(archive, bytes);
    }
    assertThat(finish(grade, ExitStatus.OK)).isEqualTo(first);
  }

  @Test
  void runsTheMainJobWithJmhForks() throws Exception {
    finish(
        queryarena("bench", "--engine", "h2", "--task", "easy_select_optimization", "--forks", "1"),
        ExitStatus.OK);
    assertThat(home.resolve("results/latest/jmh.json"))
        .content()
        .contains("GraderBenchmark", "LatencyBenchmark");
    assertThat(home.resolve("results/latest/index.html")).exists();
  }

  @Test
  void completesCommandsAndOptions() throws Exception {
    String script =
        """
        source completion/queryarena.bash
        COMP_WORDS=(queryarena grade --ta) COMP_CWORD=2 COMP_LINE='queryarena grade --ta'
        _complete_queryarena 2>/dev/null # compopt complains outside a real completion
        echo "${COMPREPLY[@]}"
        """;
    String offered =
        finish(new ProcessBuilder("bash", "-c", script).directory(installed.toFile()), 0);
    assertThat(offered.strip().split(" ")).containsExactlyInAnyOrder("--task", "--tasks");
  }

  @Test
  void carriesNoTestLibraryAndNoSpark() throws IOException {
    try (Stream<Path> jars = Files.list(installed.resolve("lib"))) {
      assertThat(jars.map(jar -> jar.getFileName().toString()))
          .anyMatch(jar -> jar.startsWith("embedded-postgres-binaries"))
          .noneMatch(
              jar -> jar.contains("junit") || jar.contains("selenium") || jar.contains("spark"));
    }
  }
}
