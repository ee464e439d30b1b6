package dev.queryarena.graders.search;

import dev.queryarena.engine.QueryFailure;
import dev.queryarena.graders.prove.Proof;
import org.jspecify.annotations.Nullable;

/** What a search found out about a candidate. */
public sealed interface CheckResult {
  /**
   * The engine has confirmed a counterexample.
   *
   * @param nearness the mean share of rows in common, from 0 to 1, over the databases tried where
   *     either query had rows
   * @param constant the candidate's result never changed from one database to the next
   */
  record Different(Counterexample counterexample, double nearness, boolean constant)
      implements CheckResult {}

  /**
   * No database told the queries apart.
   *
   * @param databases how many the results were compared on
   * @param withRows on how many of those the original returned rows
   * @param largest the rows in the largest database
   * @param proof that none can; without one, this is only evidence
   */
  record NoDifference(int databases, int withRows, long largest, @Nullable Proof proof)
      implements CheckResult {
    public NoDifference(int databases, int withRows, long largest) {
      this(databases, withRows, largest, null);
    }

    public boolean proved() {
      return proof != null;
    }

    /** Empty against empty is no evidence. */
    public boolean alwaysEmpty() {
      return withRows == 0 && proof == null;
    }

    public String summary() {
      if (proof != null) {
        return proof.summary();
      }
      String tried =
          "No difference found on %s databases of up to %s rows".formatted(databases, largest);
      return alwaysEmpty()
          ? tried + ", but BOTH RESULTS WERE ALWAYS EMPTY, so this is no evidence."
          : tried + "; the result had rows on " + withRows + ". This is not a proof.";
    }
  }

  /**
   * The queries differ only on databases that the user's own might refuse.
   *
   * @param restriction the part of the schema that those may break
   */
  record Undecided(String restriction) implements CheckResult {
    public String summary() {
      return "UNDECIDED: the queries differ on generated rows, but "
          + restriction
          + " may forbid these, and cannot be tested here.";
    }
  }

  /**
   * A query does not run.
   *
   * @param original true if it is the original, false if the candidate
   */
  record Failed(boolean original, QueryFailure failure) implements CheckResult {
    public String message() {
      String query = original ? "the original" : "the other query";
      return failure.kind() == QueryFailure.Kind.UNSUPPORTED
          ? "H2 cannot run " + query + " (" + failure.message() + "); use --engine postgres"
          : query + " fails: " + failure.message();
    }
  }
}
