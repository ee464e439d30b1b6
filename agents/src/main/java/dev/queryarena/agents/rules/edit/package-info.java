/** What a rule is, and the views of a query that rules work on. */
@NullMarked
package dev.queryarena.agents.rules.edit;

import org.jspecify.annotations.NullMarked;
