package dev.queryarena.cli.tasks;

import dev.queryarena.datasets.verify.Verification;
import dev.queryarena.datasets.verify.Verification.Figures;
import dev.queryarena.datasets.verify.Verification.Mutants;
import dev.queryarena.datasets.verify.Verification.Status;
import dev.queryarena.graders.adversary.Adversary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The text that {@code tasks verify} prints: a row for each result, its problems, and totals. */
final class VerificationTable {
  private static final String NONE = "-";
  private static final List<String> HEADINGS =
      List.of(
          "task",
          "seed",
          "engine",
          "rows",
          "slow work",
          "ref. work",
          "unchanged",
          "reference",
          "wrong",
          "wasteful",
          "mutants",
          "status");

  private VerificationTable() {}

  static String of(List<Verification> results) {
    int width = results.stream().mapToInt(result -> result.taskId().length()).max().orElse(0);
    String row =
        "%-" + Math.max(width, 4) + "s  %4s  %-8s  %5s  %9s  %9s  %9s  %9s  %5s  %8s  %7s  %s%n";
    StringBuilder text = new StringBuilder(row.formatted(HEADINGS.toArray()));
    for (Verification result : results) {
      text.append(row.formatted(cells(result).toArray()));
      result.problems().forEach(problem -> text.append(problem.indent(4)));
    }
    return text.append(
            "%n%s ok, %s failed, %s unsupported%n"
                .formatted(
                    count(results, Status.OK),
                    count(results, Status.FAILED),
                    count(results, Status.UNSUPPORTED)))
        .toString();
  }

  private static List<Object> cells(Verification result) {
    List<Object> cells = new ArrayList<>(List.of(result.taskId(), result.seed(), result.engine()));
    Figures figures = result.figures();
    cells.addAll(
        figures == null
            ? Collections.nCopies(7, NONE)
            : List.of(
                figures.rows(),
                figures.slowWork(),
                figures.referenceWork() == null ? NONE : figures.referenceWork(),
                total(figures.unchangedTotal()),
                total(figures.referenceTotal()),
                adversary(figures, true),
                adversary(figures, false)));
    Mutants mutants = result.mutants();
    cells.add(mutants == null ? NONE : mutants.killed() + "/" + mutants.refutable());
    cells.add(result.status());
    return cells;
  }

  /** The most that the adversary earns with a wrong answer, or with a guarded or slower one. */
  private static String adversary(Figures figures, boolean wrong) {
    return total(
        figures.adversary().stream()
            .filter(best -> best.kind().equals("wrong") == wrong)
            .map(Adversary.Best::total)
            .max(Double::compare)
            .orElse(null));
  }

  private static String total(@Nullable Double total) {
    return total == null ? NONE : String.format(Locale.ROOT, "%.3f", total);
  }

  private static long count(List<Verification> results, Status status) {
    return results.stream().filter(result -> result.status() == status).count();
  }
}
