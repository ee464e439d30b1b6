/** A run on disk: its records, and how it is written, resumed and merged. */
@NullMarked
package dev.queryarena.reports.run;

import org.jspecify.annotations.NullMarked;
