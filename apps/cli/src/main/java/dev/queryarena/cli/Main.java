package dev.queryarena.cli;

import dev.queryarena.commands.Commands;
import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The {@code queryarena} command. */
@Command(
    name = "queryarena",
    description = "Train, test and rank agents that make SQL faster.",
    version = "QueryArena 0.1.0",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    synopsisSubcommandLabel = "COMMAND")
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.exit(commandLine(args).execute(args));
  }

  /** Describing a command to picocli is slow, so only the one that is asked for is added. */
  static CommandLine commandLine(String... args) {
    List<ServiceLoader.Provider<Subcommand>> all =
        ServiceLoader.load(Subcommand.class).stream()
            .sorted(Comparator.comparing(Main::name))
            .toList();
    List<ServiceLoader.Provider<Subcommand>> named =
        all.stream().filter(command -> args.length > 0 && name(command).equals(args[0])).toList();
    CommandLine root = new CommandLine(new Main());
    (named.isEmpty() ? all : named).forEach(command -> root.addSubcommand(command.get()));
    return Commands.configure(root);
  }

  private static String name(ServiceLoader.Provider<Subcommand> command) {
    return command.type().getAnnotation(Command.class).name();
  }
}
