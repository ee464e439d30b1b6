package dev.queryarena.sql.eval;

import dev.queryarena.schema.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value of the type record, which does not say what its fields are. */
record Composite(List<Type> types, List<@Nullable Object> fields) {}
