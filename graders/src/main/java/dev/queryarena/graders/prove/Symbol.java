package dev.queryarena.graders.prove;

import static dev.queryarena.graders.prove.Expr.NULL;

import dev.queryarena.graders.prove.Expr.Kind;
import dev.queryarena.schema.Type;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function that is equal only to itself.
 *
 * @param name says everything that its result depends on, besides its arguments
 * @param strict a NULL argument gives NULL
 * @param defined nothing else gives NULL
 * @param type one that holds all its finite results, if that is known
 * @param stairs set if it has one argument, and never falls as that rises
 */
record Symbol(
    String name, boolean strict, boolean defined, @Nullable Type type, @Nullable Stairs stairs) {
  /** The inverse of a function that rises in steps and has whole results. */
  interface Stairs {
    /** The least argument whose result is at least this; null if that is not known. */
    @Nullable BigDecimal threshold(BigDecimal result);
  }

  static Symbol opaque(String name) {
    return new Symbol(name, false, false, null, null);
  }

  /** One that gives NULL exactly where an argument is NULL. */
  static Symbol plain(String name) {
    return new Symbol(name, true, true, null, null);
  }

  Expr of(Expr... arguments) {
    return of(List.of(arguments));
  }

  Expr of(List<Expr> arguments) {
    return strict && arguments.contains(NULL) ? NULL : new Expr(Kind.APPLY, this, arguments);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Symbol that && name.equals(that.name);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}
