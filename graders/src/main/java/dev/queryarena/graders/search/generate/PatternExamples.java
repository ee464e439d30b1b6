package dev.queryarena.graders.search.generate;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Writes random strings along LIKE patterns and regular expressions, ignoring anchors. */
final class PatternExamples {
  private static final String ALPHABET =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 !#$%&'()*+,-./:;<=>?@[]^_|";
  private static final int MAX_LENGTH = 400;
  private static final List<String> FILLERS =
      List.of("", "", "x", "a", "Z", " ", "xy", "_", "%", "1");

  private final String regex;
  private final RandomGenerator random;
  private int at;

  private PatternExamples(String regex, RandomGenerator random) {
    this.regex =
        regex
            .replace("(?i)", "")
            .replace("(?:", "(")
            .replace("[:alpha:]", "a-zA-Z")
            .replace("[:alnum:]", "a-zA-Z0-9")
            .replace("[:digit:]", "0-9")
            .replace("[:upper:]", "A-Z")
            .replace("[:lower:]", "a-z")
            .replace("[:space:]", " ");
    this.random = random;
  }

  /** A string that the LIKE pattern matches. */
  static String like(String pattern, RandomGenerator random) {
    StringBuilder example = new StringBuilder();
    boolean escaped = false;
    for (int i = 0; i < pattern.length(); i++) {
      char next = pattern.charAt(i);
      if (escaped || "\\%_".indexOf(next) < 0) {
        example.append(next);
      } else if (next == '%') {
        example.append(FILLERS.get(random.nextInt(FILLERS.size())));
      } else if (next == '_') {
        example.append("xxa_ 1".charAt(random.nextInt(6)));
      }
      escaped = !escaped && next == '\\';
    }
    return example.toString();
  }

  /** A string that the regular expression probably matches. */
  static String regex(String regex, RandomGenerator random) {
    return regex.length() > MAX_LENGTH ? "" : new PatternExamples(regex, random).sample();
  }

  private String sample() {
    List<StringBuilder> alternatives = new ArrayList<>(List.of(new StringBuilder()));
    while (at < regex.length()) {
      char next = regex.charAt(at++);
      if (next == ')') {
        break;
      }
      if (next == '|') {
        alternatives.add(new StringBuilder());
      } else {
        String atom = atom(next);
        int times = Math.min(repetitions(), MAX_LENGTH / Math.max(1, atom.length()));
        alternatives.get(alternatives.size() - 1).append(atom.repeat(times));
      }
    }
    return alternatives.get(random.nextInt(alternatives.size())).toString();
  }

  private String atom(char first) {
    return switch (first) {
      case '(' -> sample();
      case '^', '$' -> "";
      case '.' -> member(".");
      case '[' -> member("[" + upTo(']', 1) + "]");
      case '\\' -> at < regex.length() ? member("\\" + regex.charAt(at++)) : "";
      default -> String.valueOf(first);
    };
  }

  private int repetitions() {
    char next = at < regex.length() ? regex.charAt(at) : ' ';
    if ("?*+{".indexOf(next) < 0) {
      return 1;
    }
    at++;
    if (next != '{') {
      return (next == '+' ? 1 : 0) + random.nextInt(next == '?' ? 2 : 3);
    }
    String[] bounds = upTo('}', 0).split(",", -1);
    int least = Math.max(0, Objects.requireNonNullElse(Ints.tryParse(bounds[0]), 0));
    Integer most = Ints.tryParse(bounds[bounds.length - 1]);
    return random.nextBoolean() ? least : Math.max(least, most == null ? least + 2 : most);
  }

  private String upTo(char closer, int atLeast) {
    int end = regex.indexOf(closer, at + atLeast);
    String inside = regex.substring(at, end < 0 ? regex.length() : end);
    at += inside.length() + 1;
    return inside;
  }

  private String member(String characterClass) {
    try {
      List<String> members =
          Pattern.compile(characterClass)
              .matcher(ALPHABET)
              .results()
              .map(match -> match.group())
              .toList();
      return members.isEmpty() ? "" : members.get(random.nextInt(members.size()));
    } catch (PatternSyntaxException unreadable) {
      return "";
    }
  }
}
