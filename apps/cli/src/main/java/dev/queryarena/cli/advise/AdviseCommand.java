package dev.queryarena.cli.advise;

import com.google.auto.service.AutoService;
import dev.queryarena.InputException;
import dev.queryarena.advisor.Advisor;
import dev.queryarena.advisor.AdvisorSettings;
import dev.queryarena.advisor.chat.Chat;
import dev.queryarena.advisor.demo.DemoDatabase;
import dev.queryarena.advisor.plan.Analysis;
import dev.queryarena.advisor.plan.PlanReader;
import dev.queryarena.advisor.workload.Workload;
import dev.queryarena.advisor.workload.WorkloadFile;
import dev.queryarena.agents.llm.ModelClient;
import dev.queryarena.agents.llm.ModelList;
import dev.queryarena.agents.llm.ModelSettings;
import dev.queryarena.agents.llm.ProviderVariables;
import dev.queryarena.cli.Subcommand;
import dev.queryarena.cli.agent.ModelOptions;
import dev.queryarena.commands.ExitStatus;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.postgres.PostgresServer;
import dev.queryarena.io.UserCache;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Diagnoses and tunes queries on the user's own PostgreSQL. */
@AutoService(Subcommand.class)
@Command(
    name = "advise",
    description = {
      "Diagnose and tune queries on your PostgreSQL, with every suggestion checked.",
      "It changes nothing without --apply, and needs no model. With no query, it opens a chat."
    },
    sortOptions = false,
    abbreviateSynopsis = true,
    subcommands = {ApplicationsCommand.class, TpchCommand.class},
    synopsisSubcommandLabel = "[apps | tpch]",
    footerHeading = "%nExamples:%n",
    footer = {
      "  queryarena advise --demo",
      "  export DB_CONNECTION=postgresql://reader@localhost/shop",
      "  queryarena advise --query \"SELECT * FROM users WHERE email = 'a@b.example'\"",
      "  queryarena advise --query-file slow.sql --size-budget 200MB --html advice.html",
      "  queryarena advise --query-file report.sql --validate-only",
      "  queryarena advise --stat-statements 10",
      "  queryarena advise --plan explain.json"
    })
public final class AdviseCommand implements Subcommand, Callable<Integer> {
  @Option(
      names = "--query",
      paramLabel = "SQL",
      description = "One SELECT, UPDATE or DELETE. A change is only planned.")
  private @Nullable String query;

  @Option(
      names = "--param",
      paramLabel = "VALUE",
      description = "The value of --query's $1; repeat it for $2 and so on.")
  private List<String> parameters = new ArrayList<>();

  @Option(
      names = "--query-file",
      paramLabel = "FILE",
      description = "One query, or several separated by semicolons.")
  private @Nullable Path queryFile;

  @Option(
      names = "--stat-statements",
      paramLabel = "N",
      arity = "0..1",
      fallbackValue = "10",
      description = "The N queries (default: 10) of pg_stat_statements that took the most time.")
  private @Nullable Integer statements;

  @Option(
      names = "--plan",
      paramLabel = "FILE",
      description = "Diagnose saved EXPLAIN output, text or JSON, with no connection.")
  private @Nullable Path plan;

  @Option(names = "--chat", description = "Take one query after another, at a prompt.")
  private boolean chat;

  @Option(
      names = "--db-connection",
      paramLabel = "URL",
      description =
          "A URL or connection string, as for psql. Default: DB_CONNECTION, also from ./.env.")
  private @Nullable String connection;

  @Option(names = "--demo", description = "Use a temporary database of users, orders and products.")
  private boolean demo;

  @Option(names = "--validate-only", description = "Only look for mistakes; exit 1 on a finding.")
  private boolean validateOnly;

  @Option(names = "--no-validation", description = "Do not look for mistakes.")
  private boolean noValidation;

  @Option(names = "--apply", description = "Run the advised ANALYZE and CREATE INDEX CONCURRENTLY.")
  private boolean apply;

  @Option(names = "--html", paramLabel = "FILE", description = "Also write a report there.")
  private @Nullable Path html;

  @Mixin private OutputOptions output = new OutputOptions();
  @Mixin private AdviceOptions limits = new AdviceOptions();
  @Mixin private ModelOptions models = new ModelOptions();

  @Option(names = "--no-model", description = "Ask no model, even if a key is set.")
  private boolean noModel;

  @Option(
      names = "--thinking-budget",
      paramLabel = "TOKENS",
      description = "For Anthropic's extended thinking; at least 1024. Default: the model decides.")
  private int thinkingBudget;

  @Option(names = "--no-extended-thinking", description = "Turn extended thinking off.")
  private boolean noThinking;

  @Override
  public Integer call() throws IOException {
    checkUsage();
    if (plan != null) {
      return new Reporter(output, html).report(Analysis.of(PlanReader.read(plan)));
    }
    Optional<Workload> given = givenWorkload();
    Optional<ModelSettings> model = model();
    AdvisorSettings settings = settings(model);
    String modelName = model.map(ModelSettings::toString).orElse("none");
    if (!demo) {
      return run(server(), settings, given, modelName);
    }
    output.err().println("Starting a temporary PostgreSQL with the demo's data");
    try (PostgresServer server = PostgresServer.embedded()) {
      DemoDatabase.load(server.url());
      return run(server.url(), settings, given, modelName);
    }
  }

  private void checkUsage() {
    long sources = Stream.of(query, queryFile, statements, plan).filter(Objects::nonNull).count();
    refuse(
        sources + (chat ? 1 : 0) > 1,
        "give only one of --query, --query-file, --stat-statements, --plan and --chat");
    refuse(
        query == null && !parameters.isEmpty(),
        "--param goes with --query; in a file, write -- param: VALUE above the query");
    refuse(statements != null && statements < 1, "--stat-statements needs 1 or more");
    refuse(demo && connection != null, "--demo has its own database; leave out --db-connection");
    refuse(validateOnly && noValidation, "give either --validate-only or --no-validation");
    refuse(validateOnly && apply, "--validate-only gives no advice to --apply");
    refuse(
        plan != null && (validateOnly || apply),
        "a saved plan can only be diagnosed; give the query to validate or tune it");
  }

  private static void refuse(boolean mistaken, String message) {
    if (mistaken) {
      throw new InputException(message);
    }
  }

  private Optional<Workload> givenWorkload() {
    if (query != null) {
      return Optional.of(Workload.of(query, parameters.toArray(String[]::new)));
    } else if (queryFile != null) {
      return Optional.of(WorkloadFile.read(queryFile));
    }
    return demo && !chat && statements == null
        ? Optional.of(Workload.of(DemoDatabase.QUERY))
        : Optional.empty();
  }

  private Optional<ModelSettings> model() {
    if (noModel || validateOnly) {
      return Optional.empty();
    }
    Optional<ModelSettings> chosen =
        models
            .builder()
            .thinkingBudget(thinkingBudget)
            .thinkingOff(noThinking)
            .resolve(models.variables());
    // A key that is set for other programs must not cost the advice that needs no model.
    if (chosen.isPresent() && !chosen.get().namesModel() && !models.choosesProvider()) {
      output.err().println("No model is asked. For one, " + ModelList.askForOne(chosen.get()));
      return Optional.empty();
    }
    return chosen;
  }

  private AdvisorSettings settings(Optional<ModelSettings> model) {
    AdvisorSettings.Builder settings =
        limits
            .builder()
            .validate(!noValidation)
            .apply(apply)
            .model(model.map(ModelClient::connect).orElse(null))
            .progress(output.err()::println);
    model.ifPresent(
        chosen -> output.err().println("Schema, query and plan go to the model " + chosen));
    // The embedded server has no HypoPG, and no writer whom a build could block.
    return (demo ? settings.allowBuild(true) : settings).build();
  }

  private ConnectionUrl server() {
    if (connection != null) {
      return ConnectionUrl.parse(connection);
    }
    ProviderVariables variables = models.variables();
    String text =
        variables
            .get("DB_CONNECTION")
            .orElseThrow(
                () ->
                    new InputException(
                        "name a server with --db-connection or DB_CONNECTION, or try --demo"));
    // A file's PG variables go with its own DB_CONNECTION, and never redirect another.
    return text.equals(System.getenv().getOrDefault("DB_CONNECTION", "").strip())
        ? ConnectionUrl.parse(text)
        : ConnectionUrl.parse(
            text, name -> variables.get(name).or(() -> Optional.ofNullable(System.getenv(name))));
  }

  private int run(
      ConnectionUrl url, AdvisorSettings settings, Optional<Workload> given, String modelName)
      throws IOException {
    try (Advisor advisor = new Advisor(url, settings)) {
      if (given.isPresent()) {
        return answer(advisor, given.get());
      } else if (statements != null) {
        return answer(advisor, advisor.slowestStatements(statements));
      }
      String database = advisor.describeDatabase();
      // Prompts go to standard error, which leaves standard output to the results.
      try (Terminal terminal =
          TerminalBuilder.builder()
              .systemOutput(TerminalBuilder.SystemOutput.ForcedSysErr)
              .dumb(true)
              .build()) {
        new Chat(terminal, UserCache.directory().resolve("advisor-history"), settings, modelName)
            .run(database, sql -> answer(advisor, Workload.of(sql)));
      }
      return ExitStatus.OK;
    }
  }

  private int answer(Advisor advisor, Workload workload) {
    Reporter reporter = new Reporter(output, html);
    return validateOnly
        ? reporter.report(advisor.validate(workload))
        : reporter.report(advisor.advise(workload));
  }
}
