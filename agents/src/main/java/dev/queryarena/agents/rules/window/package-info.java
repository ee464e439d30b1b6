/** Rules that lead to window functions. */
@NullMarked
package dev.queryarena.agents.rules.window;

import org.jspecify.annotations.NullMarked;
