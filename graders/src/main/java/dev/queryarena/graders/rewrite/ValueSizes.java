package dev.queryarena.graders.rewrite;

import static dev.queryarena.sql.model.Expressions.call;

import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.analysis.Facts;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Case;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.CteScan;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scalar;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import dev.queryarena.sql.model.Subquery;
import dev.queryarena.sql.model.Values;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells the values of one query that are sure to be small from those that must be measured. */
final class ValueSizes {
  private static final long SMALL_BYTES = 256;
  private static final long FIXED_BYTES = 8;
  private static final long UNBOUNDED = Integer.MAX_VALUE;
  private static final int SAMPLED_ROWS = 32;

  private final Snapshot workload;
  private final Facts facts;

  /** The most bytes of each expression, and of each column where it is declared. */
  private final IdentityHashMap<Expression, Long> bounds = new IdentityHashMap<>();

  ValueSizes(Relation query, Facts facts, Snapshot workload) {
    this.workload = workload;
    this.facts = facts;
    Nodes.transform(query, this::learn);
  }

  static boolean variesInSize(Type type) {
    return switch (type.kind()) {
      case DECIMAL, CHAR, TEXT -> true;
      case OTHER -> !type.equals(Type.INTERVAL);
      default -> false;
    };
  }

  /** An expression for the bytes of a value that may be large, never NULL; none for a small one. */
  Optional<Expression> measure(Expression value) {
    if (bound(value) <= SMALL_BYTES) {
      return Optional.empty();
    }
    Expression bytes =
        value.type().isArray() && !variesInSize(value.type().element())
            ? call("*", call("cardinality", value), new Literal(Type.BIGINT, FIXED_BYTES))
            : call("octet_length", Conversions.convert(value, Type.TEXT));
    return Optional.of(Expressions.coalesce(bytes, Literal.of(0)));
  }

  /** What is not known, such as a column that a recursion feeds back, is unbounded. */
  private long bound(Expression value) {
    return variesInSize(value.type()) ? bounds.getOrDefault(value, UNBOUNDED) : FIXED_BYTES;
  }

  private Node learn(Node node) {
    if (node instanceof Expression value && !(value instanceof Column)) {
      bounds.put(value, Math.min(UNBOUNDED, compute(value)));
    } else if (node instanceof Select select) {
      declare(select.columns(), List.of(select.values()));
    } else if (node instanceof SetOperation set) {
      declare(set.columns(), List.of(set.left().columns(), set.right().columns()));
    } else if (node instanceof Values values) {
      declare(values.columns(), values.rows());
    } else if (node instanceof CteScan scan) {
      facts.body(scan).ifPresent(body -> declare(scan.columns(), List.of(body.columns())));
    } else if (node instanceof Scan scan) {
      List<List<@Nullable Object>> rows = workload.rows(scan.table());
      List<List<@Nullable Object>> sample = rows.subList(0, Math.min(rows.size(), SAMPLED_ROWS));
      for (int i = 0; i < scan.columns().size(); i++) {
        long bytes = 0;
        for (List<@Nullable Object> row : sample) {
          bytes = Math.max(bytes, bytes(row.get(i)));
        }
        bounds.put(scan.columns().get(i), bytes);
      }
    }
    return node;
  }

  private void declare(List<Column> columns, List<? extends List<? extends Expression>> rows) {
    for (List<? extends Expression> row : rows) {
      for (int i = 0; i < columns.size(); i++) {
        bounds.merge(columns.get(i), bound(row.get(i)), Math::max);
      }
    }
  }

  private long compute(Expression value) {
    if (value instanceof Literal literal) {
      return bytes(literal.value());
    } else if (value instanceof Subquery subquery) {
      return subquery instanceof Scalar ? bound(subquery.query().columns().get(0)) : UNBOUNDED;
    } else if (value instanceof Case choice) {
      return choice.results().stream().mapToLong(this::bound).max().orElseThrow();
    } else if (value instanceof Cast cast) {
      ColumnType target = cast.sizedType();
      boolean pads = target.kind() != ColumnType.Kind.TEXT;
      return bound(cast.operand()) + (pads ? Math.max(target.precision(), target.scale()) : 0);
    }
    Routine routine = Expressions.routine(value).orElse(null);
    if (routine != null
        && !routine.has(Trait.BOUNDED)
        && EnumSet.of(Routine.Notation.FUNCTION, Routine.Notation.OPERATOR)
            .contains(routine.notation())) {
      return UNBOUNDED;
    }
    long bytes = Nodes.children(value).stream().mapToLong(part -> bound((Expression) part)).sum();
    // These also add as many zeros as they are asked for.
    if (value instanceof Call call
        && (call.is("round") || call.is("trunc"))
        && call.arguments().size() == 2) {
      return call.argument(1) instanceof Literal scale && scale.value() instanceof Long digits
          ? bytes + Math.max(0, digits)
          : UNBOUNDED;
    }
    return bytes;
  }

  private static long bytes(@Nullable Object value) {
    if (value instanceof BigDecimal number) {
      return number.precision() + Math.abs((long) number.scale());
    }
    return value instanceof String text ? text.length() : FIXED_BYTES;
  }
}
