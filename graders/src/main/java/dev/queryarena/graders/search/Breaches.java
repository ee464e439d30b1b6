package dev.queryarena.graders.search;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.schema.Restriction;
import dev.queryarena.schema.Restriction.Subject;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.With;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Tells whether the user's own database might refuse the rows on which two queries differ. */
final class Breaches {
  private final Schema schema;
  private final Query original;
  private final QueryRunner runner;

  /** The certain ones first, since a database that breaks one of them raises no doubt. */
  private final Map<Restriction, Query> tests = new LinkedHashMap<>();

  Breaches(Schema schema, Query original, QueryRunner runner) {
    this.schema = schema;
    this.original = original;
    this.runner = runner;
    schema.restrictions().stream()
        .sorted(Comparator.comparing(restriction -> !restriction.certain()))
        .forEach(restriction -> tests.put(restriction, Query.trusted(restriction.query())));
  }

  /** A restriction that the database breaks or, if that is not certain, may break. */
  Optional<Restriction> of(Snapshot database, Query candidate) {
    for (Map.Entry<Restriction, Query> test : tests.entrySet()) {
      Restriction restriction = test.getKey();
      if (database.rows(schema.table(restriction.table()).orElseThrow()).isEmpty()
          || !matters(restriction, candidate)) {
        continue;
      }
      Outcome outcome = runner.anywhere(database, test.getValue());
      if (outcome instanceof QueryFailure failure && failure.isLasting()) {
        // This engine cannot tell.
        return Optional.of(
            new Restriction(
                restriction.what(), restriction.table(), restriction.query(), false, List.of()));
      } else if (!(outcome instanceof ResultTable result && result.rows().isEmpty())) {
        return Optional.of(restriction);
      }
    }
    return Optional.empty();
  }

  private boolean matters(Restriction restriction, Query candidate) {
    if (restriction.subjects().isEmpty()) {
      return true;
    }
    Reliance first = new Reliance(original.model(schema));
    Reliance second = new Reliance(candidate.model(schema));
    return restriction.subjects().stream()
        .allMatch(
            subject ->
                first.used.contains(subject)
                    || second.used.contains(subject)
                    || !first.places(subject).equals(second.places(subject)));
  }

  /** The tables that a query reads, the columns that it computes with, and those it only shows. */
  private static final class Reliance {
    final Set<Subject> used = new HashSet<>();
    private final Relation query;
    private final Map<Column, Subject> origins = new HashMap<>();
    private final Multiset<Column> reads;

    Reliance(Relation query) {
      this.query = query;
      this.reads = HashMultiset.create(query.all(Column.class));
      for (Scan scan : query.all(Scan.class)) {
        String table = scan.table().name();
        used.add(new Subject(table, ""));
        scan.table()
            .columns()
            .forEach(c -> origins.put(scan.column(c.name()), new Subject(table, c.name())));
      }
      passOn(query);
      reads.stream().filter(origins::containsKey).forEach(column -> used.add(origins.get(column)));
    }

    List<Boolean> places(Subject subject) {
      return query.columns().stream().map(column -> subject.equals(origins.get(column))).toList();
    }

    private void passOn(Relation relation) {
      if (relation instanceof With with) {
        passOn(with.body());
      } else if (relation instanceof Select select && !select.distinct()) {
        select.leaves().stream()
            .filter(Derived.class::isInstance)
            .forEach(source -> passOn(((Derived) source).query()));
        for (Output output : select.outputs()) {
          if (output.value() instanceof Column column && origins.containsKey(column)) {
            reads.remove(column);
            origins.put(output.column(), origins.get(column));
          }
        }
      }
    }
  }
}
