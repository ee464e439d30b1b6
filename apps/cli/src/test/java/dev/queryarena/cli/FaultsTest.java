package dev.queryarena.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.commands.Commands;
import dev.queryarena.commands.ExitStatus;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class FaultsTest {
  @CommandLine.Command
  private static final class Greedy implements Runnable {
    @Override
    public void run() {
      throw new OutOfMemoryError("Java heap space");
    }
  }

  @Test
  void aFullHeapIsAFaultThatSaysWhatToDo() {
    StringWriter err = new StringWriter();
    CommandLine command = Commands.configure(new CommandLine(new Greedy()));

    assertThat(command.setErr(new PrintWriter(err)).execute()).isEqualTo(ExitStatus.FAULT);
    assertThat(err.toString()).startsWith("error: ").contains("-Xmx").hasLineCount(1);
  }
}
