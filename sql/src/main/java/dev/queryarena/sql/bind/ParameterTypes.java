package dev.queryarena.sql.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.StatementParser;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Binds a query whose constants have been replaced by parameters. Most take their type from their
 * place, but some places leave it open or suggest a wrong one: in {@code at > now() - $1},
 * PostgreSQL takes {@code $1} for a timestamp, and fails. There the usual types are tried on the
 * latest parameters, and the one with which binding gets furthest is kept.
 */
public final class ParameterTypes {
  private static final List<Type> USUAL =
      List.of(
          Type.INTEGER,
          Type.INTERVAL,
          Type.TEXT,
          Type.TIMESTAMPTZ,
          Type.UUID,
          Type.JSONB,
          Type.TEXT.array());

  private static final int SUSPECTS = 12;
  private static final int MAX_BINDINGS = 1000;

  private record Attempt(Binding binding, @Nullable BoundQuery query, @Nullable SqlError error) {
    long progress() {
      return query == null ? binding.finished : Long.MAX_VALUE;
    }
  }

  private final StatementParser.Whole query;
  private final Schema schema;
  private int bindings;

  private ParameterTypes(StatementParser.Whole query, Schema schema) {
    this.query = query;
    this.schema = schema;
  }

  /**
   * The query, in which each {@link Parameter} has a type that fits.
   *
   * @throws SqlError if no types are found with which it binds
   */
  public static BoundQuery infer(String query, Schema schema) {
    return new ParameterTypes(StatementParser.parse(query), schema).infer();
  }

  private BoundQuery infer() {
    Attempt best = attempt(Map.of());
    while (best.query() == null) {
      Attempt next = furthestFrom(best);
      if (next.progress() == best.progress()) {
        throw requireNonNull(best.error());
      }
      best = next;
    }
    return best.query();
  }

  private Attempt furthestFrom(Attempt stuck) {
    Attempt best = stuck;
    for (int number : Iterables.limit(Lists.reverse(stuck.binding().parameters), SUSPECTS)) {
      for (Type type : USUAL) {
        if (best.query() == null && bindings < MAX_BINDINGS) {
          Map<Integer, Type> types = new HashMap<>(stuck.binding().parameterTypes);
          types.put(number, type);
          Attempt attempt = attempt(types);
          best = attempt.progress() > best.progress() ? attempt : best;
        }
      }
    }
    return best;
  }

  private Attempt attempt(Map<Integer, Type> types) {
    bindings++;
    Binding binding = new Binding(schema, query.text());
    binding.parameterTypes.putAll(types);
    try {
      return new Attempt(binding, Binder.bind(query, binding), null);
    } catch (SqlError e) {
      return new Attempt(binding, null, e);
    }
  }
}
