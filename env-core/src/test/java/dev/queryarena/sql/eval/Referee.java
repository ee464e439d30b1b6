package dev.queryarena.sql.eval;

import dev.queryarena.engine.Database;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.ResultTables;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.bind.Binder;
import dev.queryarena.sql.bind.BoundQuery;
import dev.queryarena.sql.syntax.SqlText;
import dev.queryarena.testing.Shared;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Holds the evaluator's answers against PostgreSQL's. Each query is planned once. */
final class Referee implements AutoCloseable {
  /** Each makes other plans, which meet rows and errors in another order. */
  private static final List<String> DISABLED =
      List.of("tidscan", "hashjoin hashagg", "nestloop sort", "seqscan mergejoin hashjoin");

  final List<String> disagreements = new ArrayList<>();
  final Map<String, Integer> doubts = new TreeMap<>();
  int told;

  private final Schema schema;
  private final Database database;
  private int rounds;

  Referee(Schema schema) {
    this.schema = schema;
    this.database = Shared.postgres(Engines::postgres).open(schema);
  }

  /** Runs each query on each snapshot. */
  void compare(List<String> queries, List<Snapshot> snapshots) throws SQLException {
    List<String> script = new ArrayList<>(List.of("DEALLOCATE ALL"));
    for (int i = 0; i < DISABLED.size(); i++) {
      String plans = DISABLED.get((rounds + 1 + i) % DISABLED.size());
      script.add(plans.replaceAll("(\\w+)", "SET enable_$1 = " + (i < DISABLED.size() - 1) + ";"));
    }
    rounds++;
    Jdbc.execute(database.connection(), script);
    List<Evaluator.Program> programs = new ArrayList<>();
    List<String> texts = new ArrayList<>();
    for (String query : queries) {
      BoundQuery bound = Binder.bind(query, schema);
      texts.add(bound.engineText());
      programs.add(Evaluator.exact(schema).compile(bound.root()));
    }
    boolean[] prepared = new boolean[queries.size()];
    boolean[] reported = new boolean[queries.size()];
    for (Snapshot snapshot : snapshots) {
      load(snapshot);
      for (int i = 0; i < queries.size(); i++) {
        Answer answer = programs.get(i).run(snapshot);
        if (answer instanceof Answer.Unknown unknown) {
          doubts.merge(unknown.doubt(), 1, Integer::sum);
        } else if (!reported[i]) {
          told++;
          String difference = difference(answer, "q" + i, prepared[i] ? null : texts.get(i));
          prepared[i] = true;
          if (difference != null) {
            reported[i] = true;
            disagreements.add(
                "%n%s%n  on %s%n  is %s%n  not %s"
                    .formatted(queries.get(i), snapshot, difference, answer));
          }
        }
      }
    }
  }

  private void load(Snapshot snapshot) throws SQLException {
    List<String> script = new ArrayList<>();
    for (TableDef table : schema.tables()) {
      script.add(0, "DELETE FROM " + SqlText.identifier(table.name()));
      for (List<@Nullable Object> row : snapshot.rows(table)) {
        List<String> values =
            row.stream().map(v -> SqlText.literal(v instanceof Double ? v.toString() : v)).toList();
        script.add(
            "INSERT INTO "
                + SqlText.identifier(table.name())
                + " VALUES ("
                + String.join(",", values)
                + ")");
      }
    }
    Jdbc.execute(database.connection(), script);
  }

  /** What PostgreSQL does, if that is not the answer. */
  private @Nullable String difference(Answer answer, String name, @Nullable String unprepared) {
    List<List<@Nullable Object>> rows;
    try (Statement statement = Jdbc.statement(database.connection())) {
      if (unprepared != null) {
        statement.execute("PREPARE " + name + " AS " + unprepared);
      }
      rows = ResultTables.read(statement.executeQuery("EXECUTE " + name)).rows();
    } catch (SQLException error) {
      boolean onValues = String.valueOf(error.getSQLState()).matches("2[12].*");
      return answer instanceof Answer.Failure && onValues ? null : error.toString();
    }
    return answer instanceof Answer.Rows ours
            && ours.rows().size() == rows.size()
            && ranked(ours.rows(), ours.ranks()).equals(ranked(rows, ours.ranks()))
        ? null
        : rows.toString();
  }

  /** Texts show scales and the signs of zeros. */
  private static List<String> ranked(List<List<@Nullable Object>> rows, List<Integer> ranks) {
    List<String> texts = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      texts.add(ranks.get(i) + " " + rows.get(i).stream().map(SqlText::literal).toList());
    }
    return texts.stream().sorted().toList();
  }

  @Override
  public void close() {
    database.close();
  }
}
