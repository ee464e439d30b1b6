package dev.queryarena.testing;

import static java.util.stream.Collectors.joining;

import dev.queryarena.testing.RandomExpressions.Context;
import dev.queryarena.testing.RandomExpressions.Named;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes seeded random queries over the tables of {@link #DDL}. Most are valid, and a share of the
 * choices can be made wrong on purpose: a value of another type, a name out of scope, a misplaced
 * aggregate.
 */
public final class RandomQueries {
  public static final String DDL =
      """
      CREATE TYPE mood AS ENUM ('sad', 'ok', 'glad');
      CREATE TABLE people (
        id int PRIMARY KEY, name text NOT NULL, nick varchar(5) UNIQUE, code char(3), age smallint,
        active boolean, mood mood, born date, tags int[]);
      CREATE TABLE orders (
        id bigint PRIMARY KEY, person_id int NOT NULL REFERENCES people, total numeric(8,2),
        ratio numeric, weight float8, name text, placed timestamp NOT NULL, paid timestamptz, doc jsonb);
      CREATE TABLE events (id int, person_id int, score real, day date, took interval);
      """;

  /** A few rows for those tables, with NULLs, duplicates and rows that have no partner. */
  public static final String ROWS =
      """
      INSERT INTO people VALUES (1, 'a', 'a', 'a', 1, true, 'sad', '2024-01-31', '{1,2}'),
        (2, 'Ab', NULL, 'b ', 7, false, 'ok', '2024-02-29', '{}'),
        (3, 'a', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
      INSERT INTO orders VALUES (1, 1, 1.50, 1.0, 0.5, 'a', '2024-03-10 02:30', '2024-03-31 01:00Z', '{"a": 1}'),
        (2, 1, 1.50, 1.00, -2, 'b ', '2024-01-01 12:00', NULL, '[1, "4"]'),
        (7, 2, NULL, NULL, NULL, NULL, '2024-01-01 12:00', NULL, NULL);
      INSERT INTO events VALUES (1, 1, 2, '2024-01-31', '1 day'), (1, 1, 2, '2024-01-31', '1 day'),
        (NULL, 9, NULL, NULL, NULL), (3, NULL, 0.1, '2023-12-31', '2 mons');
      """;

  private static final List<Table> TABLES =
      List.of(
          Table.of("people", "id:i name:s nick:s code:s age:i active:b mood:e born:d tags:a"),
          Table.of(
              "orders", "id:i person_id:i total:n ratio:n weight:f name:s placed:t paid:t doc:j"),
          Table.of("events", "id:i person_id:i score:f day:d took:v"));

  private final RandomExpressions random;
  private int aliases;

  private record Table(String sql, List<Named> columns) {
    static Table of(String sql, String columns) {
      return new Table(
          sql,
          Arrays.stream(columns.split(" "))
              .map(
                  column -> new Named(column.split(":", -1)[0], column.charAt(column.length() - 1)))
              .toList());
    }
  }

  /** With {@code mistakes} of 0, about four in five are valid; 0.02 makes it about half. */
  public RandomQueries(long seed, double mistakes) {
    random =
        new RandomExpressions(
            seed, mistakes, (sorts, outer, depth) -> query(sorts, outer, TABLES, depth));
  }

  public String next() {
    aliases = 0;
    return query(random.sorts(1 + random.below(3)), List.of(), TABLES, 1 + random.below(2));
  }

  /** Its columns are c1, c2 and so on. */
  private String query(String sorts, List<Named> outer, List<Table> tables, int depth) {
    int shape = depth <= 0 ? 0 : random.below(14);
    if (shape == 11) {
      String operator =
          random.pick(
              " UNION ",
              " UNION ALL ",
              " UNION ALL ",
              " INTERSECT ",
              " EXCEPT ",
              " EXCEPT ALL ",
              " INTERSECT ALL ");
      return "("
          + query(sorts, outer, tables, depth - 1)
          + ")"
          + operator
          + "("
          + query(sorts, outer, tables, depth - 1)
          + ")"
          + random.pick("", "", " ORDER BY 1", " ORDER BY c1 DESC LIMIT 2");
    } else if (shape == 12) {
      String inner = random.sorts(2);
      String name = "w" + ++aliases;
      String body = query(inner, outer, tables, depth - 1);
      List<Table> more =
          Stream.concat(
                  tables.stream(),
                  Collections.nCopies(3, new Table(name, numbered(inner))).stream())
              .toList();
      return "WITH "
          + name
          + " AS "
          + random.pick("", "", "MATERIALIZED ")
          + "("
          + body
          + ") "
          + select(sorts, outer, more, depth - 1);
    } else if (shape == 13 && random.chance(0.4)) {
      String name = "r" + ++aliases;
      String seed = random.value('i', new Context(outer, 0));
      return "WITH RECURSIVE %s(c1, c2) AS (SELECT 1, (%s)::int UNION%s SELECT c1 + 1, c2 / 2 FROM %s WHERE c1 < 3) "
              .formatted(name, seed, random.pick("", " ALL"), name)
          + select(sorts, outer, List.of(new Table(name, numbered("ii"))), depth - 1);
    }
    return select(sorts, outer, tables, depth);
  }

  private String select(String sorts, List<Named> outer, List<Table> tables, int depth) {
    List<Named> own = new ArrayList<>();
    StringBuilder from = new StringBuilder(source(own, outer, tables, depth));
    for (int more = random.pick(0, 0, 0, 1, 1, 2); more > 0; more--) {
      from.append(join(own, outer, tables, depth));
    }
    List<Named> visible = Stream.of(own, own, outer).flatMap(List::stream).toList();
    Context rows = new Context(visible, depth);
    String where = random.chance(0.6) ? " WHERE " + random.value('b', rows) : "";
    Context results = rows;
    String grouping = "";
    if (random.chance(0.3)) {
      List<Named> keys =
          IntStream.range(0, random.below(3))
              .mapToObj(
                  i ->
                      random.chance(0.8)
                          ? random.pick(own)
                          : new Named("(" + random.pick(own).sql() + " IS NULL)", 'b'))
              .toList();
      String list = keys.stream().map(Named::sql).collect(joining(", "));
      results = rows.grouped(Stream.concat(keys.stream(), outer.stream()).toList());
      grouping =
          keys.isEmpty()
              ? random.pick("", "", " GROUP BY ()")
              : " GROUP BY "
                  + random
                      .pick(
                          "%s",
                          "%s",
                          "%s",
                          "%s",
                          "ROLLUP (%s)",
                          "CUBE (%s)",
                          "GROUPING SETS ((%s), ())",
                          "DISTINCT %s, ROLLUP (%s)")
                      .replace("%s", list);
      grouping +=
          random.chance(keys.isEmpty() ? 0.5 : 0.3) ? " HAVING " + random.value('b', results) : "";
    }
    Context listed = results.withWindows();
    String outputs =
        IntStream.range(0, sorts.length())
            .mapToObj(i -> output(sorts.charAt(i), listed) + random.pick(" AS c", " c") + (i + 1))
            .collect(joining(", "));
    String distinct = random.pick("", "", "", "", "", "DISTINCT ", "DISTINCT ON (1) ");
    String order = "";
    if (random.chance(0.35)) {
      String first =
          distinct.isEmpty() && random.chance(0.5)
              ? "(" + random.value(random.sort(), results) + ") IS NULL, "
              : "";
      order =
          " ORDER BY "
              + first
              + IntStream.rangeClosed(1, random.chance(0.7) ? sorts.length() : 1)
                  .mapToObj(
                      i ->
                          random.pick("", "c")
                              + i
                              + random.pick("", "", " DESC", " NULLS FIRST", " USING >"))
                  .collect(joining(", "));
      order +=
          random.pick(
              "",
              " LIMIT 1",
              " LIMIT 1 + 1 OFFSET 1",
              " FETCH FIRST 2 ROWS WITH TIES",
              " LIMIT ALL");
    }
    return "SELECT " + distinct + outputs + " FROM " + from + where + grouping + order;
  }

  private String output(char sort, Context context) {
    return sort == 'i' && random.chance(0.04)
        ? random.pick("unnest(" + random.value('a', context) + ")", "generate_series(0, 2)")
        : random.value(sort, context);
  }

  private String join(List<Named> own, List<Named> outer, List<Table> tables, int depth) {
    String kind =
        random.pick(
            " JOIN ",
            " JOIN ",
            " LEFT JOIN ",
            " LEFT JOIN ",
            " RIGHT JOIN ",
            " FULL JOIN ",
            " CROSS JOIN ");
    List<Named> left = List.copyOf(own);
    boolean lateral = !kind.contains("RIGHT") && !kind.contains("FULL") && random.chance(0.3);
    String right =
        lateral && random.chance(0.4)
            ? firstPartners(own, tables)
            : source(
                own,
                lateral ? Stream.concat(left.stream(), outer.stream()).toList() : outer,
                tables,
                depth);
    String source = kind + (lateral && right.startsWith("(") ? "LATERAL " : "") + right;
    List<Named> added = own.subList(left.size(), own.size());
    if (kind.contains("CROSS")) {
      return source;
    } else if (random.mistake()
        || (left.get(0).sql().endsWith(".id")
            && added.get(0).sql().endsWith(".id")
            && random.chance(0.2))) {
      return source + " USING (id)";
    }
    String equality =
        lateral && random.chance(0.5)
            ? "true"
            : random.column('i', left) + " = " + random.column('i', added);
    return source
        + " ON "
        + equality
        + (random.chance(0.3) ? " AND " + random.value('b', new Context(List.copyOf(own), 0)) : "");
  }

  /** The best few rows of a table for each row so far. Adds its columns to {@code own}. */
  private String firstPartners(List<Named> own, List<Table> tables) {
    String inner = "t" + ++aliases;
    Table table = random.pick(tables);
    List<Named> columns =
        table.columns().stream()
            .map(column -> new Named(inner + "." + column.sql(), column.sort()))
            .toList();
    String query =
        "(SELECT %s AS c1, %s AS c2 FROM %s %s WHERE %s %s %s ORDER BY 1%s, 2 LIMIT %s) t%d"
            .formatted(
                random.column('i', columns),
                random.column('i', random.pick(columns, own)),
                table.sql(),
                inner,
                random.column('i', columns),
                random.pick("=", "<=", "<>"),
                random.column('i', own),
                random.pick("", " DESC"),
                random.pick("1", "2", "1 OFFSET 1"),
                ++aliases);
    numbered("ii").forEach(column -> own.add(new Named("t" + aliases + "." + column.sql(), 'i')));
    return query;
  }

  /** Adds the source's columns to {@code own}. */
  private String source(List<Named> own, List<Named> outer, List<Table> tables, int depth) {
    String alias = "t" + ++aliases;
    String sorts = "i" + random.sorts(1);
    Context around = new Context(outer, 0);
    Table table =
        switch (depth <= 0 ? 0 : random.below(12)) {
          case 8, 9 ->
              new Table(
                  "(" + query(sorts, outer, tables, depth - 1) + ") " + alias, numbered(sorts));
          case 10 ->
              new Table(
                  "(VALUES (1, %s), (2.0::int, %s)) %s(c1, c2)"
                      .formatted(
                          random.value(sorts.charAt(1), around),
                          random.value(sorts.charAt(1), around),
                          alias),
                  numbered(sorts));
          case 11 ->
              new Table(
                  random.pick("generate_series(1, 3)", "unnest(" + random.value('a', around) + ")")
                      + " WITH ORDINALITY AS "
                      + alias
                      + "(c1, c2)",
                  numbered("ii"));
          default -> {
            Table stored = random.pick(tables);
            yield new Table(stored.sql() + " " + alias, stored.columns());
          }
        };
    table
        .columns()
        .forEach(column -> own.add(new Named(alias + "." + column.sql(), column.sort())));
    return table.sql();
  }

  private static List<Named> numbered(String sorts) {
    return IntStream.range(0, sorts.length())
        .mapToObj(i -> new Named("c" + (i + 1), sorts.charAt(i)))
        .toList();
  }
}
