package dev.queryarena.sql.eval;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Database;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.FunctionDef;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.bind.Binder;
import dev.queryarena.sql.function.Catalog;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.SqlText;
import dev.queryarena.sql.value.CannotTell;
import dev.queryarena.sql.value.SqlFailure;
import dev.queryarena.testing.Shared;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Puts each function to PostgreSQL and to the evaluator, and compares texts and SQLSTATEs. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RoutinesTest {
  private static final String NAMES = "abcdefg";
  private static final Type MOOD = Type.enumeration("mood", List.of("sad", "ok", "glad"));
  private static final List<FunctionDef> FUNCTIONS =
      List.of(
          new FunctionDef(
              "taxed",
              List.of("net", ""),
              List.of(Type.NUMERIC, Type.INTEGER),
              Type.INTEGER,
              false,
              "coalesce(net, 0) * (100 + $2::numeric) / 100"),
          new FunctionDef(
              "label", List.of("t"), List.of(Type.TEXT), Type.TEXT, true, "concat('<', t, '>')"));
  private static final Schema SCHEMA =
      new Schema(
          List.of(),
          List.of(),
          Map.of("mood", ColumnType.of(MOOD)),
          FUNCTIONS,
          Set.of("citext"),
          Map.of(),
          Map.of(),
          List.of());

  private final Database database =
      Shared.postgres(Engines::postgres).open(SchemaReader.read("CREATE TABLE t (id int)"));
  private final List<String> disagreements = new ArrayList<>();

  private record Parameter(String type, List<@Nullable String> values) {}

  @BeforeAll
  void declare() throws SQLException {
    Jdbc.execute(
        database.connection(),
        """
        BEGIN;
        CREATE EXTENSION IF NOT EXISTS citext;
        CREATE TYPE mood AS ENUM ('sad', 'ok', 'glad');
        CREATE FUNCTION taxed(net numeric, int) RETURNS int LANGUAGE sql
          AS 'SELECT coalesce(net, 0) * (100 + $2::numeric) / 100';
        CREATE FUNCTION label(t text) RETURNS text LANGUAGE sql STRICT
          AS $$SELECT concat('<', t, '>')$$
        """);
  }

  @AfterAll
  void close() throws SQLException {
    Jdbc.execute(database.connection(), "ROLLBACK");
    database.close();
  }

  @Test
  void specialFormsAndTheirArgumentsAgree() throws Exception {
    disagreements.clear();
    for (String line : lines(RoutinesTest.class, "expressions.txt")) {
      List<String> parts = Splitter.on('§').splitToList(line);
      List<Parameter> parameters =
          parts.stream()
              .skip(1)
              .map(Splitter.on('¦')::splitToList)
              .map(
                  words ->
                      new Parameter(
                          words.get(0),
                          words.size() == 1
                              ? EdgeValues.of(words.get(0))
                              : new ArrayList<>(words.subList(1, words.size()))))
              .toList();
      assertThat(compare(parts.get(0), parameters, 2000)).as(line).isPositive();
    }
    assertThat(disagreements).isEmpty();
  }

  @Test
  void theSettledZonesAgreeAroundEachChangeOfTheClocks() throws SQLException {
    disagreements.clear();
    for (String zone : TimeFunctions.SETTLED_ZONES) {
      List<@Nullable String> moments = new ArrayList<>(List.of("2020-01-01 00:00"));
      ZoneRules rules = ZoneId.of(zone).getRules();
      for (var change = rules.nextTransition(Instant.parse("1980-01-02T00:00:00Z"));
          change != null && change.getDateTimeBefore().getYear() < 2030;
          change = rules.nextTransition(change.getInstant())) {
        moments.add(change.getDateTimeBefore().minusMinutes(10).toString());
        moments.add(change.getDateTimeBefore().plusMinutes(10).toString());
      }
      String sql =
          "concat(a AT TIME ZONE '%s', a::timestamptz AT TIME ZONE '%1$s')".formatted(zone);
      assertThat(compare(sql, List.of(new Parameter("timestamp", moments)), 1000)).isPositive();
    }
    assertThat(disagreements).isEmpty();
  }

  @Test
  void theCatalogAgreesOnSomeValues() throws Exception {
    assertThat(catalog(8)).isGreaterThan(3000);
  }

  @Test
  @Tag("slow")
  void theCatalogAgreesOnAllValues() throws Exception {
    assertThat(catalog(3000)).isGreaterThan(60_000);
  }

  /** Every function, operator and cast on the types that have edge values. */
  private int catalog(int limit) throws IOException, SQLException {
    disagreements.clear();
    int told = 0;
    for (String line : lines(Catalog.class, "catalog.tsv")) {
      List<String> fields = Splitter.on('\t').splitToList(line);
      String name = fields.get(0);
      if (name.equals("::") || fields.get(3).matches(".*(aggregate|window|within_group).*")) {
        continue;
      }
      String declared = fields.get(1).replaceAll("\\w+:|=\\S*", "");
      for (String element : declared.contains("any") ? EdgeValues.types() : List.of("")) {
        List<String> types =
            Splitter.on(' ')
                .omitEmptyStrings()
                .splitToList(
                    declared
                        .replaceAll("any(compatible)?array", element + "[]")
                        .replaceAll("any(compatible|element|nonarray|enum)?\\b", element));
        if (types.stream().allMatch(EdgeValues::has)) {
          told += compare(call(name, types.size()), parameters(types), limit);
        }
      }
    }
    for (String from : EdgeValues.types()) {
      for (String to : EdgeValues.types()) {
        told += compare("a::" + to, parameters(List.of(from)), limit);
      }
    }
    assertThat(disagreements).isEmpty();
    return told;
  }

  private static List<Parameter> parameters(List<String> types) {
    return types.stream().map(type -> new Parameter(type, EdgeValues.of(type))).toList();
  }

  private static String call(String name, int count) {
    if (Character.isLetter(name.charAt(0))) {
      return IntStream.range(0, count)
          .mapToObj(i -> NAMES.substring(i, i + 1))
          .collect(joining(", ", '"' + name + "\"(", ")"));
    }
    return count == 1 ? name + " a" : "a " + name + " b";
  }

  /** Returns on how many arguments the evaluator could tell. */
  private int compare(String sql, List<Parameter> parameters, int limit) throws SQLException {
    List<Column> columns = new ArrayList<>();
    for (Parameter parameter : parameters) {
      Type type = Type.builtIn(parameter.type()).orElse(MOOD);
      columns.add(new Column(String.valueOf(NAMES.charAt(columns.size())), ColumnType.of(type)));
    }
    Expression expression;
    try {
      expression = Binder.expression(sql, SCHEMA, "t", columns);
    } catch (SqlError notForTheseTypes) {
      return 0;
    }
    Evaluator.Formula formula = Evaluator.exact(SCHEMA).formula(expression, columns);
    List<String> calls = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    for (List<@Nullable Object> texts : combinations(parameters, limit)) {
      try {
        expected.add(outcome(formula, texts, expression.type()));
        calls.add(texts.stream().map(SqlText::literal).collect(joining(", ", "f(", ")")));
      } catch (CannotTell rare) {
        // PostgreSQL is not asked, since such a value may be huge.
      }
    }
    List<String> actual = calls.isEmpty() ? List.of() : inPostgres(sql, columns, calls);
    IntStream.range(0, calls.size())
        .filter(i -> !actual.get(i).equals(expected.get(i)))
        .limit(3)
        .forEach(
            i ->
                disagreements.add(
                    "%n%s on %s %s is %s, not %s"
                        .formatted(
                            sql,
                            Expressions.types(columns),
                            calls.get(i),
                            actual.get(i),
                            expected.get(i))));
    return calls.size();
  }

  private static String outcome(
      Evaluator.Formula formula, List<@Nullable Object> texts, Type type) {
    try {
      Object value = formula.value(Snapshot.empty(SCHEMA), texts);
      return value == null ? "NULL" : "<" + ValueCasts.text(value, type) + ">";
    } catch (SqlFailure failure) {
      return failure.state().code();
    }
  }

  private List<String> inPostgres(String sql, List<Column> columns, List<String> calls)
      throws SQLException {
    Jdbc.execute(
        database.connection(),
        """
        DROP FUNCTION IF EXISTS f;
        CREATE FUNCTION f(%s) RETURNS text LANGUAGE plpgsql AS $f$ BEGIN
          RETURN CASE WHEN num_nulls(%2$s) = 1 THEN 'NULL' ELSE concat('<', %2$s, '>') END;
        EXCEPTION WHEN OTHERS THEN RETURN SQLSTATE; END $f$
        """
            .formatted(
                columns.stream().map(column -> column + " " + column.type()).collect(joining(", ")),
                sql));
    return Jdbc.texts(database.connection(), "SELECT unnest(ARRAY" + calls + ")");
  }

  /** All of them, or a sample. */
  private static List<List<@Nullable Object>> combinations(List<Parameter> parameters, int limit) {
    long count = parameters.stream().mapToLong(p -> p.values().size()).reduce(1, (a, b) -> a * b);
    SplittableRandom random = new SplittableRandom(count);
    List<List<@Nullable Object>> combinations = new ArrayList<>();
    for (int i = 0; i < Math.min(count, limit); i++) {
      long code = count <= limit ? i : random.nextLong(count);
      List<@Nullable Object> texts = new ArrayList<>();
      for (Parameter parameter : parameters) {
        texts.add(parameter.values().get((int) (code % parameter.values().size())));
        code /= parameter.values().size();
      }
      combinations.add(texts);
    }
    return combinations;
  }

  private static List<String> lines(Class<?> beside, String name) throws IOException {
    return Resources.readLines(Resources.getResource(beside, name), UTF_8).stream()
        .filter(line -> !line.startsWith("# "))
        .toList();
  }
}
