package dev.queryarena.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Writes the expressions of {@link RandomQueries}, from the forms in {@code expressions.txt}. */
final class RandomExpressions {
  private static final String SORTS = "iiiiinnfsssbbdtvjae";
  private static final Pattern HOLE = Pattern.compile("\\{([a-zTU?])}");
  private static final Map<String, List<String>> FORMS = readForms();

  private final SplittableRandom random;
  private final double mistakes;
  private final Subqueries subqueries;

  /** Something that a query may name, and the sort of its value. */
  record Named(String sql, char sort) {}

  /**
   * What an expression may hold.
   *
   * @param aggregated what its aggregates may read; empty if it may have none
   * @param depth how deep its subqueries may nest
   */
  record Context(List<Named> columns, List<Named> aggregated, boolean windows, int depth) {
    Context(List<Named> columns, int depth) {
      this(columns, List.of(), false, depth);
    }

    Context grouped(List<Named> keys) {
      return new Context(keys, columns, false, depth);
    }

    Context withWindows() {
      return new Context(columns, aggregated, true, depth);
    }
  }

  /** Writes a query with columns of the given sorts. */
  interface Subqueries {
    String write(String sorts, List<Named> outer, int depth);
  }

  RandomExpressions(long seed, double mistakes, Subqueries subqueries) {
    this.random = new SplittableRandom(seed);
    this.mistakes = mistakes;
    this.subqueries = subqueries;
  }

  String value(char sort, Context context) {
    return value(sort, context, sort == 'b' ? 1 + below(2) : below(3));
  }

  String column(char sort, List<Named> columns) {
    List<Named> fitting = columns.stream().filter(column -> column.sort() == sort).toList();
    if (fitting.isEmpty()) {
      return pick(forms("constant " + sort));
    }
    String name = pick(fitting).sql();
    return mistake() && name.startsWith("t")
        ? pick("", "t1.", "t2.") + name.substring(name.indexOf('.') + 1)
        : name;
  }

  private String value(char wanted, Context context, int height) {
    char sort = mistake() ? sort() : wanted;
    Context plain = new Context(context.columns(), context.aggregated(), false, context.depth());
    if (mistake()) {
      return pick(
          "NULL",
          "'1'",
          "'x'",
          "c1",
          "count(*)",
          "rank() OVER ()",
          "generate_series(1, 2)",
          column(sort, context.aggregated()));
    } else if (!context.aggregated().isEmpty() && chance(height == 0 ? 0.6 : 0.2)) {
      boolean general =
          "bj".indexOf(sort) < 0 && (forms("aggregate " + sort).isEmpty() || chance(0.3));
      return fill(
          pick(forms(general ? "aggregate any" : "aggregate " + sort)),
          sort,
          new Context(context.aggregated(), 0),
          below(2));
    } else if (context.windows() && chance(0.08)) {
      return fill(
          pick(
                  forms(
                      forms("window " + sort).isEmpty() || chance(0.3)
                          ? "window any"
                          : "window " + sort))
              + window(),
          sort,
          plain,
          0);
    } else if (height == 0) {
      return column(sort, chance(0.75) ? context.columns() : List.of());
    } else if (context.depth() > 0 && chance(sort == 'b' ? 0.25 : 0.06)) {
      return subquery(sort, context);
    }
    return fill(
        pick(forms(chance(sort == 'b' ? 0.05 : 0.25) ? "any" : String.valueOf(sort))),
        sort,
        context,
        height - 1);
  }

  private String window() {
    String direction = pick("", "", " DESC", " NULLS FIRST", " DESC NULLS LAST");
    String order =
        switch (below(8)) {
          case 0 -> "";
          case 1 -> " ORDER BY {?}" + direction;
          case 2 -> " ORDER BY {i} DESC, {?}";
          case 3 -> " ORDER BY {i}" + direction + ", {?}" + frame("ROWS", "1", "2");
          case 4 -> " ORDER BY {?}" + direction + frame("GROUPS", "1", "2");
          case 5 -> " ORDER BY {i}" + direction + frame("RANGE", "1", "2");
          case 6 -> pick(" ORDER BY {n}", " ORDER BY {f}") + direction + frame("RANGE", "0.5", "2");
          default ->
              pick(" ORDER BY {t}", " ORDER BY {d}")
                  + direction
                  + frame("RANGE", pick("'12 hours'", "'1 day'"), "'1 month'");
        };
    return " OVER (" + pick("", "PARTITION BY {?}") + order + ")";
  }

  private String frame(String unit, String near, String far) {
    List<String> edges =
        List.of(
            "UNBOUNDED PRECEDING",
            far + " PRECEDING",
            near + " PRECEDING",
            "CURRENT ROW",
            near + " FOLLOWING",
            far + " FOLLOWING",
            "UNBOUNDED FOLLOWING");
    int start = below(edges.size() - 1);
    int end = Math.max(1, start + below(edges.size() - start));
    return " %s BETWEEN %s AND %s%s"
        .formatted(
            unit,
            edges.get(start),
            edges.get(end),
            pick("", "", "", " EXCLUDE CURRENT ROW", " EXCLUDE GROUP", " EXCLUDE TIES"));
  }

  private String subquery(char sort, Context context) {
    Function<String, String> query =
        sorts -> "(" + subqueries.write(sorts, context.columns(), context.depth() - 1) + ")";
    if (sort != 'b') {
      return "(SELECT "
          + pick("c1", sort == 'j' ? "c1" : "max(c1)")
          + " FROM "
          + query.apply(String.valueOf(sort))
          + " s"
          + pick("", " ORDER BY 1 LIMIT 1")
          + ")";
    }
    char compared = sort();
    return switch (below(4)) {
      case 0, 1 -> "(" + pick("", "NOT ") + "EXISTS " + query.apply("i") + ")";
      case 2 ->
          "("
              + value(compared, context, 0)
              + pick(" IN ", " IN ", " NOT IN ", " < ANY ", " >= ALL ")
              + query.apply(String.valueOf(compared))
              + ")";
      default ->
          "(("
              + value('i', context, 0)
              + ", "
              + value(compared, context, 0)
              + ")"
              + pick(" IN ", " NOT IN ")
              + query.apply("i" + compared)
              + ")";
    };
  }

  private String fill(String form, char own, Context context, int height) {
    char shared = sort();
    return HOLE.matcher(form)
        .replaceAll(
            hole -> {
              char letter = hole.group(1).charAt(0);
              char sort =
                  letter == 'T' ? own : letter == 'U' ? shared : letter == '?' ? sort() : letter;
              return Matcher.quoteReplacement(value(sort, context, below(height + 1)));
            });
  }

  char sort() {
    return SORTS.charAt(below(SORTS.length()));
  }

  String sorts(int count) {
    return Stream.generate(() -> String.valueOf(sort())).limit(count).collect(joining());
  }

  boolean mistake() {
    return chance(mistakes);
  }

  boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  @SafeVarargs
  final <T> T pick(T... choices) {
    return choices[below(choices.length)];
  }

  private static List<String> forms(String heading) {
    return FORMS.getOrDefault(heading, List.of());
  }

  private static Map<String, List<String>> readForms() {
    Map<String, List<String>> forms = new HashMap<>();
    try (InputStream in =
        requireNonNull(RandomExpressions.class.getResourceAsStream("expressions.txt"))) {
      new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.startsWith("#"))
          .map(line -> line.split(": ", 2))
          .forEach(
              line ->
                  forms
                      .computeIfAbsent(line[0], heading -> new ArrayList<>())
                      .addAll(List.of(line[1].split("; "))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return forms;
  }
}
