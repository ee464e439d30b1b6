package dev.queryarena.graders.compare;

import com.google.common.base.Suppliers;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryRejected;
import dev.queryarena.sql.analysis.Facts;
import dev.queryarena.sql.analysis.Ties;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Limit;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.StatementParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An original query, with the variants of it, or probes, that show which other results it allows.
 * They are made once, when first needed, and serve every database. Thread-safe.
 */
public final class Question {
  /** With more open choices than this, their combinations are not tried. */
  private static final int MAX_COMBINED_CHOICES = 3;

  /** Past this size a database needs its indexes. */
  private static final long SMALL_DATABASE_ROWS = 2_000;

  private static final long LARGE_DATABASE_WORK = 500_000_000;

  /**
   * The probes of the {@link OpenChoices}.
   *
   * @param noTies fails if any distinguishable rows tie
   * @param onePair fails unless {@code tieBroken} gives every result; empty if it never does
   * @param repeated some choice is made anew for each group or outer row
   */
  record Choices(Query noTies, Optional<Query> onePair, List<Query> tieBroken, boolean repeated) {}

  private final Schema schema;
  private final Query original;
  private final @Nullable Relation model;
  private final boolean inexact;

  /** The outermost SELECT, if it has an ORDER BY or a LIMIT. */
  private final @Nullable Select sorted;

  /** No rows that differ can tie in its order, so the original's result says all about that. */
  private final boolean totallyOrdered;

  private final Supplier<Optional<Query>> ordering = Suppliers.memoize(this::findOrdering);
  private final Supplier<Optional<Choices>> choices = Suppliers.memoize(this::findChoices);

  public Question(Schema schema, Query original) {
    this.schema = schema;
    this.original = original;
    this.model = model(original, schema);
    this.inexact = model == null || Likeness.computesInexactly(model);
    this.sorted =
        model != null
                && Ordering.body(model) instanceof Select top
                && !(top.order().isEmpty() && top.limit().isNone())
            ? top
            : null;
    // Keys that differ by a rounding error tie, though no dependency says so.
    this.totallyOrdered =
        model != null
            && sorted != null
            && sorted.order().stream()
                .map(key -> key.value().type())
                .noneMatch(type -> type.isFloat() || (inexact && type.equals(Type.NUMERIC)))
            && Ties.isTotallyOrdered(sorted.withLimit(Limit.NONE), Facts.of(model));
  }

  /** What the original allows on a database where it gave {@code expected}. */
  public Expectation on(Engine engine, Snapshot database, ResultTable expected) {
    return on(database, expected, query -> run(engine, database, query));
  }

  /** The same, given a way to run the {@link #probes} on that database. */
  public Expectation on(Snapshot database, ResultTable expected, Function<Query, Outcome> runner) {
    int largestTable =
        schema.tables().stream().mapToInt(table -> database.rows(table).size()).max().orElse(0);
    return new Expectation(this, expected, runner, largestTable);
  }

  /** Every query that an expectation may ask to run, for callers who need one clock for all. */
  public List<Query> probes() {
    List<Query> all = new ArrayList<>(ordering().stream().toList());
    choices()
        .ifPresent(
            open -> {
              all.add(open.noTies());
              open.onePair().ifPresent(all::add);
              all.addAll(open.tieBroken());
            });
    return all.stream().distinct().toList();
  }

  static Outcome run(Engine engine, Snapshot database, Query query) {
    return database.rowCount() > SMALL_DATABASE_ROWS
        ? engine.measure(database, query, LARGE_DATABASE_WORK).outcome()
        : engine.run(List.of(database), List.of(query)).get(0).get(0);
  }

  /** The probe of the outermost ORDER BY and LIMIT, if rows may tie there. */
  Optional<Query> ordering() {
    return ordering.get();
  }

  Optional<Choices> choices() {
    return choices.get();
  }

  /** What the original's own result shows, without any probe. */
  AllowedRows allowedBy(ResultTable expected) {
    return (model == null ? hasOrderOrLimit(original) : sorted != null)
        ? AllowedRows.inOrder(expected.rows(), totallyOrdered)
        : AllowedRows.inAnyOrder(expected.rows());
  }

  /** Whether the original's rows are all that there are to choose from, in whatever order. */
  boolean isUnlimited() {
    return model != null && (sorted == null || sorted.limit().isNone());
  }

  AllowedRows allowedByProbe(ResultTable result) {
    return sorted == null
        ? AllowedRows.inAnyOrder(result.rows())
        : AllowedRows.of(result, sorted, inexact);
  }

  /** The results have equally many columns. */
  RowMatcher matcher(ResultTable expected, ResultTable actual, @Nullable Query candidate) {
    Relation other = candidate == null ? null : model(candidate, schema);
    boolean cutOff = inexact || (other != null && Likeness.computesInexactly(other));
    List<Column> columns = model == null ? null : model.columns();
    List<Likeness> likenesses = new ArrayList<>();
    for (int i = 0; i < expected.columns().size(); i++) {
      Type type = columns == null ? Type.UNKNOWN : columns.get(i).type();
      // Case counts again once a citext has been turned into text.
      if (type.equals(Type.CITEXT) && other != null) {
        type = other.columns().get(i).type();
      }
      likenesses.add(Likeness.of(type, expected.columns().get(i), actual.columns().get(i), cutOff));
    }
    return new RowMatcher(likenesses);
  }

  /** Null for a query on a user's own database that calls what the schema does not describe. */
  private static @Nullable Relation model(Query query, Schema schema) {
    try {
      return query.model(schema);
    } catch (QueryRejected unknown) {
      return null;
    }
  }

  private static boolean hasOrderOrLimit(Query query) {
    try {
      return StatementParser.parse(query.text()).statement().hasTail();
    } catch (SqlError unreadable) {
      return true;
    }
  }

  private Relation exposed(Relation root) {
    Select top = sorted;
    return top == null ? root : Ordering.withBody(root, body -> Ordering.expose(top));
  }

  private Optional<Query> findOrdering() {
    return model == null || sorted == null || totallyOrdered
        ? Optional.empty()
        : Optional.of(Query.of(exposed(model), schema));
  }

  private Optional<Choices> findChoices() {
    if (model == null) {
      return Optional.empty();
    }
    Relation root = exposed(model);
    OpenChoices open = OpenChoices.alarmed(root, 0);
    if (open.count() == 0) {
      return Optional.empty();
    }
    boolean combined = open.count() <= MAX_COMBINED_CHOICES;
    IntStream directions = combined ? IntStream.range(0, 1 << open.count()) : IntStream.of(0, -1);
    return Optional.of(
        new Choices(
            probe(open),
            combined && open.isEnumerable()
                ? Optional.of(probe(OpenChoices.alarmed(root, 1)))
                : Optional.empty(),
            directions.mapToObj(bits -> probe(OpenChoices.tieBroken(root, bits))).toList(),
            open.isRepeated()));
  }

  private Query probe(OpenChoices edited) {
    return Query.of(edited.query(), schema);
  }
}
