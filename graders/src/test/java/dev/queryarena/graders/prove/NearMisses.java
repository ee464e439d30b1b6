package dev.queryarena.graders.prove;

import com.google.common.base.Splitter;
import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Writes families of queries that differ in one or two choices. The choices are few, and many are
 * other spellings of each other, so that a pair is often equivalent and more often nearly so.
 */
final class NearMisses {
  static final Schema SCHEMA =
      SchemaReader.read(
          """
          CREATE TABLE p (a int PRIMARY KEY, b int UNIQUE, c numeric);
          CREATE TABLE k (a int NOT NULL REFERENCES p, b int REFERENCES p, c int CHECK (c > 0));
          CREATE TABLE t (a int, b int, c numeric(3,1));
          """);

  private static final String VALUES =
      "{c1}|{c1}|{c1}|{c1}|{c1}|{c1}|{c1}|{c1}|{c1}|{c1}|{n1}|{c1} + {n1}|{c1} - {c2}|{c1} * {n1}"
          + "|{c1} * {c2}|{c1} / 2|{c1} / nullif({c2}, 0)|{c1} / {c2}|coalesce({c1}, {n1})"
          + "|nullif({c1}, {n1})|greatest({c1}, {c2})|length({c1}::text)|{c1}::int"
          + "|CASE WHEN {b1} THEN {c1} END|CASE WHEN {b1} THEN {c1} ELSE 0 END";

  private static final String SUBQUERY_VALUES =
      "|(SELECT count(*) FROM {s1} WHERE {i1} = {c1})|(SELECT max({i2}) FROM {s1} WHERE {i1} = {c1})"
          + "|(SELECT sum({i2}) FROM {s1} WHERE {i1} = {c1})|(SELECT {i2} FROM {s1} WHERE {i1} = {c1})";

  private static final String TESTS =
      "TRUE|TRUE|TRUE|{c1} {o1} {n1}|{c1} {o1} {n1}|{c1} {o1} {c2}|{c1} = {c2}|{v1} {o1} {v2}"
          + "|{c1} IS NULL|{c1} IS NOT NULL|{c1} IS NOT DISTINCT FROM {c2}|{c1} IN ({n1}, {n2})"
          + "|NOT ({c1} {o1} {n1})|({c1} {o1} {n1}) IS NOT TRUE|({c1} {o1} {n1} OR {c2} {o2} {n2})"
          + "|({c1} {o1} {c2} AND {c2} {o2} {c3} AND {c1} {o3} {c3} + {n1})";

  private static final String SUBQUERY_TESTS =
      "|({b1} AND {b2})|({b1} OR {b2})|{c1} IN (SELECT {i1} FROM {s1} WHERE {w1})"
          + "|EXISTS (SELECT FROM {s1} WHERE {i1} = {c1} AND {w1})"
          + "|(SELECT count(*) FROM {s1} WHERE {i1} = {c1} AND {w1}) {o1} {n1}"
          + "|{c1} NOT IN (SELECT {i1} FROM {s1} WHERE {w1})"
          + "|NOT EXISTS (SELECT FROM {s1} WHERE {i1} = {c1} AND {w1})"
          + "|{c1} {o1} ALL (SELECT {i1} FROM {s1} WHERE {w1})"
          + "|{c1} {o1} ANY (SELECT {i1} FROM {s1} WHERE {w1})"
          + "|{c1} {o1} (SELECT max({i1}) FROM {s1} WHERE {w1})"
          + "|{c1} {o1} (SELECT min({i1}) FROM {s1} WHERE {w1})";

  private static final String AGGREGATES =
      "count(*)|count({c1})|count(DISTINCT {c1})|sum({c1})|sum({c1})|sum(DISTINCT {c1})|sum({v1})"
          + "|min({c1})|max({c1})|avg({c1})|coalesce(sum({c1}), 0)|sum({c1}) FILTER (WHERE {b1})"
          + "|count(*) FILTER (WHERE {b1})|sum({c1}) * count(*)|bit_or({c1}::int)|stddev_pop({c1})";

  private static final String WINDOWS =
      "rank() OVER ({p} ORDER BY {c2})|dense_rank() OVER ({p} ORDER BY {c2} DESC)|count(*) OVER ({p})"
          + "|row_number() OVER ({p} ORDER BY {c2}, {c3})|sum({c3}) OVER ({p} ORDER BY {c2})"
          + "|sum({c3}) OVER ({p} ORDER BY {c2} ROWS UNBOUNDED PRECEDING)|max({c3}) OVER ({p})"
          + "|lag({c3}) OVER ({p} ORDER BY {c2} NULLS FIRST)|lead({c3}) OVER ({p} ORDER BY {c2})";

  private static final Map<String, List<String>> OPTIONS = new ConcurrentHashMap<>();

  private final long seed;
  private final List<String> changed;
  private final List<String> places = new ArrayList<>();

  private NearMisses(long seed, List<String> changed) {
    this.seed = seed;
    this.changed = changed;
  }

  /**
   * A query, and then others that make some of its choices anew; none much longer than so many
   * characters.
   */
  static List<String> family(long seed, int size, int longest) {
    NearMisses first = new NearMisses(seed, List.of());
    List<String> family = new ArrayList<>(List.of(first.query("q", 2)));
    SplittableRandom random = new SplittableRandom(seed);
    while (family.size() < size && family.get(0).length() <= longest) {
      List<String> changed =
          random
              .ints(1 + random.nextInt(3), 0, first.places.size())
              .mapToObj(place -> first.places.get(place) + "=" + random.nextInt(100))
              .toList();
      family.add(new NearMisses(seed, changed).query("q", 2));
    }
    return family.stream().distinct().filter(text -> text.length() <= longest + 60).toList();
  }

  /** A few rows with few values, so that NULLs, ties and rows without partners are common. */
  static Snapshot database(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<List<Object>> parents = new ArrayList<>();
    List<List<Object>> children = new ArrayList<>();
    List<List<Object>> others = new ArrayList<>();
    int shift = random.nextInt(3);
    for (long id = 0; id < 3; id++) {
      if (random.nextInt(4) > 0) {
        Object decimal = new BigDecimal(List.of("0", "1", "1.0", "1.5").get(random.nextInt(4)));
        parents.add(Arrays.asList(id, orNull((id + shift) % 3, random), orNull(decimal, random)));
      }
    }
    for (int left = parents.isEmpty() ? 0 : random.nextInt(5); left > 0; left--) {
      children.add(
          Arrays.asList(
              parents.get(random.nextInt(parents.size())).get(0),
              orNull(parents.get(random.nextInt(parents.size())).get(0), random),
              orNull(random.nextLong(1, 3), random)));
    }
    for (int left = random.nextInt(5); left > 0; left--) {
      others.add(
          Arrays.asList(
              orNull(random.nextLong(0, 3), random),
              orNull(random.nextLong(-1, 2), random),
              orNull(BigDecimal.valueOf(5 * random.nextLong(0, 4), 1), random)));
    }
    return new Snapshot(SCHEMA, Map.of("p", parents, "k", children, "t", others));
  }

  private static Object orNull(Object value, SplittableRandom random) {
    return random.nextInt(4) == 0 ? null : value;
  }

  /** The choice depends on its place alone, so that changing one leaves the others as they are. */
  private String pick(String place, String options) {
    places.add(place);
    long salt = 0;
    for (String change : changed) {
      salt =
          change.startsWith(place) && change.charAt(place.length()) == '='
              ? change.hashCode()
              : salt;
    }
    List<String> all = OPTIONS.computeIfAbsent(options, Splitter.on('|')::splitToList);
    return all.get(
        new SplittableRandom(seed * 1_000_003 + place.hashCode() + salt).nextInt(all.size()));
  }

  /** Fills in each hole, such as {@code {c1}}, of a pattern. Equal holes get the same text. */
  private String fill(String place, String pattern, String names, int depth) {
    String text = pattern;
    for (int start = text.indexOf('{'); start >= 0; start = text.indexOf('{')) {
      String hole = text.substring(start, start + 4);
      String at = place + hole.substring(1, 3);
      text = text.replace(hole, part(hole.charAt(1), at, place, names, depth));
    }
    return text;
  }

  private String part(char sort, String at, String place, String names, int depth) {
    String inner = "i" + place;
    return switch (sort) {
      case 'c' -> pick(at + "r", names) + "." + pick(at, "a|a|b|b|c");
      case 'i' -> inner + "." + pick(at, "a|a|b|c");
      case 'n' -> pick(at, "0|1|1|2|1.0|-1");
      case 'o' -> pick(at, "=|=|<>|<|<=|>|>=");
      case 'v' -> fill(at, pick(at, VALUES + (depth > 0 ? SUBQUERY_VALUES : "")), names, depth - 1);
      case 'b' -> fill(at, pick(at, TESTS + (depth > 0 ? SUBQUERY_TESTS : "")), names, depth - 1);
      case 'g' -> fill(at, pick(at, AGGREGATES), names, 0);
      case 's' -> source(at, depth) + " " + inner;
      case 'w' -> fill(at, pick(at, "TRUE|TRUE|{b1}"), inner, 0);
      default -> throw new IllegalArgumentException(at);
    };
  }

  private String source(String place, int depth) {
    String table = pick(place, depth > 0 ? "p|k|t|?|?" : "p|k|t");
    return table.equals("?") ? "(" + query(place + "q", depth - 1) + ")" : table;
  }

  /** Its columns are a, b and c. */
  private String query(String place, int depth) {
    String operator = pick(place + "u", "|||||||||UNION|UNION ALL|UNION ALL|INTERSECT|EXCEPT");
    if (!operator.isEmpty()) {
      String same = pick(place + "d", "z|zz");
      return "(%s) %s (%s)"
          .formatted(select(place + "z", depth - 1), operator, select(place + same, depth - 1));
    }
    return select(place + "z", depth);
  }

  private String select(String place, int depth) {
    String names = "x" + place;
    String from = source(place + "x", depth) + " " + names;
    String join = pick(place + "j", "||||JOIN|JOIN|LEFT JOIN|LEFT JOIN|RIGHT JOIN|FULL JOIN");
    if (!join.isEmpty()) {
      String right = "y" + place;
      from +=
          " %s %s %s ON %s = %s AND %s"
              .formatted(
                  join,
                  source(place + "y", depth),
                  right,
                  part('c', place + "l", place, names, 0),
                  part('c', place + "r", place, right, 0),
                  fill(place + "o", pick(place + "o", "TRUE|TRUE|{b1}"), names + "|" + right, 0));
      names += "|" + names + "|" + right;
    }
    String window =
        pick(place + "w", WINDOWS).replace("{p}", pick(place + "p", "|PARTITION BY {c1}"));
    String shape =
        pick(
                place + "s",
                "{c1} a, {c2} b, {v1} c #|{c1} a, {c2} b, {v1} c #|DISTINCT {c1} a, {c2} b, {v1} c #"
                    + "|{c1} a, {c2} b, {g1} c # GROUP BY 1, 2|{c1} a, {g1} b, {g2} c # GROUP BY 1"
                    + "|{c1} a, {c1} b, {g1} c # GROUP BY 1 HAVING {g2} {o1} {n1}"
                    + "|{c1} a, {c1} b, {g1} c # GROUP BY ROLLUP ({c1})|1 a, {g1} b, {g2} c #"
                    + "|{c1} a, {c2} b, % c #|{c1} a, {c2} b, {c3} c # ORDER BY 1, 2 DESC, 3 LIMIT 2"
                    + "|DISTINCT ON (1) {c1} a, {c2} b, {c3} c # ORDER BY 1, 2, 3")
            .replace("%", window);
    return "SELECT "
        + fill(place, shape.replace("#", "FROM # WHERE {b1}"), names, Math.min(depth, 1))
            .replace("#", from);
  }
}
