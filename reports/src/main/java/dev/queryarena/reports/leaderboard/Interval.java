package dev.queryarena.reports.leaderboard;

/** A 95% confidence interval. */
public record Interval(double low, double high) {}
