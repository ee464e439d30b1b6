package dev.queryarena.engine.h2.dialect;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** A model as H2's SQL. The database must have {@link PostgresRoutines#DEFINITIONS}. */
public final class H2Sql {
  /** What an ordinary thread's stack has room for. */
  private static final int SHALLOW = 40;

  private static final long DEEP_STACK_BYTES = 64 << 20;

  private H2Sql() {}

  /**
   * The columns of the result have made-up names, and H2's types.
   *
   * @throws BeyondH2 if the rows might not be PostgreSQL's
   */
  public static String print(Relation query) {
    BeyondH2.unless(!query.columns().isEmpty(), "results without columns");
    Supplier<String> printing = () -> new RelationWriter().statement(Lowering.apply(query));
    if (fits(query, SHALLOW)) {
      return printing.get();
    }
    try {
      return CompletableFuture.supplyAsync(
              printing, task -> new Thread(null, task, "h2-printer", DEEP_STACK_BYTES).start())
          .join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw e;
    }
  }

  private static boolean fits(Node node, int depth) {
    return depth > 0 && Nodes.children(node).stream().allMatch(child -> fits(child, depth - 1));
  }
}
