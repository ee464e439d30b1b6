package dev.queryarena.graders.search.generate;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Proposes strings that make a condition hold or nearly hold, working back through string functions
 * to the variables. Its proposals are guesses, which the solver tests.
 */
final class TextMoves {
  private static final int MAX_LENGTH = 5_000;
  private static final CharMatcher PUNCTUATION = CharMatcher.anyOf("_%.\\");

  private final RandomChoices random;

  TextMoves(RandomChoices random) {
    this.random = random;
  }

  /** Strings that a sloppy test would take for this one. */
  static List<String> nearMisses(String text) {
    List<String> misses =
        new ArrayList<>(
            List.of(
                text + "a",
                text + " ",
                " " + text,
                "a" + text,
                Ascii.toUpperCase(text),
                Ascii.toLowerCase(text),
                PUNCTUATION.replaceFrom(text, 'x'),
                text + "~"));
    if (!text.isEmpty()) {
      String head = text.substring(0, text.length() - 1);
      char last = text.charAt(head.length());
      misses.addAll(
          List.of(head, text.substring(1), head + (char) (last + 1), head + (char) (last - 1)));
    }
    return misses;
  }

  List<Move> propose(Operation atom) {
    List<Move> moves = new ArrayList<>();
    if (atom.isComparison()) {
      for (int side = 0; side < 2; side++) {
        if (!(atom.at(side) instanceof Known)) {
          for (Object wanted : around(atom.at(1 - side).value())) {
            add(atom.at(side), wanted, moves);
          }
        }
      }
    } else if (atom.operands().size() == 2 && atom.at(1).value() instanceof String p) {
      for (String wanted : examples(atom, p)) {
        add(atom.at(0), wanted, moves);
      }
    }
    return moves;
  }

  private static List<Object> around(@Nullable Object value) {
    List<Object> values = new ArrayList<>();
    if (value instanceof String text) {
      values.add(text);
      values.addAll(nearMisses(text));
    } else if (value instanceof Number number) {
      values.addAll(List.of(number.longValue(), number.longValue() + 1, number.longValue() - 1));
    } else if (value != null && value != Quantity.UNKNOWN) {
      values.add(value);
    }
    return values;
  }

  private List<String> examples(Operation atom, String pattern) {
    List<String> examples = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      String example =
          atom.name().contains("~~")
              ? PatternExamples.like(pattern, random)
              : atom.name().contains("~") || atom.is("regexp_like")
                  ? PatternExamples.regex(pattern, random)
                  : pattern;
      examples.add(
          atom.name().endsWith("*") || pattern.startsWith("(?i)") ? recased(example) : example);
    }
    String example = examples.get(0);
    // Another pattern may hold for the present value, and should go on holding.
    String present = text(atom.at(0));
    examples.addAll(List.of(present + example, example + present, splice(present, 1, example, 0)));
    examples.addAll(nearMisses(example));
    return examples;
  }

  private void add(Quantity quantity, Object wanted, List<Move> moves) {
    Move move = new Move();
    reach(quantity, wanted, move);
    if (!move.variables.isEmpty()) {
      moves.add(move);
    }
  }

  private void reach(Quantity quantity, Object wanted, Move move) {
    if (quantity instanceof Variable variable) {
      Object value = variable.root().domain.fit(wanted);
      if (value != null) {
        move.and(variable, value);
      }
    } else if (quantity instanceof Operation call && !call.operands().isEmpty()) {
      if (isJoining(call)) {
        share(parts(call), wanted.toString(), move);
      } else if (call.is("case")) {
        reach(random.pick(call.operands()), wanted, move);
      } else {
        boolean anyArgument = call.is("min") || call.is("max") || call.is("coalesce");
        Quantity argument =
            anyArgument && random.nextBoolean() ? random.pick(call.operands()) : call.at(0);
        reach(argument, argumentFor(call, wanted), move);
      }
    }
  }

  /** What the function's first argument could be, for it to give that result. */
  private Object argumentFor(Operation call, Object result) {
    String wanted = result.toString();
    String present = text(call.at(0));
    String second = call.operands().size() > 1 ? text(call.at(1)) : " ";
    return switch (call.name()) {
      case "lower", "upper" -> recased(wanted);
      case "btrim", "ltrim", "rtrim" ->
          random.pick(List.of(wanted, second + wanted, wanted + second));
      case "left" -> wanted + random.pick(List.of("", "x"));
      case "right" -> random.pick(List.of("", "x")) + wanted;
      case "substr", "substring" -> splice(present, number(second) - 1, wanted, wanted.length());
      case "length", "char_length", "character_length", "octet_length" ->
          Strings.padEnd(present, number(wanted), 'x').substring(0, number(wanted));
      case "strpos", "position" -> "x".repeat(Math.max(0, number(wanted) - 1)) + second + present;
      case "split_part" ->
          ("x" + Ascii.truncate(second, 9, ""))
                  .repeat(Math.max(0, number(text(call.at(call.operands().size() - 1))) - 1))
              + wanted
              + random.pick(List.of("", second + "y"));
      case "replace" ->
          random.nextBoolean()
              ? wanted
              : unreplaced(wanted, second, text(call.at(call.operands().size() - 1)));
      case "reverse" -> new StringBuilder(wanted).reverse().toString();
      case "ascii" -> String.valueOf((char) number(wanted));
      default -> result;
    };
  }

  /** Deals the string out to the parts of a concatenation, cutting at its constant parts. */
  private void share(List<Quantity> parts, String wanted, Move move) {
    int at = 0;
    for (int i = 0; i < parts.size() && at <= wanted.length(); i++) {
      int end = wanted.length();
      if (parts.get(i) instanceof Known) {
        end = at + text(parts.get(i)).length();
      } else {
        if (i + 1 < parts.size()) {
          int next = wanted.indexOf(text(parts.get(i + 1)), at);
          boolean isCut = parts.get(i + 1) instanceof Known && next >= 0;
          end = isCut ? next : random.nextInt(at, wanted.length() + 1);
        }
        reach(parts.get(i), wanted.substring(at, end), move);
      }
      at = end;
    }
  }

  private static List<Quantity> parts(Quantity quantity) {
    return quantity instanceof Operation call && isJoining(call)
        ? call.operands().stream().flatMap(part -> parts(part).stream()).toList()
        : List.of(quantity);
  }

  private String recased(String text) {
    int cut = random.nextInt(text.length() + 1);
    String mixed =
        Ascii.toLowerCase(text.substring(0, cut)) + Ascii.toUpperCase(text.substring(cut));
    return random.pick(List.of(Ascii.toLowerCase(text), Ascii.toUpperCase(text), text, mixed));
  }

  /** A text in which the replacement has something to do, and gives the result if it can. */
  private static String unreplaced(String result, String from, String to) {
    int at = to.isEmpty() ? -1 : result.indexOf(to);
    return at < 0 ? splice(result, 1, from, 0) : splice(result, at, from, to.length());
  }

  private static String splice(String text, int at, String insert, int replaced) {
    int start = Math.max(0, at);
    String padded = Strings.padEnd(text, start + replaced, 'x');
    return padded.substring(0, start) + insert + padded.substring(start + replaced);
  }

  private static String text(Quantity quantity) {
    Object value = quantity.value();
    return value instanceof String || value instanceof Number ? value.toString() : "";
  }

  private static int number(String text) {
    Integer number = Ints.tryParse(text);
    return number == null ? 0 : Ints.constrainToRange(number, 0, MAX_LENGTH);
  }

  private static boolean isJoining(Operation call) {
    return call.type().isString() && (call.is("||") || call.is("concat"));
  }
}
