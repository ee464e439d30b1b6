/** Join-order datasets: JOB, JoinGym and the user's own. */
@NullMarked
package dev.queryarena.datasets.join;

import org.jspecify.annotations.NullMarked;
