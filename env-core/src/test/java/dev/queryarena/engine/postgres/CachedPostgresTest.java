package dev.queryarena.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.ReadableDatabase;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.io.UserCache;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class CachedPostgresTest {
  private static final Schema SCHEMA =
      SchemaReader.read(
          "CREATE TABLE notes (id INTEGER PRIMARY KEY); CREATE INDEX ON notes ((id + 1))");
  private final String name = "test-" + UUID.randomUUID();

  @AfterEach
  void remove() throws IOException {
    try (var folders = Files.newDirectoryStream(UserCache.writable("databases"), name + "*")) {
      for (Path folder : folders) {
        FileUtils.deleteDirectory(folder.toFile());
      }
    }
  }

  @Test
  void aLoadThatWasCutShortIsRepeatedAndAWholeOneIsNot() {
    Function<TableDef, Iterable<List<Object>>> failing =
        table -> {
          throw new IllegalStateException("asked for rows");
        };

    assertThatThrownBy(() -> count(failing)).hasMessage("asked for rows");
    assertThat(count(table -> List.of(List.of(1L), List.of(2L)))).isEqualTo(2L);
    assertThat(count(failing)).isEqualTo(2L);
  }

  private Object count(Function<TableDef, Iterable<List<Object>>> rows) {
    try (ReadableDatabase database =
        CachedPostgres.open(name, "18", SCHEMA, rows, new PrintWriter(Writer.nullWriter()))) {
      Outcome outcome =
          database.query(Query.parse("SELECT COUNT(*) FROM notes"), Duration.ofMinutes(1));
      return ((ResultTable) outcome).rows().get(0).get(0);
    }
  }
}
