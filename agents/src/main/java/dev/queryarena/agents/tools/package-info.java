/** What an agent of the rewrite game can look at before it answers. */
@NullMarked
package dev.queryarena.agents.tools;

import org.jspecify.annotations.NullMarked;
