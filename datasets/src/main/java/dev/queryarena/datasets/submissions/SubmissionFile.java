package dev.queryarena.datasets.submissions;

import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.InputException;
import dev.queryarena.datasets.records.RecordFile;
import dev.queryarena.datasets.records.UserRecord;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Streams the rows of a submissions file, in any format that {@link RecordFile} reads. */
public final class SubmissionFile {
  private static final String AGENT = "agent";
  private static final String TASK_ID = "task_id";
  private static final String QUERY = "rewritten_query";
  private static final String SEED = "seed";
  private static final String SCHEMA = "schema_ddl";
  private static final String SLOW_QUERY = "slow_query";
  private static final String TRANSCRIPT = "transcript";
  private static final int MAX_NAME_CHARACTERS = 200;

  private SubmissionFile() {}

  /**
   * Hands over every row in order, the bad ones too.
   *
   * @throws InputException if the rest of the file cannot be split into rows
   */
  public static void read(Path file, Consumer<SubmissionRow> rows) {
    RecordFile.read(
        file,
        List.of(AGENT, TASK_ID, QUERY),
        List.of(SEED, SCHEMA, SLOW_QUERY, TRANSCRIPT),
        record -> rows.accept(row(record)));
  }

  private static SubmissionRow row(UserRecord record) {
    String agent = null;
    String taskId = null;
    try {
      agent = name(record, AGENT);
      taskId = name(record, TASK_ID);
      return new SubmissionRow.Good(record.source(), submission(record, agent, taskId));
    } catch (InputException e) {
      return new SubmissionRow.Bad(record.source(), String.valueOf(e.getMessage()), agent, taskId);
    }
  }

  private static Submission submission(UserRecord record, String agent, String taskId) {
    String schema = record.text(SCHEMA);
    String slowQuery = record.text(SLOW_QUERY);
    if (schema != null && slowQuery == null) {
      throw new InputException("schema_ddl needs a slow_query beside it");
    }
    if (record.value(QUERY).isMissingNode()) {
      throw new InputException(QUERY + " is missing");
    }
    // An agent that answered nothing has made an attempt, which the grader calls invalid.
    String query = record.text(QUERY);
    return new Submission(
        agent,
        taskId,
        seed(record),
        query == null ? "" : query,
        schema,
        slowQuery,
        transcript(record));
  }

  private static @Nullable JsonNode transcript(UserRecord record) {
    JsonNode value = record.value(TRANSCRIPT);
    return value.isEmpty() && value.asText("").isBlank() ? null : value;
  }

  private static String name(UserRecord record, String field) {
    String value = record.text(field);
    if (value == null) {
      throw new InputException(field + " is missing");
    }
    if (value.length() > MAX_NAME_CHARACTERS) {
      throw new InputException(field + " is longer than " + MAX_NAME_CHARACTERS + " characters");
    }
    return value;
  }

  private static long seed(UserRecord record) {
    if (record.text(SEED) == null) {
      return 0;
    }
    String value = name(record, SEED);
    try {
      // A data frame writes 3 as 3.0 once the column has a gap, but 3.000 may mean 3000.
      BigDecimal number = new BigDecimal(value);
      if (number.scale() == 3) {
        throw new InputException("seed " + value + " is ambiguous; write it with digits alone");
      }
      return number.longValueExact();
    } catch (NumberFormatException | ArithmeticException e) {
      throw new InputException("seed must be a whole number, not " + value, e);
    }
  }
}
