/** Rules about joins. */
@NullMarked
package dev.queryarena.agents.rules.join;

import org.jspecify.annotations.NullMarked;
