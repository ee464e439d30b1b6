package dev.queryarena.reports.board;

/** An instance that an engine could not grade. It counts for no agent on that engine. */
public record UngradableTask(String engine, String taskId, long seed, String message) {}
