package dev.queryarena.sql.bind;

import com.google.common.collect.Sets;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.syntax.Name;
import dev.queryarena.sql.syntax.QueryLimits;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.Statement;
import dev.queryarena.sql.syntax.StatementParser;
import dev.queryarena.sql.syntax.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** What the parts of the binder share while they read one text. */
final class Binding {
  final Schema schema;

  /** The SELECT that has each column among its sources, and that each aggregate belongs to. */
  final IdentityHashMap<Expression, Level> levels = new IdentityHashMap<>();

  /** The name of the one column of each subquery. */
  final IdentityHashMap<Term, String> subqueryNames = new IdentityHashMap<>();

  /** What {@code $1} and so on stand for; a query has none. */
  final List<Column> arguments = new ArrayList<>();

  /** The queries under EXISTS. */
  final Set<Statement> onlyTested = Sets.newIdentityHashSet();

  /** The sources that stand for a table or a view. */
  final Set<Source> stored = Sets.newIdentityHashSet();

  private final Set<Spelling> spellings = EnumSet.noneOf(Spelling.class);

  /** The types that parameters are taken to have, whatever their places suggest. */
  final Map<Integer, Type> parameterTypes = new HashMap<>();

  /** The numbers of the parameters met so far. */
  final List<Integer> parameters = new ArrayList<>();

  /** How many nodes have been bound. */
  long finished;

  private final IdentityHashMap<Node, Integer> offsets = new IdentityHashMap<>();
  private final char[] unqualified;
  private boolean printed;
  private int openViews;
  private int depth;
  private long nodes;

  Binding(Schema schema, String text) {
    this.schema = schema;
    this.unqualified = text.toCharArray();
  }

  /** Binds one node that starts at an offset, within the limits, and places it and its errors. */
  <T> T at(int offset, Supplier<T> bind) {
    try {
      if (++depth > QueryLimits.TREE_DEPTH) {
        throw QueryLimits.tooDeep();
      }
      count(1);
      T bound = bind.get();
      depth--;
      finished++;
      if (bound instanceof Node node && !(node instanceof Column)) {
        place(node, offset);
      }
      return bound;
    } catch (SqlError e) {
      throw e.at(offset);
    }
  }

  void place(Node node, int offset) {
    if (openViews == 0) {
      offsets.putIfAbsent(node, offset);
    }
  }

  void spelled(Spelling spelling) {
    if (openViews == 0) {
      spellings.add(spelling);
    }
  }

  /** Counts an expression that is to stand in so many more places. */
  Expression repeated(Expression expression, int times) {
    count((long) times * (expression instanceof Column ? 1 : expression.all(Node.class).size()));
    return expression;
  }

  void count(long more) {
    nodes += more;
    if (nodes > QueryLimits.NODES) {
      throw SqlError.refused(
          "written out, the query has more than "
              + QueryLimits.NODES
              + " parts, which is the limit");
    }
  }

  /** A view's text is not the query's, so nothing in it has a place. */
  Relation view(Schema.View view) {
    openViews++;
    try {
      Relation query =
          RelationBinder.typed(
              StatementParser.parse(view.query()).statement(), Scope.outermost(this));
      return query.withColumns(Scope.renamed(query.columns(), view.columns(), view.name()));
    } catch (SqlError e) {
      throw openViews > 1
          ? e
          : SqlError.refused("the view " + view.name() + " cannot be read: " + e.cause());
    } finally {
      openViews--;
    }
  }

  /** Leaves out of the engine's text all but so many last parts of a name. */
  void unqualify(Name name, int kept) {
    if (openViews == 0 && name.parts().size() > kept) {
      Arrays.fill(unqualified, name.at(), name.starts().get(name.parts().size() - kept), ' ');
    }
  }

  /** Makes the engine's text name the stored object. */
  void refersTo(Name name, String storedName) {
    if (name.last().equals(storedName)) {
      unqualify(name, 1);
    } else {
      needPrinting();
    }
  }

  void needPrinting() {
    printed |= openViews == 0;
  }

  BoundQuery result(Relation root) {
    return new BoundQuery(
        root, offsets, spellings, stored, printed ? null : new String(unqualified));
  }
}
