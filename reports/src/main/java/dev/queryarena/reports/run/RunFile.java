package dev.queryarena.reports.run;

import java.nio.file.Path;

/** Every file that a run may hold. Nothing else in its folder is ever moved or removed. */
public enum RunFile {
  INFO("run.json"),
  RESULTS("results.jsonl"),
  TIMINGS("timings.jsonl"),
  TIMED_TASKS("timed-tasks.jsonl"),
  CURVES("curves.jsonl"),
  JMH("jmh.json"),
  JMH_LOG("jmh.log"),
  HEADLINES("headlines.jsonl"),
  PAGE("index.html"),
  LEADERBOARD("leaderboard.csv"),
  LATENCY_LEADERBOARD("latency-leaderboard.csv"),
  LATENCY_MARKDOWN("latency-leaderboard.md"),
  LATENCY_LATEX("latency-leaderboard.tex"),
  TASK_TABLE("tasks.csv"),
  PAIR_TABLE("agent-pairs.csv"),
  ATTEMPT_TABLE("attempts.csv"),
  JOIN_LEADERBOARD("join-leaderboard.csv"),
  JOIN_ATTEMPT_TABLE("join-attempts.csv"),
  TIMING_TABLE("timings.csv");

  private final String fileName;

  RunFile(String fileName) {
    this.fileName = fileName;
  }

  public Path in(Path folder) {
    return folder.resolve(fileName);
  }
}
