package dev.queryarena.graders.search.generate;

import static dev.queryarena.schema.ColumnType.Kind.REAL;
import static dev.queryarena.schema.ColumnType.Kind.UUID;

import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.InsertScript;
import dev.queryarena.sql.syntax.SqlText;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A small database with some of its rows repeated any number of times. In each repetition the keys
 * count on, and all else stays as it is.
 */
public final class Series {
  /** Functions under which different values stay different, if they differ in their digits. */
  private static final Set<String> ONE_TO_ONE = Set.of("lower", "upper");

  /** A variable's value in repetition n, and SQL for the same. */
  private record Progression(LongFunction<@Nullable Object> value, String sql) {}

  private final DraftDatabase draft;
  private final Snapshot base;
  private final Collection<DraftRow> rows;
  private final long repetitions;
  private final long shown;
  private final Map<Variable, Progression> progressions = new LinkedHashMap<>();

  private Series(
      DraftDatabase draft, Snapshot base, Collection<DraftRow> rows, long repetitions, long shown) {
    this.draft = draft;
    this.base = base;
    this.rows = rows;
    this.repetitions = repetitions;
    this.shown = shown;
  }

  /**
   * Empty unless each repetition, up to the last, does for the query what the first row does.
   *
   * @param shown how many of the repetitions its sample has
   */
  static Optional<Series> of(DraftDatabase draft, Snapshot base, long repetitions, long shown) {
    RowCopier.Pattern pattern = draft.repeated.get().orElse(null);
    if (pattern == null
        || !pattern.handle().distinct().stream().allMatch(key -> keepsApart(key, pattern))) {
      return Optional.empty();
    }
    Series series = new Series(draft, base, pattern.rows(), repetitions, shown);
    return pattern.varying().stream().allMatch(series::findProgression)
        ? Optional.of(series)
        : Optional.empty();
  }

  /** The database with only its first and its last repetitions. */
  public Snapshot sample() {
    return sample(shown);
  }

  /** The same, with so many repetitions in all. */
  public Snapshot sample(long count) {
    Map<String, List<List<@Nullable Object>>> tables = new HashMap<>();
    base.schema()
        .tables()
        .forEach(table -> tables.put(table.name(), new ArrayList<>(base.rows(table))));
    for (DraftRow row : rows) {
      List<List<@Nullable Object>> filled = Objects.requireNonNull(tables.get(table(row).name()));
      for (long i = 1; i <= count; i++) {
        filled.add(values(row, i <= count / 2 ? i : repetitions - count + i));
      }
    }
    return new Snapshot(base.schema(), tables);
  }

  /** The statements that fill the whole database, in load order. */
  public String inserts() {
    List<String> script = new ArrayList<>();
    for (DraftRow row :
        rows.stream().sorted(Comparator.comparingInt(each -> each.table)).toList()) {
      List<@Nullable Object> first = values(row, 1);
      List<String> expressions = new ArrayList<>();
      for (Variable cell : row.cells) {
        Progression counting = progressions.get(cell.root());
        expressions.add(
            counting != null ? counting.sql() : SqlText.literal(first.get(expressions.size())));
      }
      script.add(InsertScript.series(base.schema(), table(row), expressions, repetitions));
    }
    return InsertScript.text(base, script);
  }

  private TableDef table(DraftRow row) {
    return base.schema().tables().get(row.table);
  }

  private List<@Nullable Object> values(DraftRow row, long repetition) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Domain domain : draft.constraints.of(row.table).domains()) {
      Variable cell = row.cells[values.size()].root();
      Progression counting = progressions.get(cell);
      values.add(
          domain.store(
              domain.fit(counting == null ? cell.value() : counting.value().apply(repetition))));
    }
    return values;
  }

  private static boolean keepsApart(Quantity key, RowCopier.Pattern pattern) {
    return Collections.disjoint(Variable.in(List.of(key)), pattern.varying())
        || key.find(Operation.class).stream().allMatch(call -> ONE_TO_ONE.contains(call.name()));
  }

  private boolean findProgression(Variable variable) {
    Object present = variable.value();
    int burden = GoalSolver.burden(variable);
    if (variable.goals.stream().anyMatch(goal -> GoalSolver.isPeriodic(goal.condition()))) {
      return false;
    }
    for (Progression progression : candidates(variable)) {
      boolean fits = true;
      for (long end : new long[] {1, repetitions}) {
        variable.set(variable.domain.fit(progression.value().apply(end)));
        fits &= variable.value() != null && GoalSolver.burden(variable) <= burden;
      }
      variable.set(present);
      if (fits) {
        progressions.put(variable, progression);
        return true;
      }
    }
    return false;
  }

  /** Each keeps clear of the values that its columns have, and of those that its goals name. */
  private List<Progression> candidates(Variable variable) {
    List<Object> taken = new ArrayList<>();
    for (DraftRow row : rows) {
      for (int column = 0; column < row.cells.length; column++) {
        for (List<@Nullable Object> stored : base.rows(table(row))) {
          if (row.cells[column].root() == variable && stored.get(column) != null) {
            taken.add(stored.get(column));
          }
        }
      }
    }
    Domain domain = variable.domain;
    if (domain.type().kind() == UUID) {
      return List.of(
          new Progression(n -> "f%031x".formatted(n), "('f' || lpad(to_hex(n), 31, '0'))::uuid"));
    } else if (domain.family() == Domain.Family.TEXT) {
      return Stream.of(variable.value() + "-", "")
          .filter(
              prefix ->
                  taken.stream()
                      .noneMatch(
                          text ->
                              text.toString().matches("(?is)" + Pattern.quote(prefix) + "\\d+")))
          .map(prefix -> new Progression(n -> prefix + n, SqlText.literal(prefix) + " || n"))
          .toList();
    }
    variable.goals.stream()
        .flatMap(goal -> goal.condition().find(Known.class).stream())
        .filter(
            bound -> bound.type().category() == variable.type().category() && bound.value() != null)
        .forEach(bound -> taken.add(bound.value()));
    List<BigDecimal> positions =
        taken.stream().map(Domain::positionOf).filter(Objects::nonNull).toList();
    return positions.isEmpty() || domain.type().kind() == REAL
        ? List.of()
        : Stream.of(
                along(domain, Collections.max(positions), 1),
                along(domain, Collections.min(positions), -1))
            .flatMap(Optional::stream)
            .toList();
  }

  private static Optional<Progression> along(Domain domain, BigDecimal start, int direction) {
    Object first = domain.at(start);
    String from = SqlText.literal(domain.store(first));
    String sign = direction > 0 ? " + " : " - ";
    String sql =
        switch (domain.family()) {
          case WHOLE, FRACTIONAL -> from + sign + "n";
          case DATE -> "DATE " + from + sign + "n::integer";
          case TIMESTAMP -> "TIMESTAMP " + from + sign + "n * INTERVAL '1 second'";
          default -> null;
        };
    BigDecimal step = domain.family() == Domain.Family.DATE ? domain.step() : BigDecimal.ONE;
    return Optional.ofNullable(first == null ? null : sql)
        .map(
            text ->
                new Progression(
                    n -> domain.at(start.add(step.multiply(BigDecimal.valueOf(direction * n)))),
                    text));
  }
}
