/** Rules about clauses and derived tables. */
@NullMarked
package dev.queryarena.agents.rules.nesting;

import org.jspecify.annotations.NullMarked;
