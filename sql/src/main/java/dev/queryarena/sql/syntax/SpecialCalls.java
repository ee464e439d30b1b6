package dev.queryarena.sql.syntax;

import static dev.queryarena.sql.syntax.TermParser.term;

import dev.queryarena.sql.syntax.Term.Constant;
import dev.queryarena.sql.syntax.Term.Construct;
import dev.queryarena.sql.syntax.Term.Conversion;
import dev.queryarena.sql.syntax.Term.Form;
import dev.queryarena.sql.syntax.Term.Invocation;
import dev.queryarena.sql.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the calls to which the SQL standard gives a syntax of their own. */
final class SpecialCalls {
  private static final Set<String> CLOCKS =
      Keywords.words("current_date current_time current_timestamp localtime localtimestamp");
  private static final Set<String> SESSION =
      Keywords.words(
          "current_catalog current_role current_schema current_user session_user system_user user");

  private SpecialCalls() {}

  /** Null if no such call comes next. */
  static @Nullable Term read(Tokens in) {
    int at = in.offset();
    String word = in.peek().word();
    if (SESSION.contains(word) || in.at("collation", "for")) {
      throw in.refused(word + " is the engine's own, and may not be read");
    } else if (CLOCKS.contains(word)) {
      in.next();
      boolean precise = in.at("(") && !word.equals("current_date");
      List<Term> digits =
          precise
              ? in.parenthesizedList(one -> new Constant(at, Kind.NUMBER, in.take(Kind.NUMBER)))
              : List.of();
      return new Construct(at, Form.CLOCK, digits, word);
    } else if (!in.peek(1).is("(")) {
      return null;
    }
    return switch (word) {
      case "cast" -> inside(in, SpecialCalls::cast);
      case "coalesce", "nullif", "greatest", "least", "grouping" ->
          new Construct(
              at,
              Form.valueOf(word.toUpperCase(Locale.ROOT)),
              inside(in, list -> in.list(TermParser::term)),
              "");
      case "extract" -> new Invocation(at, word, inside(in, SpecialCalls::extract));
      case "normalize" -> new Invocation(at, word, inside(in, SpecialCalls::normalize));
      case "overlay" -> new Invocation(at, word, inside(in, SpecialCalls::overlay));
      case "position" -> new Invocation(at, word, inside(in, SpecialCalls::position));
      case "substring" -> new Invocation(at, word, inside(in, SpecialCalls::substring));
      case "trim" -> inside(in, SpecialCalls::trim);
      case "json_object" -> new Invocation(at, word, inside(in, SpecialCalls::jsonObject));
      default -> {
        if (Keywords.NO_FUNCTION.contains(word)
            && (word.startsWith("json_") || word.startsWith("xml") || word.equals("treat"))) {
          throw notModelled(in);
        }
        yield null;
      }
    };
  }

  static SqlError notModelled(Tokens in) {
    return in.refused(
        in.peek().text().toUpperCase(Locale.ROOT) + " is not among the accepted functions");
  }

  private static <T> T inside(Tokens in, Function<Tokens, T> arguments) {
    in.next();
    return in.parenthesized(arguments);
  }

  private static Term cast(Tokens in) {
    Term operand = term(in);
    in.expect("as");
    return new Conversion(in.offset(), operand, TypeName.read(in));
  }

  private static List<Term> extract(Tokens in) {
    Term field =
        new Constant(
            in.offset(),
            Kind.STRING,
            in.peek().kind() == Kind.STRING ? in.next().text() : in.name());
    in.expect("from");
    return List.of(field, term(in));
  }

  private static List<Term> normalize(Tokens in) {
    Term text = term(in);
    if (!in.accept(",")) {
      return List.of(text);
    } else if (!TermParser.NORMAL_FORMS.contains(in.peek().word())) {
      throw in.unexpected();
    }
    return List.of(
        text, new Constant(in.offset(), Kind.STRING, in.next().text().toUpperCase(Locale.ROOT)));
  }

  private static List<Term> overlay(Tokens in) {
    List<Term> arguments = in.list(TermParser::term);
    if (arguments.size() == 1 && in.accept("placing")) {
      arguments.add(term(in));
      in.expect("from");
      arguments.add(term(in));
      if (in.accept("for")) {
        arguments.add(term(in));
      }
    }
    return arguments;
  }

  private static List<Term> position(Tokens in) {
    Term sought = TermParser.restrictedTerm(in);
    in.expect("in");
    return List.of(TermParser.restrictedTerm(in), sought);
  }

  private static List<Term> substring(Tokens in) {
    int at = in.offset();
    List<Term> arguments = in.list(TermParser::term);
    if (arguments.size() > 1) {
      return arguments;
    } else if (in.accept("from") || in.accept("similar")) {
      boolean similar = in.peek(-1).is("similar");
      arguments.add(term(in));
      if (in.accept(similar ? "escape" : "for")) {
        arguments.add(term(in));
      } else if (similar) {
        throw in.unexpected();
      }
    } else if (in.accept("for")) {
      Term length = term(in);
      TypeName integer = new TypeName(Name.implied(at, "int4"), List.of(), "", false);
      arguments.addAll(
          in.accept("from")
              ? List.of(term(in), length)
              : List.of(OperandParser.number(at, 1), new Conversion(at, length, integer)));
    }
    return arguments;
  }

  private static Term trim(Tokens in) {
    int at = in.offset();
    String name = in.accept("leading") ? "ltrim" : in.accept("trailing") ? "rtrim" : "btrim";
    if (name.equals("btrim")) {
      in.accept("both");
    }
    List<Term> arguments = new ArrayList<>(in.at("from") ? List.of() : in.list(TermParser::term));
    if (arguments.size() <= 1 && in.accept("from")) {
      arguments.addAll(0, in.list(TermParser::term));
    }
    return new Invocation(at, name, arguments);
  }

  /** The older function of this name takes arrays; the standard's takes pairs. */
  private static List<Term> jsonObject(Tokens in) {
    List<Term> arrays = in.at(")") || in.at("returning") ? List.of() : in.list(TermParser::term);
    if (arrays.isEmpty() || !in.at(")")) {
      throw in.refused("this form of JSON_OBJECT is not accepted; json_build_object is");
    }
    return arrays;
  }
}
