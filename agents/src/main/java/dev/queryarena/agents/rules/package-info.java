/** The rule rewriter, and the agent that plays with it. */
@NullMarked
package dev.queryarena.agents.rules;

import org.jspecify.annotations.NullMarked;
