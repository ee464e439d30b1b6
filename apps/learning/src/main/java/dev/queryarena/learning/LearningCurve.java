package dev.queryarena.learning;

import static java.util.Comparator.comparingDouble;

import dev.queryarena.commands.train.Evaluation;
import dev.queryarena.reports.run.Curve;
import dev.queryarena.reports.text.CsvTable;
import dev.queryarena.reports.text.NumberText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** A run's evaluations so far, in order. */
record LearningCurve(List<Evaluation> points) {
  static final String FILE_NAME = "learning-curve.csv";

  LearningCurve plus(Evaluation point) {
    return new LearningCurve(Stream.concat(points.stream(), Stream.of(point)).toList());
  }

  Evaluation last() {
    return points.get(points.size() - 1);
  }

  /** The earliest, if several are equal. */
  Evaluation best(Settings.Criterion criterion) {
    return Collections.min(points, comparingDouble(criterion::of));
  }

  void writeCsv(Path folder) throws IOException {
    new CsvTable<Evaluation>()
        .column("steps", Evaluation::steps)
        .column("cpu_seconds", Evaluation::cpuSeconds)
        .column("wall_seconds", Evaluation::wallSeconds)
        .column("val_median", Evaluation::median)
        .column("val_geometric_mean", Evaluation::geometricMean)
        .column("val_p90", Evaluation::p90)
        .column("val_upstream_mean", Evaluation::upstreamMean)
        .column("train_geometric_mean", Evaluation::trainGeometricMean)
        .write(folder.resolve(FILE_NAME), points::forEach);
  }

  Curve chart(String title) {
    return new Curve(
        title,
        "Environment steps",
        "Cost multiple",
        /* logY= */ true,
        List.of(
            series("validation median", Evaluation::median),
            series("validation geometric mean", Evaluation::geometricMean),
            series("validation p90", Evaluation::p90),
            series("training geometric mean", Evaluation::trainGeometricMean)));
  }

  private Curve.Series series(String name, ToDoubleFunction<Evaluation> statistic) {
    return new Curve.Series(
        name,
        points.stream()
            .map(
                point -> {
                  double value = statistic.applyAsDouble(point);
                  String label =
                      NumberText.rounded(value)
                          + " after "
                          + NumberText.count(point.steps(), "step");
                  return new Curve.Point((double) point.steps(), value, label);
                })
            .toList());
  }
}
