package dev.queryarena.cli.agent;

import dev.queryarena.agents.llm.RequestRejected;
import dev.queryarena.agents.play.Campaign;
import dev.queryarena.agents.play.Episode;
import dev.queryarena.agents.play.Episode.Slot;
import dev.queryarena.agents.play.Tally;
import dev.queryarena.commands.ExitStatus;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.commands.Progress;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Tells the user how an agent's run is going, and then how it went. */
final class RunReport implements Campaign.Listener, AutoCloseable {
  /** So many rejections with no answer between them are about the settings, not about a task. */
  private static final int REJECTIONS_IN_A_ROW = 5;

  private static final String HEADER =
      "difficulty  tasks  answers  correct  wrong  failed   mean   best  unchanged";

  private final OutputOptions output;
  private final Path file;
  private @Nullable Progress progress;
  private int unanswered;
  private int rejectedInARow;

  RunReport(OutputOptions output, Path file) {
    this.output = output;
    this.file = file;
  }

  @Override
  public synchronized void starting(int resumed, int remaining) {
    if (resumed > 0) {
      output.err().printf("resuming %s: %d done, %d to go%n", file, resumed, remaining);
    }
    unanswered = remaining;
    progress = remaining == 0 ? null : new Progress(output.err(), "answering", remaining);
  }

  @Override
  public synchronized void played(Episode episode) {
    unanswered--;
    rejectedInARow = 0;
    step();
  }

  @Override
  public synchronized boolean tolerates(Slot slot, RuntimeException failure) {
    if (!(failure instanceof RequestRejected) || ++rejectedInARow >= REJECTIONS_IN_A_ROW) {
      return false;
    }
    output.err().println("no answer to " + slot + ": " + failure.getMessage());
    step();
    return true;
  }

  private void step() {
    if (progress != null) {
      progress.step();
    }
  }

  @Override
  public synchronized void close() {
    if (progress != null) {
      progress.close();
    }
    if (unanswered > 0) {
      output
          .err()
          .printf(
              "still to answer: %d; %s keeps the rest, and the same command resumes%n",
              unanswered, file);
    }
  }

  /** Prints the scores by difficulty, and returns the exit status. */
  synchronized int conclude(List<Episode> episodes) {
    boolean usedTokens = episodes.stream().anyMatch(episode -> episode.inputTokens() > 0);
    if (!output.json() && !episodes.isEmpty()) {
      output.out().println(HEADER + (usedTokens ? "  tokens in  tokens out" : ""));
    }
    for (Tally tally : Tally.byDifficulty(episodes)) {
      output.result(tally, () -> scores(tally) + (usedTokens ? tokens(tally) : ""));
    }
    long cutOff = episodes.stream().filter(Episode::cutOff).count();
    if (cutOff > 0) {
      output.err().println("note: answers cut off at the token limit (--max-tokens): " + cutOff);
    }
    long ungradable = episodes.stream().filter(Episode::taskUngradable).count();
    if (ungradable > 0) {
      output
          .err()
          .println(
              "note: answers left out of the scores, as their tasks cannot be graded: "
                  + ungradable);
    }
    if (unanswered > 0) {
      return ExitStatus.FINDING;
    }
    output.err().println("wrote " + file + "; 'queryarena replay' ranks it");
    return ExitStatus.OK;
  }

  private static String scores(Tally tally) {
    return String.format(
        Locale.ROOT,
        "%-10s  %5d  %7d  %7d  %5d  %6d  %.3f  %.3f  %9.3f",
        tally.difficulty(),
        tally.tasks(),
        tally.episodes(),
        tally.correct(),
        tally.wrong(),
        tally.failed(),
        tally.meanTotal(),
        tally.bestTotal(),
        tally.unchangedTotal());
  }

  private static String tokens(Tally tally) {
    return String.format(Locale.ROOT, "  %9d  %10d", tally.inputTokens(), tally.outputTokens());
  }
}
