package dev.queryarena.server.grading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.schema.Schema;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InsertedRowsTest {
  private static final Schema SCHEMA = SchemaReader.read("CREATE TABLE t (a int, b text, c int[])");

  @Test
  void putsEachValueUnderItsColumn() {
    String script =
        """
        INSERT INTO t VALUES (-1, 'it''s, (so)', ARRAY[1, 2]), (NULL, 'NULL', DEFAULT);
        WITH step1 AS (INSERT INTO public.t (b, a) OVERRIDING SYSTEM VALUE VALUES (' x', 2)) SELECT""";

    assertThat(InsertedRows.read(script, SCHEMA).get("t"))
        .containsExactly(
            Arrays.asList("-1", "it's, (so)", "ARRAY[1, 2]"),
            Arrays.asList(null, "NULL", "DEFAULT"),
            Arrays.asList("2", " x", "DEFAULT"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"The shop's rows", "INSERT INTO u VALUES (1)", "INSERT INTO t VALUES ((1"})
  void findsNoRowsInAnythingElse(String text) {
    assertThat(InsertedRows.read(text, SCHEMA)).isEmpty();
  }
}
