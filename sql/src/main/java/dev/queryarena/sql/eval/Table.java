package dev.queryarena.sql.eval;

import java.util.function.Function;

/** A compiled query: its rows under the outer rows at hand, and those that it might have. */
record Table(Function<Execution, Answer.Rows> rows, Hazards.Origin origin) {}
