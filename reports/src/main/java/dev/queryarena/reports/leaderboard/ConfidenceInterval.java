package dev.queryarena.reports.leaderboard;

/** A 95% confidence interval. */
public record ConfidenceInterval(double low, double high) {}
