package dev.queryarena.engine.h2.dialect;

import com.google.common.collect.Streams;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.analysis.Effects;
import dev.queryarena.sql.analysis.Facts;
import dev.queryarena.sql.analysis.Ties;
import dev.queryarena.sql.eval.Answer;
import dev.queryarena.sql.eval.Evaluator;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.syntax.SqlText;
import dev.queryarena.sql.value.Interval;
import dev.queryarena.testing.Shared;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Holds H2's results against PostgreSQL's, wherever ties leave an engine no choice. */
final class BothEngines {
  final List<String> disagreements = new ArrayList<>();

  /** The queries that PostgreSQL ran and H2 never did, by the reason that it gave. */
  final Map<String, List<String>> unsupported = new TreeMap<>();

  /** How many queries had their rows compared on some database. */
  int compared;

  void compare(List<Query> queries, List<Snapshot> snapshots) {
    Schema schema = snapshots.get(0).schema();
    List<List<Outcome>> expected = Shared.postgres(Engines::postgres).run(snapshots, queries);
    List<List<Outcome>> actual = Shared.h2(Engines::h2).run(snapshots, queries);
    for (int q = 0; q < queries.size(); q++) {
      Relation model = queries.get(q).model(schema);
      Evaluator.Program program = Evaluator.exact(schema).compile(model);
      boolean determined =
          Ties.isDeterministic(model, Facts.of(model)) && !Effects.readsClock(model);
      List<Type> types = model.columns().stream().map(Column::type).toList();
      String reason = null;
      boolean ran = false;
      boolean seen = false;
      for (int s = 0; s < snapshots.size(); s++) {
        Outcome postgres = expected.get(s).get(q);
        Outcome h2 = actual.get(s).get(q);
        Answer certain = program.run(snapshots.get(s));
        ran |= h2 instanceof ResultTable;
        boolean agree = true;
        if (h2 instanceof QueryFailure failure && failure.kind() == QueryFailure.Kind.UNSUPPORTED) {
          reason = postgres instanceof ResultTable ? failure.message() : reason;
        } else if (postgres instanceof ResultTable right && h2 instanceof ResultTable ours) {
          agree = right.columns().equals(ours.columns());
          if (determined || certain instanceof Answer.Rows) {
            seen = true;
            agree &= ranked(right, types, certain).equals(ranked(ours, types, certain));
          }
        } else if (postgres instanceof QueryFailure failure) {
          // Which errors a query meets depends on its plan.
          agree =
              h2 instanceof QueryFailure
                  || !(failure.kind() == QueryFailure.Kind.INVALID
                      || certain instanceof Answer.Failure);
        } else {
          agree = !(certain instanceof Answer.Rows) && !((QueryFailure) h2).isLasting();
        }
        if (!agree) {
          disagreements.add(
              "%n%s%n  on %s%n  is %s%n  not %s"
                  .formatted(queries.get(q), snapshots.get(s), postgres, h2));
          break;
        }
      }
      compared += seen ? 1 : 0;
      if (reason != null && !ran) {
        unsupported.computeIfAbsent(reason, added -> new ArrayList<>()).add(queries.get(q).text());
      }
    }
  }

  /** Each row with its place in the order, where that is known. */
  private static List<String> ranked(ResultTable table, List<Type> types, Answer certain) {
    List<String> texts = new ArrayList<>();
    for (List<@Nullable Object> row : table.rows()) {
      int rank =
          certain instanceof Answer.Rows rows && rows.ranks().size() > texts.size()
              ? rows.ranks().get(texts.size())
              : 0;
      texts.add(
          rank
              + " "
              + Streams.zip(
                      row.stream(), types.stream(), (value, type) -> text(value, type, certain))
                  .toList());
    }
    return texts.stream().sorted().toList();
  }

  /** Of 1 day and 24 hours, which are equal, an engine may keep either unless that is certain. */
  private static String text(@Nullable Object value, Type type, Answer certain) {
    return type.equals(Type.INTERVAL)
            && value instanceof String span
            && !(certain instanceof Answer.Rows)
        ? text(Interval.parse(span).span())
        : text(value);
  }

  /** A sum of floats depends on its order, and a power or logarithm is not exact. */
  private static String text(@Nullable Object value) {
    if (value instanceof Double real && Double.isFinite(real)) {
      return text(new BigDecimal(real, new MathContext(6)));
    }
    return SqlText.literal(
        value instanceof BigDecimal number
            ? number.round(new MathContext(12)).stripTrailingZeros()
            : value);
  }
}
