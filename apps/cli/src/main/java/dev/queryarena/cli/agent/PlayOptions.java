package dev.queryarena.cli.agent;

import dev.queryarena.InputException;
import dev.queryarena.agents.play.Campaign;
import dev.queryarena.agents.play.Episode;
import dev.queryarena.agents.play.Episode.Slot;
import dev.queryarena.agents.play.Journal;
import dev.queryarena.agents.tools.EngineWorkbench;
import dev.queryarena.commands.EngineOptions;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.commands.TaskOptions;
import dev.queryarena.datasets.tasks.Split;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.graders.rewrite.RewriteGrader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What every agent takes: the tasks to play, the engine that grades, and the file to write. */
final class PlayOptions {
  private static final int MAX_VARIANTS = 10_000;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "The submissions, as JSON Lines. A run that it already holds is resumed.")
  private Path file;

  @Option(names = "--task", paramLabel = "ID", description = "Only this task; may repeat.")
  private List<String> named = new ArrayList<>();

  @Option(names = "--split", description = "Only this split: ${COMPLETION-CANDIDATES}.")
  private @Nullable Split split;

  @Option(
      names = "--variants",
      paramLabel = "N",
      description =
          "Play seeds 0 to N-1 of each task that has so many (default: ${DEFAULT-VALUE}).")
  private int variants = 1;

  @Mixin private TaskOptions tasks = new TaskOptions();
  @Mixin private EngineOptions engines = new EngineOptions();

  /** Plays, prints the scores, and returns the exit status. */
  int run(Entrant entrant, OutputOptions output) throws IOException {
    requireCount("--variants", variants, MAX_VARIANTS);
    List<EngineKind> kinds = engines.kinds(EngineKind.POSTGRES);
    if (kinds.size() > 1) {
      throw new InputException("an agent plays on one engine; 'replay' grades its file on both");
    }
    TaskLibrary library = split == null ? tasks.library() : tasks.library().split(split);
    List<Slot> slots = slots(library, entrant.samples());
    slots.stream()
        .flatMap(slot -> library.caveats(slot.taskId()).stream())
        .distinct()
        .forEach(caveat -> output.err().println("warning: " + caveat));
    Map<String, String> settings = new HashMap<>(entrant.settings());
    settings.put("engine", kinds.get(0).toString());
    settings.put("turns", String.valueOf(entrant.turns()));

    RunReport report = new RunReport(output, file);
    List<Episode> episodes;
    try (Journal journal = Journal.open(file);
        Engine engine = engines.open(kinds.get(0));
        report) {
      Campaign campaign =
          new Campaign(
              entrant.name(),
              settings,
              entrant.player().apply(engine),
              library,
              new RewriteGrader(engine, RewriteGrader.Depth.DEEP),
              new EngineWorkbench(engine, library),
              entrant.turns(),
              entrant.toolCalls());
      episodes = campaign.run(slots, journal, entrant.concurrency(), report);
    }
    return report.conclude(episodes);
  }

  private List<Slot> slots(TaskLibrary library, int samples) {
    List<Slot> slots = new ArrayList<>();
    for (String id : named.isEmpty() ? library.taskIds() : named.stream().distinct().toList()) {
      if (split != null && tasks.library().splitOf(id) != split) {
        throw new InputException("the task " + id + " is not in the " + split + " split");
      }
      for (long seed = 0; seed < Math.min(variants, library.variantCount(id)); seed++) {
        for (int sample = 0; sample < samples; sample++) {
          slots.add(new Slot(id, seed, sample));
        }
      }
    }
    return slots;
  }

  static void requireCount(String option, int value, int most) {
    if (value < 1 || value > most) {
      throw new InputException(option + " must be from 1 to " + most + ", not " + value);
    }
  }
}
