package dev.queryarena.graders.search.generate;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.eval.ValueCasts;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.value.CannotTell;
import dev.queryarena.sql.value.SqlFailure;
import org.jspecify.annotations.Nullable;

/** A quantity that depends on no variable. */
record Known(Type type, @Nullable Object value) implements Quantity {
  static final Known TRUE = new Known(Type.BOOLEAN, true);
  static final Known NULL = new Known(Type.UNKNOWN, null);
  static final Known NOTHING = new Known(Type.UNKNOWN, UNKNOWN);

  static Known of(Literal literal) {
    try {
      return new Known(literal.type(), ValueCasts.fromRow(literal.value(), literal.sizedType()));
    } catch (CannotTell | SqlFailure rare) {
      return new Known(
          literal.type(), new Verbatim(literal.type(), String.valueOf(literal.value())));
    }
  }
}
