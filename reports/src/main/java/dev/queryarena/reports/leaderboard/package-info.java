/** A run's statistics, and the tables and page that show them. */
@NullMarked
package dev.queryarena.reports.leaderboard;

import org.jspecify.annotations.NullMarked;
