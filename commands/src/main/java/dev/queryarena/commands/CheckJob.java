package dev.queryarena.commands;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import dev.queryarena.InputException;
import dev.queryarena.datasets.pairs.PairResult;
import dev.queryarena.datasets.pairs.PairResult.Verdict;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.graders.search.Budget;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options, output and exit status of a command that checks pairs of queries. */
public final class CheckJob {
  public static final String PAIRS_HELP =
      "JSON Lines, JSON or CSV with id, ddl, left (the original) and right.";

  @Option(
      names = "--effort",
      paramLabel = "FACTOR",
      description = "Multiplies the work spent on each pair (default: 1).")
  private double effort = 1;

  @Mixin private EngineOptions engines = new EngineOptions();
  @Mixin private OutputOptions output = new OutputOptions();

  private final Multiset<Verdict> verdicts = EnumMultiset.create(Verdict.class);
  private int proved;

  public List<EngineKind> kinds() {
    return engines.kinds(EngineKind.POSTGRES);
  }

  public Engine open(EngineKind kind) {
    return engines.open(kind);
  }

  public Budget budget() {
    if (Double.isNaN(effort) || effort <= 0) {
      throw new InputException("--effort must be greater than 0, not " + effort);
    }
    return Budget.DEFAULT.times(effort);
  }

  public OutputOptions output() {
    return output;
  }

  /** Prints and counts one result of many. */
  public void list(PairResult result) {
    verdicts.add(result.verdict());
    proved += result.proved() ? 1 : 0;
    output.result(result, () -> inList(result));
  }

  /** Prints how the listed results came out, and returns the exit status. */
  public int finishList() {
    output
        .err()
        .printf(
            "%d different, %d with no difference found (%d proved), %d not checked%n",
            verdicts.count(Verdict.DIFFERENT),
            verdicts.count(Verdict.NO_DIFFERENCE_FOUND),
            proved,
            verdicts.count(Verdict.ERROR));
    return status(verdicts);
  }

  public static int status(Collection<Verdict> verdicts) {
    if (verdicts.contains(Verdict.ERROR)) {
      return ExitStatus.BAD_INPUT;
    }
    return verdicts.contains(Verdict.DIFFERENT) ? ExitStatus.FINDING : ExitStatus.OK;
  }

  private static String inList(PairResult result) {
    Stream<String> warnings = result.caveats().stream().map(caveat -> "warning: " + caveat);
    String details =
        Stream.concat(result.describe().lines(), warnings)
            .map(line -> line.isEmpty() ? line : "  " + line)
            .collect(Collectors.joining("\n"));
    return "%s (%s): %s\n%s\n".formatted(result.id(), result.engine(), result.verdict(), details);
  }
}
