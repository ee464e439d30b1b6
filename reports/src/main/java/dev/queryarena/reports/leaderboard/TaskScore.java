package dev.queryarena.reports.leaderboard;

import dev.queryarena.env.rewrite.Difficulty;

/** An agent's mean total on one family of tasks. */
record TaskScore(
    String engine, String taskId, Difficulty difficulty, String agent, double meanTotal) {}
