package dev.queryarena.sql.syntax;

import dev.queryarena.sql.syntax.Term.AnyOrAll;
import dev.queryarena.sql.syntax.Term.Constant;
import dev.queryarena.sql.syntax.Term.Construct;
import dev.queryarena.sql.syntax.Term.Conversion;
import dev.queryarena.sql.syntax.Term.Form;
import dev.queryarena.sql.syntax.Term.Invocation;
import dev.queryarena.sql.syntax.Term.Operation;
import dev.queryarena.sql.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads an expression's operators, by their precedence. {@link OperandParser} reads the rest. */
public final class TermParser {
  private static final Set<String> MEMBERSHIP = Set.of("between", "in", "like", "ilike", "similar");
  private static final Set<String> QUANTIFIERS = Set.of("any", "some", "all");
  private static final Set<String> TRUTHS = Set.of("null", "true", "false", "unknown");
  private static final Set<String> JSON_KINDS = Set.of("value", "scalar", "array", "object");
  static final Set<String> NORMAL_FORMS = Set.of("nfc", "nfd", "nfkc", "nfkd");

  private final Tokens in;

  /**
   * Where a keyword ends the expression, as AND does in BETWEEN, most keywords need parentheses.
   */
  private final boolean restricted;

  private TermParser(Tokens in, boolean restricted) {
    this.in = in;
    this.restricted = restricted;
  }

  public static Term term(Tokens in) {
    return new TermParser(in, false).tighterThan(Precedence.NONE);
  }

  /** An expression with no AND, IN, IS NULL and the like outside parentheses, as after DEFAULT. */
  public static Term restrictedTerm(Tokens in) {
    return new TermParser(in, true).tighterThan(Precedence.NONE);
  }

  private Term tighterThan(Precedence floor) {
    return in.nested(
        () -> {
          Term left = prefixed();
          for (Precedence next = upcoming();
              next.isTighterThan(floor) && !(floor == Precedence.NONE && atLabel());
              next = upcoming()) {
            left = infix(left, next);
          }
          return left;
        });
  }

  /** With nothing after it, even AND is the name of an output. */
  private boolean atLabel() {
    Token after = in.peek(1);
    return in.peek().kind() == Kind.WORD
        && !Keywords.NO_BARE_LABEL.contains(in.peek().word())
        && (after.kind() == Kind.END || after.is(",") || after.is(")") || after.is("from"));
  }

  private Term prefixed() {
    int at = in.offset();
    if (!restricted && in.accept("not")) {
      return new Construct(at, Form.NOT, tighterThan(Precedence.NOT));
    } else if (in.at("-") || in.at("+")) {
      String sign = in.next().text();
      Term operand = tighterThan(Precedence.SIGN);
      // Only with its sign does -2147483648 fit an integer.
      if (sign.equals("-") && operand instanceof Constant number && number.kind() == Kind.NUMBER) {
        return new Constant(
            at,
            Kind.NUMBER,
            number.text().startsWith("-") ? number.text().substring(1) : "-" + number.text());
      }
      return new Operation(at, sign, List.of(operand));
    } else if (in.at("operator", "(")
        || (in.peek().kind() == Kind.OPERATOR
            && Precedence.of(in.peek().text()) == Precedence.OTHER_OPERATOR)) {
      return new Operation(at, symbol(in), List.of(tighterThan(Precedence.OTHER_OPERATOR)));
    }
    return OperandParser.operand(in);
  }

  private Precedence upcoming() {
    Token token = in.peek();
    if (token.kind() == Kind.OPERATOR) {
      return Precedence.of(token.text());
    } else if (token.is("::")) {
      return Precedence.CAST;
    } else if (token.kind() != Kind.WORD) {
      return Precedence.NONE;
    } else if (in.at("operator", "(")) {
      return Precedence.OTHER_OPERATOR;
    } else if (restricted) {
      return in.at("is", "distinct") || in.at("is", "not", "distinct")
          ? Precedence.IS
          : Precedence.NONE;
    } else if (token.is("isnull") || token.is("notnull")) {
      return Precedence.IS;
    }
    Token after = in.peek(1);
    return switch (token.text()) {
      case "or" -> Precedence.OR;
      case "and" -> Precedence.AND;
      case "is" -> Precedence.IS;
      case "not" -> MEMBERSHIP.contains(after.word()) ? Precedence.MEMBERSHIP : Precedence.NONE;
      case "between", "in", "like", "ilike" -> Precedence.MEMBERSHIP;
      case "similar" -> after.is("to") ? Precedence.MEMBERSHIP : Precedence.NONE;
      case "at" ->
          after.is("time") || after.is("local") ? Precedence.AT_TIME_ZONE : Precedence.NONE;
      case "collate" -> Precedence.COLLATE;
      default -> Precedence.NONE;
    };
  }

  private Term infix(Term left, Precedence level) {
    int at = in.offset();
    return switch (level) {
      case OR -> chain(left, Form.OR, level);
      case AND -> chain(left, Form.AND, level);
      case IS -> test(at, left);
      case MEMBERSHIP -> membership(at, left);
      case AT_TIME_ZONE -> atTimeZone(at, left);
      case COLLATE -> {
        in.next();
        yield new Construct(at, Form.COLLATE, List.of(left), Name.read(in).last());
      }
      case CAST -> {
        in.next();
        yield new Conversion(at, left, TypeName.read(in));
      }
      default -> {
        String symbol = symbol(in);
        yield atQuantifier()
            ? quantified(at, left, symbol)
            : new Operation(at, symbol, List.of(left, rightOperand(level)));
      }
    };
  }

  private Term chain(Term first, Form form, Precedence level) {
    List<Term> parts = new ArrayList<>(List.of(first));
    while (upcoming() == level) {
      in.next();
      parts.add(tighterThan(level));
    }
    return new Construct(first.at(), form, parts, "");
  }

  /** Comparisons do not associate: {@code a < b < c} is an error. */
  private Term rightOperand(Precedence level) {
    Term right = tighterThan(level);
    if (!level.isTighterThan(Precedence.MEMBERSHIP) && upcoming() == level) {
      throw in.unexpected();
    }
    return right;
  }

  private Term test(int at, Term operand) {
    if (!in.accept("is")) {
      return new Construct(at, in.next().is("isnull") ? Form.IS_NULL : Form.IS_NOT_NULL, operand);
    }
    boolean not = in.accept("not");
    if (TRUTHS.contains(in.peek().word())) {
      return new Construct(
          at,
          Form.valueOf((not ? "IS_NOT_" : "IS_") + in.next().text().toUpperCase(Locale.ROOT)),
          operand);
    }
    Term test;
    if (in.accept("distinct", "from")) {
      Form form = not ? Form.NOT_DISTINCT_FROM : Form.DISTINCT_FROM;
      return new Construct(at, form, operand, rightOperand(Precedence.IS));
    } else if (in.accept("json")) {
      String kind = JSON_KINDS.contains(in.peek().word()) ? in.next().text() : "value";
      boolean unique = in.accept("with", "unique");
      if (unique || in.accept("without", "unique")) {
        in.accept("keys");
      }
      test =
          new Construct(
              at, Form.IS_JSON, List.of(operand), kind + (unique ? " with unique keys" : ""));
    } else if (in.at("document")) {
      throw in.refused("XML is not accepted in a query");
    } else {
      String form = NORMAL_FORMS.contains(in.peek().word()) ? in.next().text() : "nfc";
      in.expect("normalized");
      test =
          new Invocation(
              at,
              "is_normalized",
              List.of(operand, new Constant(at, Kind.STRING, form.toUpperCase(Locale.ROOT))));
    }
    return not ? new Construct(at, Form.NOT, test) : test;
  }

  private Term membership(int at, Term operand) {
    boolean not = in.accept("not");
    String keyword = in.next().text();
    Term test;
    if (keyword.equals("between")) {
      Form form =
          !in.accept("asymmetric") && in.accept("symmetric")
              ? Form.BETWEEN_SYMMETRIC
              : Form.BETWEEN;
      Term low = restrictedTerm(in);
      in.expect("and");
      test = new Construct(at, form, operand, low, rightOperand(Precedence.MEMBERSHIP));
    } else if (keyword.equals("in") && StatementParser.opensQuery(in)) {
      test = new AnyOrAll(at, operand, "=", false, in.parenthesized(StatementParser::query), null);
    } else if (keyword.equals("in")) {
      List<Term> parts = new ArrayList<>(List.of(operand));
      parts.addAll(in.parenthesizedList(TermParser::term));
      test = new Construct(at, Form.IN, parts, "");
    } else if (keyword.equals("similar")) {
      in.expect("to");
      test =
          new Operation(
              at, "~", List.of(operand, new Invocation(at, "similar_to_escape", pattern())));
    } else {
      String symbol = (not ? "!" : "") + (keyword.equals("like") ? "~~" : "~~*");
      if (atQuantifier()) {
        return quantified(at, operand, symbol);
      }
      List<Term> pattern = pattern();
      return new Operation(
          at,
          symbol,
          List.of(
              operand,
              pattern.size() == 1 ? pattern.get(0) : new Invocation(at, "like_escape", pattern)));
    }
    return not ? new Construct(at, Form.NOT, test) : test;
  }

  /** A pattern, and its escape character if it names one. */
  private List<Term> pattern() {
    Term pattern = rightOperand(Precedence.MEMBERSHIP);
    return in.accept("escape")
        ? List.of(pattern, rightOperand(Precedence.MEMBERSHIP))
        : List.of(pattern);
  }

  private Term atTimeZone(int at, Term operand) {
    if (in.accept("at", "local")) {
      return new Invocation(at, "timezone", List.of(operand));
    }
    in.expect("at", "time", "zone");
    return new Invocation(at, "timezone", List.of(tighterThan(Precedence.AT_TIME_ZONE), operand));
  }

  private boolean atQuantifier() {
    return !restricted && QUANTIFIERS.contains(in.peek().word());
  }

  private Term quantified(int at, Term operand, String symbol) {
    boolean all = in.next().is("all");
    return StatementParser.opensQuery(in)
        ? new AnyOrAll(at, operand, symbol, all, in.parenthesized(StatementParser::query), null)
        : new AnyOrAll(at, operand, symbol, all, null, in.parenthesized(TermParser::term));
  }

  /** An operator, which may be written {@code OPERATOR(pg_catalog.+)}. */
  static String symbol(Tokens in) {
    if (!in.accept("operator", "(")) {
      return in.take(Kind.OPERATOR);
    }
    if (in.accept("public", ".")) {
      in.qualifiesOperator = true;
    } else if (!in.accept("pg_catalog", ".") && in.peek().isName()) {
      throw in.refused("this operator is not one of PostgreSQL's own");
    }
    String symbol = in.take(Kind.OPERATOR);
    in.expect(")");
    return symbol;
  }
}
