package dev.queryarena.reports.run;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One thing timed on one engine, or the reason why it was not.
 *
 * @param variant tells apart the ways of doing the same thing, such as a query and its rewrite
 * @param engine empty if none takes part
 * @param unit as JMH writes it, such as {@code ms/op} or {@code ops/s}
 * @param forks one independent sample from each JVM
 * @param cost what a model predicts for it: counted work, or a join plan's cost
 */
public record Timing(
    String suite,
    String name,
    String variant,
    String engine,
    Status status,
    String unit,
    List<Double> forks,
    Conditions conditions,
    @Nullable Double cost,
    @Nullable String sql,
    @Nullable String message) {

  /** The unit of an original's time over its rewrite's. */
  public static final String SPEEDUP = "times as fast";

  /** Only the first has samples. */
  public enum Status {
    OK,
    TIMEOUT,
    UNSUPPORTED,
    /** The engine reported an error. */
    FAILED,
    /** The engines disagree on the result, so their times say nothing about each other. */
    DIFFERENT,
    /** The engine did not keep the join order that it was given. */
    REORDERED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** What must be equal for two timings to be compared. */
  public record Conditions(String machine, String engine, String data, String method) {}

  /** Names the thing timed, without the engine. */
  public String subject() {
    return variant.isEmpty() ? name : name + " (" + variant + ")";
  }

  public boolean higherIsBetter() {
    return unit.startsWith("ops/") || unit.equals(SPEEDUP);
  }
}
