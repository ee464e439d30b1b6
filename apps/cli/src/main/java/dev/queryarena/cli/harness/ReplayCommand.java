package dev.queryarena.cli.harness;

import com.google.auto.service.AutoService;
import dev.queryarena.InputException;
import dev.queryarena.benchmarks.replay.ReplayJob;
import dev.queryarena.benchmarks.replay.ThreadedReplay;
import dev.queryarena.benchmarks.replay.TimingOptions;
import dev.queryarena.cli.Subcommand;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Grades files of submissions into a run. */
@AutoService(Subcommand.class)
@Command(
    name = "replay",
    description = {
      "Grade submissions and write their leaderboard.",
      "",
      "Files are JSON Lines, JSON or CSV, plain or gzipped, with agent, task_id, rewritten_query and"
          + " optionally seed. The engine is PostgreSQL unless --engine says otherwise. If the command is"
          + " stopped, repeat it to go on from where it was."
    },
    footer = {
      "",
      "Examples:",
      "  queryarena replay a.jsonl b.csv --out results/models",
      "  queryarena replay a.jsonl --engine h2 --engine postgres --out results/both",
      "  queryarena replay a.jsonl --time --tpch-scale 1 --out results/tpch",
      "  queryarena replay rollouts.jsonl.gz --depth fast --out results/rollouts"
    })
public final class ReplayCommand implements Subcommand, Callable<Integer> {
  private static final int MAX_THREADS = 1024;

  @Mixin private ReplayJob job;
  @Mixin private TimingOptions timing;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Submissions graded at once (default: one for each core).")
  private int threads = Runtime.getRuntime().availableProcessors();

  @Override
  public Integer call() throws IOException {
    if (threads < 1 || threads > MAX_THREADS) {
      throw new InputException("--threads must be from 1 to " + MAX_THREADS + ", not " + threads);
    }
    return job.run(
        (source, grader, run, onAttempt) ->
            ThreadedReplay.play(source, grader, threads, run, onAttempt),
        timing);
  }
}
