package dev.queryarena.sql.syntax;

import dev.queryarena.sql.syntax.Statement.Sort;
import dev.queryarena.sql.syntax.Term.Aggregation;
import dev.queryarena.sql.syntax.Term.FrameClause;
import dev.queryarena.sql.syntax.Term.Invocation;
import dev.queryarena.sql.syntax.Term.Over;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the arguments of a call, and what aggregates and windows add to them. */
final class CallParser {
  private static final Set<String> FRAME_UNITS = Set.of("rows", "range", "groups");

  private record Edge(String kind, @Nullable Term offset) {}

  private CallParser() {}

  static Term call(Tokens in, Name name) {
    in.functions.add(name);
    in.expect("(");
    boolean star = in.accept("*");
    boolean quantified = !star && (in.accept("distinct") || in.accept("all"));
    boolean distinct = quantified && in.peek(-1).is("distinct");
    boolean variadic = false;
    List<Term> arguments = new ArrayList<>();
    List<String> names = new ArrayList<>();
    if (!star && (quantified || !in.at(")"))) {
      do {
        variadic = in.accept("variadic");
        if (in.peek(1).is("=>") || in.peek(1).is(":=")) {
          names.add(in.label());
          in.next();
        } else if (!names.isEmpty()) {
          throw in.invalid("positional argument cannot follow named argument");
        }
        arguments.add(TermParser.term(in));
      } while (!variadic && in.accept(","));
    }
    List<Sort> order = star ? List.of() : StatementParser.orderBy(in);
    in.expect(")");
    boolean withinGroup = in.accept("within", "group");
    if (withinGroup) {
      if (distinct || variadic || !order.isEmpty() || !in.at("(", "order")) {
        throw in.invalid(
            "WITHIN GROUP takes an ORDER BY, and its call no ORDER BY, DISTINCT or VARIADIC");
      }
      order = in.parenthesized(StatementParser::orderBy);
    }
    Term filter = null;
    if (in.accept("filter")) {
      in.expect("(", "where");
      filter = TermParser.term(in);
      in.expect(")");
    }
    Over over = null;
    if (in.accept("over")) {
      over =
          in.at("(")
              ? in.parenthesized(CallParser::window)
              : new Over(in.offset(), in.name(), true, List.of(), List.of(), null);
    }
    boolean aggregates = star || distinct || !order.isEmpty() || filter != null;
    return new Invocation(
        name.at(),
        name,
        arguments,
        names,
        variadic,
        aggregates ? new Aggregation(star, distinct, order, withinGroup, filter) : null,
        over);
  }

  static Over window(Tokens in) {
    int at = in.offset();
    boolean based =
        Keywords.canNameColumn(in.peek())
            && !in.at("partition")
            && !FRAME_UNITS.contains(in.peek().word());
    String base = based ? in.name() : null;
    List<Term> partition = in.accept("partition", "by") ? in.list(TermParser::term) : List.of();
    List<Sort> order = StatementParser.orderBy(in);
    return new Over(
        at,
        base,
        false,
        partition,
        order,
        FRAME_UNITS.contains(in.peek().word()) ? frame(in) : null);
  }

  private static FrameClause frame(Tokens in) {
    String unit = in.next().text().toUpperCase(Locale.ROOT);
    boolean between = in.accept("between");
    Edge start = edge(in);
    Edge end = new Edge("CURRENT_ROW", null);
    if (between) {
      in.expect("and");
      end = edge(in);
    }
    String exclusion =
        in.accept("exclude")
            ? phrase(in, "current row", "group", "ties", "no others")
            : "NO_OTHERS";
    return new FrameClause(unit, start.kind(), start.offset(), end.kind(), end.offset(), exclusion);
  }

  private static Edge edge(Tokens in) {
    if (in.at("unbounded") || in.at("current", "row")) {
      return new Edge(
          phrase(in, "unbounded preceding", "unbounded following", "current row"), null);
    }
    Term offset = TermParser.term(in);
    return new Edge(phrase(in, "preceding", "following"), offset);
  }

  private static String phrase(Tokens in, String... choices) {
    for (String choice : choices) {
      if (in.accept(choice.split(" "))) {
        return choice.replace(' ', '_').toUpperCase(Locale.ROOT);
      }
    }
    throw in.unexpected();
  }
}
