package dev.queryarena.graders.prove;

import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** What one attempt at a proof may rely on and spend, and what it has relied on. */
final class Premises {
  final Schema schema;
  final ArithmeticSolver arithmetic;

  /** The constraints that have been consulted, whether or not the proof needs them. */
  final Set<String> used = new LinkedHashSet<>();

  /** Whether two folds are known to be equal for any rows, by a branch that has both. */
  final Map<Expr, Boolean> equalFolds = new HashMap<>();

  private final Predicate<String> allowed;
  private final Map<String, BaseTable> tables = new HashMap<>();
  private final Map<BaseTable, Relation> opaque = new LinkedHashMap<>();
  private long steps;
  private long spent;
  private int rows;

  Premises(Schema schema, Predicate<String> allowed, ArithmeticSolver arithmetic, long steps) {
    this.schema = schema;
    this.allowed = allowed;
    this.arithmetic = arithmetic;
    this.steps = steps;
  }

  long spent() {
    return spent;
  }

  void spend(int more) {
    spent += more;
    if (spent > steps) {
      throw new Unprovable("out of steps");
    }
  }

  /** The answer to a question, unless that takes more than so many steps. */
  Optional<Boolean> within(long most, BooleanSupplier question) {
    long all = steps;
    steps = Math.min(all, spent + most);
    try {
      return Optional.of(question.getAsBoolean());
    } catch (Unprovable stopped) {
      if (spent > all || spent <= steps) {
        throw stopped;
      }
      return Optional.empty();
    } finally {
      steps = all;
    }
  }

  /** Whether the constraint may be used, in which case it now has been. */
  boolean relyOn(String constraint) {
    if (allowed.test(constraint)) {
      used.add(constraint);
      return true;
    }
    return false;
  }

  RowVariable newRow(BaseTable table) {
    spend(1);
    return new RowVariable(0, ++rows, table);
  }

  BaseTable table(TableDef definition) {
    return tables.computeIfAbsent(definition.name(), name -> new BaseTable(definition, this));
  }

  /** A table that stands for the rows of a query, and of each query that is written alike. */
  BaseTable standIn(Relation query) {
    for (Map.Entry<BaseTable, Relation> known : opaque.entrySet()) {
      if (Nodes.alike(known.getValue(), query)) {
        return known.getKey();
      }
    }
    List<ColumnDef> columns =
        query.columns().stream().map(c -> new ColumnDef(c.name(), c.sizedType(), true)).toList();
    BaseTable table =
        new BaseTable(
            new TableDef(
                "subquery " + opaque.size(),
                columns,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of()),
            this);
    opaque.put(table, query);
    return table;
  }
}
