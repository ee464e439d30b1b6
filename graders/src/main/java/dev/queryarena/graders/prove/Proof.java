package dev.queryarena.graders.prove;

import com.google.common.base.Suppliers;
import java.util.List;
import java.util.function.Supplier;

/**
 * That a rewrite returns what the original does, on every database that the schema allows and on
 * which both run.
 */
public final class Proof {
  private final Supplier<List<String>> constraints;
  private final boolean complete;
  private final boolean mayOverflow;

  Proof(Supplier<List<String>> constraints, boolean complete, boolean mayOverflow) {
    this.constraints = Suppliers.memoize(constraints::get);
    this.complete = complete;
    this.mayOverflow = mayOverflow;
  }

  /** The constraints that it relies on. The first call proves it again without each that it met. */
  public List<String> constraints() {
    return constraints.get();
  }

  /**
   * Whether nothing is left to the plan. If not, the rewrite may fail, break a tie or round a sum
   * where the original may too, and only running both shows whether their plans do so alike.
   */
  public boolean isComplete() {
    return complete;
  }

  /** For people. It starts with "Proved equivalent". */
  public String summary() {
    List<String> needed = constraints();
    return "Proved equivalent"
        + (mayOverflow ? ", barring overflow," : "")
        + (needed.isEmpty()
            ? " without any constraint."
            : " given " + String.join("; ", needed) + ".");
  }
}
