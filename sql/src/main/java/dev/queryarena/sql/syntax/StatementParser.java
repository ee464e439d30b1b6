package dev.queryarena.sql.syntax;

import static dev.queryarena.sql.syntax.TermParser.term;

import dev.queryarena.sql.syntax.Statement.Block;
import dev.queryarena.sql.syntax.Statement.Combination;
import dev.queryarena.sql.syntax.Statement.CommonTable;
import dev.queryarena.sql.syntax.Statement.Item;
import dev.queryarena.sql.syntax.Statement.Rows;
import dev.queryarena.sql.syntax.Statement.Sort;
import dev.queryarena.sql.syntax.Term.Constant;
import dev.queryarena.sql.syntax.Term.Construct;
import dev.queryarena.sql.syntax.Term.Form;
import dev.queryarena.sql.syntax.Term.Over;
import dev.queryarena.sql.syntax.Term.Star;
import dev.queryarena.sql.syntax.Token.Kind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a query by the grammar of PostgreSQL 18. */
public final class StatementParser {
  private static final Set<String> TAIL =
      Keywords.words("union intersect except order limit offset fetch for");
  private static final Set<String> AFTER_ITEMS =
      Keywords.words("from into where group having window");
  private static final Set<String> CHANGES = Keywords.words("insert update delete merge");

  /**
   * A query that is all of a text.
   *
   * @param text without any final semicolon
   * @param qualifiesOperator it has an {@code OPERATOR(public.x)}
   * @param tables the names in its FROM clauses, which a live catalog can be asked about, as it can
   *     about the functions
   */
  public record Whole(
      String text,
      Statement statement,
      boolean qualifiesOperator,
      List<Name> tables,
      List<Name> functions) {}

  private StatementParser() {}

  /**
   * Reads exactly one query.
   *
   * @throws SqlError if the text is anything else
   */
  public static Whole parse(String text) {
    if (text.length() > QueryLimits.QUERY_CHARACTERS) {
      throw SqlError.refused(
          "the query has "
              + text.length()
              + " characters, and the limit is "
              + QueryLimits.QUERY_CHARACTERS);
    }
    Tokens in = Tokens.of(text);
    if (in.atEnd()) {
      throw SqlError.invalid("the query is empty");
    } else if (Keywords.COMMANDS.contains(in.peek().word())) {
      throw in.refused(
          "only a SELECT may run, and this is " + in.peek().text().toUpperCase(Locale.ROOT));
    }
    Statement statement = query(in);
    int end = in.offset();
    if (!in.atEnd() && !in.at(";")) {
      throw in.unexpected();
    }
    while (!in.atEnd()) {
      if (!in.accept(";")) {
        throw in.refused("only one statement may run, and another follows the semicolon");
      }
    }
    return new Whole(
        text.substring(0, end).stripTrailing(),
        statement,
        in.qualifiesOperator,
        in.tables,
        in.functions);
  }

  /** Whether a query in parentheses comes next, and not an expression or join that starts so. */
  static boolean opensQuery(Tokens in) {
    int open = 0;
    while (in.peek(open).is("(")) {
      open++;
    }
    Token first = in.peek(open);
    if (open == 0
        || !(first.is("select")
            || first.is("with")
            || first.is("table")
            || (first.is("values") && in.peek(open + 1).is("(")))) {
      return false;
    }
    for (int inner = 1; inner < open; inner++) {
      Token after = in.peek(in.closer(inner) + 1);
      if (!after.is(")") && !TAIL.contains(after.word())) {
        return false;
      }
    }
    return true;
  }

  /** Clauses after a query in parentheses join those inside them, as in PostgreSQL. */
  public static Statement query(Tokens in) {
    int at = in.offset();
    boolean hasWith = in.accept("with");
    boolean recursive = hasWith && !in.peek(1).is("as") && in.accept("recursive");
    List<CommonTable> with = hasWith ? in.list(StatementParser::commonTable) : List.of();
    Statement inner = combined(in, StatementParser::intersection, Set.of("union", "except"));
    List<Sort> order = orderBy(in);
    if ((hasWith && !inner.with().isEmpty()) || (!order.isEmpty() && !inner.order().isEmpty())) {
      throw in.invalid("multiple WITH or ORDER BY clauses not allowed");
    }
    Term limit = inner.limit();
    Term offset = inner.offset();
    boolean withTies = inner.withTies();
    while (true) {
      if (limit == null && in.accept("limit")) {
        limit = in.accept("all") ? new Constant(at, Kind.WORD, "null") : term(in);
      } else if (limit == null && (in.accept("fetch", "first") || in.accept("fetch", "next"))) {
        limit =
            in.at("row") || in.at("rows")
                ? OperandParser.number(at, 1)
                : TermParser.restrictedTerm(in);
        in.expect(in.at("row") ? "row" : "rows");
        withTies = in.accept("with", "ties");
        if (!withTies) {
          in.expect("only");
        }
      } else if (offset == null && in.accept("offset")) {
        offset = term(in);
        in.accept(in.at("row") ? "row" : "rows");
      } else if (in.at("for") && !in.at("for", "read", "only")) {
        throw in.refused("a query may not lock rows: remove the FOR clause");
      } else if (!in.accept("for", "read", "only")) {
        break;
      }
    }
    order = order.isEmpty() ? inner.order() : order;
    if (withTies && order.isEmpty()) {
      throw in.invalid("WITH TIES cannot be specified without ORDER BY clause");
    }
    return new Statement(
        at,
        hasWith ? with : inner.with(),
        recursive || inner.recursive(),
        inner.body(),
        order,
        limit,
        offset,
        withTies);
  }

  private static CommonTable commonTable(Tokens in) {
    int at = in.offset();
    String name = in.name();
    List<String> columns = in.at("(") ? in.parenthesizedList(Tokens::name) : List.of();
    in.expect("as");
    Boolean materialized = null;
    if (in.at("materialized") || in.accept("not")) {
      materialized = !in.peek(-1).is("not");
      in.expect("materialized");
    }
    Statement query = in.parenthesized(StatementParser::query);
    if (in.at("search") || in.at("cycle")) {
      throw in.refused("SEARCH and CYCLE are not accepted: keep the path in an array");
    }
    return new CommonTable(at, name, columns, materialized, query);
  }

  private static Statement intersection(Tokens in) {
    return combined(in, StatementParser::simple, Set.of("intersect"));
  }

  private static Statement combined(
      Tokens in, Function<Tokens, Statement> operand, Set<String> operators) {
    Statement left = operand.apply(in);
    while (operators.contains(in.peek().word())) {
      int at = in.offset();
      String operator = in.next().text().toUpperCase(Locale.ROOT);
      boolean all = !in.accept("distinct") && in.accept("all");
      left = new Statement(at, new Combination(operator, all, left, operand.apply(in)));
    }
    return left;
  }

  private static Statement simple(Tokens in) {
    int at = in.offset();
    if (in.at("(")) {
      return in.parenthesized(StatementParser::query);
    } else if (in.accept("values")) {
      return new Statement(at, new Rows(in.list(row -> in.parenthesizedList(TermParser::term))));
    } else if (in.accept("table")) {
      List<Item> all = List.of(new Item(new Star(at, null), null));
      return new Statement(
          at,
          new Block(
              false,
              List.of(),
              all,
              List.of(FromParser.table(in)),
              null,
              List.of(),
              false,
              null,
              Map.of()));
    } else if (CHANGES.contains(in.peek().word())) {
      throw in.refused("a query may only read, and this holds a change of data");
    }
    in.expect("select");
    return new Statement(at, block(in));
  }

  private static Block block(Tokens in) {
    boolean distinct = !in.accept("all") && in.accept("distinct");
    List<Term> distinctOn =
        distinct && in.accept("on") ? in.parenthesizedList(TermParser::term) : List.of();
    boolean none =
        in.atEnd()
            || in.at(")")
            || in.at(";")
            || AFTER_ITEMS.contains(in.peek().word())
            || TAIL.contains(in.peek().word());
    List<Item> items = none && !distinct ? List.of() : in.list(StatementParser::item);
    if (in.at("into")) {
      throw in.refused("SELECT INTO writes a table: remove the INTO clause");
    }
    List<FromItem> from = in.accept("from") ? in.list(FromParser::item) : List.of();
    Term where = clause(in, "where");
    boolean grouped = in.accept("group", "by");
    boolean distinctSets = grouped && !in.accept("all") && in.accept("distinct");
    List<Term> groupBy = grouped ? in.list(StatementParser::groupingElement) : List.of();
    Term having = clause(in, "having");
    return new Block(
        distinct && distinctOn.isEmpty(),
        distinctOn,
        items,
        from,
        where,
        groupBy,
        distinctSets,
        having,
        in.accept("window") ? windows(in) : Map.of());
  }

  private static @Nullable Term clause(Tokens in, String keyword) {
    return in.accept(keyword) ? term(in) : null;
  }

  private static Item item(Tokens in) {
    if (in.at("*")) {
      return new Item(new Star(in.next().start(), null), null);
    }
    Term value = term(in);
    boolean labelled =
        in.accept("as")
            || (in.peek().isName() && !Keywords.NO_BARE_LABEL.contains(in.peek().word()));
    return new Item(value, labelled ? in.label() : null);
  }

  private static Term groupingElement(Tokens in) {
    int at = in.offset();
    if (in.accept("(", ")")) {
      return new Construct(at, Form.LIST);
    } else if (in.accept("grouping", "sets")) {
      return new Construct(
          at, Form.GROUPING_SETS, in.parenthesizedList(StatementParser::groupingElement), "");
    } else if (in.at("rollup", "(") || in.at("cube", "(")) {
      return new Construct(
          at,
          in.next().is("cube") ? Form.CUBE : Form.ROLLUP,
          in.parenthesizedList(TermParser::term),
          "");
    }
    return term(in);
  }

  private static Map<String, Over> windows(Tokens in) {
    Map<String, Over> windows = new LinkedHashMap<>();
    do {
      if (windows.containsKey(in.peek().text())) {
        throw in.invalid("window \"" + in.peek().text() + "\" is already defined");
      }
      String name = in.name();
      in.expect("as");
      windows.put(name, in.parenthesized(CallParser::window));
    } while (in.accept(","));
    return windows;
  }

  /** Empty if no ORDER BY comes next. */
  static List<Sort> orderBy(Tokens in) {
    return in.accept("order", "by") ? in.list(StatementParser::sort) : List.of();
  }

  private static Sort sort(Tokens in) {
    Term key = term(in);
    boolean descending = in.accept("desc");
    if (!descending && !in.accept("asc") && in.accept("using")) {
      String symbol = TermParser.symbol(in);
      descending = symbol.equals(">");
      if (!descending && !symbol.equals("<")) {
        String message = "rows may be sorted USING < or >, and not " + symbol;
        throw symbol.startsWith("~") ? in.refused(message) : in.invalid(message);
      }
    }
    return new Sort(
        key,
        descending,
        !in.accept("nulls", "last") && (in.accept("nulls", "first") || descending));
  }
}
