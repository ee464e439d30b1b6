package dev.queryarena.commands;

import dev.queryarena.io.Json;
import java.io.PrintWriter;
import java.util.function.Supplier;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The {@code --json} option, and a command's two streams. */
public final class OutputOptions {
  @Option(names = "--json", description = "Print one JSON object a line.")
  private boolean json;

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  public boolean json() {
    return json;
  }

  /** Prints a result: the record as JSON, or else the text. */
  public void result(Object record, Supplier<String> text) {
    out().println(json ? Json.line(record) : text.get());
  }

  /** For results. */
  public PrintWriter out() {
    return command.commandLine().getOut();
  }

  /** For progress, notes and warnings. */
  public PrintWriter err() {
    return command.commandLine().getErr();
  }
}
