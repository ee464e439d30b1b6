package dev.queryarena.sql.syntax;

import dev.queryarena.sql.syntax.Token.Kind;
import java.util.List;
import java.util.Set;

/**
 * A type as it was written. The standard's spellings have become the names in PostgreSQL's catalog:
 * {@code double precision} is {@code float8}.
 *
 * @param intervalFields such as {@code day to second}; empty for any other type
 */
public record TypeName(Name name, List<Integer> modifiers, String intervalFields, boolean array) {
  private static final Set<String> KEYWORDS =
      Keywords.words(
          "bigint bit boolean char character dec decimal float int integer interval json national nchar numeric real smallint time timestamp varchar");
  private static final List<String> FIELDS =
      List.of("year", "month", "day", "hour", "minute", "second");

  public static TypeName read(Tokens in) {
    TypeName element = readElement(in, List.of(1));
    boolean array = in.accept("array");
    while (in.accept("[")) {
      if (!in.accept("]")) {
        in.take(Kind.NUMBER);
        in.expect("]");
      }
      array = true;
    }
    return new TypeName(element.name, element.modifiers, element.intervalFields, array);
  }

  static boolean startsWithKeyword(Tokens in) {
    return KEYWORDS.contains(in.peek().word()) || in.at("double", "precision");
  }

  /**
   * Reads a type that is no array.
   *
   * @param defaultLength the modifiers of {@code char} and {@code bit} where none are written
   */
  static TypeName readElement(Tokens in, List<Integer> defaultLength) {
    if (!startsWithKeyword(in) || in.peek(1).is(".")) {
      if (!Keywords.canNameFunction(in.peek())) {
        throw in.unexpected();
      }
      return new TypeName(Name.read(in), modifiers(in), "", false);
    }
    int at = in.offset();
    in.accept("national");
    String word = in.next().text();
    boolean varying = in.accept("varying");
    in.accept("precision");
    List<Integer> modifiers = modifiers(in);
    if (word.equals("interval") && modifiers.isEmpty()) {
      return intervalFields(in, at);
    }
    String name =
        switch (word) {
          case "smallint" -> "int2";
          case "int", "integer" -> "int4";
          case "bigint" -> "int8";
          case "real" -> "float4";
          case "double" -> "float8";
          case "float" -> floatOf(in, modifiers.isEmpty() ? 53 : modifiers.get(0));
          case "dec", "decimal" -> "numeric";
          case "boolean" -> "bool";
          case "bit" -> varying ? "varbit" : "bit";
          case "char", "character", "nchar" -> varying ? "varchar" : "bpchar";
          case "time", "timestamp" ->
              !in.accept("without", "time", "zone") && in.accept("with", "time", "zone")
                  ? word + "tz"
                  : word;
          default -> word;
        };
    if (word.equals("float")) {
      modifiers = List.of();
    } else if (modifiers.isEmpty() && (name.equals("bpchar") || name.equals("bit"))) {
      modifiers = defaultLength;
    }
    return new TypeName(Name.implied(at, name), modifiers, "", false);
  }

  /** Reads what may follow INTERVAL, or the constant after it. */
  static TypeName intervalFields(Tokens in, int at) {
    int first = FIELDS.indexOf(in.peek().word());
    String fields = first < 0 ? "" : in.next().text();
    if (first >= 0 && in.accept("to")) {
      int last = FIELDS.indexOf(in.peek().word());
      if (last <= first || (first < 2 && last >= 2)) {
        throw in.unexpected();
      }
      fields += " to " + in.next().text();
    }
    return new TypeName(
        Name.implied(at, "interval"),
        fields.endsWith("second") ? modifiers(in) : List.of(),
        fields,
        false);
  }

  private static String floatOf(Tokens in, int bits) {
    if (bits < 1 || bits > 53) {
      throw in.invalid("the precision of a float must be from 1 to 53 bits");
    }
    return bits <= 24 ? "float4" : "float8";
  }

  private static List<Integer> modifiers(Tokens in) {
    return in.at("(") ? in.parenthesizedList(TypeName::modifier) : List.of();
  }

  private static int modifier(Tokens in) {
    int sign = in.accept("-") ? -1 : 1;
    if (!in.peek().text().matches("\\d{1,9}")) {
      throw in.unexpected();
    }
    return sign * Integer.parseInt(in.next().text());
  }
}
