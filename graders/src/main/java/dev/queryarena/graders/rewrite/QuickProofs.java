package dev.queryarena.graders.rewrite;

import com.google.common.base.Suppliers;
import dev.queryarena.graders.prove.Prover;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The proofs that a step in training can afford. A good answer is mostly closer to the reference
 * than to the slow query, so the long way from that to the reference is gone only once.
 * Thread-safe.
 */
final class QuickProofs {
  private final Schema schema;
  private final Query slow;
  private final Supplier<Optional<Query>> provedReference;

  QuickProofs(Schema schema, Query slow, @Nullable Query reference) {
    this.schema = schema;
    this.slow = slow;
    this.provedReference =
        Suppliers.memoize(
            () ->
                Optional.ofNullable(reference)
                    .filter(own -> Prover.QUICK.provesCompletely(schema, slow, own)));
  }

  /** Whether the answer is equivalent to the slow query, with nothing left to its plan. */
  boolean prove(Query answer) {
    return answer.equals(slow)
        || provedReference
            .get()
            .filter(own -> Prover.BRIEF.provesCompletely(schema, own, answer))
            .isPresent()
        || Prover.QUICK.provesCompletely(schema, slow, answer);
  }
}
