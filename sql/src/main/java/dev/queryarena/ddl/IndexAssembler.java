package dev.queryarena.ddl;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Sets;
import dev.queryarena.ddl.ConstraintDraft.Sort;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.print.SqlPrinter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Collects one table's unique keys, indexes and exclusion constraints. */
final class IndexAssembler {
  /** NULLS NOT DISTINCT takes an index for each set of keys that may be NULL together. */
  private static final int MAX_NULLABLE_KEYS = 5;

  final Set<List<String>> uniqueKeys = new LinkedHashSet<>();
  final Set<TableDef.Index> indexes = new LinkedHashSet<>();
  private final SchemaDraft draft;
  private final Schema schema;
  private final Leftovers leftovers;
  private final List<ColumnDef> row;

  IndexAssembler(SchemaDraft draft, Schema schema, Leftovers leftovers, List<ColumnDef> row) {
    this.draft = draft;
    this.schema = schema;
    this.leftovers = leftovers;
    this.row = row;
  }

  /**
   * Adds an index of the table, or of a partition with these bounds.
   *
   * @throws dev.queryarena.sql.syntax.SqlError if it does not bind
   */
  void add(ConstraintDraft index, TableDraft owner, String bounds, String what) {
    List<Expression> values = index.keys.stream().map(key -> bind(key.sql(draft))).toList();
    List<String> keys = values.stream().map(SqlPrinter::print).toList();
    String predicate =
        predicate(
            bounds
                + " AND ("
                + (index.condition == null ? "TRUE" : index.condition.sql(draft))
                + ")");
    List<String> columns =
        values.stream()
            .filter(Column.class::isInstance)
            .map(value -> ((Column) value).name())
            .toList();
    boolean plain = predicate.isEmpty() && columns.size() == keys.size();
    boolean creatable =
        values.stream().allMatch(value -> value.type().isOrdered())
            && index.formulas().stream()
                .noneMatch(
                    formula ->
                        formula.callsOwnFunction() && Rewording.mayVary(bind(formula.sql(draft))));
    Set<String> nullable = new LinkedHashSet<>();
    IntStream.range(0, keys.size())
        .filter(
            i ->
                index.nullsCollide
                    && (index.keys.get(i).column() == null
                        || owner.isNullable(owner.column(((Column) values.get(i)).name()))))
        .forEach(i -> nullable.add(keys.get(i)));
    if (index.sort == Sort.INDEX) {
      if (index.ordinary && creatable && owner.bounds == null) {
        indexes.add(new TableDef.Index(plain ? columns : List.of(), false, keys, predicate));
      }
      return;
    } else if (plain && creatable && (index.operators.isEmpty() || index.period)) {
      uniqueKeys.add(columns);
    } else if (creatable && index.operators.isEmpty()) {
      indexes.add(new TableDef.Index(List.of(), true, keys, predicate));
    } else if (creatable) {
      addImpliedIndex(index.operators, values, predicate);
    }
    if (!creatable || !index.operators.isEmpty() || nullable.size() > MAX_NULLABLE_KEYS) {
      leftovers.enforce(owner, index.line, what, collisions(index, owner, keys, predicate));
    } else {
      Sets.powerSet(nullable).stream()
          .filter(missing -> !missing.isEmpty())
          .forEach(missing -> collideOnNulls(keys, missing, predicate));
    }
  }

  /** Equal ranges overlap unless they are empty. Knowing that, generators make rows that differ. */
  private void addImpliedIndex(List<String> operators, List<Expression> keys, String predicate) {
    StringBuilder filled = new StringBuilder(predicate.isEmpty() ? "TRUE" : "(" + predicate + ")");
    for (int i = 0; i < keys.size(); i++) {
      if (operators.get(i).equals("&&") && keys.get(i).type().category() == Type.Category.RANGE) {
        filled.append(" AND NOT isempty(").append(SqlPrinter.print(keys.get(i))).append(')');
      } else if (!operators.get(i).equals("=")) {
        return;
      }
    }
    indexes.add(
        new TableDef.Index(
            List.of(),
            true,
            keys.stream().map(SqlPrinter::print).toList(),
            predicate(filled.toString())));
  }

  private void collideOnNulls(List<String> keys, Set<String> missing, String predicate) {
    String tests = missing.stream().map(key -> "(" + key + ") IS NULL").collect(joining(" AND "));
    List<String> rest = keys.stream().filter(key -> !missing.contains(key)).toList();
    indexes.add(
        new TableDef.Index(
            List.of(),
            true,
            rest.isEmpty() ? List.of(predicate(tests)) : rest,
            predicate(tests + (predicate.isEmpty() ? "" : " AND (" + predicate + ")"))));
  }

  /** The query for pairs of rows that the constraint forbids. */
  private String collisions(
      ConstraintDraft index, TableDraft owner, List<String> keys, String predicate) {
    StringBuilder outputs = new StringBuilder();
    StringBuilder tests = new StringBuilder();
    for (int i = 0; i < keys.size(); i++) {
      String operator =
          index.nullsCollide
              ? "IS NOT DISTINCT FROM"
              : index.operators.isEmpty() ? "=" : index.operators.get(i);
      outputs.append(", %s AS k%d".formatted(keys.get(i), i));
      tests.append(" AND a.k%d %s b.k%d".formatted(i, operator, i));
    }
    return "WITH numbered AS (SELECT row_number() OVER () AS n%s FROM %s WHERE %s) SELECT 1 FROM numbered a, numbered b WHERE a.n < b.n%s"
        .formatted(
            outputs, leftovers.rowsOf(owner), predicate.isEmpty() ? "TRUE" : predicate, tests);
  }

  private Expression bind(String text) {
    return Rewording.expression(text, schema, "", row);
  }

  private String predicate(String text) {
    String condition = Rewording.condition(text, schema, row);
    return condition.equals("TRUE") ? "" : condition;
  }
}
