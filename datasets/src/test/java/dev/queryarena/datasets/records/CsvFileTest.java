package dev.queryarena.datasets.records;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CsvFileTest {
  @TempDir Path folder;

  @Test
  void cellsKeepTheirBlanksAndTellNullFromEmpty() throws IOException {
    Path file = Files.writeString(folder.resolve("t.csv"), "a;b;c\n;\"\";x \n");

    try (CsvFile csv = CsvFile.open(file, List.of("a", "b", "c", "d"))) {
      CsvFile.Row row = csv.iterator().next();

      assertThat(csv.separator()).isEqualTo(';');
      assertThat(csv.has("d")).isFalse();
      assertThat(row.get("a")).isNull();
      assertThat(row.get("b")).isEmpty();
      assertThat(row.get("c")).isEqualTo("x ");
    }
  }

  @Test
  void anExactNameWinsOverOneThatIsAlike() throws IOException {
    Path file = Files.writeString(folder.resolve("t.csv"), "userid,user_id\n1,2\n");

    try (CsvFile csv = CsvFile.open(file, List.of("user_id", "userid"))) {
      CsvFile.Row row = csv.iterator().next();

      assertThat(List.of(row.get("userid"), row.get("user_id"))).containsExactly("1", "2");
    }
  }
}
