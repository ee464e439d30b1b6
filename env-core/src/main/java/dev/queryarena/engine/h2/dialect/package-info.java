/**
 * Writes a query's model as SQL that has PostgreSQL's meaning on H2. {@link
 * dev.queryarena.engine.h2.dialect.H2Sql} lowers what H2 lacks to what it has, and prints that.
 */
@NullMarked
package dev.queryarena.engine.h2.dialect;

import org.jspecify.annotations.NullMarked;
