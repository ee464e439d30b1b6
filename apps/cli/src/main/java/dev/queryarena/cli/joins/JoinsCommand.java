package dev.queryarena.cli.joins;

import com.google.auto.service.AutoService;
import dev.queryarena.cli.Subcommand;
import picocli.CommandLine.Command;

/** The commands of the join-order game. */
@AutoService(Subcommand.class)
@Command(
    name = "joins",
    description = "Order joins: exact optima, baselines, replays and cardinality estimates.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      OptimalCommand.class,
      RunCommand.class,
      JoinReplayCommand.class,
      EstimateCommand.class,
      EvaluateCommand.class
    })
public final class JoinsCommand implements Subcommand {}
