/** Rules about set operations. */
@NullMarked
package dev.queryarena.agents.rules.union;

import org.jspecify.annotations.NullMarked;
