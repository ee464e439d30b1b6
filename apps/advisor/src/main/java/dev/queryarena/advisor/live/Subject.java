package dev.queryarena.advisor.live;

import dev.queryarena.InputException;
import dev.queryarena.advisor.plan.Plan;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.bind.BoundQuery;
import dev.queryarena.sql.bind.ParameterTypes;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.syntax.QueryLimits;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.SqlText;
import dev.queryarena.sql.syntax.StatementParser;
import dev.queryarena.sql.syntax.Token;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A statement under advice, with what the server's catalog and planner say about it. */
public final class Subject {
  private static final Set<String> VERBS =
      Set.of("select", "with", "values", "table", "update", "delete", "");

  /** Volatile, but without effects. */
  private static final Set<String> HARMLESS =
      Set.of("clock_timestamp", "gen_random_uuid", "pg_sleep", "random", "timeofday");

  private final StatementText statement;
  private final boolean wasGivenValues;
  private final StatementText rows;
  private final Query query;
  private final Plan plan;
  private final LiveCatalog catalog;
  private final Optional<Relation> outline;
  private @Nullable BoundQuery bound;
  private String unread = "";

  private record Planned(Query query, Plan plan) {}

  private Subject(LiveSession session, StatementText statement, boolean wasGivenValues) {
    this.statement = statement;
    this.wasGivenValues = wasGivenValues;
    this.rows = statement.rowsFound();
    Planned planned = withLikelyValues(session).orElseGet(() -> plan(session, statement));
    this.query = planned.query();
    this.plan = planned.plan();
    PlanOutline scans = new PlanOutline(session, plan, statement);
    this.catalog = CatalogReader.read(session, statement.text() + "\n" + scans.names());
    this.outline = scans.bind(catalog.schema());
    try {
      bound = ParameterTypes.infer(rows.text(), catalog.schema());
    } catch (SqlError e) {
      unread = "the advisor cannot read all of it (" + e.describe(rows.text()) + ")";
    }
  }

  /**
   * Has the server plan the statement, and looks its names up.
   *
   * @param values for its parameters, or none
   * @throws InputException unless it is one SELECT, UPDATE or DELETE
   * @throws DatabaseFailure if the server rejects it
   */
  public static Subject of(LiveSession session, String sql, List<String> values) {
    try {
      StatementText statement = admitted(sql);
      int count = statement.parameters();
      if (!values.isEmpty() && values.size() != count) {
        throw new InputException(
            "the query takes %d parameters, but %d values were given"
                .formatted(count, values.size()));
      }
      // A quoted constant takes the type of its place, as a parameter does.
      return new Subject(
          session,
          values.isEmpty()
              ? statement
              : statement.replacingParameters(n -> SqlText.literal(values.get(n - 1))),
          !values.isEmpty());
    } catch (SqlError e) {
      throw new InputException(e.describe(sql) + (e.isRefused() ? "" : " [SYNTAX_ERROR]"), e);
    }
  }

  /** The same statement, as the server sees it now. */
  public Subject refreshed(LiveSession session) {
    return new Subject(session, statement, wasGivenValues);
  }

  private static StatementText admitted(String sql) {
    if (sql.length() > QueryLimits.QUERY_CHARACTERS) {
      throw SqlError.refused(
          "the query is over the limit of " + QueryLimits.QUERY_CHARACTERS + " characters");
    }
    StatementText statement = StatementText.pasted(sql);
    for (int i = 0; i < statement.size(); i++) {
      Token before = statement.token(i - 1);
      if (statement.token(i).is(";")) {
        throw SqlError.refused("only one statement is accepted");
      } else if (statement.token(i).is("into") && !before.is(".") && !before.is("as")) {
        throw SqlError.refused("only SELECT, UPDATE and DELETE are accepted, with no INTO");
      }
    }
    if (statement.size() == 0 || !VERBS.contains(statement.verb())) {
      // The parser tells another command from a mistake.
      StatementParser.parse(statement.text());
    }
    return statement;
  }

  private Optional<Planned> withLikelyValues(LiveSession session) {
    if (!lacksValues()) {
      return Optional.empty();
    }
    LiveCatalog named = CatalogReader.read(session, statement.text());
    LikelyValues values;
    try {
      values =
          new LikelyValues(
              session, named, ParameterTypes.infer(rows.text(), named.schema()).root());
    } catch (SqlError leftToTheServer) {
      return Optional.empty();
    }
    // The model has no type for a parameter under SET, and the server may find none either.
    for (StatementText form : List.of(statement, rows)) {
      try {
        return Optional.of(
            plan(
                session,
                new StatementText(
                    named.forServer(Query.trusted(values.fill(form).text())).text())));
      } catch (DatabaseFailure e) {
        if (!e.isBadInput()) {
          throw e;
        }
      }
    }
    return Optional.empty();
  }

  /** Even to plan a change takes the right to make it; the SELECT that finds its rows does not. */
  private static Planned plan(LiveSession session, StatementText statement) {
    Query query = Query.trusted(statement.text());
    try {
      return new Planned(query, session.estimateVerbosely(query));
    } catch (DatabaseFailure e) {
      StatementText rows = statement.rowsFound();
      if (e.kind() == DatabaseFailure.Kind.PERMISSION_DENIED
          && !rows.text().equals(statement.text())) {
        Map<Integer, Integer> left = new HashMap<>();
        return plan(
            session,
            rows.replacingParameters(
                n -> "$" + left.computeIfAbsent(n, unused -> left.size() + 1)));
      } else if (e.kind() == DatabaseFailure.Kind.SYNTAX_ERROR) {
        placeSyntaxError(rows, statement);
      }
      throw e;
    }
  }

  /** The parser's error has a line and a column, which the server's lacks. */
  private static void placeSyntaxError(StatementText rows, StatementText statement) {
    try {
      StatementParser.parse(rows.text());
    } catch (SqlError e) {
      if (!e.isRefused() && rows.text().equals(statement.text())) {
        throw new InputException(e.describe(rows.text()) + " [SYNTAX_ERROR]", e);
      }
    }
  }

  /** As the user would write it. */
  public String text() {
    return statement.text();
  }

  /** As the server is sent it, with likely values where its parameters have none. */
  public Query query() {
    return query;
  }

  public LiveCatalog catalog() {
    return catalog;
  }

  /** The SELECT that finds its rows, which for a plain query is the query. */
  public StatementText rows() {
    return rows;
  }

  /** The model of {@link #rows}, unless they have something that the binder does not take. */
  public Optional<BoundQuery> bound() {
    return Optional.ofNullable(bound);
  }

  public Optional<Relation> model() {
    return bound().map(BoundQuery::root);
  }

  /** See {@link PlanOutline}. */
  public Optional<Relation> outline() {
    return outline;
  }

  /** Those of the user's that it reads. */
  public List<LiveTable> tables() {
    return Stream.concat(model().stream(), outline.stream())
        .flatMap(root -> root.all(Scan.class).stream())
        .flatMap(scan -> catalog.table(scan).stream())
        .distinct()
        .toList();
  }

  /** Whether some of its constants were parameters, for which the next call has other values. */
  public boolean wasGivenValues() {
    return wasGivenValues;
  }

  /** Then its plans may show values from the statistics, which are values of the user's rows. */
  public boolean lacksValues() {
    return statement.parameters() > 0;
  }

  /** Why it may only be planned, whatever its cost. */
  public Optional<String> whyNotRun(Guards guards) {
    if (Set.of("update", "delete").contains(statement.verb()) || hasNode("ModifyTable")) {
      return Optional.of("it changes rows");
    } else if (!rows.text().equals(statement.text()) || hasNode("LockRows")) {
      return Optional.of("it locks rows");
    } else if (lacksValues()) {
      return Optional.of("its parameters have no values; give them with --param");
    }
    return catalog.volatileFunctions().stream()
        .filter(name -> !guards.trustFunctions() && !HARMLESS.contains(name))
        .findFirst()
        .map(
            name ->
                "it calls the volatile function "
                    + name
                    + "(), which may have effects; --trust-functions runs it");
  }

  /** Why its result cannot be compared with that of another query. */
  public Optional<String> whyNotCompared(Guards guards) {
    return whyNotRun(guards)
        .or(this::whyUnread)
        .or(
            () ->
                catalog.volatileFunctions().stream()
                    .findFirst()
                    .map(name -> name + "() may give another value on every run"));
  }

  /** Why it has no model. */
  public Optional<String> whyUnread() {
    return bound == null ? Optional.of(unread) : Optional.empty();
  }

  private boolean hasNode(String type) {
    return plan.nodes().stream().anyMatch(node -> node.type().equals(type));
  }
}
