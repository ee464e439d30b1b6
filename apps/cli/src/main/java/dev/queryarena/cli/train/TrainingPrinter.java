package dev.queryarena.cli.train;

import dev.queryarena.agents.policy.Checkpoint;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.commands.train.Evaluation;
import dev.queryarena.commands.train.Trainer;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.reports.leaderboard.InterquartileMean;
import dev.queryarena.reports.run.RunFile;
import dev.queryarena.reports.text.NumberText;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Prints a training run's progress and its result. */
final class TrainingPrinter {
  private record Summary(
      String agent,
      String mode,
      long seed,
      long steps,
      double cpuSeconds,
      double wallSeconds,
      Evaluation chosen,
      String checkpoint,
      String page) {}

  private record SeedSummary(
      String agent,
      String mode,
      List<Long> seeds,
      InterquartileMean geometricMean,
      InterquartileMean p90) {}

  private final OutputOptions output;
  private final Trainer.Job job;
  private final JoinMode mode;
  private final String dataset;

  /** The dataset is as the user named it, for the next command. */
  TrainingPrinter(OutputOptions output, Trainer.Job job, String dataset) {
    this.dataset = dataset;
    this.output = output;
    this.job = job;
    mode = job.course().mode();
  }

  void start() {
    Trainer.Course course = job.course();
    output
        .err()
        .printf(
            Locale.ROOT,
            "Training %s in %s mode on %,d queries of %s, validating on %,d%n",
            job.name(),
            mode.label(),
            course.training().size(),
            course.dataset().name(),
            course.validation().size());
  }

  void progress(Evaluation point) {
    output
        .err()
        .printf(
            Locale.ROOT,
            "%3.0f%% %,11d steps %4.0f s  %s  (training %s)%n",
            100 * point.progress(),
            point.steps(),
            point.wallSeconds(),
            multiples(point),
            NumberText.rounded(point.trainGeometricMean()));
  }

  void summarize(Trainer.Result result) {
    Evaluation last = result.last();
    Path folder = job.folder().toAbsolutePath().normalize();
    Summary summary =
        new Summary(
            job.name(),
            mode.label(),
            job.seed(),
            last.steps(),
            last.cpuSeconds(),
            last.wallSeconds(),
            result.chosen(),
            folder.resolve(Checkpoint.FILE_NAME).toString(),
            RunFile.PAGE.in(folder).toString());
    output.result(
        summary,
        () ->
            String.format(
                Locale.ROOT,
                """
                Trained for %,d steps in %.0f s (%.0f s of processor time); kept the policy of step %,d.
                Validation: %s
                Page: %s
                Test it: %s""",
                last.steps(),
                last.wallSeconds(),
                last.cpuSeconds(),
                result.chosen().steps(),
                multiples(result.chosen()),
                summary.page(),
                testCommand()));
  }

  void summarizeSeeds(List<Long> seeds, List<Evaluation> chosen) {
    SeedSummary summary =
        new SeedSummary(
            job.name(),
            mode.label(),
            seeds,
            InterquartileMean.of(chosen.stream().mapToDouble(Evaluation::geometricMean).toArray()),
            InterquartileMean.of(chosen.stream().mapToDouble(Evaluation::p90).toArray()));
    output.result(
        summary,
        () ->
            "%nValidation, interquartile mean of %s: geometric mean %s, p90 %s%nTest them: %s"
                .formatted(
                    NumberText.count(seeds.size(), "seed"),
                    summary.geometricMean().text(),
                    summary.p90().text(),
                    testCommand()));
  }

  private String testCommand() {
    return "queryarena joins run --agent %s --dataset %s --split test%s%s"
        .formatted(
            shellWord(job.folder().toString()),
            shellWord(dataset),
            mode.bushy() ? " --bushy" : "",
            mode.cartesian() ? " --cartesian" : "");
  }

  private static String shellWord(String text) {
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  private static String multiples(Evaluation point) {
    return "median %s, p90 %s, geometric mean %s"
        .formatted(
            NumberText.rounded(point.median()),
            NumberText.rounded(point.p90()),
            NumberText.rounded(point.geometricMean()));
  }
}
