/** Rules about conditions. */
@NullMarked
package dev.queryarena.agents.rules.filter;

import org.jspecify.annotations.NullMarked;
