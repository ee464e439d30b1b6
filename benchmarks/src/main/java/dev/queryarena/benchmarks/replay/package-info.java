/** Grades files of submissions into a run. */
@NullMarked
package dev.queryarena.benchmarks.replay;

import org.jspecify.annotations.NullMarked;
