package dev.queryarena.sql.model;

import dev.queryarena.schema.Type;
import org.jspecify.annotations.Nullable;

/** LIMIT and OFFSET, as bigint expressions. A NULL in either is as good as none. */
public record Limit(@Nullable Expression count, @Nullable Expression offset, boolean withTies) {
  public static final Limit NONE = new Limit(null, null, false);

  public static Limit of(long count) {
    return new Limit(new Literal(Type.BIGINT, count), null, false);
  }

  public boolean isNone() {
    return count == null && offset == null;
  }
}
