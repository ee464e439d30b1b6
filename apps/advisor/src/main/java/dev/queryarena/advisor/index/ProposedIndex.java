package dev.queryarena.advisor.index;

import static java.util.stream.Collectors.joining;

import dev.queryarena.InputException;
import dev.queryarena.advisor.live.LiveCatalog;
import dev.queryarena.advisor.live.LiveTable;
import dev.queryarena.advisor.live.Subject;
import dev.queryarena.sql.bind.Binder;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.print.SqlPrinter;
import dev.queryarena.sql.syntax.Name;
import dev.queryarena.sql.syntax.SqlText;
import dev.queryarena.sql.syntax.TermParser;
import dev.queryarena.sql.syntax.Tokens;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Reads an untrusted CREATE INDEX. The text itself never runs: its parts are checked and written
 * anew, under a name of the advisor's own.
 */
public final class ProposedIndex {
  private static final int MAX_CHARACTERS = 2000;
  private static final Set<String> METHODS =
      Set.of(IndexSpec.BTREE, "brin", "gin", "gist", "hash", "spgist");

  private final String ddl;
  private final Tokens in;
  private final LiveCatalog catalog;

  private ProposedIndex(String ddl, LiveCatalog catalog) {
    this.ddl = ddl;
    this.in = Tokens.of(ddl);
    this.catalog = catalog;
  }

  /**
   * The index that the statement defines.
   *
   * @throws InputException unless it is one CREATE INDEX, not unique, on a table of the query
   */
  public static IndexSpec parse(String ddl, Subject subject) {
    if (ddl.length() > MAX_CHARACTERS) {
      throw new InputException("the statement is too long for a CREATE INDEX");
    }
    return new ProposedIndex(ddl, subject.catalog()).read(subject.tables());
  }

  private IndexSpec read(List<LiveTable> tables) {
    if (!in.accept("create", "index")) {
      throw new InputException("only one CREATE INDEX is accepted, which constrains nothing");
    }
    while (!in.accept("on")) {
      in.label();
    }
    in.accept("only");
    Name name = Name.read(in);
    String stored = catalog.schema().storedName(name.qualifier(), name.last());
    LiveTable table = catalog.tables().get(stored);
    if (table == null || !tables.contains(table)) {
      throw new InputException("the query reads no table " + name);
    }
    Scan row = Scan.of(catalog.schema().table(stored).orElseThrow(), name.last(), false);
    String method = in.accept("using") ? in.label() : IndexSpec.BTREE;
    List<String> keys = in.parenthesizedList(unused -> LiveTable.key(value(row)) + options());
    List<String> included =
        in.accept("include")
            ? in.parenthesizedList(unused -> SqlText.identifier(in.name()))
            : List.of();
    String predicate = in.accept("where") ? SqlPrinter.print(value(row)) : null;
    in.accept(";");
    if (!in.atEnd() || !METHODS.contains(method)) {
      throw new InputException("only one ordinary CREATE INDEX is accepted");
    }
    return new IndexSpec(table, method, keys, included, predicate);
  }

  private Expression value(Scan row) {
    int start = in.offset();
    TermParser.term(in);
    String text = ddl.substring(start, in.offset());
    Expression value = Binder.expression(text, catalog.schema(), row.alias(), row.columns());
    if (!IndexKeys.isImmutable(value, catalog)) {
      throw new InputException("an index cannot hold " + text);
    }
    return value;
  }

  /** An operator class, a direction and a place for nulls. */
  private String options() {
    StringBuilder options = new StringBuilder();
    while (in.peek().isName()) {
      List<String> parts = Name.read(in).parts();
      String word = parts.get(0);
      if (Set.of("desc", "nulls", "first", "last").contains(word)) {
        options.append(' ').append(word.toUpperCase(Locale.ROOT));
      } else if (!word.equals("asc")) {
        options.append(parts.stream().map(SqlText::identifier).collect(joining(".", " ", "")));
      }
    }
    return options.toString();
  }
}
