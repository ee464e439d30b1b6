package dev.queryarena.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.engine.AtExit;
import dev.queryarena.engine.ConnectionUrl;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import picocli.CommandLine;

/** The conventions that every command shares: option syntax, error messages and exit status. */
public final class Commands {
  private Commands() {}

  /** Call it after adding subcommands, since picocli applies settings to those it has. */
  public static CommandLine configure(CommandLine commandLine) {
    return commandLine
        .setCaseInsensitiveEnumValuesAllowed(true)
        // SQL and names may begin with @, which would otherwise name a file of arguments.
        .setExpandAtFiles(false)
        .setUsageHelpAutoWidth(true)
        .setOut(new PrintWriter(new OutputStreamWriter(System.out, UTF_8), true))
        .setErr(new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true))
        .setParameterExceptionHandler((mistake, args) -> reportUsage(mistake))
        .setExecutionStrategy(Commands::execute)
        .setExecutionExceptionHandler(
            (failure, failed, parsed) -> report(failure, failed.getErr()));
  }

  /** Picocli hands only exceptions to its handler, and the JVM's own status would be a finding. */
  private static int execute(CommandLine.ParseResult parsed) {
    try {
      return new CommandLine.RunLast().execute(parsed);
    } catch (Error e) {
      return report(e, parsed.commandSpec().commandLine().getErr());
    }
  }

  private static int reportUsage(CommandLine.ParameterException mistake) {
    PrintWriter err = mistake.getCommandLine().getErr();
    err.println(ConnectionUrl.hidePasswords("error: " + mistake.getMessage()));
    CommandLine.UnmatchedArgumentException.printSuggestions(mistake, err);
    err.println("See '" + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    return ExitStatus.BAD_INPUT;
  }

  private static int report(Throwable thrown, PrintWriter err) {
    Throwable failure =
        thrown instanceof UncheckedExecutionException
            ? requireNonNullElse(thrown.getCause(), thrown)
            : thrown;
    if (AtExit.hasBegun()) {
      // Ctrl-C has stopped the engines under the command. Nothing failed, and the signal sets the
      // status.
      return ExitStatus.FAULT;
    }
    boolean explained = failure instanceof InputException || failure instanceof HarnessFault;
    boolean ofTheMachine =
        failure instanceof IOException || failure instanceof UncheckedIOException;
    if (explained) {
      err.println(ConnectionUrl.hidePasswords("error: " + failure.getMessage()));
    } else if (ofTheMachine) {
      err.println(ConnectionUrl.hidePasswords("error: " + Throwables.getRootCause(failure)));
    } else if (Throwables.getRootCause(failure) instanceof OutOfMemoryError) {
      err.println("error: Java ran out of memory; give it more, as with JAVA_OPTS=-Xmx4g");
    } else {
      err.println("internal error: " + failure + " (QUERYARENA_DEBUG=1 shows where)");
    }
    if (System.getenv("QUERYARENA_DEBUG") != null) {
      failure.printStackTrace(err);
    }
    return failure instanceof InputException ? ExitStatus.BAD_INPUT : ExitStatus.FAULT;
  }
}
