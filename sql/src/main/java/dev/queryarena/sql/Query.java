package dev.queryarena.sql;

import dev.queryarena.schema.Schema;
import dev.queryarena.sql.bind.Binder;
import dev.queryarena.sql.bind.BoundQuery;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.print.SqlPrinter;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.StatementParser;
import dev.queryarena.sql.syntax.StatementParser.Whole;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One query: its text, which is what runs, and its model. Equal by text. Thread-safe. */
@SuppressWarnings("ReferenceEquality") // Comparing schemas would cost as much as binding.
public final class Query {
  private static final Pattern FENCE =
      Pattern.compile("(?is)```(?:(?:sql|postgres|postgresql|psql|pgsql|plpgsql)\\s)?(.*)```");

  private final String text;
  private volatile @Nullable Whole syntax;
  private volatile @Nullable Modelled modelled;

  /** What it means over the schema that it last met. It has no binding if it was printed. */
  private record Modelled(Schema schema, Relation root, @Nullable BoundQuery bound) {}

  private Query(String text) {
    this.text = text;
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
      Query query = new Query(whole.text());
      query.syntax = whole;
      return query;
    } catch (SqlError e) {
      throw new QueryRejected(e, text);
    }
  }

  /** SQL that the harness wrote itself. It is parsed only on demand. */
  public static Query trusted(String text) {
    return new Query(text.strip());
  }

  /** The query that a model over this schema is printed as. It is never parsed. */
  public static Query of(Relation model, Schema schema) {
    Query query = new Query(SqlPrinter.print(model));
    query.modelled = new Modelled(schema, model, null);
    return query;
  }

  public String text() {
    return text;
  }

  /**
   * What it means. It is bound once for a schema.
   *
   * @throws QueryRejected if it does not bind
   */
  public Relation model(Schema schema) {
    Modelled known = modelled;
    return known != null && known.schema() == schema ? known.root() : bound(schema).root();
  }

  /**
   * Its model with the places in its text.
   *
   * @throws QueryRejected if it does not bind
   */
  public BoundQuery bound(Schema schema) {
    Modelled known = modelled;
    if (known != null && known.schema() == schema && known.bound() != null) {
      return known.bound();
    }
    try {
      Whole parsed = syntax;
      BoundQuery result =
          Binder.bind(parsed != null ? parsed : StatementParser.parse(text), schema);
      syntax = null;
      modelled = new Modelled(schema, result.root(), result);
      return result;
    } catch (SqlError e) {
      throw new QueryRejected(e, text);
    }
  }

  /**
   * The text for PostgreSQL, where all of a schema is in one namespace. Only the harness's own text
   * gets this far without binding, and the engine will judge that.
   */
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
