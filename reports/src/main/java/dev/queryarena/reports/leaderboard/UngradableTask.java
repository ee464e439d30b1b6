package dev.queryarena.reports.leaderboard;

/** An instance that an engine could not grade. It counts for no agent on that engine. */
record UngradableTask(String engine, String taskId, long seed, String message) {}
