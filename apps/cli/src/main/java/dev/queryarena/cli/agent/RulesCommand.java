package dev.queryarena.cli.agent;

import dev.queryarena.agents.rules.RuleAgent;
import dev.queryarena.commands.OutputOptions;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Plays the rule rewriter. */
@Command(
    name = "rules",
    description = "Answer tasks with the rule rewriter, which needs no key and no network.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  queryarena agent rules --split validation --out rules.jsonl",
      "  queryarena agent rules --tasks my-queries/ --engine postgres --out mine.jsonl"
    })
final class RulesCommand implements Callable<Integer> {
  @Mixin private PlayOptions play = new PlayOptions();
  @Mixin private OutputOptions output = new OutputOptions();

  @Override
  public Integer call() throws IOException {
    int cores = Runtime.getRuntime().availableProcessors();
    return play.run(new Entrant(RuleAgent.NAME, Map.of(), RuleAgent::new, 1, 1, 0, cores), output);
  }
}
