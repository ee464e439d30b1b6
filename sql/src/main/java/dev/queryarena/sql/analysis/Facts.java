package dev.queryarena.sql.analysis;

import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Cte;
import dev.queryarena.sql.model.CteScan;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.With;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What is certain about the parts of one query on every database that its schema allows. Each
 * answer errs towards "no". It may be asked about new nodes too, such as a SELECT with another
 * WHERE, as long as the entries of WITH and the outer columns that they read are the query's. Not
 * thread-safe.
 */
public final class Facts {
  private final Map<Cte.Id, Cte> ctes = new HashMap<>();
  private final Map<Column, Select> owners = new HashMap<>();
  private final Nullability nullability = new Nullability(this);
  private final Keys keys = new Keys(this);
  private final RowBounds bounds = new RowBounds(this);

  private Facts() {}

  public static Facts of(Node root) {
    Facts facts = new Facts();
    for (Relation relation : root.all(Relation.class)) {
      if (relation instanceof With with) {
        with.ctes().forEach(cte -> facts.ctes.put(cte.id(), cte));
      } else if (relation instanceof Select select) {
        select.inputs().forEach(column -> facts.owners.put(column, select));
      }
    }
    return facts;
  }

  /** The query of a subquery, a view or an entry of WITH that is not recursive. */
  public Optional<Relation> body(Source source) {
    if (source instanceof CteScan scan) {
      return Optional.ofNullable(ctes.get(scan.cte()))
          .filter(cte -> !cte.recursive())
          .map(Cte::query);
    }
    return source instanceof Derived derived ? Optional.of(derived.query()) : Optional.empty();
  }

  /** The SELECT that has the column among those of its sources. */
  public Optional<Select> owner(Column column) {
    return Optional.ofNullable(owners.get(column));
  }

  /** Whether a value is there in every row that passes WHERE and, if grouped, in every group. */
  public boolean neverNull(Select select, Expression value) {
    return nullability.inResult(select, value);
  }

  /** Whether a value is there in every one of these rows, before any grouping. */
  public boolean neverNull(JoinedRows rows, Expression value) {
    return nullability.inRows(rows, value);
  }

  /** Whether one of a query's own columns has a value in each of its rows. */
  public boolean neverNullIn(Relation query, Column column) {
    return nullability.inRelation(query, query.columns().indexOf(column));
  }

  /** Whether a source's column has a value in each of its rows, before any outer join. */
  public boolean neverNullIn(Source leaf, Column column) {
    return nullability.inSource(leaf, column);
  }

  /** What else two of the rows must share if they agree on these values and sources' rows. */
  public Dependencies given(
      JoinedRows rows, Collection<? extends Expression> values, Collection<Source> sources) {
    return new Dependencies(this, rows, values, sources);
  }

  /** Whether each row of the other sources has at most one partner in this one. */
  public boolean isToOne(JoinedRows rows, Source leaf) {
    return given(
            rows, List.of(), rows.leaves().stream().filter(other -> !other.equals(leaf)).toList())
        .fixes(leaf);
  }

  /** Whether no two of a query's rows agree on these columns of its own. NULLs agree. */
  public boolean isKey(Relation query, Collection<Column> columns) {
    return keys.ofRelation(query, columns);
  }

  /**
   * Whether no two of a source's rows agree on these columns.
   *
   * @param notNull those of them in which rows with a NULL do not count, as under an equality
   */
  public boolean isKey(Source leaf, Collection<Column> columns, Predicate<Column> notNull) {
    return keys.ofSource(leaf, columns, notNull);
  }

  /** Whether no two rows of the SELECT's result agree on these expressions. */
  public boolean isUniqueOn(Select select, Collection<? extends Expression> values) {
    return keys.ofSelect(select, values);
  }

  /** Whether two rows of the SELECT's result that agree on some expressions agree on others. */
  public boolean determines(
      Select select,
      Collection<? extends Expression> given,
      Collection<? extends Expression> wanted) {
    return keys.determines(select, given, wanted) || isUniqueOn(select, given);
  }

  /** The most rows that it can have; {@code Long.MAX_VALUE} if no bound is known. */
  public long maxRows(Relation query) {
    return bounds.most(query);
  }

  public long maxRows(Source source) {
    return bounds.most(source);
  }

  /** Whether it has a row on every database. */
  public boolean neverEmpty(Relation query) {
    return bounds.neverEmpty(query);
  }
}
