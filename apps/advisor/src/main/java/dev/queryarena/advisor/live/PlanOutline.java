package dev.queryarena.advisor.live;

import static java.util.stream.Collectors.joining;

import dev.queryarena.advisor.plan.Plan;
import dev.queryarena.advisor.plan.PlanNode;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.bind.Binder;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A SELECT over the tables that a plan scans, with those of its conditions and sort keys that bind.
 * It shows how tables are searched where the statement's own model cannot: in a statement that has
 * none, behind a UNION, in a function that the planner inlined, or by a row security policy.
 */
final class PlanOutline {
  private static final int MAX_SCANS = 40;
  private static final List<String> CONDITIONS =
      List.of("Index Cond", "Recheck Cond", "Filter", "Hash Cond", "Merge Cond", "Join Filter");

  /** How EXPLAIN shows a subquery's value, which to an index is as good as a parameter. */
  private static final Pattern SUBPLAN =
      Pattern.compile("\\((?:Init|Sub)Plan \\w+\\)(?:\\.col\\d+)?|\\$0");

  /** A partition is indexed through its root, unless the statement itself names it. */
  private static final String ROOT =
      """
      SELECT CASE WHEN relname = ANY (?::name[]) THEN c.oid
        ELSE coalesce(pg_partition_root(c.oid), c.oid) END::regclass::text
      FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = ? AND relname = ?""";

  private final Plan plan;
  private final List<String> sources = new ArrayList<>();

  /** The plan is a verbose one, which qualifies every name. */
  PlanOutline(LiveSession session, Plan plan, StatementText statement) {
    this.plan = plan;
    String[] words =
        IntStream.range(0, statement.size())
            .mapToObj(i -> statement.token(i).text())
            .toArray(String[]::new);
    for (PlanNode scan : plan.nodes()) {
      if (scan.type().endsWith("Scan") && scan.table().isPresent() && sources.size() < MAX_SCANS) {
        session
            .lookup(ROOT, row -> row.getString(1), words, scan.text("Schema"), scan.table().get())
            .forEach(table -> sources.add(table + " " + SqlText.identifier(scan.text("Alias"))));
      }
    }
  }

  /** Text with all the names that {@link #bind} needs in its schema. */
  String names() {
    return String.join(" ", sources) + " " + conditions().collect(joining(" "));
  }

  Optional<Relation> bind(Schema schema) {
    String select = "SELECT * FROM " + String.join(", ", sources);
    String where =
        conditions()
            .flatMap(PlanOutline::conjuncts)
            .filter(condition -> model(select + " WHERE " + condition, schema).isPresent())
            .map(condition -> " AND " + condition)
            .collect(joining());
    String order =
        plan.nodes().stream()
            .filter(node -> node.has("Sort Key"))
            .limit(1)
            .flatMap(sort -> sort.texts("Sort Key").stream())
            .takeWhile(key -> model(select + " ORDER BY " + key, schema).isPresent())
            .collect(joining(", "));
    String limit =
        plan.nodes().stream().anyMatch(node -> node.type().equals("Limit")) ? " LIMIT 1" : "";
    return model(
        select + " WHERE TRUE" + where + (order.isEmpty() ? "" : " ORDER BY " + order + limit),
        schema);
  }

  private Stream<String> conditions() {
    return plan.nodes().stream()
        .flatMap(node -> CONDITIONS.stream().filter(node::has).map(node::text))
        .map(condition -> SUBPLAN.matcher(condition).replaceAll("\\$1"));
  }

  /** EXPLAIN puts every operation in parentheses. */
  private static Stream<String> conjuncts(String condition) {
    StatementText text = new StatementText(condition);
    List<String> parts = new ArrayList<>();
    int start = 1;
    for (int i = 0; text.token(0).is("(") && i < text.size(); i++) {
      if (text.depth(i) == 1 && text.token(i).is("and")) {
        parts.add(text.between(start, i));
        start = i + 1;
      }
    }
    parts.add(parts.isEmpty() ? condition : text.between(start, text.size() - 1));
    return parts.stream();
  }

  private static Optional<Relation> model(String query, Schema schema) {
    try {
      return Optional.of(Binder.bind(query, schema).root());
    } catch (SqlError e) {
      return Optional.empty();
    }
  }
}
