/** Cheats on a task, to show that its grader does not pay for them. */
@NullMarked
package dev.queryarena.graders.adversary;

import org.jspecify.annotations.NullMarked;
