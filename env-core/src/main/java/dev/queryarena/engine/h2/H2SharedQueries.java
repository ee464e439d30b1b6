package dev.queryarena.engine.h2;

import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.BooleanSupplier;
import org.h2.command.query.Query;
import org.h2.expression.ExpressionVisitor;
import org.h2.table.Table;
import org.h2.table.TableType;

/**
 * Has H2 inspect an entry of WITH once. It would do so for each path that leads there, and those
 * double with each entry that reads the one before it twice.
 */
final class H2SharedQueries {
  private H2SharedQueries() {}

  /** Public to the JVM, since H2's classes call it. Only the worker's one thread does. */
  @SuppressWarnings("EffectivelyPrivate")
  public static final class Inspected {
    private static final Map<Object, Boolean> ANSWERS = new WeakHashMap<>();

    private Inspected() {}

    /** The only question that is put this way is whether the query is deterministic. */
    public static boolean isEverything(Query query, ExpressionVisitor question) {
      return once(query, () -> query.isEverything(question));
    }

    public static boolean isQueryComparable(Table table) {
      return once(table, table::isQueryComparable);
    }

    private static boolean once(Object subject, BooleanSupplier inspection) {
      Boolean answer = ANSWERS.get(subject);
      if (answer == null) {
        answer = inspection.getAsBoolean();
        ANSWERS.put(subject, answer);
      }
      return answer;
    }
  }

  static void install() throws IOException, IllegalAccessException {
    H2Bytecode.redirect(
        TableType.class,
        "QueryExpressionTable",
        Set.of("isEverything", "isQueryComparable"),
        Inspected.class,
        2);
  }
}
