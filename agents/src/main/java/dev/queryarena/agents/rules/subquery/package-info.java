/** Rules about subqueries. */
@NullMarked
package dev.queryarena.agents.rules.subquery;

import org.jspecify.annotations.NullMarked;
