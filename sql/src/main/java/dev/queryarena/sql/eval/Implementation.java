package dev.queryarena.sql.eval;

import org.jspecify.annotations.Nullable;

/** What a routine computes. A strict one never sees a NULL, and one of a set returns a list. */
interface Implementation {
  @Nullable Object apply(Arguments arguments);
}
