package dev.queryarena.sql.syntax;

import dev.queryarena.sql.syntax.Term.Choice;
import dev.queryarena.sql.syntax.Term.Constant;
import dev.queryarena.sql.syntax.Term.Construct;
import dev.queryarena.sql.syntax.Term.Conversion;
import dev.queryarena.sql.syntax.Term.Form;
import dev.queryarena.sql.syntax.Term.Invocation;
import dev.queryarena.sql.syntax.Term.Nested;
import dev.queryarena.sql.syntax.Term.Star;
import dev.queryarena.sql.syntax.Term.Use;
import dev.queryarena.sql.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what operators apply to: constants, names, calls, CASE, rows, arrays and subqueries. */
final class OperandParser {
  private OperandParser() {}

  static Term operand(Tokens in) {
    Token token = in.peek();
    int at = token.start();
    if (token.kind() == Kind.NUMBER
        || token.kind() == Kind.STRING
        || token.kind() == Kind.BITS
        || token.is("null")
        || token.is("true")
        || token.is("false")) {
      return new Constant(at, token.kind(), in.next().text());
    } else if (token.kind() == Kind.PARAMETER) {
      return selections(in, new Constant(at, token.kind(), in.next().text()));
    } else if (StatementParser.opensQuery(in)) {
      return selections(in, new Nested(at, Use.VALUE, in.parenthesized(StatementParser::query)));
    } else if (token.is("(")) {
      List<Term> parts = in.parenthesizedList(TermParser::term);
      return parts.size() == 1
          ? selections(in, parts.get(0))
          : row(in, new Construct(at, Form.LIST, parts, ""));
    } else if (in.accept("row", "(")) {
      return row(in, new Construct(at, Form.ROW, listUntil(in, ")"), ""));
    } else if (in.accept("case")) {
      return choice(in, at);
    } else if (in.peek(1).is("(") && in.accept("exists")) {
      return new Nested(at, Use.EXISTS, in.parenthesized(StatementParser::query));
    } else if (in.accept("array")) {
      return in.at("(")
          ? new Nested(at, Use.ARRAY, in.parenthesized(StatementParser::query))
          : array(in);
    }
    Term special = TypeName.startsWithKeyword(in) ? typedConstant(in) : SpecialCalls.read(in);
    return special != null ? special : named(in);
  }

  private static Term named(Tokens in) {
    int at = in.offset();
    int start = in.mark();
    Token first = in.peek();
    Name name = Name.read(in);
    boolean call = in.at("(");
    boolean constant = in.peek(call ? in.closer(0) + 1 : 0).kind() == Kind.STRING;
    boolean asColumn = name.parts().size() > 1 || !(call || constant);
    if (!(asColumn ? Keywords.canNameColumn(first) : Keywords.canNameFunction(first))) {
      in.reset(start);
      throw in.unexpected();
    } else if (constant) {
      in.reset(start);
      TypeName type = TypeName.readElement(in, List.of());
      return new Conversion(at, new Constant(at, Kind.STRING, in.take(Kind.STRING)), type);
    } else if (call) {
      return CallParser.call(in, name);
    }
    return in.accept(".", "*") ? new Star(at, name) : selections(in, name);
  }

  /** Null if the keyword of a type names a column here. */
  private static @Nullable Term typedConstant(Tokens in) {
    int at = in.offset();
    int start = in.mark();
    if (in.at("json", "(")) {
      throw SpecialCalls.notModelled(in);
    } else if (in.peek(1).is(".")) {
      return null;
    }
    TypeName type = TypeName.readElement(in, List.of());
    if (in.peek().kind() != Kind.STRING) {
      in.reset(start);
      return null;
    }
    Term value = new Constant(at, Kind.STRING, in.next().text());
    boolean interval = type.name().last().equals("interval") && type.modifiers().isEmpty();
    return new Conversion(at, value, interval ? TypeName.intervalFields(in, at) : type);
  }

  /** Fields and subscripts. */
  private static Term selections(Tokens in, Term operand) {
    Term selected = operand;
    while (in.at(".") || in.at("[")) {
      int at = in.offset();
      selected =
          in.accept(".")
              ? new Construct(at, Form.FIELD, List.of(selected), in.accept("*") ? "*" : in.label())
              : subscripts(in, selected);
    }
    return selected;
  }

  /** One slice makes slices of all. A slice is cut to the array, so a bound left out is extreme. */
  private static Term subscripts(Tokens in, Term array) {
    int at = in.offset();
    List<Term> indexes = new ArrayList<>(List.of(array));
    List<Term> bounds = new ArrayList<>(List.of(array));
    boolean sliced = false;
    while (in.accept("[")) {
      Term first = in.at(":") ? number(at, Integer.MIN_VALUE) : TermParser.term(in);
      if (in.accept(":")) {
        sliced = true;
        bounds.addAll(
            List.of(first, in.at("]") ? number(at, Integer.MAX_VALUE) : TermParser.term(in)));
      } else {
        indexes.add(first);
        bounds.addAll(List.of(number(at, 1), first));
      }
      in.expect("]");
    }
    return new Construct(at, sliced ? Form.SLICE : Form.SUBSCRIPT, sliced ? bounds : indexes, "");
  }

  static Term number(int at, int value) {
    return new Constant(at, Kind.NUMBER, String.valueOf(value));
  }

  private static Term row(Tokens in, Construct row) {
    int at = in.offset();
    if (!in.accept("overlaps")) {
      return row;
    }
    in.accept("row");
    List<Term> ends = new ArrayList<>(row.parts());
    ends.addAll(in.parenthesizedList(TermParser::term));
    if (row.parts().size() != 2 || ends.size() != 4) {
      throw SqlError.invalid("OVERLAPS takes two values on each side").at(at);
    }
    return new Invocation(at, "overlaps", ends);
  }

  private static Term array(Tokens in) {
    int at = in.offset();
    in.expect("[");
    if (!in.at("[")) {
      return new Construct(at, Form.ARRAY, listUntil(in, "]"), "");
    }
    List<Term> inner = in.list(OperandParser::array);
    in.expect("]");
    return new Construct(at, Form.ARRAY, inner, "");
  }

  private static List<Term> listUntil(Tokens in, String closer) {
    List<Term> parts = in.at(closer) ? List.of() : in.list(TermParser::term);
    in.expect(closer);
    return parts;
  }

  private static Term choice(Tokens in, int at) {
    Term operand = in.at("when") ? null : TermParser.term(in);
    List<Term> conditions = new ArrayList<>();
    List<Term> results = new ArrayList<>();
    do {
      in.expect("when");
      conditions.add(TermParser.term(in));
      in.expect("then");
      results.add(TermParser.term(in));
    } while (in.at("when"));
    Term otherwise = in.accept("else") ? TermParser.term(in) : null;
    in.expect("end");
    return new Choice(at, operand, conditions, results, otherwise);
  }
}
