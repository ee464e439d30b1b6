package dev.queryarena.benchmarks.replay;

import dev.queryarena.InputException;
import dev.queryarena.datasets.submissions.Submission;
import dev.queryarena.datasets.submissions.SubmissionFile;
import dev.queryarena.datasets.submissions.SubmissionRow;
import dev.queryarena.datasets.tasks.TaskLibrary;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Rows that come in the same order each time they are read. */
public interface SubmissionSource {
  void forEach(Consumer<SubmissionRow> action);

  /** Gives this schema to each row that brings a query of its own but no schema. */
  default SubmissionSource withSchema(String ddl, TaskLibrary library) {
    return action ->
        forEach(
            row -> {
              Submission own = row instanceof SubmissionRow.Good good ? good.submission() : null;
              boolean lacksIt =
                  own != null
                      && own.slowQuery() != null
                      && own.schemaDdl() == null
                      && !(library.contains(own.taskId())
                          && library
                              .task(own.taskId(), own.seed())
                              .slowQuery()
                              .strip()
                              .equals(own.slowQuery()));
              action.accept(
                  own != null && lacksIt
                      ? new SubmissionRow.Good(
                          row.source(),
                          new Submission(
                              own.agent(),
                              own.taskId(),
                              own.seed(),
                              own.rewrittenQuery(),
                              ddl,
                              own.slowQuery(),
                              own.transcript()))
                      : row);
            });
  }

  static SubmissionSource of(List<Path> files) {
    for (Path file : files) {
      if (Files.exists(file) && !Files.isRegularFile(file)) {
        throw new InputException(
            file + ": not a file; submissions are read twice, so a pipe or a folder will not do");
      }
    }
    return action -> files.forEach(file -> SubmissionFile.read(file, action));
  }
}
