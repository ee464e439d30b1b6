package dev.queryarena.sql;

import dev.queryarena.schema.Schema;
import dev.queryarena.sql.bind.BoundQuery;
import dev.queryarena.sql.print.SqlPrinter;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.StatementParser;
import dev.queryarena.sql.syntax.StatementParser.Whole;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** One SELECT statement: its text, which is what runs, and its syntax tree. Equal by text. */
public final class Query {
  private static final Pattern FENCE =
      Pattern.compile("(?is)```(?:(?:sql|postgres|postgresql|psql|pgsql|plpgsql)\\s)?(.*)```");

  private final String text;
  private volatile @Nullable Whole syntax;
  private volatile @Nullable Select tree;
  private volatile @Nullable List<Object> nodes;
  private volatile @Nullable Bound bound;

  private volatile @Nullable Modelled modelled;

  private record Modelled(
      Schema schema, dev.queryarena.sql.model.Relation root, @Nullable BoundQuery bound) {}

  private record Bound(Schema schema, Bindings bindings) {}

  private Query(String text, @Nullable Select tree) {
    this.text = text;
    this.tree = tree;
  }

  /**
   * Reads exactly one SELECT, dropping a Markdown fence or final semicolon around it. This checks
   * the form alone; {@link QueryGate} decides whether untrusted text may run.
   *
   * @throws QueryRejected if the text is anything else
   */
  public static Query parse(String submitted) {
    Matcher fenced = FENCE.matcher(submitted.strip());
    String text = fenced.matches() ? fenced.group(1).strip() : submitted.strip();
    try {
      Whole whole = StatementParser.parse(text);
      Query query = new Query(whole.text(), null);
      query.syntax = whole;
      return query;
    } catch (SqlError e) {
      throw new QueryRejected(e, text);
    }
  }

  /** SQL that the harness wrote itself, such as an edited tree. It is parsed only on demand. */
  public static Query trusted(String text) {
    return new Query(text.strip(), null);
  }

  /** The query that a model over this schema is printed as. It is never parsed. */
  public static Query of(dev.queryarena.sql.model.Relation model, Schema schema) {
    Query query = new Query(SqlPrinter.print(model), null);
    query.modelled = new Modelled(schema, model, null);
    return query;
  }

  /**
   * What it means. It is bound once for a schema.
   *
   * @throws QueryRejected if it does not bind
   */
  @SuppressWarnings("ReferenceEquality") // Comparing schemas would cost as much as binding.
  public dev.queryarena.sql.model.Relation model(Schema schema) {
    Modelled known = modelled;
    return known != null && known.schema() == schema ? known.root() : bound(schema).root();
  }

  /**
   * Its model with the places in its text.
   *
   * @throws QueryRejected if it does not bind
   */
  @SuppressWarnings("ReferenceEquality")
  public BoundQuery bound(Schema schema) {
    Modelled known = modelled;
    if (known != null && known.schema() == schema && known.bound() != null) {
      return known.bound();
    }
    try {
      Whole parsed = syntax;
      BoundQuery result =
          dev.queryarena.sql.bind.Binder.bind(
              parsed != null ? parsed : StatementParser.parse(text), schema);
      syntax = null;
      modelled = new Modelled(schema, result.root(), result);
      return result;
    } catch (SqlError e) {
      throw new QueryRejected(e, text);
    }
  }

  public String text() {
    return text;
  }

  /**
   * The text for PostgreSQL, where all of a schema is in one namespace. Only the harness's own text
   * gets this far without binding, and the engine will judge that.
   */
  @SuppressWarnings("ReferenceEquality")
  public String engineText(Schema schema) {
    Modelled known = modelled;
    if (known != null && known.schema() == schema && known.bound() == null) {
      return text;
    }
    try {
      return bound(schema).engineText();
    } catch (QueryRejected e) {
      return text;
    }
  }

  /** The tree, which is shared: edit an {@link #editableTree} instead. */
  public Select tree() {
    Select parsed = tree;
    if (parsed != null) {
      return parsed;
    }
    // Nodes are told apart by identity, so every caller must get the same ones.
    synchronized (this) {
      parsed = tree;
      if (parsed == null) {
        parsed = editableTree();
        tree = parsed;
      }
      return parsed;
    }
  }

  /** The shared tree's nodes of a type, parents first. The tree is walked only once. */
  public <T> List<T> nodes(Class<T> type) {
    List<Object> all = nodes;
    if (all == null) {
      all = SqlTree.descendants(tree(), Object.class);
      nodes = all;
    }
    List<T> found = new ArrayList<>();
    for (Object node : all) {
      if (type.isInstance(node)) {
        found.add(type.cast(node));
      }
    }
    return found;
  }

  /** The names of the shared tree, resolved once for the gate and all that come after it. */
  @SuppressWarnings("ReferenceEquality") // Comparing schemas would cost as much as binding.
  public Bindings bindings(Schema schema) {
    Bound known = bound;
    if (known == null || known.schema() != schema) {
      known = new Bound(schema, Bindings.of(tree(), schema));
      bound = known;
    }
    return known.bindings();
  }

  /** A private copy of the tree. {@link SqlTree#descendants} lists both in the same order. */
  public Select editableTree() {
    return QueryParser.parse(text).tree();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Query query && text.equals(query.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
