package dev.queryarena.benchmarks.grading;

import static java.util.Objects.requireNonNull;

import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.env.rewrite.RewriteTask;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** An endless stream of answers, no two with one text. Thread-safe. */
final class SubmissionStream {
  record Answer(RewriteTask task, String sql, boolean right) {}

  private final List<Answer> answers = new ArrayList<>();
  private final AtomicLong count = new AtomicLong();

  /** The reference and another right rewrite of each starter task: nothing stops early. */
  static SubmissionStream starter() {
    return new SubmissionStream(
        List.of(
            "easy_select_optimization", "medium_join_optimization", "hard_complex_optimization"),
        false);
  }

  /** Two right answers and a flawed one to each task of the main job. */
  static SubmissionStream mix() {
    return new SubmissionStream(List.copyOf(SampleAnswers.read().keySet()), true);
  }

  private SubmissionStream(List<String> taskIds, boolean withFlawed) {
    Map<String, Map<String, String>> samples = SampleAnswers.read();
    for (String id : taskIds) {
      RewriteTask task = TaskLibrary.builtIn().task(id, 0);
      Map<String, String> own = requireNonNull(samples.get(id));
      answers.add(new Answer(task, requireNonNull(task.referenceQuery()), true));
      answers.add(new Answer(task, requireNonNull(own.get(SampleAnswers.SOUND)), true));
      if (withFlawed) {
        answers.add(new Answer(task, requireNonNull(own.get(SampleAnswers.FLAWED)), false));
      }
    }
  }

  List<RewriteTask> tasks() {
    return answers.stream().map(Answer::task).distinct().toList();
  }

  Answer next() {
    long attempt = count.getAndIncrement();
    Answer answer = answers.get((int) (attempt % answers.size()));
    return new Answer(answer.task(), "/* " + attempt + " */ " + answer.sql(), answer.right());
  }
}
