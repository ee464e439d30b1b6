package dev.queryarena.agents.join;

import dev.queryarena.env.join.BaseStatistics;
import dev.queryarena.env.join.Cardinalities;
import dev.queryarena.env.join.JoinGraph;
import dev.queryarena.env.join.JoinShape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The textbook estimate of Selinger et al.: filters and joins are independent, and values are
 * uniform. An equality keeps one row in d, where d is the size of the domain that its columns
 * share. An equality that follows from others counts for nothing.
 */
public final class IndependenceEstimator implements Estimator {
  @Override
  public Cardinalities estimate(BaseStatistics query) {
    return Cardinalities.tabulate(query.graph(), new Formula(query)::rows);
  }

  /** The estimate for one query, set by set. It keeps a union-find over the join columns. */
  static final class Formula {
    private final BaseStatistics query;
    private final List<JoinShape.Column> columns = new ArrayList<>();
    private final int[] relations;
    private final int[] lefts;
    private final int[] rights;
    private final int[] parents;
    private final double[] domains;

    Formula(BaseStatistics query) {
      this.query = query;
      List<JoinShape.Condition> conditions = query.graph().shape().conditions();
      conditions.stream().flatMap(each -> each.columns().stream()).distinct().forEach(columns::add);
      relations = conditions.stream().mapToInt(JoinShape.Condition::relations).toArray();
      lefts = conditions.stream().mapToInt(each -> columns.indexOf(each.left())).toArray();
      rights = conditions.stream().mapToInt(each -> columns.indexOf(each.right())).toArray();
      parents = new int[columns.size()];
      Arrays.setAll(parents, column -> column);
      for (int i = 0; i < lefts.length; i++) {
        parents[root(lefts[i])] = root(rights[i]);
      }
      domains = Arrays.stream(lefts).mapToDouble(this::domain).toArray();
    }

    /** The rows of the table whose key the column equals, or else of the smallest table. */
    private double domain(int column) {
      double keyed = 0;
      double smallest = Double.POSITIVE_INFINITY;
      for (int other = 0; other < columns.size(); other++) {
        if (root(other) == root(column)) {
          double rows = query.unfilteredRows(columns.get(other).relation());
          smallest = Math.min(smallest, rows);
          keyed = columns.get(other).isKey() ? Math.max(keyed, rows) : keyed;
        }
      }
      return Math.max(keyed > 0 ? keyed : smallest, 1);
    }

    double rows(int set) {
      double rows = 1;
      for (int rest = set; rest != 0; rest &= rest - 1) {
        rows = Cardinalities.product(rows, query.rows(JoinGraph.first(rest)));
      }
      return thinned(rows, set);
    }

    /** What the conditions within the set keep of so many rows of its Cartesian product. */
    double thinned(double productRows, int set) {
      double rows = productRows;
      Arrays.setAll(parents, column -> column);
      for (int i = 0; i < lefts.length; i++) {
        if ((relations[i] & ~set) == 0 && root(lefts[i]) != root(rights[i])) {
          parents[root(lefts[i])] = root(rights[i]);
          rows /= domains[i];
        }
      }
      return rows;
    }

    private int root(int column) {
      int root = column;
      while (parents[root] != root) {
        root = parents[root];
      }
      return root;
    }
  }
}
