package dev.queryarena.reports.leaderboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import com.samskivert.mustache.Mustache;
import dev.queryarena.io.AtomicFiles;
import dev.queryarena.reports.run.Attempt;
import dev.queryarena.reports.run.Curve;
import dev.queryarena.reports.run.JoinAttempt;
import dev.queryarena.reports.run.RewriteAttempt;
import dev.queryarena.reports.run.Run;
import dev.queryarena.reports.run.RunFile;
import dev.queryarena.reports.run.RunInfo;
import dev.queryarena.reports.text.NumberText;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A run's {@code index.html}: one file that loads nothing and computes no statistic. */
final class Page {
  /** The script and the style sheet that the playground has too. */
  private static final String SHARED = "/dev/queryarena/pages/elements";

  private static final List<String> SCRIPTS =
      List.of(
          SHARED,
          "widgets",
          "charts",
          "findings",
          "rewrites",
          "pairs",
          "latency",
          "joins",
          "timings",
          "details",
          "attempts",
          "main");
  private static final int MAX_TASK_SCORES = 20_000;
  private static final int MAX_UNGRADABLE = 200;
  private static final DateTimeFormatter DATE =
      DateTimeFormatter.ofPattern("d MMMM yyyy, HH:mm 'UTC'", Locale.ENGLISH)
          .withZone(ZoneOffset.UTC);

  private final PageAttempts rewrites = new PageAttempts("rewrite");
  private final PageAttempts joins = new PageAttempts("join");

  void add(Attempt attempt) {
    if (attempt instanceof RewriteAttempt rewrite) {
      rewrites.add(rewrite);
    } else if (attempt instanceof JoinAttempt join) {
      joins.add(join);
    }
  }

  void write(Run run, Leaderboards boards, List<Curve> curves) throws IOException {
    String script =
        SCRIPTS.stream()
            .map(name -> resource(name + ".js"))
            .collect(joining("\n", "'use strict';\n", ""));
    Map<String, Object> model = new HashMap<>();
    model.put("info", run.info());
    model.put("date", DATE.format(run.info().startedAt()));
    model.put(
        "inputDigest", run.info().input().substring(0, Math.min(12, run.info().input().length())));
    model.put("facts", facts(run.info()));
    model.put("boards", boards);
    model.put("hasRewrites", !boards.rewrites().isEmpty());
    model.put("hasLatencies", !boards.latencies().isEmpty());
    model.put("hasJoins", joins.total() > 0);
    model.put("hasAttempts", rewrites.total() + joins.total() > 0);
    model.put("hasTimings", !boards.timings().isEmpty());
    model.put("hasCurves", !curves.isEmpty());
    model.put("hasUngradedRows", boards.ungradedCount() > 0);
    model.put("hasUngradableTasks", !boards.ungradable().isEmpty());
    model.put("hasUngraded", boards.ungradedCount() > 0 || !boards.ungradable().isEmpty());
    model.put("ungradableCount", NumberText.count(boards.ungradable().size(), "instance"));
    model.put("ungradable", boards.ungradable().stream().limit(MAX_UNGRADABLE).toList());
    model.put("summary", TextSummary.of(boards));
    model.put("data", PageAttempts.pack(data(run.info(), boards, curves)));
    model.put(
        "blocks", Stream.concat(rewrites.blocks().stream(), joins.blocks().stream()).toList());
    model.put("style", resource(SHARED + ".css") + resource("page.css"));
    model.put("script", script);
    model.put(
        "scriptHash",
        Base64.getEncoder().encodeToString(Hashing.sha256().hashString(script, UTF_8).asBytes()));
    AtomicFiles.write(
        run.file(RunFile.PAGE),
        out -> {
          Writer writer = new OutputStreamWriter(out, UTF_8);
          Mustache.compiler().nullValue("").compile(resource("page.html")).execute(model, writer);
          writer.flush();
        });
  }

  private Map<String, Object> data(RunInfo info, Leaderboards boards, List<Curve> curves) {
    return Map.ofEntries(
        Map.entry("rewrites", boards.rewrites()),
        Map.entry("tasks", boards.tasks().size() > MAX_TASK_SCORES ? List.of() : boards.tasks()),
        Map.entry("pairs", boards.pairs()),
        Map.entry("latencies", boards.latencies()),
        Map.entry("joins", boards.joins()),
        Map.entry("profile_multiples", JoinStanding.PROFILE_MULTIPLES),
        Map.entry("timings", boards.timings()),
        Map.entry("suites", boards.suites()),
        Map.entry("curves", curves),
        Map.entry("notes", info.notes()),
        Map.entry("coverage", info.setup().settings().getOrDefault("coverage", "")),
        Map.entry("agents", new TreeMap<>(info.setup().agents())),
        Map.entry("totals", Map.of("rewrite", rewrites.total(), "join", joins.total())));
  }

  private static List<Fact> facts(RunInfo info) {
    List<Fact> facts = new ArrayList<>();
    facts.add(new Fact("Hardware", info.hardware().describe()));
    facts.add(new Fact("JVM", info.jvm()));
    new TreeMap<>(info.setup().engines())
        .forEach(
            (name, engine) ->
                facts.add(new Fact(name, engine.version() + "; " + pairs(engine.settings()))));
    if (!info.setup().seeds().isEmpty()) {
      facts.add(
          new Fact(
              "Seeds", info.setup().seeds().stream().map(String::valueOf).collect(joining(", "))));
    }
    if (!info.setup().settings().isEmpty()) {
      facts.add(new Fact("Settings", pairs(info.setup().settings())));
    }
    return facts;
  }

  private static String pairs(Map<String, String> settings) {
    return new TreeMap<>(settings)
        .entrySet().stream().map(e -> e.getKey() + " = " + e.getValue()).collect(joining(", "));
  }

  // Browsers turn CRLF into LF before they hash a script, and a checkout may have either.
  private static String resource(String name) {
    try {
      return Resources.toString(Resources.getResource(Page.class, name), UTF_8)
          .replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private record Fact(String name, String value) {}
}
