package dev.queryarena.sql.eval;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A compiled expression. */
interface Code {
  /** Its value for the rows at hand. */
  @Nullable Object on(Execution run);

  default boolean holds(Execution run) {
    return on(run) instanceof Boolean truth && truth;
  }

  static List<@Nullable Object> values(List<Code> codes, Execution run) {
    run.spend(codes.size());
    List<@Nullable Object> values = new ArrayList<>(codes.size());
    for (int i = 0; i < codes.size(); i++) {
      values.add(codes.get(i).on(run));
    }
    return values;
  }
}
