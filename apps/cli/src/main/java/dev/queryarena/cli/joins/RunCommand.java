package dev.queryarena.cli.joins;

import dev.queryarena.InputException;
import dev.queryarena.agents.join.JoinAgent;
import dev.queryarena.agents.join.JoinAgents;
import dev.queryarena.agents.policy.Checkpoint;
import dev.queryarena.agents.policy.PolicyAgent;
import dev.queryarena.agents.policy.SeedList;
import dev.queryarena.benchmarks.join.JoinScorer;
import dev.queryarena.commands.ExitStatus;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.commands.RunOptions;
import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.datasets.join.JoinSplit;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.reports.run.JoinAttempt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Plays baselines and trained policies. */
@Command(
    name = "run",
    description = "Play a baseline or a trained policy, and score its plans against the optimum.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  queryarena joins run --agent learned --dataset joingym --split test",
      "  queryarena joins run --agent greedy --dataset job --bushy --json",
      "  queryarena joins run --agent results/ppo --dataset job --out results/job"
    })
final class RunCommand implements Callable<Integer> {
  @Option(
      names = "--agent",
      required = true,
      paramLabel = "NAME|DIR",
      description = {
        "random; exact, independence or learned (dynamic programming on those cardinalities);"
            + " greedy, ikkbz or quickpick, on true cardinalities or with -independence or -learned;"
            + " learned-unseen, which trains without the query's template;"
            + " stored-dphyp and the other plans in JOB's files; or a folder that 'train' wrote. May be repeated."
      })
  private List<String> agentNames;

  @Option(names = "--seed", description = "For agents that draw lots (default: ${DEFAULT-VALUE}).")
  private long seed;

  @Mixin private DatasetOption datasetOption = new DatasetOption();
  @Mixin private QuerySelection selection = new QuerySelection();
  @Mixin private ModeOptions modeOptions = new ModeOptions();
  @Mixin private RunOptions runOptions = new RunOptions();
  @Mixin private OutputOptions output = new OutputOptions();

  @Override
  public Integer call() throws IOException {
    JoinDataset dataset = datasetOption.load();
    List<JoinQuery> queries = selection.from(dataset);
    AttemptPrinter printer = new AttemptPrinter(output, runOptions);
    List<JoinAgent> agents = new ArrayList<>();
    agentNames.forEach(name -> agents.addAll(agents(name, dataset, printer)));
    refuseNamesakes(agents);
    if (agents.stream().anyMatch(agent -> agent.sight().trained())
        && queries.stream().anyMatch(query -> dataset.split(query) == JoinSplit.TRAIN)) {
      output.err().println("note: this includes training queries; --split test leaves them out");
    }
    JoinScorer contest = new JoinScorer(dataset, modeOptions.mode());
    for (JoinQuery query : queries) {
      for (JoinAgent agent : agents) {
        JoinAttempt attempt = contest.play(agent, query);
        printer.print(attempt, attempt);
      }
    }
    printer.finish("joins run");
    return ExitStatus.OK;
  }

  /** A built-in name wins over a folder, which can then be given as {@code ./name}. */
  private List<JoinAgent> agents(String name, JoinDataset dataset, AttemptPrinter printer) {
    JoinMode mode = modeOptions.mode();
    boolean builtIn =
        JoinAgents.all(dataset, mode, seed).stream()
            .anyMatch(entrant -> entrant.name().equalsIgnoreCase(name));
    Path path = Path.of(name);
    if (builtIn || (!Files.exists(path) && path.getParent() == null)) {
      return List.of(JoinAgents.named(name, dataset, mode, seed));
    }
    if (!SeedList.isIn(path)) {
      return List.of(policy(path));
    }
    SeedList runs = SeedList.read(path);
    List<JoinAgent> policies =
        runs.seeds().stream().map(each -> policy(SeedList.folderOf(path, each))).toList();
    printer.pool(runs.name(), policies.stream().map(JoinAgent::name).toList());
    return policies;
  }

  private JoinAgent policy(Path folder) {
    return new PolicyAgent(Checkpoint.read(folder), seed);
  }

  private static void refuseNamesakes(List<JoinAgent> agents) {
    Set<String> names = new HashSet<>();
    for (JoinAgent agent : agents) {
      if (!names.add(agent.name())) {
        throw new InputException(
            "two agents are named '%s', so their scores would be pooled; play them apart, or train with --name"
                .formatted(agent.name()));
      }
    }
  }
}
