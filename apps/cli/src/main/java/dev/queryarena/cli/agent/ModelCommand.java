package dev.queryarena.cli.agent;

import dev.queryarena.InputException;
import dev.queryarena.agents.llm.LanguageModel;
import dev.queryarena.agents.llm.ModelAgent;
import dev.queryarena.agents.llm.ModelClient;
import dev.queryarena.agents.llm.ModelSettings;
import dev.queryarena.agents.llm.RewritePrompt;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.env.rewrite.RewriteTool;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Plays a language model. */
@Command(
    name = "run",
    description = {
      "Answer tasks with a language model, and print its scores by difficulty.",
      "Keys come from the environment or ./.env: OPENAI_API_KEY, ANTHROPIC_API_KEY, GROQ_API_KEY"
          + " or OPENROUTER_API_KEY. Run the same command again to resume."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  queryarena agent run --provider openai --model NAME --split test --out a.jsonl",
      "  queryarena agent run --base-url http://localhost:11434/v1 --model NAME --out b.jsonl",
      "  queryarena agent run --model NAME --samples 4 --turns 3 --out c.jsonl",
      "  queryarena agent run --model NAME --tools --out d.jsonl"
    })
final class ModelCommand implements Callable<Integer> {
  private static final int MAX_SAMPLES = 1000;
  private static final int MAX_TURNS = 100;
  private static final int MAX_TOOL_CALLS = 1000;
  private static final int MAX_CONCURRENCY = 256;

  @Mixin private ModelOptions model = new ModelOptions();

  @Option(names = "--temperature", paramLabel = "T", description = "Default: the provider's.")
  private @Nullable Double temperature;

  @Option(names = "--max-tokens", paramLabel = "N", description = "The longest reply.")
  private @Nullable Integer maxTokens;

  @Option(
      names = "--thinking-budget",
      paramLabel = "TOKENS",
      description = "Let an Anthropic model think first, for up to so many tokens.")
  private int thinkingBudget;

  @Option(
      names = "--samples",
      paramLabel = "N",
      description = "Answers to each instance of a task (default: ${DEFAULT-VALUE}).")
  private int samples = 1;

  @Option(
      names = "--turns",
      paramLabel = "N",
      description =
          "Attempts at each answer; later ones see the grader's feedback, and the best is"
              + " submitted (default: ${DEFAULT-VALUE}).")
  private int turns = 1;

  @Option(
      names = "--tools",
      arity = "0..1",
      fallbackValue = "" + RewriteTool.USUAL_BUDGET,
      paramLabel = "CALLS",
      description =
          "Let the model call explain, run_on_sample and check, so many times for each answer"
              + " (with no number: ${FALLBACK-VALUE}).")
  private int toolCalls;

  @Option(
      names = "--prompt-version",
      paramLabel = "N",
      description = "1 leaves out the plan and the tables' sizes (default: ${DEFAULT-VALUE}).")
  private int promptVersion = RewritePrompt.NEWEST_VERSION;

  @Option(
      names = "--concurrency",
      paramLabel = "N",
      description = "The most requests at once (default: ${DEFAULT-VALUE}).")
  private int concurrency = 4;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "Its name on the leaderboard (default: the model's, with any turns and tools).")
  private @Nullable String name;

  @Mixin private PlayOptions play = new PlayOptions();
  @Mixin private OutputOptions output = new OutputOptions();

  @Override
  public Integer call() throws IOException {
    PlayOptions.requireCount("--samples", samples, MAX_SAMPLES);
    PlayOptions.requireCount("--turns", turns, MAX_TURNS);
    PlayOptions.requireCount("--concurrency", concurrency, MAX_CONCURRENCY);
    if (toolCalls != 0) {
      PlayOptions.requireCount("--tools", toolCalls, MAX_TOOL_CALLS);
    }
    RewritePrompt prompt = new RewritePrompt(promptVersion);
    if (name != null && name.isBlank()) {
      throw new InputException("--name is blank");
    }
    ModelSettings settings = settings();
    LanguageModel client = ModelClient.connect(settings);
    Map<String, String> identity = new HashMap<>(settings.identity());
    identity.put("prompt_version", String.valueOf(promptVersion));
    // A score that had help must not pass for a first attempt's.
    StringJoiner help = new StringJoiner(", ", " (", ")").setEmptyValue("");
    if (turns > 1) {
      help.add(turns + " turns");
    }
    if (toolCalls > 0) {
      help.add(toolCalls + " tool calls");
      identity.put("tools", String.valueOf(toolCalls));
    }
    output.err().println("asking " + settings);
    return play.run(
        new Entrant(
            Objects.requireNonNullElse(name, settings.model() + help),
            identity,
            engine -> new ModelAgent(client, prompt),
            samples,
            turns,
            toolCalls,
            concurrency),
        output);
  }

  private ModelSettings settings() {
    ModelSettings settings =
        model
            .builder()
            .temperature(temperature)
            .maxTokens(maxTokens)
            .thinkingBudget(thinkingBudget)
            .resolve(model.variables())
            .orElseThrow(
                () ->
                    new InputException(
                        "no model to ask: set a key such as OPENAI_API_KEY or ANTHROPIC_API_KEY,"
                            + " or give --base-url and --model; 'agent rules' needs neither"));
    if (thinkingBudget > 0 && !settings.thinks()) {
      throw new InputException("--thinking-budget works only with --provider anthropic");
    }
    return settings;
  }
}
