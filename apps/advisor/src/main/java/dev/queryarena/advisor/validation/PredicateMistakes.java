package dev.queryarena.advisor.validation;

import static dev.queryarena.advisor.plan.Figures.count;
import static java.util.stream.Collectors.joining;

import dev.queryarena.advisor.live.StatementText;
import dev.queryarena.advisor.live.Subject;
import dev.queryarena.advisor.validation.Issue.Severity;
import dev.queryarena.sql.model.And;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.InList;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Not;
import dev.queryarena.sql.model.Or;
import dev.queryarena.sql.model.Quantified;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.syntax.TermParser;
import dev.queryarena.sql.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Conditions that do not mean what they seem to: nulls, and AND beside OR. */
final class PredicateMistakes {
  private final Probe probe;
  private final Select select;
  private final Subject subject;
  private final List<Issue> found = new ArrayList<>();

  PredicateMistakes(Probe probe, Subject subject) {
    this.probe = probe;
    this.select = probe.select();
    this.subject = subject;
  }

  List<Issue> find() {
    for (Node clause : Nodes.children(select)) {
      for (Expression node : Nodes.outsideSubqueries(clause, Expression.class)) {
        if (node instanceof Call comparison && Expressions.isComparison(comparison)) {
          compared(comparison);
        } else if (node instanceof Not not && not.operand() instanceof InList in) {
          notInList(in);
        } else if (node instanceof Not not && not.operand() instanceof Quantified in && in.isIn()) {
          notInSubquery(in);
        }
      }
    }
    if (select.where() instanceof Or or) {
      precedence(or);
    }
    return found;
  }

  private static boolean isNull(Expression value) {
    return value instanceof Cast cast
        ? isNull(cast.operand())
        : value instanceof Literal literal && literal.isNull();
  }

  private void compared(Call comparison) {
    if (comparison.arguments().stream().noneMatch(PredicateMistakes::isNull)) {
      return;
    }
    Expression value = comparison.argument(isNull(comparison.argument(0)) ? 1 : 0);
    String name = probe.text(value);
    List<Expression> joins =
        Expressions.conjuncts(select.where()).stream()
            .filter(part -> Probe.equalColumns(part).isPresent())
            .toList();
    found.add(
        new Issue(
            Issue.Type.NULL_COMPARISON,
            "%s %s NULL is never true: a comparison with NULL is unknown."
                .formatted(name, comparison.routine().name()),
            Severity.ERROR,
            probe
                .countWhere(Expressions.and(new Is(value, Is.Test.NULL), Expressions.and(joins)))
                .map(rows -> name + " is null in " + count(rows, "row") + ".")
                .orElse(null),
            "Write " + name + " IS NULL, or IS NOT NULL."));
  }

  private void notInList(InList in) {
    if (in.values().stream().anyMatch(PredicateMistakes::isNull)) {
      found.add(
          new Issue(
              Issue.Type.NOT_IN_NULLABLE,
              probe.text(new Not(in)) + " is never true, because the list holds NULL.",
              Severity.ERROR,
              null,
              "Take NULL out of the list."));
    }
  }

  private void notInSubquery(Quantified in) {
    Relation query = in.query();
    Column column =
        query.columns().stream()
            .filter(own -> !probe.facts().neverNullIn(query, own))
            .findFirst()
            .orElse(null);
    if (column == null) {
      return;
    }
    Optional<Long> nulls =
        probe.count(List.of(new Derived(query, "probe")), new Is(column, Is.Test.NULL));
    String name = column.name().equals(Column.UNNAMED) ? "its value" : column.name();
    found.add(
        new Issue(
            Issue.Type.NOT_IN_NULLABLE,
            "%s NOT IN (...) is true for no row once %s is null, which it may be."
                .formatted(in.operands().stream().map(probe::text).collect(joining(", ")), name),
            nulls.orElse(0L) > 0 ? Severity.ERROR : Severity.WARNING,
            nulls
                .map(rows -> "Today the subquery returns " + count(rows, "null") + ".")
                .orElse(null),
            "Use NOT EXISTS, or have the subquery require that " + name + " IS NOT NULL."));
  }

  /** A chain of ANDs on both sides of every OR is a common way to list cases, and is let pass. */
  private void precedence(Or where) {
    List<Boolean> bare = bareChains(where);
    if (!bare.contains(true)
        || bare.size() != where.operands().size()
        || bare.size() < 2
        || where.operands().stream().allMatch(And.class::isInstance)) {
      return;
    }
    // The other reading: each AND closes one pair of parentheses and opens the next.
    List<Expression> groups = new ArrayList<>();
    Expression open = Literal.FALSE;
    for (int i = 0; i < bare.size(); i++) {
      Expression operand = where.operands().get(i);
      List<Expression> chain =
          bare.get(i) && operand instanceof And and ? and.operands() : List.of(operand);
      open = Expressions.or(open, chain.get(0));
      for (Expression next : chain.subList(1, chain.size())) {
        groups.add(open);
        open = next;
      }
    }
    Expression other = Expressions.and(Expressions.and(groups), open);
    Optional<Long> otherwise = probe.countWhere(other);
    found.add(
        new Issue(
            Issue.Type.AND_OR_PRECEDENCE,
            "AND binds more tightly than OR, so the conditions after AND apply to only one side of "
                + probe.text(where)
                + ".",
            Severity.WARNING,
            otherwise
                .flatMap(unused -> probe.countWhere(where))
                .map(
                    written ->
                        "It selects %s as written, and %s as %s."
                            .formatted(
                                count(written, "row"),
                                count(otherwise.orElseThrow()),
                                probe.text(other)))
                .orElse(null),
            "Put parentheses around the part that belongs together."));
  }

  /** For each side of the OR, whether it has an AND outside parentheses, which a model forgets. */
  private List<Boolean> bareChains(Or where) {
    StatementText text = subject.rows();
    int offset = subject.bound().orElseThrow().offset(where).orElse(-1);
    int keyword =
        (int) IntStream.range(0, text.size()).filter(i -> text.token(i).start() <= offset).count()
            - 1;
    for (int depth = Integer.MAX_VALUE; keyword >= 0; keyword--) {
      depth = Math.min(depth, text.depth(keyword));
      if (text.depth(keyword) == depth && text.token(keyword).is("where")) {
        break;
      }
    }
    if (keyword < 0) {
      return List.of();
    }
    Tokens condition = Tokens.of(text.between(keyword + 1, text.size()));
    TermParser.term(condition);
    List<Boolean> bare = new ArrayList<>(List.of(false));
    int open = 0;
    for (int i = keyword + 1; i <= keyword + condition.mark(); i++) {
      String word = text.depth(i) == text.depth(keyword) ? text.token(i).word() : "";
      if (word.equals("case") || word.equals("between")) {
        open++;
      } else if (open > 0) {
        open -= word.equals("end") || (word.equals("and") && open == 1) ? 1 : 0;
      } else if (word.equals("and")) {
        bare.set(bare.size() - 1, true);
      } else if (word.equals("or")) {
        bare.add(false);
      }
    }
    return bare;
  }
}
