package dev.queryarena.graders.consistency;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.graders.compare.Expectation;
import dev.queryarena.graders.compare.Mismatch;
import dev.queryarena.graders.consistency.Check.Status;
import dev.queryarena.schema.ColumnType.Kind;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryRejected;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.ArrayOf;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.WindowCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tests an engine with TLP and NoREC on the predicates of one query. Both hold for any predicate on
 * a correct engine, so they find bugs and corrupt indexes, and never a mistaken query.
 */
public final class ConsistencyChecks {
  private static final String TLP = "TLP";
  private static final String NO_REC = "NoREC";

  private final Schema schema;
  private final Function<Query, Outcome> runner;
  private boolean timedOut;

  private ConsistencyChecks(Schema schema, Function<Query, Outcome> runner) {
    this.schema = schema;
    this.runner = runner;
  }

  /**
   * Checks every block of the query that has a filter and can run by itself.
   *
   * @param runner runs queries on one unchanging snapshot. After a {@code REFUSED} a smaller
   *     variant is tried; after a {@code TIMEOUT} nothing more is run.
   */
  public static List<Check> run(Query query, Schema schema, Function<Query, Outcome> runner) {
    Relation model;
    try {
      model = query.model(schema);
    } catch (QueryRejected unknown) {
      return skipBoth("it is not known to be repeatable: " + unknown.getMessage());
    }
    ConsistencyChecks checker = new ConsistencyChecks(schema, runner);
    List<Check> checks = new ArrayList<>();
    for (QueryBlock block : QueryBlock.of(model)) {
      if (!block.isCorrelated()) {
        checks.addAll(checker.check(block));
      }
    }
    if (checks.isEmpty()) {
      return skipBoth("there is no WHERE or HAVING filter to test");
    }
    return checks.stream().distinct().toList();
  }

  private List<Check> check(QueryBlock block) {
    boolean hasWhere = !block.select().where().equals(Literal.TRUE);
    boolean hasHaving = !block.select().having().equals(Literal.TRUE);
    if (!hasWhere && !hasHaving) {
      return List.of();
    }
    Optional<String> obstacle =
        block.standalone(block.select()).all(Node.class).stream()
            .flatMap(node -> obstacle(node).stream())
            .findFirst();
    if (obstacle.isPresent()) {
      return skipBoth(obstacle.get());
    }
    List<Check> checks = new ArrayList<>(hasWhere ? checkWhere(block) : List.of());
    if (hasHaving) {
      checks.add(firstThatRuns(TLP, block, List.of(new Tlp(block).onHaving())));
    }
    return checks;
  }

  /** What lets a correct engine give two answers, and so would make a check cry wolf. */
  private static Optional<String> obstacle(Node node) {
    if (node instanceof Select select && !select.limit().isNone()) {
      return Optional.of("LIMIT and OFFSET may pick different rows in each partition");
    } else if (node instanceof Select select && !select.distinctOn().isEmpty()) {
      return Optional.of("DISTINCT ON may pick different rows in each partition");
    } else if (node instanceof WindowCall) {
      return Optional.of("a window function depends on the rows around it");
    } else if (node instanceof Aggregate call && call.routine().has(Trait.ORDER_SENSITIVE)) {
      return Optional.of(call.routine().name() + "() depends on the order of its rows");
    }
    return node instanceof ArrayOf
        ? Optional.of("ARRAY() depends on the order of its rows")
        : Optional.empty();
  }

  private List<Check> checkWhere(QueryBlock block) {
    List<TestedFilter> filters = TestedFilter.of(block.select());
    if (filters.isEmpty()) {
      return skipBoth("WHERE holds only join conditions, and leaving them out makes a product");
    }
    Tlp tlp = new Tlp(block);
    return List.of(
        tlp.obstacle()
            .map(reason -> Check.notChecked(TLP, reason))
            .orElseGet(
                () -> firstThatRuns(TLP, block, filters.stream().map(tlp::onWhere).toList())),
        firstThatRuns(
            NO_REC, block, filters.stream().map(filter -> NoRec.onWhere(block, filter)).toList()));
  }

  private Check firstThatRuns(String name, QueryBlock block, List<Identity> alternatives) {
    String reason = "an earlier check ran out of time";
    for (Identity identity : timedOut ? List.<Identity>of() : alternatives) {
      Query unfiltered = Query.of(block.standalone(identity.whole()), schema);
      Query recombined = Query.of(block.standalone(identity.recombined()), schema);
      Outcome whole = runner.apply(unfiltered);
      Outcome last = whole instanceof ResultTable ? runner.apply(recombined) : whole;
      if (!(last instanceof QueryFailure failure)) {
        Optional<Mismatch> mismatch =
            Expectation.of(schema, unfiltered, (ResultTable) whole, runner)
                .mismatch((ResultTable) last);
        List<String> statements = List.of(unfiltered.text(), recombined.text());
        return mismatch.isEmpty()
            ? new Check(name, Status.PASSED, identity.claim(), statements)
            : disagreement(name, identity, mismatch.get(), statements);
      }
      reason = "without its filter, the query gave no result: " + failure.message();
      timedOut = failure.kind() == QueryFailure.Kind.TIMEOUT;
      if (failure.kind() != QueryFailure.Kind.REFUSED) {
        break;
      }
    }
    return Check.notChecked(name, reason);
  }

  private static Check disagreement(
      String name, Identity identity, Mismatch mismatch, List<String> statements) {
    List<Type> types = Expressions.types(identity.whole().columns());
    if (identity.merges()
        && (types.stream().anyMatch(type -> type.kind() == Kind.OTHER)
            || withoutFloats(mismatch.missing(), types)
                .equals(withoutFloats(mismatch.unexpected(), types)))) {
      String reason =
          "the results differ, but floating-point sums depend on their order, and equal values"
              + " of some types have several spellings";
      return new Check(name, Status.NOT_CHECKED, reason, statements);
    }
    String reason = "it does not hold that " + identity.claim() + ": " + mismatch.reason();
    return new Check(name, Status.FAILED, reason, statements);
  }

  private static Multiset<List<?>> withoutFloats(
      List<List<@Nullable Object>> rows, List<Type> types) {
    List<Integer> kept =
        IntStream.range(0, types.size()).filter(i -> !types.get(i).isFloat()).boxed().toList();
    return HashMultiset.create(
        rows.stream().map(row -> kept.stream().map(row::get).toList()).toList());
  }

  private static List<Check> skipBoth(String reason) {
    return List.of(Check.notChecked(TLP, reason), Check.notChecked(NO_REC, reason));
  }
}
