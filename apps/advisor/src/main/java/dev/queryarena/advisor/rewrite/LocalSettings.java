package dev.queryarena.advisor.rewrite;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.queryarena.advisor.live.LiveSession;
import dev.queryarena.advisor.live.LiveTable;
import dev.queryarena.advisor.live.Subject;
import dev.queryarena.graders.consistency.Check;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.analysis.JoinedRows;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.ArrayTest;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Quantified;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.RowComparison;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.WindowCall;
import dev.queryarena.sql.print.SqlPrinter;
import dev.queryarena.sql.syntax.SqlText;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Carries the counterexample search, which runs in the C locale and UTC, over to the user's own
 * collation and time zone. Its result holds there if the rewrite changes nothing that depends on
 * them. Changed filters on one timestamp are compared on the user's server, at every quarter of an
 * hour around the dates that they name.
 */
public final class LocalSettings {
  private static final String SETTINGS =
      """
      SELECT current_setting('TimeZone'), coalesce(
        (SELECT min(collname::text) FROM pg_attribute JOIN pg_collation c ON c.oid = attcollation
         WHERE attrelid = ANY (?::text[]::regclass[]) AND collname NOT IN ('default', 'C', 'POSIX')),
        to_jsonb(d) ->> 'datlocale', to_jsonb(d) ->> 'daticulocale',
        nullif(nullif(datcollate::text, 'C'), 'POSIX'), datctype::text)
      FROM pg_database d WHERE datname = current_database()""";

  private static final String BEYOND_THE_MODEL =
      """
      WITH used(id) AS (SELECT unnest(?::text[]::regclass[]))
      SELECT EXISTS (SELECT FROM used JOIN pg_constraint ON conrelid = id WHERE condeferrable)
        OR EXISTS (SELECT FROM used JOIN pg_class c ON c.oid = id WHERE relrowsecurity OR relkind = 'f')
        OR EXISTS (SELECT FROM used JOIN pg_attribute ON attrelid = id
          JOIN pg_collation c ON c.oid = attcollation WHERE collname <> 'default')""";

  /** Every change of clocks falls on one of these instants. */
  private static final String DISAGREEMENT =
      """
      SELECT %1$s::text FROM (
        SELECT step - shift AS %1$s
        FROM unnest(ARRAY[%2$s]) anchor, unnest(ARRAY[interval '0', '1 microsecond']) shift,
          generate_series(date_trunc('hour', anchor) - interval '9000 hours',
            anchor + interval '9000 hours', '15 minutes') step
        WHERE isfinite(anchor)) AS instants
      WHERE ((%3$s) IS TRUE) <> ((%4$s) IS TRUE) LIMIT 1""";

  private static final int MAX_ANCHORS = 8;
  private static final Set<String> UTC = Set.of("UTC", "Etc/UTC", "GMT", "Etc/GMT", "UCT", "Zulu");
  private static final Set<String> BY_LOCALE =
      Set.of(
          """
          < <= > >= min max greatest least lower upper initcap casefold ~~* !~~* ~ ~* !~ !~* \
          similarity % to_tsvector"""
              .split(" "));

  private LocalSettings() {}

  /**
   * Whether a proof would hold for the user. The search's schema has text for each type that the
   * model does not know, and says nothing of collations, policies or constraints that may not hold.
   */
  public static boolean allowProofs(LiveSession session, Subject original) {
    Object tables = original.tables().stream().map(LiveTable::qualifiedName).toArray(String[]::new);
    return original.catalog().schema().tables().stream()
            .flatMap(table -> table.columns().stream())
            .noneMatch(column -> column.type().type().isOpaque())
        && !session.lookup(BEYOND_THE_MODEL, row -> row.getBoolean(1), tables).get(0);
  }

  /** Empty if what holds in the C locale and UTC holds for the user too. */
  public static Optional<Check> objection(LiveSession session, Subject original, Subject rewrite) {
    List<String> settings =
        session
            .lookup(
                SETTINGS,
                row -> List.of(row.getString(1), row.getString(2)),
                (Object)
                    original.tables().stream().map(LiveTable::qualifiedName).toArray(String[]::new))
            .get(0);
    Relation before = original.model().orElseThrow();
    Relation after = rewrite.model().orElseThrow();
    Optional<Check> byLocale =
        Set.of("C", "POSIX").contains(settings.get(1))
            ? Optional.empty()
            : changed(byLocale(before), byLocale(after), "the locale " + settings.get(1));
    return UTC.contains(settings.get(0))
        ? byLocale
        : byLocale.or(() -> inZone(session, before, after, settings.get(0)));
  }

  private static Optional<Check> inZone(
      LiveSession session, Relation before, Relation after, String zone) {
    Map<String, Expression> old = timeFilters(before);
    Map<String, Expression> now = timeFilters(after);
    Set<String> compared = new HashSet<>();
    for (String column : Sets.union(old.keySet(), now.keySet())) {
      List<Expression> both =
          List.of(old.getOrDefault(column, Literal.TRUE), now.getOrDefault(column, Literal.TRUE));
      if (!byZone(both.get(0)).equals(byZone(both.get(1)))) {
        Optional<String> instant = disagreement(session, column, both);
        if (instant.isPresent()) {
          String reason =
              "in the time zone %s, it differs for a row whose %s is %s"
                  .formatted(zone, column, instant.get());
          return Optional.of(new Check(LiveAgreement.NAME, Check.Status.FAILED, reason, List.of()));
        }
        both.forEach(filter -> compared.addAll(byZone(filter)));
      }
    }
    return changed(
        Sets.difference(byZone(before), compared),
        Sets.difference(byZone(after), compared),
        "the time zone " + zone);
  }

  private static Optional<String> disagreement(
      LiveSession session, String column, List<Expression> filters) {
    String anchors =
        Stream.concat(
                Stream.of("now()"),
                filters.stream()
                    .flatMap(filter -> filter.all(Expression.class).stream())
                    .filter(
                        part ->
                            List.of(Type.DATE, Type.TIMESTAMP, Type.TIMESTAMPTZ)
                                .contains(part.type()))
                    .filter(part -> Nodes.freeColumns(part).isEmpty())
                    .map(moment -> "(" + SqlPrinter.print(moment) + ")::timestamptz"))
            .distinct()
            .limit(MAX_ANCHORS)
            .collect(joining(", "));
    String sql =
        DISAGREEMENT.formatted(
            SqlText.identifier(column),
            anchors,
            SqlPrinter.print(filters.get(0)),
            SqlPrinter.print(filters.get(1)));
    // To the driver, two question marks are one of SQL's.
    return session.lookup(sql.replace("?", "??"), row -> row.getString(1)).stream().findFirst();
  }

  /** By a timestamp's name, all that WHERE and ON ask of it alone. */
  private static Map<String, Expression> timeFilters(Relation query) {
    Map<String, Expression> filters = new TreeMap<>();
    for (Select select : query.all(Select.class)) {
      for (Expression condition : JoinedRows.conditionsOf(select)) {
        List<Column> read = List.copyOf(Nodes.freeColumns(condition));
        if (read.size() == 1
            && read.get(0).type().equals(Type.TIMESTAMPTZ)
            && condition.all(Relation.class).isEmpty()) {
          filters.merge(read.get(0).name(), condition, Expressions::and);
        }
      }
    }
    return filters;
  }

  private static Optional<Check> changed(Set<String> before, Set<String> after, String setting) {
    return new TreeSet<>(Sets.symmetricDifference(before, after))
        .stream()
            .findFirst()
            .map(
                part ->
                    Check.notChecked(
                        LiveAgreement.NAME,
                        "it changes %s, which depends on %s, and the counterexample search knows only C and UTC"
                            .formatted(part, setting)));
  }

  private static Set<String> byZone(Node root) {
    return printed(root.all(Expression.class).stream().filter(LocalSettings::readsZone));
  }

  private static boolean readsZone(Expression part) {
    if (part instanceof Call call && call.routine().has(Trait.CLOCK)) {
      return !call.type().equals(Type.TIMESTAMPTZ);
    }
    return (part instanceof Cast || (part instanceof Call call && call.routine().has(Trait.STABLE)))
        && Stream.concat(Stream.of(part), Nodes.children(part).stream())
            .anyMatch(node -> ((Expression) node).type().equals(Type.TIMESTAMPTZ));
  }

  private static Set<String> byLocale(Relation root) {
    Stream<SortKey> keys =
        Streams.concat(
            root.all(Select.class).stream().flatMap(select -> select.order().stream()),
            root.all(Aggregate.class).stream().flatMap(call -> call.order().stream()),
            root.all(WindowCall.class).stream().flatMap(call -> call.window().order().stream()));
    return printed(
        Stream.concat(
            keys.map(SortKey::value).filter(key -> key.type().isString()),
            root.all(Expression.class).stream()
                .filter(
                    part ->
                        readsLocale(part)
                            && Nodes.children(part).stream()
                                .anyMatch(
                                    node ->
                                        node instanceof Expression operand
                                            && operand.type().isString()))));
  }

  private static boolean readsLocale(Expression part) {
    if (part instanceof Call call) {
      return BY_LOCALE.contains(call.routine().name())
          || call.routine().name().startsWith("regexp_")
          || call.routine().notation() == Routine.Notation.COLLATE;
    }
    return part instanceof RowComparison
        || (part instanceof Aggregate aggregate && BY_LOCALE.contains(aggregate.routine().name()))
        || (part instanceof WindowCall window && BY_LOCALE.contains(window.routine().name()))
        || (part instanceof Quantified test && BY_LOCALE.contains(test.symbol()))
        || (part instanceof ArrayTest array && BY_LOCALE.contains(array.operator().name()));
  }

  private static Set<String> printed(Stream<Expression> parts) {
    return parts.map(SqlPrinter::print).collect(toSet());
  }
}
