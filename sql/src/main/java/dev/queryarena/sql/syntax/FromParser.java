package dev.queryarena.sql.syntax;

import dev.queryarena.sql.syntax.FromItem.Alias;
import dev.queryarena.sql.syntax.FromItem.Definition;
import dev.queryarena.sql.syntax.FromItem.Functions;
import dev.queryarena.sql.syntax.FromItem.Joined;
import dev.queryarena.sql.syntax.FromItem.Named;
import dev.queryarena.sql.syntax.FromItem.Subselect;
import dev.queryarena.sql.syntax.FromItem.TableFunction;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads an entry of FROM. */
final class FromParser {
  private static final Set<String> JOIN_WORDS =
      Set.of("join", "inner", "left", "right", "full", "cross", "natural");

  private FromParser() {}

  static FromItem item(Tokens in) {
    FromItem left = single(in);
    while (JOIN_WORDS.contains(in.peek().word())) {
      left = join(in, left);
    }
    return left;
  }

  private static FromItem join(Tokens in, FromItem left) {
    int at = in.offset();
    if (in.accept("cross", "join")) {
      return new Joined(at, "INNER", left, single(in), null, false, List.of(), null, null);
    }
    boolean natural = in.accept("natural");
    String kind = "INNER";
    if (in.at("left") || in.at("right") || in.at("full")) {
      kind = in.next().text().toUpperCase(Locale.ROOT);
      in.accept("outer");
    } else {
      in.accept("inner");
    }
    in.expect("join");
    if (natural) {
      return new Joined(at, kind, left, single(in), null, true, List.of(), null, null);
    }
    // In "a JOIN b JOIN c ON x ON y", b and c are joined first.
    FromItem right = in.nested(() -> item(in));
    if (in.accept("using")) {
      List<String> using = in.parenthesizedList(Tokens::name);
      return new Joined(
          at, kind, left, right, null, false, using, in.accept("as") ? in.name() : null, null);
    }
    in.expect("on");
    return new Joined(at, kind, left, right, TermParser.term(in), false, List.of(), null, null);
  }

  private static FromItem single(Tokens in) {
    int at = in.offset();
    boolean lateral = in.accept("lateral");
    if (StatementParser.opensQuery(in)) {
      return new Subselect(at, in.parenthesized(StatementParser::query), lateral, alias(in));
    } else if (!lateral && in.at("(")) {
      if (!(in.parenthesized(FromParser::item) instanceof Joined join) || join.alias() != null) {
        throw SqlError.invalid("syntax error: in FROM, parentheses hold a query or a join").at(at);
      }
      return new Joined(
          join.at(),
          join.kind(),
          join.left(),
          join.right(),
          join.on(),
          join.natural(),
          join.using(),
          join.usingAlias(),
          alias(in));
    } else if (in.accept("rows", "from")) {
      return functions(in, at, in.parenthesizedList(FromParser::declaredFunction));
    } else if (lateral || atFunction(in)) {
      return functions(in, at, List.of(new TableFunction(function(in), List.of())));
    }
    Named table = table(in);
    Alias alias = alias(in);
    if (in.at("tablesample")) {
      throw in.refused("TABLESAMPLE picks rows at random, so the result could not be checked");
    }
    return new Named(at, table.name(), table.only(), alias);
  }

  static Named table(Tokens in) {
    int at = in.offset();
    boolean only = in.accept("only");
    Name name = only && in.at("(") ? in.parenthesized(FromParser::tableName) : tableName(in);
    if (!only) {
      in.accept("*");
    }
    in.tables.add(name);
    return new Named(at, name, only, null);
  }

  private static Name tableName(Tokens in) {
    if (!Keywords.canNameColumn(in.peek())) {
      throw in.unexpected();
    }
    return Name.read(in);
  }

  private static boolean atFunction(Tokens in) {
    return !in.at("only")
        && (in.peek(in.peek(1).is(".") ? 3 : 1).is("(") || !Keywords.canNameColumn(in.peek()));
  }

  private static Term function(Tokens in) {
    if (!in.peek().isName() || !atFunction(in)) {
      throw in.unexpected();
    }
    Term special = SpecialCalls.read(in);
    if (special == null && !Keywords.canNameFunction(in.peek())) {
      throw in.unexpected();
    }
    return special != null ? special : CallParser.call(in, Name.read(in));
  }

  private static TableFunction declaredFunction(Tokens in) {
    return new TableFunction(function(in), in.accept("as") ? definitions(in) : List.of());
  }

  private static FromItem functions(Tokens in, int at, List<TableFunction> functions) {
    boolean ordinality = in.accept("with", "ordinality");
    int open = (in.at("as") ? 1 : 0) + (in.at("as", "(") ? 0 : 1);
    boolean declares =
        (in.at("as") || Keywords.canNameColumn(in.peek()))
            && in.peek(open).is("(")
            && in.peek(open + 2).isName();
    if (!declares) {
      return new Functions(at, functions, ordinality, alias(in));
    } else if (ordinality || functions.size() > 1 || !functions.get(0).definitions().isEmpty()) {
      throw in.invalid("declare these columns inside ROWS FROM (...)");
    }
    in.accept("as");
    Alias alias = in.at("(") ? null : new Alias(in.name(), List.of());
    return new Functions(
        at, List.of(new TableFunction(functions.get(0).call(), definitions(in))), false, alias);
  }

  private static List<Definition> definitions(Tokens in) {
    return in.parenthesizedList(column -> new Definition(in.name(), TypeName.read(in)));
  }

  private static @Nullable Alias alias(Tokens in) {
    if (!in.accept("as") && !Keywords.canNameColumn(in.peek())) {
      return null;
    }
    return new Alias(in.name(), in.at("(") ? in.parenthesizedList(Tokens::name) : List.of());
  }
}
