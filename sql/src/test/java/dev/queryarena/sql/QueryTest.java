package dev.queryarena.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.syntax.SqlText;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryTest {
  private static final Schema SCHEMA = SchemaReader.read("CREATE TABLE t (a int, s text)");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1",
        " SELECT 1 ;\n",
        "SELECT 1;; -- done",
        "```sql\nSELECT 1;\n```",
        "```SQL\r\nSELECT 1\r\n```\n",
        "```\nSELECT 1\n```",
        "```SELECT 1```"
      })
  void aFenceAndFinalSemicolonAreDropped(String submitted) {
    assertThat(Query.parse(submitted).text()).isEqualTo("SELECT 1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a\n\n\n\nFROM t",
        "SELECT a\n/\n2 FROM t",
        "SELECT ';', '```', \"a;b\" /* ; /* ' */ */ FROM t -- ;",
        "SELECT E'a\\'b', 'c\\', 'd\\''e', 'é😀', '''' FROM t",
        "SELECT $$a'b;$$, $tag$ $$ $tag$ FROM t",
        "SELECT x'ff', date'2020-01-01', year FROM t",
      })
  void allElseRunsAsItWasWritten(String sql) {
    assertThat(Query.parse(sql).text()).isEqualTo(sql);
  }

  @Property(tries = 200, seed = "1")
  void anyStringLiteralReadsBack(
      @ForAll @Chars({'\'', '\\', ';', '-', '/', '*', '\n', '$', '"', 'e'}) @StringLength(max = 8)
          String value) {
    Query query = Query.parse("SELECT " + SqlText.literal(value) + ", 'end'");
    Select select = (Select) query.model(new Schema(List.of(), List.of()));
    assertThat(select.values())
        .containsExactly(new Literal(Type.TEXT, value), new Literal(Type.TEXT, "end"));
  }

  @Test
  void aSyntaxErrorNamesItsPlace() {
    assertThatThrownBy(() -> Query.parse("SELECT a -- why\nFROM t WHERE a = = 2"))
        .hasMessageContaining("line 2, column 18");
  }

  @Test
  void pastedBlanksAndQuotesAreNamedOutsideStringsAndKeptInside() {
    assertThatThrownBy(() -> QueryGate.admit("SELECT a\nFROM\u00a0t", SCHEMA))
        .hasMessageContaining("line 2, column 5: U+00A0 (NO-BREAK SPACE)");
    assertThatThrownBy(() -> QueryGate.admit("SELECT a FROM t WHERE s = ‘x’", SCHEMA))
        .hasMessageContaining("column 27: U+2018 (LEFT SINGLE QUOTATION MARK)");
    String quoted = "SELECT '‘x’\u00a0' AS größe /* “why” */ FROM t";
    assertThat(Query.parse(quoted).text()).isEqualTo(quoted);
  }

  @Test
  void onlySchemaQualifiersAreBlankedForAnEngine() {
    Schema schema = SchemaReader.read("CREATE TABLE s.t (a int)");
    assertThat(Query.parse("SELECT s.t.a, s.t.*, 's.t', t.a FROM \"s\" . t").engineText(schema))
        .isEqualTo("SELECT   t.a,   t.*, 's.t', t.a FROM       t");
  }
}
