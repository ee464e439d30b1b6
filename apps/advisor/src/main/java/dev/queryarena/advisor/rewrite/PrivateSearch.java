package dev.queryarena.advisor.rewrite;

import dev.queryarena.InputException;
import dev.queryarena.advisor.live.Subject;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.graders.consistency.Check;
import dev.queryarena.graders.consistency.Check.Status;
import dev.queryarena.graders.search.Budget;
import dev.queryarena.graders.search.CheckResult;
import dev.queryarena.graders.search.CounterexampleSearch;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The counterexample search, on a PostgreSQL of the advisor's own that starts when first needed. It
 * gets the user's schema and none of their rows.
 */
public final class PrivateSearch implements AutoCloseable {
  private @Nullable Engine engine;

  /** How the search came out, and whether that rests on a proof. */
  public record Searched(Check check, boolean proved) {}

  public Searched check(Subject original, Query rewrite, boolean mayProve) {
    if (engine == null) {
      engine = Engines.postgres();
    }
    try {
      CounterexampleSearch search = new CounterexampleSearch(engine);
      Schema schema = original.catalog().portableSchema();
      Query query = Query.trusted(original.text());
      CheckResult result =
          mayProve
              ? search.check(schema, query, rewrite)
              : search.searchOnly(schema, query, rewrite, Budget.DEFAULT);
      return new Searched(
          verdict(result), result instanceof CheckResult.NoDifference same && same.proved());
    } catch (InputException e) {
      return new Searched(cannotSearch(String.valueOf(e.getMessage())), false);
    }
  }

  private static Check verdict(CheckResult result) {
    if (result instanceof CheckResult.Different different) {
      String reason =
          "the schema allows a database on which it differs. "
              + different.counterexample().describe();
      return new Check(LiveAgreement.NAME, Status.FAILED, reason, List.of());
    }
    if (result instanceof CheckResult.NoDifference same) {
      return same.alwaysEmpty()
          ? cannotSearch("no generated database gave either query a row")
          : new Check(LiveAgreement.NAME, Status.PASSED, same.summary(), List.of());
    }
    return cannotSearch(
        result instanceof CheckResult.Undecided undecided
            ? undecided.summary()
            : ((CheckResult.Failed) result).message());
  }

  private static Check cannotSearch(String cause) {
    return Check.notChecked(
        LiveAgreement.NAME, "the counterexample search could not tell: " + cause);
  }

  @Override
  public void close() {
    if (engine != null) {
      engine.close();
    }
  }
}
