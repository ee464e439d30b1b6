package dev.queryarena.datasets.pairs;

import dev.queryarena.engine.EngineKind;
import dev.queryarena.env.rewrite.Difference;
import dev.queryarena.graders.search.CheckResult;
import dev.queryarena.graders.search.Counterexample;
import dev.queryarena.schema.Schema;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The record that {@code check} prints for a pair.
 *
 * @param proved no database can tell the queries apart
 * @param message how the results differ, what was tried, or what went wrong
 * @param counterexample INSERT statements in load order; empty if the empty database will do
 * @param alwaysEmpty no difference was found, but neither query ever returned a row
 * @param undecided what the only databases on which the queries differ may break
 * @param caveats what the DDL declares that the search did not honour
 */
public record PairResult(
    String id,
    EngineKind engine,
    Verdict verdict,
    boolean proved,
    String message,
    @Nullable String counterexample,
    @Nullable Difference difference,
    boolean alwaysEmpty,
    @Nullable String undecided,
    List<String> caveats) {
  /** How the check came out. */
  public enum Verdict {
    DIFFERENT,
    NO_DIFFERENCE_FOUND,
    ERROR;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static PairResult of(String id, EngineKind engine, Schema schema, CheckResult result) {
    if (result instanceof CheckResult.Different different) {
      Counterexample found = different.counterexample();
      Difference difference = found.difference();
      return new PairResult(
          id,
          engine,
          Verdict.DIFFERENT,
          false,
          difference.reason(),
          found.inserts(),
          difference,
          false,
          null,
          schema.caveats());
    }
    if (result instanceof CheckResult.NoDifference same) {
      return new PairResult(
          id,
          engine,
          Verdict.NO_DIFFERENCE_FOUND,
          same.proved(),
          same.summary(),
          null,
          null,
          same.alwaysEmpty(),
          null,
          schema.caveats());
    }
    if (result instanceof CheckResult.Undecided open) {
      return new PairResult(
          id,
          engine,
          Verdict.NO_DIFFERENCE_FOUND,
          false,
          open.summary(),
          null,
          null,
          false,
          open.restriction(),
          schema.caveats());
    }
    return error(id, engine, ((CheckResult.Failed) result).message());
  }

  static PairResult error(String id, EngineKind engine, String message) {
    return new PairResult(
        id, engine, Verdict.ERROR, false, message, null, null, false, null, List.of());
  }

  /** The message, with the database and both results if there is a counterexample. */
  public String describe() {
    return difference == null || counterexample == null
        ? message
        : difference.describe(counterexample);
  }
}
