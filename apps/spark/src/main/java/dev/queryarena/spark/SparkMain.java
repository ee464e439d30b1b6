package dev.queryarena.spark;

import dev.queryarena.commands.Commands;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** What {@code spark-submit} runs. */
@Command(
    name = "spark-submit queryarena-spark-job.jar",
    description = "Grade in bulk on Apache Spark, with the same grader and records as one process.",
    subcommands = {SparkReplay.class, SparkCheck.class},
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    synopsisSubcommandLabel = "COMMAND")
public final class SparkMain {
  private SparkMain() {}

  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  /** An executor learns the options as the driver did, so that none can be left behind. */
  static <C> C parse(Class<C> command, String[] args) {
    return command.cast(commandLine().parseArgs(args).subcommand().commandSpec().userObject());
  }

  private static CommandLine commandLine() {
    return Commands.configure(new CommandLine(new SparkMain()));
  }
}
