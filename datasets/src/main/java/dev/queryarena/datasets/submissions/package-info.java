/** Files of agents' answers. */
@NullMarked
package dev.queryarena.datasets.submissions;

import org.jspecify.annotations.NullMarked;
