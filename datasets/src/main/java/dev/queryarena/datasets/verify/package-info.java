/** Checks that a task's scores mean something. */
@NullMarked
package dev.queryarena.datasets.verify;

import org.jspecify.annotations.NullMarked;
