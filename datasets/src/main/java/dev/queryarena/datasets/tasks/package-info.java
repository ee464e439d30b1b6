/** The library of rewrite tasks, and packs of the user's own. */
@NullMarked
package dev.queryarena.datasets.tasks;

import org.jspecify.annotations.NullMarked;
