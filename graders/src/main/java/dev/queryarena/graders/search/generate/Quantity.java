package dev.queryarena.graders.search.generate;

import dev.queryarena.schema.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A value in a database under construction: known, a variable, or computed from others. It is what
 * an expression of the model becomes on planted rows. It steers the search and never decides a
 * verdict, so it may be approximate.
 */
sealed interface Quantity permits Known, Variable, Operation {
  /** The value of what fails, or cannot be computed without an engine. */
  Object UNKNOWN = Unknown.VALUE;

  /** Unlike a plain object, it is spelled the same in every run. */
  enum Unknown {
    VALUE
  }

  Type type();

  /** In the class that the evaluator has for the type; or {@link Verbatim} or {@link #UNKNOWN}. */
  @Nullable Object value();

  default List<Quantity> operands() {
    return List.of();
  }

  /** How many quantities it is made of, itself included. */
  default int size() {
    return 1;
  }

  /** The same function of other variables. */
  default Quantity replace(Function<Variable, Quantity> replacement) {
    return this;
  }

  /** Its parts of one class, parents first. */
  default <T> List<T> find(Class<T> kind) {
    List<T> found = new ArrayList<>();
    collect(kind, found);
    return found;
  }

  private <T> void collect(Class<T> kind, List<T> found) {
    if (kind.isInstance(this)) {
      found.add(kind.cast(this));
    }
    for (Quantity operand : operands()) {
      operand.collect(kind, found);
    }
  }

  /** A value that only the engine can read, such as an address or a date of infinity. */
  record Verbatim(Type type, String text) {}
}
