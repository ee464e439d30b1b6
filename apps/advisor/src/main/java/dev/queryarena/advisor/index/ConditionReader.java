package dev.queryarena.advisor.index;

import dev.queryarena.advisor.index.AccessReader.Term;
import dev.queryarena.advisor.live.Catalog;
import dev.queryarena.advisor.sql.JoinGraph;
import dev.queryarena.agents.rules.tree.Sql;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.sql.Binding;
import dev.queryarena.sql.Output;
import dev.queryarena.sql.Relation;
import dev.queryarena.sql.SqlFunctions;
import dev.queryarena.sql.SqlTree;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExtractExpression;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.Select;

/** Notes, for one block, which keys each condition could look up in an index. */
final class ConditionReader {
  /** A constant of a column with no more values than this is a category, not a lookup key. */
  private static final int FEW_VALUES = 20;

  private static final Set<String> RANGE_OPERATORS = Set.of("<", "<=", ">", ">=");
  private static final Set<String> INVERTED_OPERATORS =
      Set.of("@>", "<@", "&&", "@@", "?", "?|", "?&");

  private final AccessReader terms;
  private final JoinGraph graph;
  private final Catalog catalog;

  /** The keys noted so far, from which an OR takes one for each branch. */
  private final List<Term> lookups = new ArrayList<>();

  ConditionReader(AccessReader terms, JoinGraph graph, Catalog catalog) {
    this.terms = terms;
    this.graph = graph;
    this.catalog = catalog;
  }

  static boolean converts(Object node) {
    return (node instanceof CastExpression cast
            && !(cast.getLeftExpression() instanceof StringValue))
        || node instanceof ExtractExpression;
  }

  void read(Expression condition) {
    lookup(condition);
    partial(condition);
  }

  private void lookup(Expression condition) {
    if (condition instanceof OrExpression) {
      alternatives(Sql.disjuncts(condition));
    } else if (condition instanceof LikeExpression like) {
      pattern(like);
    } else if (condition instanceof BinaryExpression binary) {
      comparison(
          binary.getLeftExpression(), binary.getStringExpression(), binary.getRightExpression());
      comparison(
          binary.getRightExpression(), binary.getStringExpression(), binary.getLeftExpression());
    } else if (condition instanceof Between between && !between.isNot()) {
      comparison(between.getLeftExpression(), ">=", between.getBetweenExpressionStart());
    } else if (condition instanceof InExpression in && !in.isNot()) {
      membership(in);
    } else if (condition instanceof IsNullExpression test && !test.isNot()) {
      terms.term(test.getLeftExpression()).ifPresent(term -> note(term, term.access().lists));
    }
  }

  private void comparison(Expression side, String operator, Expression other) {
    Term term = terms.term(side).orElse(null);
    List<Relation> others = graph.relationsReadBy(other);
    if (term == null || graph.relationsReadBy(side).stream().anyMatch(others::contains)) {
      return;
    }
    TableAccess access = term.access();
    boolean ofEnclosingBlock = graph.relationsReadBy(side).isEmpty();
    if (operator.equals("=") && !others.isEmpty()) {
      access.joins.put(others.get(0), term.key());
    } else if (operator.equals("=") && !ofEnclosingBlock) {
      note(term, SqlFunctions.name(other).equals("any") ? access.lists : access.equalities);
    } else if (RANGE_OPERATORS.contains(operator) && !ofEnclosingBlock) {
      note(term, access.ranges);
    } else if (INVERTED_OPERATORS.contains(operator)) {
      access.inverted.add(term.key());
    }
  }

  private void membership(InExpression in) {
    Optional<Term> member = terms.term(in.getLeftExpression());
    if (!(in.getRightExpression() instanceof Select subquery)) {
      member.ifPresent(term -> note(term, term.access().lists));
      return;
    }
    member.ifPresent(term -> term.access().joins.put(term.relation(), term.key()));
    for (Output output : graph.bindings().outputs(subquery)) {
      Optional.ofNullable(output.source())
          .flatMap(terms::term)
          .ifPresent(term -> term.access().joins.put(term.relation(), term.key()));
    }
  }

  private void pattern(LikeExpression like) {
    Term term = terms.term(like.getLeftExpression()).orElse(null);
    if (term == null || like.isNot()) {
      return;
    }
    boolean anchored =
        like.getLikeKeyWord() == LikeExpression.KeyWord.LIKE
            && like.getRightExpression() instanceof StringValue pattern
            && !pattern.getValue().startsWith("%")
            && !pattern.getValue().startsWith("_");
    if (anchored) {
      // Outside the C collation, a plain index does not keep a prefix's matches together.
      boolean padded =
          graph
              .column(like.getLeftExpression())
              .flatMap(graph.bindings()::origin)
              .flatMap(Binding::definition)
              .filter(column -> column.type().kind() == ColumnType.Kind.CHAR)
              .isPresent();
      String key = term.key() + (padded ? " bpchar_pattern_ops" : " text_pattern_ops");
      note(new Term(term.relation(), term.access(), key, true), term.access().ranges);
    } else {
      catalog
          .trigramSchema()
          .ifPresent(
              schema -> term.access().inverted.add(term.key() + " " + schema + ".gin_trgm_ops"));
    }
  }

  private void alternatives(List<Expression> branches) {
    List<Term> firsts = new ArrayList<>();
    for (Expression branch : branches) {
      int before = lookups.size();
      SqlTree.conjuncts(branch).forEach(this::lookup);
      lookups.stream().skip(before).findFirst().ifPresent(firsts::add);
    }
    if (firsts.size() == branches.size()
        && firsts.stream().map(Term::relation).distinct().count() == 1) {
      firsts.get(0).access().alternatives.add(firsts.stream().map(Term::key).distinct().toList());
    }
  }

  private void note(Term term, Set<String> role) {
    role.add(term.key());
    lookups.add(term);
  }

  /** Only a condition that is likely to be the same each time the query runs. */
  private void partial(Expression condition) {
    Term whole = terms.term(condition).orElse(null);
    if (whole == null) {
      return;
    }
    List<Column> columns = SqlTree.descendants(condition, Column.class);
    String first = terms.term(columns.get(0)).orElseThrow().sql();
    boolean hasNoConstant =
        condition instanceof IsNullExpression
            || condition instanceof IsBooleanExpression
            || condition instanceof Column
            || (condition instanceof NotExpression not && not.getExpression() instanceof Column)
            || (condition instanceof BinaryExpression binary
                && binary.getLeftExpression() instanceof Column
                && binary.getRightExpression() instanceof Column);
    boolean namesCategories =
        columns.size() == 1
            // The statistics say nothing of an expression's values.
            && SqlTree.children(condition).contains(columns.get(0))
            && (condition instanceof InExpression
                || (condition instanceof BinaryExpression binary
                    && List.of("=", "<>", "!=").contains(binary.getStringExpression())))
            && whole.access().table.distinctValues().getOrDefault(SqlText.name(first), 1e9)
                <= FEW_VALUES;
    if (hasNoConstant || namesCategories) {
      whole.access().predicates.put(whole.sql(), first);
    }
  }
}
