/** Baselines, and what changed between one and a run. */
@NullMarked
package dev.queryarena.reports.regression;

import org.jspecify.annotations.NullMarked;
