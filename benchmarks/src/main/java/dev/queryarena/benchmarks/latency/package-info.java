/** Times queries on the engines. */
@NullMarked
package dev.queryarena.benchmarks.latency;

import org.jspecify.annotations.NullMarked;
