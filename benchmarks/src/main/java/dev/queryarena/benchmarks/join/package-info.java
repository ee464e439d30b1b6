/** Scores and replays join orders, and times the join game. */
@NullMarked
package dev.queryarena.benchmarks.join;

import org.jspecify.annotations.NullMarked;
