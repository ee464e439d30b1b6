/** The main job. */
@NullMarked
package dev.queryarena.benchmarks.bench;

import org.jspecify.annotations.NullMarked;
