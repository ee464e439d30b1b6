package dev.queryarena.cli.joins;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.queryarena.InputException;
import dev.queryarena.benchmarks.join.EpisodeReplay;
import dev.queryarena.commands.ExitStatus;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.commands.RunOptions;
import dev.queryarena.io.Json;
import dev.queryarena.reports.text.TextColumns;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Replays recorded episodes. */
@Command(
    name = "replay",
    description = {
      "Replay episodes and score them against the optimum.",
      "An episode has dataset, query_id, bushy, cartesian, optionally agent, and actions or a"
          + " plan. One that cannot be played is reported, the others are scored, and the exit"
          + " status is 2."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  queryarena joins replay episodes.jsonl",
      "  queryarena joins replay plans.csv --dataset job --trace"
    })
final class JoinReplayCommand implements Callable<Integer> {
  @Parameters(arity = "1..*", paramLabel = "FILE", description = "JSON Lines, JSON or CSV.")
  private List<Path> files;

  @Option(
      names = "--dataset",
      paramLabel = "NAME|DIR",
      description = "For episodes that name none: " + DatasetOption.DESCRIPTION)
  private @Nullable String dataset;

  @Option(names = "--trace", description = "Print JSON with every observation, mask and reward.")
  private boolean trace;

  @Mixin private RunOptions runOptions = new RunOptions();
  @Mixin private OutputOptions output = new OutputOptions();

  private int scoredCount;
  private int rejectedCount;

  @Override
  public Integer call() throws IOException {
    EpisodeReplay replay = new EpisodeReplay(dataset);
    AttemptPrinter printer = new AttemptPrinter(output, runOptions);
    for (Path file : files) {
      replay.replay(file, result -> print(result, printer));
    }
    printer.finish("joins replay");
    if (scoredCount + rejectedCount == 0) {
      throw new InputException("no episodes in " + files.get(0));
    }
    return rejectedCount == 0 ? ExitStatus.OK : ExitStatus.BAD_INPUT;
  }

  private void print(EpisodeReplay.Result result, AttemptPrinter printer) {
    if (result instanceof EpisodeReplay.Scored scored) {
      scoredCount++;
      if (trace) {
        printer.keep(scored.attempt());
        ObjectNode fields = Json.MAPPER.valueToTree(scored.attempt());
        output
            .out()
            .println(Json.line(fields.setAll(Json.MAPPER.<ObjectNode>valueToTree(scored.trace()))));
      } else {
        printer.print(scored.attempt(), scored.attempt());
      }
    } else if (result instanceof EpisodeReplay.Rejected rejected) {
      rejectedCount++;
      output
          .err()
          .println(TextColumns.printable("error: " + rejected.source() + ": " + rejected.error()));
      if (trace || output.json()) {
        output.out().println(Json.line(rejected));
      }
    }
  }
}
