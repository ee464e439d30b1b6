package dev.queryarena.advisor;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.queryarena.advisor.live.LiveTable;
import dev.queryarena.advisor.plan.Analysis;
import dev.queryarena.advisor.plan.Figures;
import dev.queryarena.advisor.plan.Plan;
import dev.queryarena.advisor.plan.PlanTree;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a model is told: the schema, sizes, query and plan, and never a row. */
final class Briefing {
  static final String INSTRUCTIONS =
      """
      You help to make one PostgreSQL query faster. Work through its plan step by step, then end \
      with one JSON object in a ```json block:

      {"type": "...", "reasoning": "...", "ddl": "...", "new_query": "..."}

      - TEST_INDEX or CREATE_INDEX: "ddl" is one CREATE INDEX on a table of the query.
      - REWRITE_QUERY: "new_query" is one SELECT with the same column names, types and rows as the \
      original, on every database that the schema allows.
      - RUN_ANALYZE: "ddl" is ANALYZE and one table.
      - DONE if nothing more is worth doing; FAILED if you see no way to the goal.

      "reasoning" tells the query's author, in a few plain sentences, why the query is or was slow \
      and what helps. Every proposal is tested, and you will hear the result. Repeat none.""";

  private static final int REJECTIONS_LISTED = 20;

  private Briefing() {}

  static String opening(Tuning tuning, TunedQuery query) {
    List<String> lines = new ArrayList<>(List.of("## Schema"));
    String given = tuning.settings.schemaInfo();
    lines.add(given == null ? ddl(query.original.catalog().schema()) : given);
    if (given == null) {
      query.original.tables().forEach(table -> describe(table, lines));
    }
    lines.addAll(List.of("## Original query", query.original.text(), "## Original plan"));
    lines.add(tree(query, query.initial.plan()));
    Analysis.of(query.initial.plan(), tuning.settings.thresholds()).bottlenecks().stream()
        .filter(unused -> !query.original.lacksValues())
        .forEach(bottleneck -> lines.add("- " + bottleneck.reason()));
    lines.add("## Indexes already turned down");
    tuning.lostIndexes.entrySet().stream()
        .filter(lost -> query.reads(lost.getKey().table()))
        .limit(REJECTIONS_LISTED)
        .forEach(lost -> lines.add("- " + lost.getKey() + ": " + lost.getValue().reasoning()));
    return String.join("\n", lines) + "\n" + state(tuning, query);
  }

  static String state(Tuning tuning, TunedQuery query) {
    List<String> lines = new ArrayList<>(List.of("## Advice so far"));
    query.indexes.forEach(index -> lines.add(index.ddl()));
    if (query.rewrite != null) {
      lines.add(query.subject.text());
    }
    if (!query.current.equals(query.initial)) {
      lines.addAll(List.of("## Plan with that advice", tree(query, query.current.plan())));
    }
    Double ms = query.current.timeMs();
    lines.add(
        "## Goal\nCost at most %s, now %s. Time at most %s, now %s."
            .formatted(
                Figures.cost(tuning.settings.maxCost()),
                Figures.cost(query.current.cost()),
                Figures.time(tuning.settings.maxTimeMs()),
                ms == null ? "not measured" : Figures.time(ms)));
    return String.join("\n", lines);
  }

  /** Likely values are those of rows, so a plan that may have them is sent without its filters. */
  private static String tree(TunedQuery query, Plan plan) {
    return query.original.lacksValues()
        ? plan.nodes().stream()
            .map(node -> node.label() + ", cost " + Figures.cost(node.cost()))
            .collect(joining("\n"))
        : PlanTree.text(plan);
  }

  private static String ddl(Schema schema) {
    List<String> statements = new ArrayList<>();
    for (TableDef table : schema.tables()) {
      Stream<String> parts =
          Streams.concat(
              table.columns().stream().map(Briefing::column),
              Stream.of(table.primaryKey())
                  .filter(key -> !key.isEmpty())
                  .map(key -> "PRIMARY KEY " + list(key)),
              table.uniqueKeys().stream().map(key -> "UNIQUE " + list(key)),
              table.foreignKeys().stream()
                  .map(
                      key ->
                          "FOREIGN KEY %s REFERENCES %s %s"
                              .formatted(
                                  list(key.columns()), key.parent(), list(key.parentColumns()))),
              table.checks().stream().map(check -> "CHECK (" + check + ")"));
      statements.add(parts.collect(joining(", ", "CREATE TABLE " + table.name() + " (", ");")));
    }
    schema
        .views()
        .forEach(view -> statements.add("CREATE VIEW " + view.name() + " AS" + view.query()));
    return String.join("\n", statements);
  }

  private static String column(ColumnDef column) {
    List<String> labels = column.type().labels();
    return SqlText.identifier(column.name())
        + " "
        + column.type().sql()
        + (labels.isEmpty() ? "" : " /* " + String.join(", ", labels) + " */")
        + (column.nullable() ? "" : " NOT NULL");
  }

  private static String list(List<String> columns) {
    return columns.stream().map(SqlText::identifier).collect(joining(", ", "(", ")"));
  }

  private static void describe(LiveTable table, List<String> lines) {
    lines.add(
        "-- %s: about %s, %s"
            .formatted(
                table.qualifiedName(),
                Figures.count(table.rows(), "row"),
                Figures.size((double) table.bytes())));
    for (LiveTable.Index index : table.indexes()) {
      lines.add(
          "--   %s index on %s%s"
              .formatted(
                  index.method(),
                  index.keys(),
                  index.predicate() == null ? "" : " WHERE " + index.predicate()));
    }
  }
}
