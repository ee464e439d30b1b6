package dev.queryarena.cli.train;

import com.google.auto.service.AutoService;
import com.google.common.base.Joiner;
import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.agents.policy.Checkpoint;
import dev.queryarena.agents.policy.SeedList;
import dev.queryarena.cli.Subcommand;
import dev.queryarena.commands.ExitStatus;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.commands.RunOptions;
import dev.queryarena.commands.train.Algorithm;
import dev.queryarena.commands.train.Evaluation;
import dev.queryarena.commands.train.Trainer;
import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.datasets.join.JoinDatasets;
import dev.queryarena.datasets.join.JoinSplit;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.reports.run.RunWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Trains a join-order policy. */
@AutoService(Subcommand.class)
@Command(
    name = "train",
    description = {
      "Train a join-order policy with DQN, PPO, SAC or TD3, or one that searches over learned costs.",
      "It learns on the training split, keeps the checkpoint that does best on validation, and"
          + " never plays the test split. Repeat an interrupted command to resume it."
    },
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  queryarena train --algorithm dqn --disable-cartesian-product --out results/dqn",
      "  queryarena joins run --agent results/dqn --dataset joingym --split test",
      "  queryarena train --algorithm search --disable-cartesian-product --seeds 5 --out results/five",
      "  queryarena train --algorithm ppo --dataset shop --steps 100000 --out results/try",
      "  queryarena train --algorithm sac --preset upstream --show-settings"
    })
public final class TrainCommand implements Subcommand, Callable<Integer> {
  private static final int MOST_SEEDS = 1000;

  @Option(names = "--algorithm", required = true, description = "${COMPLETION-CANDIDATES}.")
  private Algorithm algorithm;

  @Mixin private RunOptions runOptions = new RunOptions();

  @Option(
      names = "--dataset",
      paramLabel = "NAME|DIR",
      description = "joingym (the default), job, shop, or a folder in JoinGym's format.")
  private String dataset = JoinDatasets.JOINGYM;

  @Option(
      names = {"--template", "--templates"},
      split = ",",
      paramLabel = "ID",
      description = "Use only the queries of these templates.")
  private List<String> templates = new ArrayList<>();

  @Option(
      names = {"--enable-bushy", "--bushy"},
      description = "Learn bushy plans, not only left-deep ones.")
  private boolean bushy;

  @Option(
      names = "--disable-cartesian-product",
      description = "Forbid Cartesian products, which are allowed by default.")
  private boolean withoutProducts;

  @Option(names = "--seed", description = "Equal seeds give equal runs (default: 1).")
  private long seed = 1;

  @Option(
      names = "--seeds",
      paramLabel = "N",
      description =
          "Train with N seeds from --seed up, and give the interquartile mean with its interval.")
  private @Nullable Integer seedCount;

  @Option(names = "--name", description = "The name on a leaderboard (default: the algorithm).")
  private @Nullable String name;

  @Option(
      names = "--preset",
      description = "tuned (the default), or upstream for the settings of JoinGym's scripts.")
  private String preset = "tuned";

  @Option(names = "--steps", description = "Environment steps, in place of the preset's.")
  private @Nullable String steps;

  @Option(
      names = "--prioritized-replay",
      description = "Replay transitions by their error (dqn, sac and td3).")
  private boolean prioritizedReplay;

  @Option(
      names = "--set",
      paramLabel = "NAME=VALUE",
      description = "Change a setting, such as log_inputs, log_costs or optimum_rewards.")
  private Map<String, String> changes = new LinkedHashMap<>();

  @Option(names = "--show-settings", description = "Print every setting, and do not train.")
  private boolean showSettings;

  @Mixin private OutputOptions output = new OutputOptions();

  @Override
  public Integer call() throws IOException {
    Trainer trainer =
        ServiceLoader.load(Trainer.class)
            .findFirst()
            .orElseThrow(
                () ->
                    new HarnessFault(
                        "this build of QueryArena cannot train; build it without -Dlean"));
    Trainer.Recipe recipe = recipe();
    Map<String, String> settings = trainer.settings(recipe);
    if (showSettings) {
      output.result(settings, () -> Joiner.on('\n').withKeyValueSeparator('=').join(settings));
    } else if (seedCount == null) {
      train(trainer, job(recipe));
    } else {
      trainSeeds(trainer, job(recipe), seedCount);
    }
    return ExitStatus.OK;
  }

  private Trainer.Recipe recipe() {
    Map<String, String> all = new LinkedHashMap<>(changes);
    if (steps != null) {
      all.put("steps", steps);
    }
    if (prioritizedReplay) {
      all.put("prioritized_replay", "true");
    }
    return new Trainer.Recipe(algorithm, preset, all);
  }

  private Trainer.Job job(Trainer.Recipe recipe) {
    Path folder = runOptions.folder();
    JoinDataset loaded = JoinDatasets.load(dataset);
    return new Trainer.Job(
        recipe,
        new Trainer.Course(
            loaded,
            new JoinMode(bushy, !withoutProducts),
            queries(loaded, JoinSplit.TRAIN),
            queries(loaded, JoinSplit.VAL)),
        seed,
        name == null || name.isBlank() ? algorithm.toString() : name,
        folder,
        runOptions.existingOr(RunWriter.Existing.KEEP));
  }

  private List<JoinQuery> queries(JoinDataset from, JoinSplit split) {
    List<String> known = from.queries().stream().map(from::template).distinct().toList();
    for (String template : templates) {
      if (!known.contains(template)) {
        throw new InputException(
            "%s has no template '%s'; it has %s"
                .formatted(from.name(), template, String.join(", ", known)));
      }
    }
    List<JoinQuery> queries =
        from.queries(split).stream()
            .filter(query -> templates.isEmpty() || templates.contains(from.template(query)))
            .toList();
    if (queries.isEmpty()) {
      throw new InputException(
          "none of these queries is in the %s split; training needs a template with three or more"
              .formatted(split.label()));
    }
    return queries;
  }

  private Evaluation train(Trainer trainer, Trainer.Job job) throws IOException {
    TrainingPrinter printer = new TrainingPrinter(output, job, dataset);
    printer.start();
    Trainer.Result result = trainer.train(job, printer::progress);
    printer.summarize(result);
    return result.chosen();
  }

  private void trainSeeds(Trainer trainer, Trainer.Job all, int count) throws IOException {
    if (count < 1 || count > MOST_SEEDS) {
      throw new InputException("--seeds must be from 1 to " + MOST_SEEDS + ", not " + count);
    }
    if (Files.exists(all.folder().resolve(Checkpoint.FILE_NAME))) {
      throw new InputException(all.folder() + " holds a single run; choose another --out");
    }
    if (all.existing() == RunWriter.Existing.REPLACE) {
      SeedList.delete(all.folder());
    }
    List<Long> seeds = LongStream.range(0, count).mapToObj(i -> seed + i).toList();
    List<Evaluation> chosen = new ArrayList<>();
    for (long each : seeds) {
      chosen.add(
          train(
              trainer,
              new Trainer.Job(
                  all.recipe(),
                  all.course(),
                  each,
                  all.name() + "-seed" + each,
                  SeedList.folderOf(all.folder(), each),
                  all.existing())));
    }
    SeedList.write(all.folder(), all.name(), seeds);
    new TrainingPrinter(output, all, dataset).summarizeSeeds(seeds, chosen);
  }
}
