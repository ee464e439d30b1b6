package dev.queryarena.cli.tasks;

import com.google.common.base.Throwables;
import dev.queryarena.InputException;
import dev.queryarena.commands.EngineOptions;
import dev.queryarena.commands.ExitStatus;
import dev.queryarena.commands.OpenEngines;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.commands.Progress;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.datasets.verify.TaskVerifier;
import dev.queryarena.datasets.verify.Thoroughness;
import dev.queryarena.datasets.verify.Verification;
import dev.queryarena.datasets.verify.Verification.Status;
import dev.queryarena.engine.EngineKind;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Checks that tasks give meaningful scores. */
@Command(
    name = "verify",
    description = {
      "Check that each task can be trusted, by default on both engines.",
      "Its result has rows, its reference survives the deep search and does less work, hacks and"
          + " traps stay within their bounds, and its fast suite kills 98%% of refutable mutants."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  queryarena tasks verify",
      "  queryarena tasks verify --tasks pack.yaml --engine postgres",
      "  queryarena tasks verify --task fleet_streaks --seeds 20 --level quick"
    })
final class VerifyCommand implements Callable<Integer> {
  private static final int MAX_SEEDS = 10_000;

  @Spec private CommandSpec command;
  @Mixin private TaskSelection selection = new TaskSelection();
  @Mixin private EngineOptions engineOptions = new EngineOptions();
  @Mixin private OutputOptions output = new OutputOptions();

  @Option(names = "--seed", description = "The first variant to check (default: ${DEFAULT-VALUE}).")
  private long firstSeed;

  @Option(
      names = "--seeds",
      paramLabel = "COUNT",
      description = "How many variants of each task to check (default: ${DEFAULT-VALUE}).")
  private int seeds = 1;

  @Option(
      names = "--level",
      paramLabel = "quick|deep|full",
      description =
          "deep leaves out the kill rate; quick also the deep search, the adversary and the hacks that are near misses (default: full).")
  private Thoroughness level = Thoroughness.FULL;

  @Override
  public Integer call() throws InterruptedException {
    if (!command.parent().commandLine().getParseResult().matchedOptions().isEmpty()) {
      throw new InputException("put the options after the word verify");
    }
    if (seeds < 1 || seeds > MAX_SEEDS) {
      throw new InputException("--seeds must be from 1 to " + MAX_SEEDS);
    }
    TaskLibrary library = selection.library(output);
    List<Verification> results;
    try (OpenEngines engines =
        OpenEngines.of(engineOptions, engineOptions.kinds(EngineKind.POSTGRES, EngineKind.H2))) {
      List<Callable<List<Verification>>> jobs = new ArrayList<>();
      for (String id : selection.ids()) {
        for (int i = 0; i < Math.min(seeds, library.variantCount(id)); i++) {
          long seed = firstSeed + i;
          jobs.add(() -> TaskVerifier.verify(library, id, seed, engines.byName().values(), level));
        }
      }
      results = runAll(jobs);
    }
    if (output.json()) {
      results.forEach(result -> output.result(result, String::new));
    } else {
      output.out().print(VerificationTable.of(results));
      output.out().flush();
    }
    boolean failed = results.stream().anyMatch(result -> result.status() == Status.FAILED);
    return failed ? ExitStatus.FINDING : ExitStatus.OK;
  }

  private List<Verification> runAll(List<Callable<List<Verification>>> jobs)
      throws InterruptedException {
    ExecutorService pool = Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    List<Verification> results = new ArrayList<>();
    try (Progress progress = new Progress(output.err(), "Verifying", jobs.size())) {
      for (Future<List<Verification>> job : jobs.stream().map(pool::submit).toList()) {
        results.addAll(job.get());
        progress.step();
      }
      return results;
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(e.getCause() == null ? e : e.getCause());
      throw new IllegalStateException(e);
    } finally {
      pool.shutdownNow();
    }
  }
}
