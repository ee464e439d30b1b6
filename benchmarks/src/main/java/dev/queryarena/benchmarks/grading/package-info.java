/** JMH benchmarks of the grader. */
@NullMarked
package dev.queryarena.benchmarks.grading;

import org.jspecify.annotations.NullMarked;
