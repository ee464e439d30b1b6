package dev.queryarena.graders.prove;

import com.google.common.collect.Sets;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scan;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Proves that a rewrite is equivalent to an original query. The same input gives the same answer,
 * since work is counted in steps. Thread-safe.
 */
public final class Prover {
  /** Enough for the largest analytic queries. */
  public static final Prover THOROUGH = new Prover(400_000, true);

  /** For a step of training. It gives up within milliseconds, and never loads Z3. */
  public static final Prover QUICK = new Prover(5_000, false);

  /** For queries that are much alike, where there is another way to try if it gives up. */
  public static final Prover BRIEF = new Prover(2_000, false);

  /** A search takes less time on small queries, and a failed attempt must stay small beside it. */
  private static final long STEPS_PER_NODE = 300;

  private static final long STEPS_FOR_Z3 = 15_000;

  private final long steps;
  private final boolean withZ3;

  Prover(long steps, boolean withZ3) {
    this.steps = steps;
    this.withZ3 = withZ3;
  }

  /** A proof, if it finds one. Whatever goes wrong inside it only means that it finds none. */
  public Optional<Proof> prove(Schema schema, Query original, Query rewrite) {
    try {
      return proveOrFail(schema, original.model(schema), rewrite.model(schema));
    } catch (RuntimeException | StackOverflowError | LinkageError fault) {
      return Optional.empty();
    }
  }

  /** Whether it finds a proof that leaves nothing to the plans. */
  public boolean provesCompletely(Schema schema, Query original, Query rewrite) {
    return prove(schema, original, rewrite).filter(Proof::isComplete).isPresent();
  }

  /** Tests call this, so that no fault is hidden. */
  Optional<Proof> proveOrFail(Schema schema, Relation original, Relation rewrite) {
    if (Nodes.alike(original, rewrite)) {
      return Optional.of(new Proof(List::of, true, false));
    } else if (!haveLikeColumns(original.columns(), rewrite.columns())
        || readsOwnCollation(original)
        || readsOwnCollation(rewrite)) {
      return Optional.empty();
    }
    Pair pair = new Pair(schema, original, rewrite);
    int nodes = original.all(Node.class).size() + rewrite.all(Node.class).size();
    Finding finding = attempt(pair, constraint -> true, (STEPS_PER_NODE + nodes) * nodes, false);
    if (finding.risks == null && finding.wantedZ3 && withZ3) {
      finding = attempt(pair, constraint -> true, finding.premises.spent() + STEPS_FOR_Z3, true);
    }
    Finding found = finding;
    return Optional.ofNullable(found.risks)
        .map(
            risks ->
                new Proof(() -> needed(pair, found), risks.areNone(rewrite), risks.mayOverflow));
  }

  private record Pair(Schema schema, Relation original, Relation rewrite) {}

  /**
   * @param risks the rewrite's, if it was proved
   */
  private record Finding(
      @Nullable Risks risks, Premises premises, boolean live, boolean wantedZ3) {}

  private Finding attempt(Pair pair, Predicate<String> allowed, long most, boolean live) {
    try (ArithmeticSolver arithmetic = new ArithmeticSolver(live)) {
      Premises premises = new Premises(pair.schema, allowed, arithmetic, Math.min(steps, most));
      Risks risks = null;
      try {
        Outline original = Outline.of(pair.original, false, premises);
        Outline rewrite = Outline.of(pair.rewrite, false, premises);
        if (!original.limit().equals(rewrite.limit())) {
          original = Outline.of(pair.original, true, premises);
          rewrite = Outline.of(pair.rewrite, true, premises);
        }
        if (original.allows(rewrite, premises)) {
          rewrite.risks().dropHarmless(premises);
          risks = rewrite.risks().areAmong(original.risks(), premises) ? rewrite.risks() : null;
        }
      } catch (Unprovable givenUp) {
        return new Finding(null, premises, live, false);
      }
      return new Finding(risks, premises, live, arithmetic.wasWanted());
    }
  }

  /**
   * Leaves out as many constraints as it can, half of the doubtful ones at a time, within about as
   * many steps again.
   */
  private List<String> needed(Pair pair, Finding found) {
    Set<String> needed = new TreeSet<>(found.premises.used);
    Deque<List<String>> doubtful = new ArrayDeque<>(List.of(List.copyOf(needed)));
    for (long tries = steps / Math.max(1, found.premises.spent());
        tries > 0 && !doubtful.isEmpty();
        tries--) {
      List<String> some = doubtful.pop();
      if (some.isEmpty() || holdsWith(pair, Sets.difference(needed, Set.copyOf(some)), found)) {
        some.forEach(needed::remove);
      } else if (some.size() > 1) {
        doubtful.push(some.subList(some.size() / 2, some.size()));
        doubtful.push(some.subList(0, some.size() / 2));
      }
    }
    return List.copyOf(needed);
  }

  private boolean holdsWith(Pair pair, Set<String> constraints, Finding found) {
    try {
      long most = 2 * found.premises.spent() + 1_000;
      return attempt(pair, constraints::contains, most, found.live).risks != null;
    } catch (RuntimeException | StackOverflowError | LinkageError fault) {
      return false;
    }
  }

  /** The prover knows one order of text, and takes equal texts to be the same. */
  private static boolean readsOwnCollation(Relation query) {
    List<Column> collated =
        query.all(Scan.class).stream()
            .flatMap(scan -> scan.table().collated().stream().map(scan::column))
            .toList();
    return !collated.isEmpty() && query.all(Column.class).stream().anyMatch(collated::contains);
  }

  /** A float is compared with a tolerance and padding is not shown, so neither type may change. */
  private static boolean haveLikeColumns(List<Column> ones, List<Column> others) {
    return ones.size() == others.size()
        && IntStream.range(0, ones.size())
            .allMatch(
                i -> {
                  Type one = ones.get(i).type();
                  Type other = others.get(i).type();
                  return one.equals(other) || (!one.isFloat() && Encoding.comparable(one, other));
                });
  }
}
