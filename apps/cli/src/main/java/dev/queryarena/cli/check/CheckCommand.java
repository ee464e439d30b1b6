package dev.queryarena.cli.check;

import com.google.auto.service.AutoService;
import com.google.common.base.Throwables;
import dev.queryarena.InputException;
import dev.queryarena.cli.Subcommand;
import dev.queryarena.commands.CheckJob;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.commands.Progress;
import dev.queryarena.datasets.pairs.Pair;
import dev.queryarena.datasets.pairs.PairChecker;
import dev.queryarena.datasets.pairs.PairFile;
import dev.queryarena.datasets.pairs.PairResult;
import dev.queryarena.datasets.pairs.PairResult.Verdict;
import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.graders.search.Budget;
import dev.queryarena.graders.search.CheckResult;
import dev.queryarena.graders.search.CounterexampleSearch;
import dev.queryarena.io.UserFiles;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Proves two queries equivalent, or looks for a database on which they differ. */
@AutoService(Subcommand.class)
@Command(
    name = "check",
    description = {
      "Prove two queries equivalent or find a database on which they differ, on PostgreSQL unless --engine says otherwise.",
      "Exits with 1 if it finds one, and with 2 if a query or pair could not be checked."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  queryarena check --schema schema.sql original.sql rewrite.sql",
      "  queryarena check --schema schema.sql original.sql rewrite.sql --effort 10",
      "  queryarena check --pairs pairs.jsonl --json"
    })
public final class CheckCommand implements Subcommand, Callable<Integer> {
  private static final String USAGE =
      "give either --schema FILE with two query files, or --pairs FILE alone";

  @Option(
      names = "--schema",
      paramLabel = "FILE",
      description = "DDL, such as the output of pg_dump --schema-only.")
  private @Nullable Path schemaFile;

  @Parameters(
      paramLabel = "QUERY.sql",
      description = "The original, and then the query to compare with it.")
  private List<Path> queryFiles = new ArrayList<>();

  @Option(names = "--pairs", paramLabel = "FILE", description = CheckJob.PAIRS_HELP)
  private @Nullable Path pairFile;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Pairs checked at once (default: one for each core).")
  private int threads = Runtime.getRuntime().availableProcessors();

  @Mixin private CheckJob job = new CheckJob();

  @Override
  public Integer call() throws InterruptedException {
    if (threads < 1) {
      throw new InputException("--threads must be at least 1, not " + threads);
    }
    Budget budget = job.budget();
    if (schemaFile != null && queryFiles.size() == 2 && pairFile == null) {
      return checkFiles(schemaFile, queryFiles.get(0), queryFiles.get(1), budget);
    }
    if (pairFile == null || schemaFile != null || !queryFiles.isEmpty()) {
      throw new InputException(USAGE);
    }
    List<Pair> pairs = PairFile.read(pairFile);
    for (EngineKind kind : job.kinds()) {
      try (Engine engine = job.open(kind)) {
        checkPairs(pairs, new PairChecker(engine, budget));
      }
    }
    return job.finishList();
  }

  private int checkFiles(Path ddl, Path originalFile, Path otherFile, Budget budget) {
    Schema schema = SchemaReader.read(UserFiles.read(ddl), ddl);
    Query original = PairChecker.admit(UserFiles.read(originalFile), schema, originalFile);
    Query other = PairChecker.admit(UserFiles.read(otherFile), schema, otherFile);
    OutputOptions output = job.output();
    schema.caveats().forEach(caveat -> output.err().println("warning: " + caveat));
    List<Verdict> verdicts = new ArrayList<>();
    for (EngineKind kind : job.kinds()) {
      CheckResult found;
      try (Engine engine = job.open(kind)) {
        found = new CounterexampleSearch(engine).check(schema, original, other, budget);
      }
      PairResult result = PairResult.of(otherFile.toString(), kind, schema, found);
      verdicts.add(result.verdict());
      if (found instanceof CheckResult.Failed failed && !output.json()) {
        output
            .err()
            .println(
                "error: "
                    + (failed.original() ? originalFile : otherFile)
                    + ": "
                    + failed.message());
      } else {
        String heading =
            result.verdict() == Verdict.DIFFERENT
                ? "The queries differ on " + kind + ". "
                : result.proved() ? "" : kind + ": ";
        output.result(result, () -> heading + result.describe());
      }
    }
    return CheckJob.status(verdicts);
  }

  private void checkPairs(List<Pair> pairs, PairChecker checker) throws InterruptedException {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    // On a terminal the results themselves show the progress.
    try (Progress progress =
        Progress.onTerminal() ? null : new Progress(job.output().err(), "checking", pairs.size())) {
      List<Future<PairResult>> results =
          pairs.stream().map(pair -> pool.submit(() -> checker.check(pair))).toList();
      for (Future<PairResult> pending : results) {
        job.list(pending.get());
        if (progress != null) {
          progress.step();
        }
      }
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    } finally {
      pool.shutdownNow();
    }
  }
}
