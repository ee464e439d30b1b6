/** Files of query pairs, and the result of checking one. */
@NullMarked
package dev.queryarena.datasets.pairs;

import org.jspecify.annotations.NullMarked;
