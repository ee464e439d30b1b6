/** The rows of a task: generated, described in a pack, or loaded from CSV files. */
@NullMarked
package dev.queryarena.datasets.generate;

import org.jspecify.annotations.NullMarked;
