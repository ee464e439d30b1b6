/** Runs JMH, and hands its forks their engines. */
@NullMarked
package dev.queryarena.benchmarks.jmh;

import org.jspecify.annotations.NullMarked;
