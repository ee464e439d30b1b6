package dev.queryarena.spark;

import dev.queryarena.commands.CheckJob;
import dev.queryarena.datasets.pairs.Pair;
import dev.queryarena.datasets.pairs.PairChecker;
import dev.queryarena.datasets.pairs.PairFile;
import dev.queryarena.datasets.pairs.PairResult;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.io.Json;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code check --pairs}, with the searches on executors. */
@Command(
    name = "check",
    description = "Look for a database on which the queries of each pair differ.",
    footerHeading = "%nExamples:%n",
    footer =
        "  spark-submit queryarena-spark-job.jar check --pairs pairs.jsonl --json > verdicts.jsonl")
final class SparkCheck implements Callable<Integer> {
  @Option(
      names = "--pairs",
      required = true,
      paramLabel = "FILE",
      description = CheckJob.PAIRS_HELP)
  private Path pairFile;

  @Mixin private CheckJob job;
  @Mixin private ClusterOptions clusterOptions;

  @Override
  public Integer call() {
    List<Pair> pairs = PairFile.read(pairFile);
    String[] arguments = clusterOptions.arguments();
    List<EngineKind> kinds = job.kinds();
    try (Cluster cluster = clusterOptions.connect()) {
      for (EngineKind kind : kinds) {
        cluster.process(
            pairs::forEach,
            Comparator.comparing(Pair::ddl),
            (List<Pair> some) -> check(arguments, kind, some),
            record -> job.list(Json.parse(record, PairResult.class)));
      }
    }
    return job.finishList();
  }

  private static List<String> check(String[] arguments, EngineKind kind, List<Pair> pairs) {
    CheckJob job = SparkMain.parse(SparkCheck.class, arguments).job;
    try (Engine engine = job.open(kind)) {
      PairChecker checker = new PairChecker(engine, job.budget());
      return pairs.stream().map(pair -> Json.line(checker.check(pair))).toList();
    }
  }
}
