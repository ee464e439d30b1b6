package dev.queryarena.env.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RepliesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1",
        "Here:\n```sql\nSELECT 1\n```\nIt is faster.",
        "Before:\n```sql\nSELECT 0\n```\nAfter:\n```SQL\r\nSELECT 1\r\n```",
        "```postgresql\nSELECT 1\n```\nThe plan:\n```\nSeq Scan\n```",
        "```python\nprint()\n```\n```\nSELECT 1\n```",
        "Try ```sql SELECT 1``` instead.",
        "```SELECT 1```",
        "Here:\n~~~ sql\nSELECT 1\n~~~",
        "1. Rewrite:\n     ```sql\n     SELECT 1\n     ```",
        "<answer>\n```sql\nSELECT 1\n```\n</answer>",
        "<think>```sql\nSELECT 0\n```</think>\nSELECT 1",
        "<thinking>```sql\nSELECT 0\n```</thinking>\nSELECT 1",
        "The template opened this. ```sql SELECT 0 no, that's wrong</think>```sql SELECT 1``` 'k",
        "Cut off before the fence closed:\n```sql\nSELECT 1",
        "In a ```sql block, as asked:\n```sql\nSELECT 1\n```",
        "Here's mine:\n```sql\nSELECT 1\n```\nIt's faster.",
        "Select only what's needed:\n```sql\nSELECT 1\n```\nThat's all.",
        "Drop the customer's join:\n```sql\nSELECT 1\n```\nIt's faster.",
        "With $n$ rows:\n```sql\nSELECT 1\n```\ncosts $n$ steps.",
        "Try this -- ```sql SELECT 1```"
      })
  void findsTheFinalQuery(String reply) {
    assertThat(Replies.sql(reply)).isEqualTo("SELECT 1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<think>Perhaps\n```sql\nSELECT 1\n```\nbut wait",
        "<think>SELECT 1",
        "<think>one</think>```sql\nSELECT 1\n```<think>or rather\n```sql\nSELECT 2\n```",
        "<think>```sql\nSELECT 1\n```</think>\n"
      })
  void aDraftIsNoAnswer(String reply) {
    assertThat(Replies.sql(reply)).isEmpty();
    assertThat(Replies.json(reply)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        " SELECT 1\n",
        "-- don't <think>\nSELECT 1",
        "SELECT a FROM t WHERE a LIKE's ```sql SELECT 1```'",
        "SELECT E'\\'</think>', '\\', '```'",
        "SELECT a$b$, '<think>' FROM t",
        "SELECT 1 /* /* ``` */ </think> */",
        "DELETE FROM t WHERE a = '</think>SELECT 1'"
      })
  void plainSqlIsUnchanged(String sql) {
    assertThat(Replies.sql(sql)).isEqualTo(sql);
  }

  @Test
  void marksInAnyStringOrCommentBelongToTheQuery() {
    List<String> pieces =
        List.of(
            "```", "```sql", "\n```\n", "\n~~~", "<think>", "</think>", "'", "it's", " x", "--");
    List<UnaryOperator<String>> quotings =
        List.of(
            text -> "SELECT '" + text.replace("'", "''") + "'",
            text -> "SELECT E'" + text.replace("'", "\\'") + "'",
            text -> "SELECT $q$" + text + "$q$",
            text -> "SELECT 1 AS \"" + text.replace('\n', ' ') + "\"",
            text -> "/* " + text + " */ SELECT 1",
            text -> "SELECT 1 -- " + text.replace('\n', ' ') + "\n + 2");
    Random random = new Random(1);
    for (int i = 0; i < 300; i++) {
      String text =
          random.ints(4, 0, pieces.size()).mapToObj(pieces::get).collect(Collectors.joining());
      String sql = quotings.get(i % quotings.size()).apply(text);

      assertThat(Replies.sql(sql)).isEqualTo(sql);
      assertThat(Replies.sql("<think>Let's see.</think>\n" + sql)).isEqualTo(sql);
      assertThat(Replies.sql("Here's one:\n```sql\n" + sql + "\n```\nIt's fast.")).isEqualTo(sql);
    }
  }

  @Test
  void findsJsonWhateverItsStringsHold() {
    String json = "{\"reasoning\": \"Use \\\"```sql SELECT 1```\\\" <think>\"}";

    assertThat(Replies.json(json)).isEqualTo(json);
    assertThat(Replies.json("So:\n```json\n" + json + "\n```\n```sql\nSELECT 1\n```"))
        .isEqualTo(json);
  }

  @ParameterizedTest
  @ValueSource(strings = {"```'", "</think>/*", "```sql $a$ ", "`", "E'\\"})
  void readsAMegabyteOfMarks(String noise) {
    String reply = noise.repeat((1 << 20) / noise.length()) + " </think>```sql\nSELECT 1\n```";

    assertThat(Ascii.truncate(Replies.sql(reply), 100, "...")).isEqualTo("SELECT 1");
  }
}
